//! All that training learns and a model file holds.

use serde::{Deserialize, Serialize};
use trafodiag_diagnosis::{Class, Error, ModelCard, Result, Severity};

use crate::familiarity::Familiarity;
use crate::observation::{Observation, Predictor, stack};
use crate::recipe::NamedRecipe;
use crate::trainable::Trainable;
use crate::training::{Prepared, TrainOptions, TrainingSet};
use crate::verdict::{Pooling, Verdict};

/// The fewest windows from which an alarm threshold is set.
const FEWEST_HEALTHY_WINDOWS: usize = 5;

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) struct Learnt<P: Trainable> {
    pub card: ModelCard,
    pub extractor: P::Extractor,
    pub fitted: P::Fitted,
    pub familiarity: Familiarity,
}

impl<P: Trainable> Learnt<P> {
    /// Learns from these examples and no others.
    pub fn fit(
        prepared: &Prepared<'_, P>,
        recipe: &P::Recipe,
        members: Vec<usize>,
        options: &TrainOptions,
    ) -> Result<Self> {
        let set = TrainingSet::new(prepared, members, options)?;
        let mut params = P::familiarity(recipe, &prepared.extractor, set.is_healthy_only());
        if let Some(rate) = options.false_alarm_rate {
            (params.false_alarm_rate, params.margin, params.least_distance) = (rate, 1.0, 0.0);
        }
        let familiarity = {
            let table = set.table()?;
            if set.is_healthy_only() && table.labels.len() < FEWEST_HEALTHY_WINDOWS {
                let found = format!(
                    "{} usable healthy measurements or stretches of one",
                    table.labels.len()
                );
                return Err(Error::unsuitable(
                    found,
                    format!("at least {FEWEST_HEALTHY_WINDOWS} to set an alarm threshold"),
                ));
            }
            Familiarity::fit(&table, &params, prepared.has_named_groups())?
        };
        let card = ModelCard {
            kind: P::KIND.to_owned(),
            recipe: recipe.name().to_owned(),
            classes: prepared.classes.clone(),
            groups: prepared.has_named_groups().then(|| crate::folds::distinct(&prepared.groups)),
            simulated: prepared.set.simulated,
            source: prepared.set.source.clone(),
            false_alarm_rate: params.false_alarm_rate,
            score: None,
        };
        Ok(Self {
            card,
            extractor: prepared.extractor.clone(),
            fitted: prepared.pipeline.fit(recipe, &set)?,
            familiarity,
        })
    }

    pub fn severities(&self) -> Vec<Severity> {
        let of =
            |class: &Class| if class.good { Severity::Good } else { P::severity(&class.key()) };
        self.card.classes.iter().map(of).collect()
    }

    /// Classifies all windows as one batch, and pools them per measurement.
    pub fn judge(&self, observations: &[&Observation<P::Details>]) -> Result<Vec<Verdict>> {
        let window_counts = || observations.iter().map(|observation| observation.features.nrows());
        if observations.is_empty() {
            return Ok(Vec::new());
        } else if window_counts().any(|count| count == 0) {
            return Err(Error::unsuitable(
                "a measurement without windows",
                "at least one row of features",
            ));
        }
        let features = stack(observations.iter().map(|observation| observation.features.view()))?;
        let predictions = self.fitted.predict(features.view())?;
        if !predictions.fits(features.nrows(), self.card.classes.len()) {
            return Err(Error::damaged_model(
                "its classifier does not give a probability for each class",
            ));
        }
        let rivals = |count| {
            std::iter::repeat_n(if P::POOLING == Pooling::Worst { count } else { 1 }, count)
        };
        let rivals: Vec<usize> = window_counts().flat_map(rivals).collect();
        let strangeness =
            self.familiarity.strangeness(features.view(), &predictions.chosen, &rivals)?;
        let (severities, mut end) = (self.severities(), 0);
        let pool = |observation: &&Observation<P::Details>| {
            let start = end;
            end += observation.features.nrows();
            Verdict::new(
                P::POOLING,
                &self.card.classes,
                &severities,
                observation,
                start..end,
                &predictions,
                &strangeness,
            )
        };
        Ok(observations.iter().map(pool).collect())
    }
}
