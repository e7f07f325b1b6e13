use ndarray::{Array2, Axis};
use serde::{Deserialize, Serialize};

use crate::check;
use crate::error::Result;

/// How often each class was taken for each other, and the scores that follow from that.
///
/// A ratio whose denominator is 0 is given as 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Confusion {
    counts: Array2<usize>,
}

/// The scores of one class against all the others, each from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClassScores {
    /// The number of rows that truly are of the class.
    pub support: usize,
    /// TP / (TP + FP).
    pub precision: f64,
    /// TP / (TP + FN), also called sensitivity.
    pub recall: f64,
    /// TN / (TN + FP).
    pub specificity: f64,
    /// 2 TP / (2 TP + FP + FN).
    pub f1: f64,
}

impl Confusion {
    /// Counts pairs of labels in `0..classes`.
    ///
    /// # Errors
    /// If the two lists differ in length or a label is out of range.
    pub fn new(truth: &[usize], predicted: &[usize], classes: usize) -> Result<Self> {
        check::count("predictions", predicted.len(), truth.len())?;
        check::labels(truth, classes)?;
        check::labels(predicted, classes)?;
        let mut counts = Array2::zeros((classes, classes));
        for (&actual, &called) in truth.iter().zip(predicted) {
            counts[[actual, called]] += 1;
        }
        Ok(Self { counts })
    }

    /// The counts: the true class by row and the predicted class by column.
    pub fn counts(&self) -> &Array2<usize> {
        &self.counts
    }

    /// The share of rows that were predicted rightly.
    pub fn accuracy(&self) -> f64 {
        ratio(self.counts.diag().sum(), self.counts.sum())
    }

    /// The mean recall of the classes that occur in the truth.
    pub fn balanced_accuracy(&self) -> f64 {
        let recalls: Vec<f64> = (self.counts.outer_iter().enumerate())
            .filter(|(_, row)| row.sum() > 0)
            .map(|(class, row)| ratio(row[class], row.sum()))
            .collect();
        crate::math::mean(&recalls)
    }

    /// The mean F1 of the classes that occur in the truth or the predictions.
    pub fn macro_f1(&self) -> f64 {
        let sizes = self.counts.sum_axis(Axis(0)) + self.counts.sum_axis(Axis(1));
        let scores: Vec<f64> = (self.counts.diag().iter().zip(sizes))
            .filter(|&(_, size)| size > 0)
            .map(|(hits, size)| ratio(2 * hits, size))
            .collect();
        crate::math::mean(&scores)
    }

    /// The scores of one class. A class beyond the last is one that never occurs.
    pub fn class(&self, class: usize) -> ClassScores {
        let (hits, support, called) = match self.counts.get([class, class]) {
            Some(&hits) => (hits, self.counts.row(class).sum(), self.counts.column(class).sum()),
            None => (0, 0, 0),
        };
        let others = self.counts.sum() - support;
        ClassScores {
            support,
            precision: ratio(hits, called),
            recall: ratio(hits, support),
            specificity: ratio(others - (called - hits), others),
            f1: ratio(2 * hits, support + called),
        }
    }
}

fn ratio(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}
