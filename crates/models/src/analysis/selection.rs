use ndarray::{Array2, ArrayView2, Axis};
use serde::{Deserialize, Serialize};

use crate::check::{self, Validate};
use crate::{ForestParams, Learner, Result, Training};

/// As in scikit-learn's `ExtraTreesClassifier`.
const TREES: usize = 100;

/// The most important columns of a table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Selection(#[serde(deserialize_with = "check::validated")] Ranking);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Ranking {
    importances: Vec<f64>,
    columns: Vec<usize>,
}

impl Validate for Ranking {
    fn validate(&self) -> Result<()> {
        let width = self.importances.len();
        let in_range =
            self.columns.len() <= width && self.columns.iter().all(|&column| column < width);
        check::intact(in_range, "a selected column is out of range")
    }
}

impl Selection {
    /// Keeps the `count` columns that lower Gini impurity most in a hundred extra trees.
    ///
    /// # Errors
    /// If `count` is 0 or more than the number of columns.
    pub fn by_extra_trees(data: &Training, count: usize, seed: u64) -> Result<Self> {
        check::at_least("the number of columns to keep", count, 1)?;
        check::at_most("the number of columns to keep", count, data.x().ncols())?;
        let importances = ForestParams::extra_trees(TREES).train(data, seed)?.feature_importances();
        let mut columns: Vec<usize> = (0..importances.len()).collect();
        columns.sort_by(|&a, &b| importances[b].total_cmp(&importances[a]));
        columns.truncate(count);
        Ok(Self(Ranking { importances, columns }))
    }

    /// The numbers of the columns that are kept, the most important first.
    pub fn columns(&self) -> &[usize] {
        &self.0.columns
    }

    /// Every column's share of the importance, kept or not.
    pub fn importances(&self) -> &[f64] {
        &self.0.importances
    }

    /// The kept columns of `x`, in the order of [`Selection::columns`].
    ///
    /// # Errors
    /// If `x` has the wrong number of columns or is not finite.
    pub fn transform(&self, x: ArrayView2<f64>) -> Result<Array2<f64>> {
        check::input(x, self.0.importances.len())?;
        Ok(x.select(Axis(1), &self.0.columns))
    }
}
