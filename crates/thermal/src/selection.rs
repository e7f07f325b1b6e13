//! The paper's feature selection: an ant colony whose fitness is a classifier's accuracy.

use ndarray::{Array1, Array2, ArrayView2};
use rayon::prelude::*;
use trafodiag_models::{AnyParams, Classifier, Fold, KnnParams, Learner, Training};
use trafodiag_optim::{AntColony, ColonyChoice};

use trafodiag_diagnosis::{Error, Result};

/// The parameters of the paper's method.
#[derive(Clone, Debug)]
pub struct RowSelection {
    /// How many features are selected; 3 in the paper.
    pub features: usize,
    /// The colony's fitness and the final classifier; 5-NN in the paper.
    pub classifier: AnyParams,
    /// The search.
    pub colony: AntColony,
    /// On how many of the five 80/20 splits of a training fold the fitness is scored, 1 to 5. The
    /// default is all five, because a colony soon gets one small test part all right by chance.
    pub splits: usize,
}

impl Default for RowSelection {
    fn default() -> Self {
        Self {
            features: 3,
            classifier: KnnParams::new(5).into(),
            colony: AntColony::default(),
            splits: 5,
        }
    }
}

/// Some rows of a table, stored by column so that a few columns are quick to gather.
struct Part {
    columns: Vec<Array1<f64>>,
    labels: Vec<usize>,
}

impl Part {
    fn new(data: &Training, rows: &[usize]) -> Result<Self> {
        let (x, count) = (data.x(), data.y().len());
        if let Some(row) = rows.iter().find(|&&row| row >= count) {
            return Err(Error::unsuitable(
                format!("row {row} in a fold"),
                format!("one below {count}"),
            ));
        }
        let gathered = |column| rows.iter().map(|&row| x[[row, column]]).collect();
        Ok(Self {
            columns: (0..x.ncols()).into_par_iter().map(gathered).collect(),
            labels: rows.iter().map(|&row| data.y()[row]).collect(),
        })
    }

    fn gather(&self, subset: &[usize]) -> Array2<f64> {
        let mut rows = Array2::zeros((self.labels.len(), subset.len()));
        for (mut gathered, &column) in rows.columns_mut().into_iter().zip(subset) {
            gathered.assign(&self.columns[column]);
        }
        rows
    }
}

impl RowSelection {
    /// Searches the columns of `data` for those with which the classifier does best on the test
    /// rows of the first [`splits`](Self::splits) of `folds`.
    ///
    /// # Errors
    /// When those folds test nothing, or the colony or the classifier refuses its settings.
    pub fn select(&self, data: &Training, folds: &[Fold], seed: u64) -> Result<ColonyChoice> {
        let parts = |fold: &Fold| Ok((Part::new(data, &fold.train)?, Part::new(data, &fold.test)?));
        let splits = folds.iter().take(self.splits).map(parts).collect::<Result<Vec<_>>>()?;
        let tested: usize = splits.iter().map(|(_, test)| test.labels.len()).sum();
        if tested == 0 {
            return Err(Error::unsuitable("no rows to score the fitness on", "at least one split"));
        }
        let classify = |x: ArrayView2<f64>, y: &[usize], unseen: ArrayView2<f64>| {
            self.classifier.train(&Training::new(x, y, data.class_count())?, seed)?.classify(unseen)
        };
        self.colony.select(data.x().ncols(), self.features, seed, |subset| {
            let mut right = 0;
            for (train, test) in &splits {
                let given = classify(
                    train.gather(subset).view(),
                    &train.labels,
                    test.gather(subset).view(),
                )?;
                right +=
                    given.iter().zip(&test.labels).filter(|(given, truth)| given == truth).count();
            }
            Ok(right as f64 / tested as f64)
        })
    }
}
