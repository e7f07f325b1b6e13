//! All that training learns and a model file holds.

use serde::{Deserialize, Serialize};
use trafodiag_diagnosis::{Class, Error, ModelCard, Result, Severity};

use crate::familiarity::Familiarity;
use crate::observation::{Observation, Predictor, stack};
use crate::pooling::Pooling;
use crate::prepared::Prepared;
use crate::recipe::NamedRecipe;
use crate::trainable::Trainable;
use crate::training::{TrainOptions, TrainingSet};
use crate::verdict::Verdict;

/// The fewest windows from which an alarm threshold is set.
const FEWEST_HEALTHY_WINDOWS: usize = 5;

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) struct Learnt<P: Trainable> {
    pub card: ModelCard,
    pub extractor: P::Extractor,
    pub fitted: P::Fitted,
    pub familiarity: Familiarity,
    /// The healthy examples that were left out for being unlike the rest.
    #[serde(skip)]
    pub odd_examples: Vec<usize>,
}

impl<P: Trainable> Learnt<P> {
    /// Learns from these examples and no others.
    pub fn fit(
        prepared: &Prepared<'_, P>,
        recipe: &P::Recipe,
        mut members: Vec<usize>,
        options: &TrainOptions,
    ) -> Result<Self> {
        let odd_examples = prepared.sift(&mut members)?;
        let set = TrainingSet::new(prepared, members, options)?;
        let mut params = prepared.familiarity.clone();
        // A caller who sets the share of false alarms has said where `good` ends.
        let has_own_spread = set.is_healthy_only() && options.false_alarm_rate.is_none();
        if let Some(rate) = options.false_alarm_rate {
            (params.false_alarm_rate, params.margin, params.least_distance) = (rate, 1.0, 0.0);
        }
        let familiarity = {
            let table = set.table()?;
            if set.is_healthy_only() && table.labels.len() < FEWEST_HEALTHY_WINDOWS {
                let found = format!(
                    "{} different usable healthy measurements or stretches of one",
                    table.labels.len()
                );
                return Err(Error::unsuitable(
                    found,
                    format!("at least {FEWEST_HEALTHY_WINDOWS} to set an alarm threshold"),
                ));
            }
            Familiarity::fit(
                &table,
                &params,
                prepared.has_named_groups(),
                has_own_spread.then_some(P::POOLING),
            )?
        };
        let (changes, mut classes) = (recipe.changes(), prepared.classes.clone());
        odd_examples.iter().for_each(|&example| classes[prepared.labels[example]].examples -= 1);
        let card = ModelCard {
            kind: P::KIND.to_owned(),
            recipe: format!(
                "{}{}",
                recipe.name(),
                if changes.is_empty() { "" } else { " (changed)" }
            ),
            classes,
            groups: prepared.has_named_groups().then(|| crate::folds::distinct(&prepared.groups)),
            simulated: prepared.set.simulated,
            source: prepared.set.source.clone(),
            false_alarm_rate: params.false_alarm_rate,
            score: None,
            changes,
            seed: Some(options.seed),
            misses_faults: false,
        };
        Ok(Self {
            card,
            extractor: prepared.extractor.clone(),
            fitted: prepared.pipeline.fit(recipe, &set)?,
            familiarity,
            odd_examples,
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
            let verdict = Verdict::new(
                P::POOLING,
                &self.card.classes,
                &severities,
                observation,
                start..end,
                &predictions,
                &strangeness,
            );
            let own_spread = self.familiarity.own_spread(verdict.class());
            verdict.held_to(own_spread)
        };
        Ok(observations.iter().map(pool).collect())
    }
}
