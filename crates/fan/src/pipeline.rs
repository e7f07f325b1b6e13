//! The fan as a [`Pipeline`].

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ndarray::ArrayView2;
use trafodiag_diagnosis::{
    Case, Chart, Dataset, Diagnosis, Driver, FamiliarityParams, Model, Observation, Pipeline,
    Pooling, Predictions, Reading, ReferenceUse, Repeats, Result, TrainingSet,
};
use trafodiag_dsp::Waveform;
use trafodiag_io::{Recording, WAVEFORM_EXTENSIONS, WaveformOptions, list_files};

use crate::{Extractor, Fitted, Recipe, advice, charts, evidence, signature};

/// Healthy days differ more than the few that a training set holds.
const DISTANCE_MARGIN: f64 = 1.3;
/// The limit when no groups show how much days differ: about 3 dB in each of the seven octaves.
const DAY_TO_DAY_DB: f64 = 8.0;

/// Cooling fan faults from sound. The fields are the settings of a run, which no model remembers.
#[derive(Clone, Debug, Default)]
pub struct Fan {
    /// How files are read: the channel, the rate of files that state none, and limits.
    pub input: WaveformOptions,
    /// Recordings of weather and other noise without the fan, to mix into training clips. With none,
    /// synthetic rain and wind are used.
    pub noise: Arc<[Waveform]>,
}

impl Fan {
    /// Takes [`Fan::noise`] from the first channel of a sound file, or of each one in a folder.
    pub fn with_noise_from(self, path: impl AsRef<Path>) -> Result<Self> {
        let options = WaveformOptions { channel: 1, ..self.input.clone() };
        let read = |file: PathBuf| Ok(Recording::read(file, &options)?.waveform);
        Ok(Self {
            noise: list_files(path.as_ref(), WAVEFORM_EXTENSIONS)?
                .into_iter()
                .map(read)
                .collect::<Result<_>>()?,
            ..self
        })
    }
}

impl Pipeline for Fan {
    const KIND: &'static str = "fan";
    const EXTENSIONS: &'static [&'static str] = WAVEFORM_EXTENSIONS;
    const REFERENCE: ReferenceUse = ReferenceUse::Healthy;
    const REPEATS: Repeats = Repeats::Counted;
    const POOLING: Pooling = Pooling::Persistent;

    type Measurement = Waveform;
    type Recipe = Recipe;
    type Extractor = Extractor;
    type Fitted = Fitted;

    fn recipes() -> Vec<Recipe> {
        vec![
            Recipe::default(),
            Recipe::paper(),
            #[cfg(feature = "cnn")]
            Recipe::cnn(),
            #[cfg(feature = "cnn")]
            Recipe::vote(),
        ]
    }

    fn recipe_name(recipe: &Recipe) -> &'static str {
        recipe.name()
    }

    fn read(&self, path: &Path, _references: &[PathBuf]) -> Result<Vec<Reading<Waveform>>> {
        Reading::recording(path, &self.input)
    }

    fn read_set(&self, path: &Path) -> Result<Dataset<Waveform>> {
        Dataset::from_folder(self, path, &self.input.read)
    }

    fn inspect(&self, path: &Path) -> Result<serde_json::Value> {
        Ok(serde_json::json!(Recording::read(path, &self.input)?.summary()))
    }

    fn extractor(&self, recipe: &Recipe, examples: &Dataset<Waveform>) -> Result<Extractor> {
        Ok(Extractor::new(&recipe.method, examples)?)
    }

    fn feature_names(extractor: &Extractor) -> Vec<String> {
        extractor.names()
    }

    fn observe(&self, extractor: &Extractor, clip: &Waveform) -> Result<Observation> {
        Ok(extractor.observe(clip)?)
    }

    fn fit(&self, recipe: &Recipe, set: &TrainingSet<'_, Self>) -> Result<Fitted> {
        Ok(Fitted::fit(self, recipe, set)?)
    }

    fn predict(fitted: &Fitted, features: ArrayView2<'_, f64>) -> Result<Predictions> {
        Ok(fitted.predict(features)?)
    }

    fn drivers(
        fitted: &Fitted,
        features: ArrayView2<'_, f64>,
        classes: &[usize],
    ) -> Result<Vec<Vec<Driver>>> {
        fitted.drivers(features, classes)
    }

    fn familiarity(
        _recipe: &Recipe,
        extractor: &Extractor,
        _healthy_only: bool,
    ) -> FamiliarityParams {
        FamiliarityParams {
            columns: Some(extractor.columns().of_signature(signature::COMPARED)),
            standardise: false,
            margin: DISTANCE_MARGIN,
            ..FamiliarityParams::default()
        }
    }

    fn least_distance(_extractor: &Extractor) -> f64 {
        DAY_TO_DAY_DB
    }

    fn validates_when_trained(recipe: &Recipe) -> bool {
        !recipe.method.columns().has_image
    }

    fn explain(
        &self,
        model: &Model<Self>,
        cases: &[Case<'_, Self>],
        diagnoses: &mut [Diagnosis],
    ) -> Result<()> {
        for (case, diagnosis) in cases.iter().zip(diagnoses) {
            diagnosis.evidence.extend(evidence::of(model, case));
        }
        Ok(())
    }

    fn advise(diagnosis: &Diagnosis) -> String {
        advice::advise(diagnosis).to_owned()
    }

    fn charts(&self, clip: &Waveform, _history: &[&Waveform]) -> Result<Vec<Chart>> {
        Ok(vec![charts::spectrogram(clip)?])
    }
}
