//! All that a fan model has learnt.

use ndarray::{ArrayView1, ArrayView2, s};
use serde::{Deserialize, Serialize};
use trafodiag_diagnosis::{Driver, FeatureTable, Predictions, TrainingSet};
use trafodiag_models::{argmax, derive_seed, quantile};
use trafodiag_optim::Roc;

use crate::classifier::Classifier;
use crate::extractor::Columns;
use crate::forest::LeftOut;
use crate::signature;
use crate::veto::Veto;
use crate::{Error, Fan, Recipe, Result, augment};

/// A fan model's classifier, its threshold, and its check that a fan is to be heard at all.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fitted {
    columns: Columns,
    /// Whether each class is a healthy one.
    good: Vec<bool>,
    classifier: Classifier,
    threshold: Option<f64>,
    veto: Veto,
    /// The median signature of the healthy training windows; empty if there were none.
    pub(crate) healthy: Vec<f64>,
}

impl Fitted {
    pub(crate) fn fit(fan: &Fan, recipe: &Recipe, set: &TrainingSet<'_, Fan>) -> Result<Self> {
        let [copying, classifying, vetoing] = [0, 1, 2].map(|step| derive_seed(set.seed, step));
        let columns = set.extractor().columns();
        let good: Vec<bool> = set.classes().iter().map(|class| class.good).collect();
        let table = augment::table(fan, recipe, set, copying)?;
        let (classifier, left_out) = Classifier::fit(&recipe.method, &table, set, classifying)?;
        Ok(Self {
            threshold: left_out.and_then(|left_out| corner_threshold(&left_out, &good)),
            veto: Veto::fit(&table, columns, &good, set.extractor().other_sounds()?, vetoing)?,
            healthy: healthy_medians(&table, columns, &good),
            classifier,
            columns,
            good,
        })
    }

    /// The probability of a fault from which a window is called faulty, for the paper's methods.
    /// Without one, the most probable class is chosen.
    pub fn threshold(&self) -> Option<f64> {
        self.threshold
    }

    /// The network, with its learning curve, for recipes `cnn` and `vote`.
    #[cfg(feature = "cnn")]
    pub fn network(&self) -> Option<&trafodiag_cnn::Cnn> {
        self.classifier.network.as_ref()
    }

    pub(crate) fn predict(&self, features: ArrayView2<f64>) -> Result<Predictions> {
        let needed =
            Columns { has_image: self.classifier.network.is_some(), ..self.columns }.image().end;
        if features.ncols() < needed {
            return Err(Error::unsuitable(
                format!("{} features", features.ncols()),
                needed.to_string(),
            ));
        }
        let probabilities =
            self.classifier.probabilities(features, self.columns, self.good.len())?;
        let chosen: Vec<usize> =
            probabilities.rows().into_iter().map(|row| self.choose(row)).collect();
        let signatures = features.slice(s![.., self.columns.signature()]);
        let vetoes = self.veto.of(signatures, chosen.iter().map(|&class| self.good[class]))?;
        Ok(Predictions { probabilities, chosen, vetoes })
    }

    pub(crate) fn drivers(
        &self,
        features: ArrayView2<f64>,
        classes: &[usize],
    ) -> trafodiag_diagnosis::Result<Vec<Vec<Driver>>> {
        self.classifier
            .forest
            .as_ref()
            .map_or(Ok(Vec::new()), |forest| forest.drivers(features, classes))
    }

    fn choose(&self, probabilities: ArrayView1<f64>) -> usize {
        let faulty = self
            .threshold
            .map(|threshold| fault_probability(probabilities, &self.good) >= threshold);
        argmax(
            probabilities
                .iter()
                .zip(&self.good)
                .map(|(&p, &good)| if faulty == Some(good) { -1.0 } else { p }),
        )
    }
}

fn fault_probability(probabilities: ArrayView1<f64>, good: &[bool]) -> f64 {
    probabilities.iter().zip(good).filter(|(_, good)| !**good).map(|(p, _)| p).sum()
}

/// Section II.F.3: the threshold nearest the ROC curve's top-left corner, if both sides were left out.
fn corner_threshold(left_out: &LeftOut, good: &[bool]) -> Option<f64> {
    let scores: Vec<f64> =
        left_out.probabilities.rows().into_iter().map(|row| fault_probability(row, good)).collect();
    let faulty: Vec<bool> = left_out.labels.iter().map(|&label| !good[label]).collect();
    // Scores that are no better than chance can put the corner where every clip gets one label.
    Some(Roc::new(&scores, &faulty).ok()?.corner_threshold().clamp(0.05, 0.95))
}

fn healthy_medians(table: &FeatureTable, columns: Columns, good: &[bool]) -> Vec<f64> {
    let rows: Vec<usize> = (0..table.labels.len())
        .filter(|&row| good[table.labels[row]] && !table.augmented[row])
        .collect();
    let median = |column| {
        quantile(
            &mut rows.iter().map(|&row| table.features[[row, column]]).collect::<Vec<_>>(),
            0.5,
        )
    };
    if rows.is_empty() {
        Vec::new()
    } else {
        columns.of_signature(0..signature::WIDTH).map(median).collect()
    }
}
