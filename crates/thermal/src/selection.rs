//! The paper's feature selection: an ant colony whose fitness is a classifier's accuracy.

use ndarray::Array2;
use trafodiag_diagnosis::{Error, Result};
use trafodiag_models::{AnyParams, Classifier, Fold, KnnOnSubsets, KnnParams, Learner, Training};
use trafodiag_optim::{AntColony, ColonyChoice};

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

impl RowSelection {
    /// Searches the columns of `data` for those with which the classifier does best on the test
    /// rows of the first [`splits`](Self::splits) of `folds`.
    ///
    /// # Errors
    /// When those folds test nothing, or the colony or the classifier refuses its settings.
    pub fn select(&self, data: &Training, folds: &[Fold], seed: u64) -> Result<ColonyChoice> {
        let (folds, y) = (&folds[..self.splits.min(folds.len())], data.y());
        let mut rows = folds.iter().flat_map(|fold| fold.train.iter().chain(&fold.test));
        if let Some(row) = rows.find(|&&row| row >= y.len()) {
            let needed = format!("one below {}", y.len());
            return Err(Error::unsuitable(format!("row {row} in a fold"), needed));
        }
        let tested: usize = folds.iter().map(|fold| fold.test.len()).sum();
        if tested == 0 {
            return Err(Error::unsuitable("no rows to score the fitness on", "at least one split"));
        }
        let shortcuts = folds.iter().map(|fold| match &self.classifier {
            AnyParams::Knn(knn) => KnnOnSubsets::new(knn, data, fold),
            _ => None,
        });
        let shortcuts: Vec<_> = shortcuts.collect();
        self.colony.select(data.x().ncols(), self.features, seed, |subset| {
            let mut right = 0;
            for (fold, shortcut) in folds.iter().zip(&shortcuts) {
                let given = match shortcut.as_ref().and_then(|knn| knn.classify(subset)) {
                    Some(given) => given,
                    None => self.train_and_classify(data, fold, subset, seed)?,
                };
                right += given.iter().zip(&fold.test).filter(|&(&c, &row)| c == y[row]).count();
            }
            Ok(right as f64 / tested as f64)
        })
    }

    /// The classes of a fold's test rows, by a classifier that sees only these columns.
    fn train_and_classify(
        &self,
        data: &Training,
        fold: &Fold,
        columns: &[usize],
        seed: u64,
    ) -> Result<Vec<usize>> {
        let [train, test] = [&fold.train, &fold.test].map(|rows| {
            let value = |(row, column): (usize, usize)| data.x()[[rows[row], columns[column]]];
            Array2::from_shape_fn((rows.len(), columns.len()), value)
        });
        let labels: Vec<usize> = fold.train.iter().map(|&row| data.y()[row]).collect();
        let training = Training::new(train.view(), &labels, data.class_count())?;
        Ok(self.classifier.train(&training, seed)?.classify(test.view())?)
    }
}
