use std::collections::BTreeMap;

use linfa::DatasetBase;
use linfa::traits::Fit;
use linfa_bayes::GaussianNb;
use ndarray::{Array1, Array2, ArrayView2, Axis, Zip};
use serde::{Deserialize, Serialize};

use crate::check::{self, Validate};
use crate::classifier::{Classifier, Learner};
use crate::error::{Error, Result};
use crate::math::{ABSENT_SCORE, pick_rows, softmax};
use crate::replicate::replicate;
use crate::training::{ClassWeights, Training};

/// Gaussian naive Bayes: within a class, features are taken to be normal and independent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NaiveBayesParams {
    /// The share of the largest variance of any feature that is added to every variance.
    pub smoothing: f64,
    /// How much each class counts, which sets its prior.
    pub class_weights: ClassWeights,
}

impl Default for NaiveBayesParams {
    fn default() -> Self {
        Self { smoothing: 1e-9, class_weights: ClassWeights::Uniform }
    }
}

/// A fitted Gaussian naive Bayes classifier.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct NaiveBayes(#[serde(deserialize_with = "check::validated")] Classes);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Classes {
    features: usize,
    /// `None` for a class that was absent from training.
    classes: Vec<Option<Gaussian>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Gaussian {
    /// In proportion to the prior.
    weight: f64,
    means: Array1<f64>,
    variances: Array1<f64>,
}

impl Validate for Classes {
    fn validate(&self) -> Result<()> {
        check::saved_classes(self.classes.len())?;
        let fits =
            |class: &Gaussian| [class.means.len(), class.variances.len()] == [self.features; 2];
        let present = || self.classes.iter().flatten();
        check::intact(
            present().count() > 0 && present().all(fits),
            "a class has the wrong number of features",
        )
    }
}

impl Learner for NaiveBayesParams {
    type Model = NaiveBayes;

    fn train(&self, data: &Training, _seed: u64) -> Result<NaiveBayes> {
        check::positive("the smoothing", self.smoothing)?;
        let data = data.weighted_by(&self.class_weights)?;
        let widest =
            data.x().var_axis(Axis(0), 0.0).fold(0.0_f64, |widest, &variance| widest.max(variance));
        check::require(widest.is_finite(), || {
            "a feature's variance overflows; scale the features first".into()
        })?;
        let floor =
            (self.smoothing * if widest > 0.0 { widest } else { 1.0 }).max(f64::MIN_POSITIVE);
        let totals = data.class_totals();
        let classes = data.rows_by_class().into_iter().zip(totals).map(|(rows, weight)| {
            if rows.is_empty() {
                return Ok(None);
            }
            let (means, variances) =
                moments(pick_rows(data.x(), &replicate(&rows, data.weights(), 16).rows))?;
            Ok(Some(Gaussian { weight, means, variances: variances + floor }))
        });
        Ok(NaiveBayes(Classes {
            features: data.x().ncols(),
            classes: classes.collect::<Result<_>>()?,
        }))
    }
}

/// The means and variances of one class, as linfa-bayes estimates them.
fn moments(rows: Array2<f64>) -> Result<(Array1<f64>, Array1<f64>)> {
    // linfa keeps these private, and its serialised form is the only way to them.
    #[derive(Deserialize)]
    struct Fitted {
        class_info: BTreeMap<usize, Info>,
    }
    #[derive(Deserialize)]
    struct Info {
        theta: Array1<f64>,
        sigma: Array1<f64>,
    }
    let labels = Array1::<usize>::zeros(rows.nrows());
    let model = GaussianNb::params()
        .var_smoothing(0.0)
        .fit(&DatasetBase::new(rows, labels))
        .map_err(Error::linfa)?;
    let bytes = rmp_serde::to_vec_named(&model).map_err(Error::linfa)?;
    let fitted: Fitted = rmp_serde::from_slice(&bytes).map_err(Error::linfa)?;
    let info =
        fitted.class_info.into_values().next().ok_or_else(|| Error::linfa("it found no class"))?;
    Ok((info.theta, info.sigma))
}

impl Classifier for NaiveBayes {
    fn class_count(&self) -> usize {
        self.0.classes.len()
    }

    fn feature_count(&self) -> usize {
        self.0.features
    }

    fn probabilities(&self, x: ArrayView2<f64>) -> Result<Array2<f64>> {
        check::input(x, self.0.features)?;
        let mut scores = Array2::from_elem((x.nrows(), self.class_count()), ABSENT_SCORE);
        for (mut scores, class) in scores.columns_mut().into_iter().zip(&self.0.classes) {
            let Some(Gaussian { weight, means, variances }) = class else { continue };
            let peak = weight.ln() - 0.5 * variances.mapv(f64::ln).sum();
            for (score, row) in scores.iter_mut().zip(x.outer_iter()) {
                let terms = Zip::from(row).and(means).and(variances);
                let distance = terms.fold(0.0, |sum, value, mean, variance| {
                    sum + (value - mean).powi(2) / variance
                });
                *score = peak - 0.5 * distance.min(1e290);
            }
        }
        softmax(scores)
    }
}
