//! The trait that makes a kind of measurement trainable, diagnosable and assessable.

use std::path::{Path, PathBuf};

use ndarray::ArrayView2;
use serde::{Serialize, de::DeserializeOwned};
use trafodiag_io::ReadOptions;

use crate::{
    Case, Chart, Class, Dataset, Diagnosis, Driver, Error, FamiliarityParams, Model, Observation,
    Pooling, Predictions, Reading, Result, Severity, TrainingSet,
};

/// What a reference means for a kind of measurement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReferenceUse {
    /// The kind has no references.
    Unused,
    /// It is part of the measurement, so [`Pipeline::read`] gets it: an earlier sweep, a like part.
    Paired,
    /// It is healthy measurements, from which a model is trained on the spot.
    Healthy,
}

/// How an assessment turns several measurements of one part into one finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repeats {
    /// They are repeats of one thing, so a few strays do not decide.
    Counted,
    /// Each shows something else, so the worst decides.
    Worst,
    /// They are a history, so the newest decides. One table may then serve a whole fleet.
    Newest,
}

/// One kind of measurement: file → measurement → features → probabilities → diagnosis.
///
/// A value of the type holds the settings of a run that no model remembers, such as the channel to
/// read. Folds, healthy-only training, the check for unfamiliar input, model files and the
/// assessment come from this crate: see [`Model`].
pub trait Pipeline: Clone + Default + Send + Sync + 'static {
    /// The kind's name, which is also its folder in an assessment and the stem of its model file.
    const KIND: &'static str;
    /// The extensions of its files, in lower case.
    const EXTENSIONS: &'static [&'static str];
    /// What a reference means.
    const REFERENCE: ReferenceUse = ReferenceUse::Unused;
    /// How several measurements of one part combine.
    const REPEATS: Repeats = Repeats::Worst;
    /// How the windows of one measurement combine.
    const POOLING: Pooling = Pooling::Worst;
    /// Faults that can destroy a transformer at once. Among calls to act they rank first.
    const URGENT: &'static [&'static str] = &[];
    /// The model file to use when none is given.
    const BUILT_IN: Option<&'static [u8]> = None;
    /// Whether [`Pipeline::diagnose_without_model`] can say anything.
    const WORKS_WITHOUT_MODEL: bool = false;

    /// What is measured.
    type Measurement: Send + Sync + 'static;
    /// A method with its parameters. Its default is the recommended one.
    type Recipe: Default + Send + Sync;
    /// All that shapes the features and is learnt from no label: rate, frame size, sensor filter.
    type Extractor: Clone + Serialize + DeserializeOwned + Send + Sync;
    /// All that is learnt: scaler, selected columns, classifier, threshold.
    type Fitted: Serialize + DeserializeOwned + Send + Sync;

    /// The recipes that can be chosen by name, `default` first.
    fn recipes() -> Vec<Self::Recipe> {
        vec![Self::Recipe::default()]
    }

    /// The name by which this recipe is chosen, and under which a model remembers it.
    fn recipe_name(_recipe: &Self::Recipe) -> &'static str {
        "default"
    }

    /// Reads the measurements in a file. `references` are files or folders, and are only given
    /// under [`ReferenceUse::Paired`].
    fn read(&self, path: &Path, references: &[PathBuf]) -> Result<Vec<Reading<Self::Measurement>>>;

    /// Reads a labelled set. By default it is a folder: see [`Dataset::from_folder`].
    fn read_set(&self, path: &Path) -> Result<Dataset<Self::Measurement>> {
        Dataset::from_folder(self, path, &ReadOptions::default())
    }

    /// Describes what was read from a file, as a JSON object.
    fn inspect(&self, path: &Path) -> Result<serde_json::Value> {
        Ok(serde_json::json!({ "measurements": self.read(path, &[])?.len() }))
    }

    /// Settles the form of the features. One extractor serves all folds, so it may take the rate or
    /// size from `examples` (never empty), but must learn nothing from their values or labels.
    fn extractor(
        &self,
        recipe: &Self::Recipe,
        examples: &Dataset<Self::Measurement>,
    ) -> Result<Self::Extractor>;

    /// The names of the leading columns of an [`Observation`]. Further columns, such as the pixels
    /// of a spectrogram, are the pipeline's own business.
    fn feature_names(extractor: &Self::Extractor) -> Vec<String>;

    /// Computes a row of features for each window of a measurement.
    fn observe(
        &self,
        extractor: &Self::Extractor,
        measurement: &Self::Measurement,
    ) -> Result<Observation>;

    /// Learns from one fold's examples. A healthy-only set may have a single class.
    fn fit(&self, recipe: &Self::Recipe, set: &TrainingSet<'_, Self>) -> Result<Self::Fitted>;

    /// Classifies a batch of feature rows, unusable ones among them.
    fn predict(fitted: &Self::Fitted, features: ArrayView2<'_, f64>) -> Result<Predictions>;

    /// For each row, how much each feature pushed towards that row's entry in `classes`: see
    /// [`TableClassifier::drivers`](crate::TableClassifier::drivers). Empty when that is not known.
    fn drivers(
        _fitted: &Self::Fitted,
        _features: ArrayView2<'_, f64>,
        _classes: &[usize],
    ) -> Result<Vec<Vec<Driver>>> {
        Ok(Vec::new())
    }

    /// How to tell that a measurement is unlike the training data.
    fn familiarity(
        _recipe: &Self::Recipe,
        _extractor: &Self::Extractor,
        _healthy_only: bool,
    ) -> FamiliarityParams {
        FamiliarityParams::default()
    }

    /// The least threshold of distance for a class whose examples do not come in three named groups.
    /// Such a set cannot show how much one day differs from another.
    fn least_distance(_extractor: &Self::Extractor) -> f64 {
        0.0
    }

    /// Whether training also cross-validates, so that the model can state its score. A recipe that
    /// takes minutes says no.
    fn validates_when_trained(_recipe: &Self::Recipe) -> bool {
        true
    }

    /// The severity of a class that is not a good one. The label is in lower case.
    fn severity(_label: &str) -> Severity {
        Severity::Act
    }

    /// For a method of two steps, the first step's answer for a class. An [`Evaluation`](crate::Evaluation)
    /// then scores that step too.
    fn first_step(_class: &Class) -> Option<&'static str> {
        None
    }

    /// Adds the evidence to each diagnosis of a batch, and changes its severity where the physics
    /// says more than the classifier. `cases` and `diagnoses` correspond.
    fn explain(
        &self,
        _model: &Model<Self>,
        _cases: &[Case<'_, Self>],
        _diagnoses: &mut [Diagnosis],
    ) -> Result<()> {
        Ok(())
    }

    /// The next action, for a diagnosis that [`Pipeline::explain`] left without one.
    fn advise(diagnosis: &Diagnosis) -> String;

    /// What a measurement says by itself, when there is no model.
    fn diagnose_without_model(&self, _measurement: &Self::Measurement) -> Result<Diagnosis> {
        Err(Error::NoModel { kind: Self::KIND })
    }

    /// The pictures of a finding. Under [`Repeats::Newest`], `history` is all of the part's
    /// measurements, oldest first; otherwise it is `measurement` alone.
    fn charts(
        &self,
        _measurement: &Self::Measurement,
        _history: &[&Self::Measurement],
    ) -> Result<Vec<Chart>> {
        Ok(Vec::new())
    }

    /// Under [`Repeats::Newest`], whether an earlier result still counts, because it found
    /// something that none of the later ones tested.
    fn still_stands(&self, _earlier: &Self::Measurement, _later: &[&Self::Measurement]) -> bool {
        false
    }

    /// Each of [`Pipeline::recipes`] with its name.
    fn named_recipes() -> Vec<(&'static str, Self::Recipe)> {
        Self::recipes().into_iter().map(|recipe| (Self::recipe_name(&recipe), recipe)).collect()
    }

    /// The recipe of this name.
    fn recipe(name: &str) -> Result<Self::Recipe> {
        let mut recipes = Self::named_recipes();
        match recipes.iter().position(|(known, _)| known.eq_ignore_ascii_case(name)) {
            Some(index) => Ok(recipes.swap_remove(index).1),
            None => {
                let names: Vec<_> = recipes.iter().map(|(name, _)| *name).collect();
                Err(Error::unsuitable(
                    format!("the recipe \"{name}\""),
                    format!("one of {}", names.join(", ")),
                ))
            }
        }
    }
}
