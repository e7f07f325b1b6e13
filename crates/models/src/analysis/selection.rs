use ndarray::{Array1, Array2, ArrayView2, Axis, aview1};
use serde::{Deserialize, Serialize};

use crate::check::{self, Validate};
use crate::classifier::Learner;
use crate::error::Result;
use crate::math::pick_rows;
use crate::scale::{Scaler, Scaling};
use crate::training::Training;
use crate::trees::ForestParams;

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
        check_count(data, count)?;
        Ok(Self::best(
            ForestParams::extra_trees(TREES).train(data, seed)?.feature_importances(),
            count,
        ))
    }

    /// Keeps the `count` columns whose class means differ most, against their spread within the
    /// classes: scikit-learn's `SelectKBest` by the F value. Rows count by their weights. It is far
    /// quicker than trees, but blind to columns that matter only together.
    ///
    /// # Errors
    /// If `count` is 0 or more than the number of columns.
    pub fn by_anova(data: &Training, count: usize) -> Result<Self> {
        check_count(data, count)?;
        let mut x = Scaler::fit(data.x(), Scaling::MinMax)?.transform(data.x())?;
        let means = data.class_means(x.view());
        let totals = Array1::from(data.class_totals());
        let between = totals.dot(&(&means - totals.dot(&means) / totals.sum()).pow2());
        x -= &pick_rows(means.view(), data.y());
        let within = aview1(data.weights()).dot(&x.pow2());
        // The F value is this ratio times a constant. The floor keeps a perfect column's finite.
        let ratios = between / (within + f64::EPSILON);
        Ok(Self::best((&ratios / ratios.sum().max(f64::MIN_POSITIVE)).to_vec(), count))
    }

    fn best(importances: Vec<f64>, count: usize) -> Self {
        let mut columns: Vec<usize> = (0..importances.len()).collect();
        columns.sort_by(|&a, &b| importances[b].total_cmp(&importances[a]));
        columns.truncate(count);
        Self(Ranking { importances, columns })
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

fn check_count(data: &Training, count: usize) -> Result<()> {
    check::at_least("the number of columns to keep", count, 1)?;
    check::at_most("the number of columns to keep", count, data.x().ncols())
}
