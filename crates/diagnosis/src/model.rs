//! A trained pipeline.

use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use trafodiag_io::list_files;

use crate::familiarity::Familiarity;
use crate::observation::stack;
use crate::training::{Prepared, notes_on};
use crate::verdict::Verdict;
use crate::{
    Class, Dataset, Error, Example, ModelCard, Observation, Pipeline, Pooling, Result, Severity,
    TrainOptions, TrainingSet,
};

/// The fewest windows from which an alarm threshold is set.
const FEWEST_HEALTHY_WINDOWS: usize = 5;

/// All that a model file holds.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) struct Learnt<P: Pipeline> {
    pub card: ModelCard,
    extractor: P::Extractor,
    fitted: P::Fitted,
    familiarity: Familiarity,
}

/// A trained pipeline: it diagnoses measurements, and is saved as one file. Clones are cheap.
#[derive(Clone)]
pub struct Model<P: Pipeline> {
    pub(crate) pipeline: P,
    pub(crate) learnt: Arc<Learnt<P>>,
    pub(crate) notes: Vec<String>,
}

impl<P: Pipeline> Model<P> {
    /// Trains on a labelled set. If all its classes are good ones, the model is healthy-only: it
    /// gives their label, or [`ANOMALY`](crate::ANOMALY).
    pub fn train(
        pipeline: &P,
        recipe: &P::Recipe,
        set: &Dataset<P::Measurement>,
        options: &TrainOptions,
    ) -> Result<Self> {
        let prepared = Prepared::new(pipeline, recipe, set, options)?;
        let mut learnt =
            Learnt::fit(&prepared, recipe, (0..set.examples.len()).collect(), options)?;
        let mut notes = notes_on(set, &prepared.observations);
        if options.validate && P::validates_when_trained(recipe) && !learnt.card.is_healthy_only() {
            // A set can be large enough to train on and yet too small to split.
            match crate::evaluation::of_folds(&prepared, recipe, options) {
                Ok(evaluation) => {
                    (learnt.card.score, notes) = (Some(evaluation.score), evaluation.notes)
                }
                Err(error) => notes.push(format!("the model could not be validated: {error}")),
            }
        }
        if learnt.card.classes.iter().all(|class| !class.good) {
            notes.push(
                "no class is healthy or listed as normal, so this model never says good".to_owned(),
            );
        }
        Ok(Self { pipeline: pipeline.clone(), learnt: Arc::new(learnt), notes })
    }

    /// Trains the default recipe on files, or folders of files, of healthy measurements. Each
    /// folder is a group.
    pub fn from_healthy_files(
        pipeline: &P,
        paths: &[PathBuf],
        options: &TrainOptions,
    ) -> Result<Self> {
        let mut examples = Vec::new();
        for path in paths {
            for file in list_files(path, P::EXTENSIONS)? {
                let folder = file.parent().map(|folder| folder.display().to_string());
                examples.push(
                    Example::in_file(pipeline, "normal".to_owned(), file, None)
                        .in_group(folder.unwrap_or_default()),
                );
            }
        }
        Self::train(pipeline, &P::Recipe::default(), &examples.into_iter().collect(), options)
    }

    /// The same model with other settings for reading and grading.
    pub fn with_settings(self, pipeline: P) -> Self {
        Self { pipeline, ..self }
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

    /// The probability of each class, for the window that speaks for the measurement.
    pub fn probabilities(&self, measurement: &P::Measurement) -> Result<Vec<f64>> {
        let observation = self.pipeline.observe(self.extractor(), measurement)?;
        Ok(self.learnt.judge(&[&observation])?.swap_remove(0).probabilities)
    }
}

impl<P: Pipeline> std::fmt::Debug for Model<P> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Model").field(self.card()).finish()
    }
}

impl<P: Pipeline> Learnt<P> {
    /// Learns from these examples and no others.
    pub fn fit(
        prepared: &Prepared<'_, P>,
        recipe: &P::Recipe,
        members: Vec<usize>,
        options: &TrainOptions,
    ) -> Result<Self> {
        let set = TrainingSet::new(prepared, members, options)?;
        let mut params = P::familiarity(recipe, &prepared.extractor, set.is_healthy_only());
        let mut least = P::least_distance(&prepared.extractor);
        if let Some(rate) = options.false_alarm_rate {
            (params.false_alarm_rate, params.margin, least) = (rate, 1.0, 0.0);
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
            Familiarity::fit(&table, &params, least, prepared.has_named_groups())?
        };
        let card = ModelCard {
            kind: P::KIND.to_owned(),
            recipe: P::recipe_name(recipe).to_owned(),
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
        self.card.classes.iter().map(Class::severity::<P>).collect()
    }

    /// Classifies all windows as one batch, and pools them per measurement.
    pub fn judge(&self, observations: &[&Observation]) -> Result<Vec<Verdict>> {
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
        let predictions = P::predict(&self.fitted, features.view())?;
        if !predictions.fits(features.nrows(), self.card.classes.len()) {
            return Err(Error::DamagedModel(
                "its classifier does not give a probability for each class".to_owned(),
            ));
        }
        let rivals = |count| {
            std::iter::repeat_n(if P::POOLING == Pooling::Worst { count } else { 1 }, count)
        };
        let rivals: Vec<usize> = window_counts().flat_map(rivals).collect();
        let strangeness =
            self.familiarity.strangeness(features.view(), &predictions.chosen, &rivals)?;
        let (severities, mut end) = (self.severities(), 0);
        let pool = |observation: &&Observation| {
            let start = end;
            end += observation.features.nrows();
            Verdict::new::<P>(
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
