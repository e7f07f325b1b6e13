//! A trained pipeline.

use std::sync::Arc;

use trafodiag_diagnosis::{Class, ErrorKind, ModelCard, Result};

use crate::dataset::Dataset;
use crate::learnt::Learnt;
use crate::prepared::{Prepared, notes_on};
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
    pub fn train(
        pipeline: &P,
        recipe: &P::Recipe,
        set: &Dataset<P::Input>,
        options: &TrainOptions,
    ) -> Result<Self> {
        let prepared = Prepared::new(pipeline, recipe, set, options)?;
        let mut learnt =
            Learnt::fit(&prepared, recipe, (0..set.examples.len()).collect(), options)?;
        let mut notes = notes_on(set, &prepared.observations);
        notes.extend(prepared.note_on_copies());
        notes.extend(learnt.odd_examples.iter().map(|&example| {
            format!(
                "{} is unlike the other healthy examples, and was left out",
                set.name_of(example)
            )
        }));
        if options.validate && recipe.is_quick() && !learnt.card.is_healthy_only() {
            // A set can be large enough to train on and yet too small to split.
            match crate::evaluation::of_folds(&prepared, recipe, options, false) {
                Ok(evaluation) => {
                    learnt.card.misses_faults = evaluation.misses_faults();
                    (learnt.card.score, notes) = (Some(evaluation.score), evaluation.notes)
                }
                Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
                Err(error) => notes.push(format!("the model could not be validated: {error}")),
            }
        }
        if learnt.card.classes.iter().all(|class| !class.good) {
            notes.push(
                "no class is healthy or listed as normal, so this model never says good".to_owned(),
            );
        } else if learnt.card.is_no_better_than_chance() {
            notes.push(
                "the validation is no better than chance, so this model never says good".to_owned(),
            );
        }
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

impl<P: Trainable> std::fmt::Debug for Model<P> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Model").field(self.card()).finish()
    }
}
