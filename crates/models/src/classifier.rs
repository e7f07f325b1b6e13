use ndarray::{Array2, ArrayView2};

use crate::error::Result;
use crate::training::Training;

/// Parameters from which a classifier can be trained.
pub trait Learner {
    /// The fitted model.
    type Model: Classifier;

    /// Fits a model. The same data and seed give the same model, whatever the number of threads.
    ///
    /// # Errors
    /// If a parameter is out of range or does not suit the data.
    fn train(&self, data: &Training, seed: u64) -> Result<Self::Model>;
}

/// A fitted model that gives each class a probability.
pub trait Classifier {
    /// The number of classes, including any that were absent from training.
    fn class_count(&self) -> usize;

    /// The number of features in a row.
    fn feature_count(&self) -> usize;

    /// A row of probabilities for each row of `x`, with a column per class. Each row sums to 1.
    ///
    /// # Errors
    /// If `x` has the wrong number of columns, or holds NaN or infinity.
    fn probabilities(&self, x: ArrayView2<f64>) -> Result<Array2<f64>>;

    /// The most probable class of each row; the lowest of those that tie.
    ///
    /// # Errors
    /// As [`probabilities`](Self::probabilities).
    fn classify(&self, x: ArrayView2<f64>) -> Result<Vec<usize>> {
        Ok(most_probable(self.probabilities(x)?.view()))
    }
}

pub(crate) fn most_probable(probabilities: ArrayView2<f64>) -> Vec<usize> {
    let (rows, classes) = probabilities.dim();
    (0..rows).map(|row| argmax((0..classes).map(|class| probabilities[[row, class]]))).collect()
}

/// The position of the largest value, the first of ties. NaN never wins, and no values give 0.
pub fn argmax(values: impl IntoIterator<Item = f64>) -> usize {
    let mut best = (0, f64::NEG_INFINITY);
    for (index, value) in values.into_iter().enumerate() {
        // Which value wins cannot be predicted, so a branch would be slow.
        best.0 = std::hint::select_unpredictable(value > best.1, index, best.0);
        best.1 = if value > best.1 { value } else { best.1 };
    }
    best.0
}
