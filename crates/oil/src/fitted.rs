//! What a recipe learns.

use std::sync::LazyLock;

use ndarray::{Array2, ArrayView1, ArrayView2};
use serde::{Deserialize, Serialize};
use trafodiag_diagnosis as diagnosis;
use trafodiag_learning::{Model, Predictions, Predictor, TrainingSet};

use crate::extractor::INPUTS;
use crate::fleet_tension::{OPEN, depends_on_the_fleet};
use crate::judging::estimate::Figures;
use crate::paper::FittedEnsemble;
use crate::tension::{TensionEstimate, TensionModel};
// A pipeline names what it fits, and a training set is generic over its pipeline.
use crate::pipeline::Oil;
use crate::recipe::Recipe;
use crate::sample::{BAD, GOOD};

const TOO_LITTLE: &str = "these tests say too little of interfacial tension";

/// The coefficients of the built-in model, which are known to be those of another fleet.
static BUILT_IN: LazyLock<Option<TensionModel>> =
    LazyLock::new(|| Model::<Oil>::built_in().ok()?.fitted().tension_model().cloned());

/// A fitted [`Recipe`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OilFitted(Method);

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Method {
    Tension {
        model: TensionModel,
        /// Whether the set had no bad oil, and so the model has one class.
        good_only: bool,
    },
    Paper(Box<FittedEnsemble>),
}

/// What a model can say of one row besides its class.
struct Insight {
    informed: bool,
    estimate: Option<TensionEstimate>,
}

impl OilFitted {
    /// The coefficients of the default recipe.
    pub fn tension_model(&self) -> Option<&TensionModel> {
        match &self.0 {
            Method::Tension { model, .. } => Some(model),
            Method::Paper(_) => None,
        }
    }

    pub(crate) fn fit(recipe: &Recipe, set: &TrainingSet<'_, Oil>) -> diagnosis::Result<Self> {
        let labels: Vec<String> =
            set.classes().iter().map(|class| class.label.to_lowercase()).collect();
        if labels != [BAD, GOOD] && labels != [GOOD] {
            return Err(diagnosis::Error::unsuitable(
                format!("the labels {}", labels.join(", ")),
                "good and bad",
            ));
        }
        Ok(Self(match recipe {
            Recipe::Tension => {
                let samples = (0..set.len())
                    .map(|example| set.load(example))
                    .collect::<diagnosis::Result<Vec<_>>>()?;
                let model = TensionModel::fit(samples.iter().map(|sample| &**sample))?;
                Method::Tension { model, good_only: labels.len() == 1 }
            }
            Recipe::Paper(ensemble) => {
                Method::Paper(Box::new(ensemble.fit(&set.table()?, set.tune, set.seed)?))
            }
        }))
    }
}

impl Predictor for OilFitted {
    fn predict(&self, features: ArrayView2<'_, f64>) -> diagnosis::Result<Predictions> {
        if features.ncols() < INPUTS.len() {
            return Err(diagnosis::Error::unsuitable(
                format!("{} features", features.ncols()),
                INPUTS.len().to_string(),
            ));
        }
        let insights = self.insights(features.outer_iter());
        let mut predictions = match &self.0 {
            Method::Paper(ensemble) => {
                Predictions::most_probable(ensemble.probabilities(features)?)
            }
            Method::Tension { good_only: true, .. } => {
                Predictions::most_probable(Array2::ones((features.nrows(), 1)))
            }
            Method::Tension { model, .. } => {
                let bad = |row: usize| {
                    insights[row].estimate.map_or(1.0, |estimate| estimate.probability_bad)
                };
                // The classes are in alphabetical order: bad, good.
                let probabilities = Array2::from_shape_fn((insights.len(), 2), |(row, class)| {
                    [bad(row), 1.0 - bad(row)][class]
                });
                let chosen = (0..insights.len())
                    .map(|row| usize::from(bad(row) < model.threshold()))
                    .collect();
                Predictions { probabilities, chosen, vetoes: Vec::new() }
            }
        };
        let is_foreign = self.tension_model().is_some_and(|model| Some(model) == BUILT_IN.as_ref());
        let veto = |(insight, &class): (&Insight, &usize)| match insight.estimate {
            _ if !insight.informed => Some(TOO_LITTLE),
            Some(estimate) if is_foreign && class == 1 && depends_on_the_fleet(&estimate) => {
                Some(OPEN)
            }
            _ => None,
        };
        predictions.vetoes = insights.iter().zip(&predictions.chosen).map(veto).collect();
        Ok(predictions)
    }
}

impl OilFitted {
    /// The figures behind the class of one row. `None` if its tests say too little.
    pub(crate) fn figures(&self, row: ArrayView1<'_, f64>) -> Option<Figures> {
        let insight = self.insights([row].into_iter()).pop().filter(|insight| insight.informed)?;
        Some(insight.estimate.zip(self.tension_model().map(TensionModel::threshold)))
    }

    fn insights<'a>(&self, rows: impl Iterator<Item = ArrayView1<'a, f64>>) -> Vec<Insight> {
        match &self.0 {
            Method::Tension { model, .. } => {
                let insight = |estimate: TensionEstimate| Insight {
                    informed: estimate.informed,
                    estimate: Some(estimate),
                };
                model.estimates(rows).into_iter().map(insight).collect()
            }
            Method::Paper(ensemble) => rows
                .map(|row| Insight { informed: ensemble.is_informed(row), estimate: None })
                .collect(),
        }
    }
}
