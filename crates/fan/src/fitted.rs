//! All that a fan model has learnt.

use ndarray::{ArrayView1, ArrayView2, s};
use serde::{Deserialize, Serialize};
use trafodiag_diagnosis::{Error, Result};
use trafodiag_dsp::Waveform;
use trafodiag_learning::{Driver, Predictions, Predictor, Trainable, TrainingSet};
use trafodiag_models::{argmax, derive_seed};
use trafodiag_optim::Roc;

use crate::augment;
use crate::classifier::Classifier;
use crate::columns::Columns;
use crate::extractor::FanExtractor;
use crate::forest::LeftOut;
use crate::intruders::Intruders;
use crate::medians::medians;
use crate::other_sounds::other_sounds;
use crate::recipe::Recipe;
use crate::veto::Veto;

/// A fan model's classifier, its threshold, and its check that a fan is to be heard at all.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FanFitted {
    columns: Columns,
    /// Whether each class is a healthy one.
    good: Vec<bool>,
    classifier: Classifier,
    threshold: Option<f64>,
    veto: Veto,
    /// The median signature of the healthy training windows; empty if there were none.
    pub(crate) healthy: Vec<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    intruders: Option<Intruders>,
}

impl FanFitted {
    pub(crate) fn fit(
        noise: &[Waveform],
        recipe: &Recipe,
        set: &TrainingSet<'_, impl Trainable<Input = Waveform, Extractor = FanExtractor>>,
    ) -> Result<Self> {
        let [copying, classifying, vetoing] = [0, 1, 2].map(|step| derive_seed(set.seed, step));
        let columns = set.extractor().columns();
        let good: Vec<bool> = set.classes().iter().map(|class| class.good).collect();
        let table = augment::table(noise, recipe, set, copying)?;
        let (classifier, left_out) = Classifier::fit(recipe, &table, set, classifying)?;
        let is_healthy = |&row: &usize| good[table.labels[row]] && !table.augmented[row];
        let healthy = table.select(&Vec::from_iter((0..table.labels.len()).filter(is_healthy)));
        let others = other_sounds(set.extractor().signature(), set.extractor().rate_hz())?;
        Ok(Self {
            intruders: Intruders::fit(
                healthy.features.slice(s![.., columns.detail()]),
                &healthy.examples,
            ),
            threshold: left_out.and_then(|left_out| corner_threshold(&left_out, &good)),
            veto: Veto::fit(&table, columns, &good, &others, vetoing)?,
            healthy: medians(healthy.features.slice(s![.., columns.signature()])),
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

    /// The parameters that the Bayesian search chose, each as `name = value`. There are none unless
    /// training was asked to tune.
    pub fn tuned(&self) -> &[String] {
        &self.classifier.tuned
    }

    /// The detail in a whole row of features, with what the healthy clips had.
    pub(crate) fn detail<'a>(
        &self,
        row: ArrayView1<'a, f64>,
    ) -> Option<(&Intruders, ArrayView1<'a, f64>)> {
        let intruders = self.intruders.as_ref().filter(|_| self.columns.has_detail)?;
        Some((intruders, row.slice_move(s![self.columns.detail()])))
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

impl Predictor for FanFitted {
    fn predict(&self, features: ArrayView2<f64>) -> Result<Predictions> {
        let needed =
            Columns { has_image: self.classifier.network.is_some(), ..self.columns }.width();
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
        let mut vetoes = self.veto.of(signatures, chosen.iter().map(|&class| self.good[class]))?;
        for ((veto, row), &class) in vetoes.iter_mut().zip(features.rows()).zip(&chosen) {
            // A known fault may have tones and bangs of its own.
            let detail = self.detail(row).filter(|_| self.good[class]);
            *veto = detail.and_then(|(intruders, detail)| intruders.of(detail)).or(*veto);
        }
        Ok(Predictions { probabilities, chosen, vetoes })
    }

    fn drivers(&self, features: ArrayView2<f64>, classes: &[usize]) -> Result<Vec<Vec<Driver>>> {
        self.classifier
            .forest
            .as_ref()
            .map_or(Ok(Vec::new()), |forest| forest.drivers(features, classes))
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
