//! One number for how well probabilities fit the truth.

use ndarray::ArrayView2;
use serde::{Deserialize, Serialize};
use trafodiag_optim::Roc;

use crate::check;
use crate::classifier::most_probable;
use crate::error::Result;
use crate::math::mean;
use crate::metrics::Confusion;

/// What predictions are judged by. Higher is always better, and every row counts once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Scoring {
    /// The share of rows whose most probable class is the true one.
    #[default]
    Accuracy,
    /// The mean recall of the classes that occur.
    BalancedAccuracy,
    /// The mean F1 of the classes that occur or are predicted.
    MacroF1,
    /// The mean natural logarithm of the true class's probability, which is minus the log loss.
    LogLikelihood,
    /// The area under the ROC curve of each class that occurs against the rest, averaged.
    Auc,
}

impl Scoring {
    /// The score of a row of probabilities for each true class.
    ///
    /// # Errors
    /// If the probabilities are empty, not finite or do not match the classes; or for
    /// [`Auc`](Self::Auc), if only one class occurs.
    pub fn of(self, truth: &[usize], probabilities: ArrayView2<f64>) -> Result<f64> {
        check::table(probabilities)?;
        let classes = probabilities.ncols();
        let confusion = Confusion::new(truth, &most_probable(probabilities), classes)?;
        Ok(match self {
            Self::Accuracy => confusion.accuracy(),
            Self::BalancedAccuracy => confusion.balanced_accuracy(),
            Self::MacroF1 => confusion.macro_f1(),
            Self::LogLikelihood => {
                let given = probabilities.outer_iter().zip(truth).map(|(row, &class)| row[class]);
                given.map(|share| share.max(f64::EPSILON).ln()).sum::<f64>() / truth.len() as f64
            }
            Self::Auc => {
                let areas = (0..classes).filter(|class| truth.contains(class)).map(|class| {
                    let positive: Vec<bool> = truth.iter().map(|&own| own == class).collect();
                    Ok(Roc::new(&probabilities.column(class).to_vec(), &positive)?.auc())
                });
                mean(&areas.collect::<Result<Vec<_>>>()?)
            }
        })
    }
}
