//! The trait of a kind of measurement that learns.

use std::borrow::Cow;
use std::path::Path;

use serde::{Serialize, de::DeserializeOwned};
use trafodiag_diagnosis::{Chart, Class, Diagnosis, History, Measured, Pipeline, Result, Severity};

use crate::case::Case;
use crate::dataset::Dataset;
use crate::familiarity::FamiliarityParams;
// `Model`, `TrainingSet` and `Case` are generic over this trait, and its methods take them.
use crate::model::Model;
use crate::observation::{Observation, Predictor};
use crate::pooling::Pooling;
use crate::recipe::NamedRecipe;
use crate::training::TrainingSet;

/// An input with its features.
pub type Observed<'a, P> =
    (Cow<'a, <P as Trainable>::Input>, Observation<<P as Trainable>::Details>);

/// A [`Pipeline`] with a classifier: input → features → probabilities → indications.
///
/// Folds, healthy-only training, the check for unfamiliar input and model files come from this
/// crate: see [`Model`]. Let [`Pipeline::judge`] return [`judge`](crate::judge()), so that
/// assessments use the model.
pub trait Trainable: Pipeline + Default {
    /// How the windows of one measurement combine.
    const POOLING: Pooling = Pooling::Worst;
    /// The model file to use when none is given.
    const BUILT_IN: Option<&'static [u8]> = None;
    /// Whether [`Pipeline::examine`] can say anything when there is no model.
    const WORKS_WITHOUT_MODEL: bool = false;

    /// What is classified: the measurement, with its references if it is compared with any.
    type Input: Clone + Send + Sync + 'static;
    /// A method with its parameters.
    type Recipe: NamedRecipe;
    /// All that shapes the features and is learnt from no label: rate, frame size, sensor filter.
    type Extractor: Clone + Serialize + DeserializeOwned + Send + Sync;
    /// What [`Trainable::observe`] measures for the evidence alone.
    type Details: Send + Sync;
    /// All that is learnt.
    type Fitted: Predictor;

    /// Puts a measurement and its references together.
    fn input<'a>(&self, history: &History<'a, Self::Measurement>) -> Result<Cow<'a, Self::Input>>;

    /// Reads a labelled set, usually by [`Dataset::from_folder`].
    fn read_set(&self, path: &Path) -> Result<Dataset<Self::Input>>;

    /// Settles the form of the features. One extractor serves all folds, so it may take the rate or
    /// size from `examples` (never empty), but must learn nothing from their values or labels.
    fn extractor(
        &self,
        recipe: &Self::Recipe,
        examples: &Dataset<Self::Input>,
    ) -> Result<Self::Extractor>;

    /// The names of the leading columns of an [`Observation`]. Further columns, such as the pixels
    /// of a spectrogram, go to the classifier unnamed.
    fn feature_names(extractor: &Self::Extractor) -> Vec<String>;

    /// Computes a row of features for each window of an input.
    fn observe(
        &self,
        extractor: &Self::Extractor,
        input: &Self::Input,
    ) -> Result<Observation<Self::Details>>;

    /// [`Trainable::input`] and [`Trainable::observe`] in one step, which is how files and fleets are
    /// judged. A kind whose measurements need not fit in memory observes them piece by piece here,
    /// and returns only a beginning as the input.
    fn observe_latest<'a>(
        &self,
        extractor: &Self::Extractor,
        history: &History<'a, Self::Measurement>,
    ) -> Result<Observed<'a, Self>> {
        let input = self.input(history)?;
        let observation = self.observe(extractor, &input)?;
        Ok((input, observation))
    }

    /// The features for a caller who wants only the named ones, so the other columns may be left out.
    fn observe_named(
        &self,
        extractor: &Self::Extractor,
        history: &History<'_, Self::Measurement>,
    ) -> Result<Observation<Self::Details>> {
        Ok(self.observe_latest(extractor, history)?.1)
    }

    /// Learns from one fold's examples. A healthy-only set may have a single class.
    fn fit(&self, recipe: &Self::Recipe, set: &TrainingSet<'_, Self>) -> Result<Self::Fitted>;

    /// Sets the model's opinion beside what limits, trends and doubts say, and gives it its
    /// evidence and advice. By default the opinion stands alone.
    fn weigh(&self, case: Case<'_, Self>) -> Result<Diagnosis> {
        Ok(case.opinion.into_diagnosis([]))
    }

    /// How to tell that an input is unlike the training data.
    fn familiarity(
        _: &Self::Recipe,
        _: &Self::Extractor,
        _healthy_only: bool,
    ) -> FamiliarityParams {
        FamiliarityParams::default()
    }

    /// The severity of a class that is not a good one. The label is in lower case.
    fn severity(_label: &str) -> Severity {
        Severity::Act
    }

    /// For a method of two steps, the first step's answer for a class. An
    /// [`Evaluation`](crate::Evaluation) then scores that step too.
    fn first_step(_class: &Class) -> Option<&'static str> {
        None
    }

    /// One of [`Trainable::feature_names`] in words that an engineer knows.
    fn feature_in_words(name: &str) -> String {
        name.replace('_', " ")
    }

    /// Lets the built-in model learn from the measurements in hand: see
    /// [`Means::parts`](trafodiag_diagnosis::Means::parts).
    fn adapt(
        model: Model<Self>,
        _parts: &[&[Measured<'_, Self::Measurement>]],
    ) -> Result<Model<Self>> {
        Ok(model)
    }

    /// The pictures of a finding, where they show something of the model too.
    fn charts_with(
        model: &Model<Self>,
        history: &History<'_, Self::Measurement>,
    ) -> Result<Vec<Chart>> {
        model.settings().charts(history)
    }
}
