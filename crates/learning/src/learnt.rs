//! All that training learns and a model file holds.

use serde::{Deserialize, Serialize};
use trafodiag_diagnosis::{Class, ModelCard, Result, Severity};

use crate::catalogue::Catalogue;
use crate::compiled_once;
use crate::familiarity::Familiarity;
use crate::fold_examples::FoldExamples;
use crate::observation::{AnyObservation, Predictor, erased};
use crate::prepared::Prepared;
use crate::recipe::NamedRecipe;
use crate::trainable::Trainable;
use crate::training::{TrainOptions, TrainingSet};
use crate::verdict::Verdict;

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) struct Learnt<P: Trainable> {
    #[serde(with = "compiled_once")]
    pub card: ModelCard,
    pub extractor: P::Extractor,
    pub fitted: P::Fitted,
    #[serde(with = "compiled_once")]
    pub familiarity: Familiarity,
    /// The healthy examples that were left out for being unlike the rest.
    #[serde(skip)]
    pub odd_examples: Vec<usize>,
}

impl<P: Trainable> Learnt<P> {
    /// Learns from these examples and no others.
    #[inline(never)]
    pub fn fit(
        prepared: &Prepared<'_, P>,
        recipe: &P::Recipe,
        mut members: Vec<usize>,
        options: &TrainOptions,
    ) -> Result<Self> {
        let Prepared { pipeline, catalogue, familiarity: params, .. } = prepared;
        let observations = erased(&prepared.observations);
        let odd_examples = catalogue.sift(&mut members, &observations, params, P::POOLING)?;
        let examples = FoldExamples::new(catalogue, observations, members)?;
        let familiarity = examples.familiarity(params, options.false_alarm_rate, P::POOLING)?;
        let fitted = pipeline.fit(recipe, &TrainingSet::new(prepared, examples, options))?;
        let rate = options.false_alarm_rate.unwrap_or(params.false_alarm_rate);
        let method = (recipe.name(), recipe.changes());
        let card = card(P::KIND, method, catalogue, &odd_examples, rate, options.seed);
        Ok(Self { card, extractor: prepared.extractor.clone(), fitted, familiarity, odd_examples })
    }

    /// The severity of each class.
    pub fn severities(&self) -> Vec<Severity> {
        let of =
            |class: &Class| if class.good { Severity::Good } else { P::severity(&class.key()) };
        self.card.classes.iter().map(of).collect()
    }

    /// What the model makes of each measurement.
    pub fn judge(&self, observations: &[&AnyObservation<'_>]) -> Result<Vec<Verdict>> {
        Verdict::of_all(
            observations,
            &|features| self.fitted.predict(features),
            &self.familiarity,
            P::POOLING,
            &self.card.classes,
            &self.severities(),
        )
    }
}

/// The card of a model that has not been validated yet.
fn card(
    kind: &str,
    (recipe, changes): (&str, Vec<String>),
    catalogue: &Catalogue<'_>,
    odd_examples: &[usize],
    false_alarm_rate: f64,
    seed: u64,
) -> ModelCard {
    let mut classes = catalogue.classes.clone();
    odd_examples.iter().for_each(|&example| classes[catalogue.labels[example]].examples -= 1);
    ModelCard {
        kind: kind.to_owned(),
        recipe: format!("{recipe}{}", if changes.is_empty() { "" } else { " (changed)" }),
        classes,
        groups: catalogue.has_named_groups().then(|| crate::groups::distinct(&catalogue.groups)),
        simulated: catalogue.listing.simulated,
        source: catalogue.listing.source.map(str::to_owned),
        false_alarm_rate,
        score: None,
        changes,
        seed: Some(seed),
        misses_faults: false,
    }
}
