//! The pipeline: its settings, and its parts put together.

use std::path::{Path, PathBuf};

use ndarray::ArrayView2;
use rayon::prelude::*;
use trafodiag_diagnosis::{
    Case, Chart, Class, Dataset, Diagnosis, Driver, FamiliarityParams, Model, Observation,
    Pipeline, Predictions, Reading, ReferenceUse, Repeats, Result, Severity, TrainingSet,
};
use trafodiag_dsp::Waveform;
use trafodiag_io::{Recording, WAVEFORM_EXTENSIONS, WaveformOptions};

use crate::source::{self, Mechanical};
use crate::{Extractor, Fitted, Recipe, Sensor, advice, charts, evidence};

/// The discharge pipeline, with the settings of a run.
#[derive(Clone, Debug, Default)]
pub struct Discharge {
    /// How files are read: the channel, and the rate of those that state none.
    pub input: WaveformOptions,
    /// The sensor that made the records. A model remembers the one it was trained with, so at
    /// diagnosis this is only needed for another.
    pub sensor: Option<Sensor>,
}

impl Pipeline for Discharge {
    const KIND: &'static str = "discharge";
    const EXTENSIONS: &'static [&'static str] = WAVEFORM_EXTENSIONS;
    const REFERENCE: ReferenceUse = ReferenceUse::Healthy;
    const REPEATS: Repeats = Repeats::Counted;

    type Measurement = Waveform;
    type Recipe = Recipe;
    type Extractor = Extractor;
    type Fitted = Fitted;

    fn recipes() -> Vec<Recipe> {
        Recipe::ALL.into()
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
        Extractor::new(*recipe, self.sensor.as_ref(), examples)
    }

    fn feature_names(extractor: &Extractor) -> Vec<String> {
        extractor.names()
    }

    fn observe(&self, extractor: &Extractor, record: &Waveform) -> Result<Observation> {
        Ok(extractor.observe(record, self.sensor.as_ref())?)
    }

    fn fit(&self, recipe: &Recipe, set: &TrainingSet<'_, Self>) -> Result<Fitted> {
        Fitted::fit(recipe, set)
    }

    fn predict(fitted: &Fitted, features: ArrayView2<'_, f64>) -> Result<Predictions> {
        fitted.predict(features)
    }

    fn drivers(
        fitted: &Fitted,
        features: ArrayView2<'_, f64>,
        classes: &[usize],
    ) -> Result<Vec<Vec<Driver>>> {
        fitted.drivers(features, classes)
    }

    fn familiarity(_: &Recipe, extractor: &Extractor, _healthy_only: bool) -> FamiliarityParams {
        FamiliarityParams {
            columns: Some(extractor.features().compared()),
            // Backgrounds drift from day to day, and discharges lie much further out.
            margin: 1.2,
            ..FamiliarityParams::default()
        }
    }

    fn first_step(class: &Class) -> Option<&'static str> {
        Some(source::first_step(class))
    }

    fn severity(label: &str) -> Severity {
        Mechanical::named(label).map_or(Severity::Act, |_| Severity::Watch)
    }

    fn explain(
        &self,
        model: &Model<Self>,
        cases: &[Case<'_, Self>],
        diagnoses: &mut [Diagnosis],
    ) -> Result<()> {
        cases.par_iter().zip(diagnoses).try_for_each(|(case, diagnosis)| {
            diagnosis.evidence.extend(evidence::gather(model, case)?);
            Ok(())
        })
    }

    fn advise(diagnosis: &Diagnosis) -> String {
        advice::advise(diagnosis).to_owned()
    }

    fn charts(&self, record: &Waveform, _history: &[&Waveform]) -> Result<Vec<Chart>> {
        Ok(vec![charts::wavelet_energies(record)?, charts::trace(record)?])
    }
}
