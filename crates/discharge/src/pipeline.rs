//! The parts of the pipeline, put together.

use std::borrow::Cow;
use std::path::Path;

use trafodiag_diagnosis::{
    Chart, Class, Diagnosis, History, Indication, Means, Pipeline, ReferenceUse, Result, Severity,
    SharedJudge,
};
#[cfg(feature = "files")]
use trafodiag_diagnosis::{Contents, serde_json};
use trafodiag_dsp::{Waveform, hash_samples};
use trafodiag_learning::{Case, Dataset, FamiliarityParams, Observation, Trainable, TrainingSet};

use crate::burst::bursts;
use crate::extractor::DischargeExtractor;
use crate::features::FeatureSet;
use crate::fitted::DischargeFitted;
use crate::recipe::Recipe;
use crate::settings::Discharge;
use crate::source::{self, Mechanical};
use crate::{charts, features, weighing};

impl Pipeline for Discharge {
    const KIND: &'static str = source::ASPECT;
    #[cfg(feature = "files")]
    const EXTENSIONS: &'static [&'static str] = trafodiag_io::WAVEFORM_EXTENSIONS;
    #[cfg(not(feature = "files"))]
    const EXTENSIONS: &'static [&'static str] = &[];
    const FOLDERS: &'static [&'static str] = &["pd", "discharges", "partial discharge"];
    const REFERENCE: ReferenceUse = ReferenceUse::Healthy;

    type Measurement = Waveform;

    #[cfg(feature = "files")]
    fn read(&self, path: &Path) -> Result<Contents<Waveform>> {
        Contents::recording(path, &self.input)
    }

    #[cfg(feature = "files")]
    fn inspect(&self, path: &Path) -> Result<serde_json::Value> {
        Ok(serde_json::json!(trafodiag_io::Recording::read(path, &self.input)?.summary()))
    }

    /// Bursts that repeat with the mains need no model. Their absence proves nothing.
    fn examine(&self, history: &History<'_, Waveform>) -> Result<Vec<Indication>> {
        let pattern = weighing::pattern_of(&bursts(history.latest.value)?);
        Ok(Vec::from_iter(weighing::by_the_mains(&pattern)))
    }

    fn charts(&self, history: &History<'_, Waveform>) -> Result<Vec<Chart>> {
        let record = history.latest.value;
        let bursts = bursts(record)?;
        let phases = charts::phases(&bursts, &weighing::pattern_of(&bursts));
        let others = [charts::trace(record, bursts), charts::wavelet_energies(record)?];
        Ok(phases.into_iter().chain(others).collect())
    }

    fn fingerprint(record: &Waveform) -> Option<u64> {
        Some(hash_samples(record.rate_hz().to_bits(), record.samples()))
    }

    fn judge(&self, means: &Means<'_, Waveform>) -> Result<SharedJudge<Self>> {
        trafodiag_learning::judge(self, means)
    }
}

impl Trainable for Discharge {
    type Input = Waveform;
    type Recipe = Recipe;
    type Extractor = DischargeExtractor;
    type Details = ();
    type Fitted = DischargeFitted;

    fn input<'a>(&self, history: &History<'a, Waveform>) -> Result<Cow<'a, Waveform>> {
        Ok(Cow::Borrowed(history.latest.value))
    }

    fn read_set(&self, path: &Path) -> Result<Dataset<Waveform>> {
        #[cfg(feature = "files")]
        return Discharge::read_set(self, path);
        #[cfg(not(feature = "files"))]
        self.read(path).map(|_| Dataset::from_iter([]))
    }

    fn extractor(
        &self,
        recipe: &Recipe,
        examples: &Dataset<Waveform>,
    ) -> Result<DischargeExtractor> {
        DischargeExtractor::new(recipe, self.sensor.as_ref(), examples)
    }

    fn feature_names(extractor: &DischargeExtractor) -> Vec<String> {
        extractor.names()
    }

    fn feature_in_words(name: &str) -> String {
        features::in_words(name)
    }

    fn observe(&self, extractor: &DischargeExtractor, record: &Waveform) -> Result<Observation> {
        extractor.observe(record, self.sensor.as_ref(), FeatureSet::row)
    }

    fn observe_named(
        &self,
        extractor: &DischargeExtractor,
        history: &History<'_, Waveform>,
    ) -> Result<Observation> {
        extractor.observe(history.latest.value, self.sensor.as_ref(), FeatureSet::named_row)
    }

    fn fit(&self, recipe: &Recipe, set: &TrainingSet<'_, Self>) -> Result<DischargeFitted> {
        let (candidates, columns) = (recipe.candidates(set.tune)?, set.extractor().names().len());
        DischargeFitted::fit(candidates, columns, &set.table()?, set.classes(), set.seed)
    }

    fn weigh(&self, case: Case<'_, Self>) -> Result<Diagnosis> {
        weighing::weigh(case)
    }

    fn familiarity(
        _: &Recipe,
        extractor: &DischargeExtractor,
        _healthy_only: bool,
    ) -> FamiliarityParams {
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
}
