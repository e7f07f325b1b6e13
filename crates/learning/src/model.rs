//! A trained pipeline.

use std::sync::Arc;

use trafodiag_diagnosis::{Class, ErrorKind, ModelCard, Result};

use crate::catalogue::Catalogue;
use crate::dataset::Dataset;
// Training states a validated score, and validation trains.
use crate::evaluation::{Evaluation, of_folds};
use crate::learnt::Learnt;
use crate::observation::Observation;
use crate::prepared::Prepared;
use crate::recipe::NamedRecipe;
// A `Trainable` weighs a case with its `Model` at hand, and a model is made of a `Trainable`.
use crate::trainable::Trainable;
use crate::training::TrainOptions;

/// A trained pipeline: it diagnoses measurements, and is saved as one file. Clones are cheap.
#[derive(Clone)]
pub struct Model<P: Trainable> {
    pub(crate) pipeline: P,
    pub(crate) learnt: Arc<Learnt<P>>,
    pub(crate) notes: Vec<String>,
}

impl<P: Trainable> Model<P> {
    /// Trains on a labelled set. If all its classes are good ones, the model is healthy-only: it
    /// gives their label, or [`ANOMALY`](crate::ANOMALY).
    #[inline(never)]
    pub fn train(
        pipeline: &P,
        recipe: &P::Recipe,
        set: &Dataset<P::Input>,
        options: &TrainOptions,
    ) -> Result<Self> {
        let prepared = Prepared::new(pipeline, recipe, set, options)?;
        let mut learnt =
            Learnt::fit(&prepared, recipe, (0..set.examples.len()).collect(), options)?;
        let validates = options.validate && recipe.is_quick() && !learnt.card.is_healthy_only();
        let validation = validates.then(|| of_folds(&prepared, recipe, options, false));
        let Prepared { catalogue, observations, .. } = &prepared;
        let notes =
            catalogue.listing.notes(&mut observations.iter().map(Observation::why_unusable));
        let notes = conclude(&mut learnt.card, catalogue, &learnt.odd_examples, notes, validation)?;
        Ok(Self { pipeline: pipeline.clone(), learnt: Arc::new(learnt), notes })
    }

    /// The same model with other settings for reading and grading.
    pub fn with_settings(self, pipeline: P) -> Self {
        Self { pipeline, ..self }
    }

    /// The same model with something else learnt, as [`Trainable::adapt`] may need.
    pub fn with_fitted(self, fitted: P::Fitted) -> Self {
        let Learnt { card, extractor, familiarity, .. } = &*self.learnt;
        let (card, extractor, familiarity) = (card.clone(), extractor.clone(), familiarity.clone());
        let learnt = Learnt { card, extractor, fitted, familiarity, odd_examples: Vec::new() };
        Self { learnt: Arc::new(learnt), ..self }
    }

    /// The settings for reading and grading.
    pub fn settings(&self) -> &P {
        &self.pipeline
    }

    /// What the model was trained on and how well it did.
    pub fn card(&self) -> &ModelCard {
        &self.learnt.card
    }

    /// The classes, in the order of the probabilities.
    pub fn classes(&self) -> &[Class] {
        &self.learnt.card.classes
    }

    /// What shapes the features.
    pub fn extractor(&self) -> &P::Extractor {
        &self.learnt.extractor
    }

    /// What was learnt.
    pub fn fitted(&self) -> &P::Fitted {
        &self.learnt.fitted
    }

    /// What training had to say about the set. A model file does not keep this.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The probability of each class, for the representative window of the measurement.
    pub fn probabilities(&self, measurement: &P::Input) -> Result<Vec<f64>> {
        let observation = self.pipeline.observe(self.extractor(), measurement)?;
        Ok(self.learnt.judge(&[&observation])?.swap_remove(0).probabilities)
    }
}

/// Puts the validated score on the card, and adds to the `notes` on the set what training found.
fn conclude(
    card: &mut ModelCard,
    catalogue: &Catalogue<'_>,
    odd_examples: &[usize],
    mut notes: Vec<String>,
    validation: Option<Result<Evaluation>>,
) -> Result<Vec<String>> {
    notes.extend(catalogue.note_on_copies());
    notes.extend(odd_examples.iter().map(|&example| {
        let name = catalogue.listing.name_of(example);
        format!("{name} is unlike the other healthy examples, and was left out")
    }));
    match validation {
        None => {}
        Some(Ok(evaluation)) => {
            card.misses_faults = evaluation.misses_faults();
            (card.score, notes) = (Some(evaluation.score), evaluation.notes)
        }
        Some(Err(error)) if error.kind() == ErrorKind::Cancelled => return Err(error),
        // A set can be large enough to train on and yet too small to split.
        Some(Err(error)) => notes.push(format!("the model could not be validated: {error}")),
    }
    let never_good = |reason| format!("{reason}, so this model never says good");
    if card.classes.iter().all(|class| !class.good) {
        notes.push(never_good("no class is healthy or listed as normal"));
    } else if card.is_no_better_than_chance() {
        notes.push(never_good("the validation is no better than chance"));
    }
    Ok(notes)
}

impl<P: Trainable> std::fmt::Debug for Model<P> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Model").field(self.card()).finish()
    }
}
