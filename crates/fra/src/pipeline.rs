//! Frequency response analysis as a [`Pipeline`].

use std::path::{Path, PathBuf};

use ndarray::ArrayView2;
use serde_json::json;
use trafodiag_diagnosis::{
    Case, Chart, Dataset, Diagnosis, Driver, FamiliarityParams, Memory, Model, Observation,
    Pipeline, Predictions, Reading, ReferenceUse, Result, Severity, TrainingSet,
};
use trafodiag_io::ReadOptions;

use crate::{
    Baseline, Condition, Extractor, Fitted, Recipe, Sweep, SweepPair, advice, built_in, charts,
    evidence, pairing,
};

/// Frequency response analysis, with the settings of a run.
#[derive(Clone, Debug, Default)]
pub struct Fra {
    /// Limits, and the decimal mark of files that leave it open.
    pub input: ReadOptions,
    /// What the references are. If `None`, they are earlier sweeps, unless the names of two files
    /// are those of the two outer phases.
    pub baseline: Option<Baseline>,
}

impl Fra {
    /// Reads a sweep and its reference: the one file in `references`, the file of its name in
    /// those folders, or with no references, the other outer phase beside it.
    ///
    /// # Errors
    /// If the names leave the reference open, a file cannot be read, or the two overlap too little.
    pub fn read_pair(&self, path: &Path, references: &[PathBuf]) -> crate::Result<SweepPair> {
        let trace = Sweep::read(path, &self.input)?;
        let (reference, baseline) = pairing::find(path, references, self.baseline)?;
        let mut pair = SweepPair::new(Sweep::read(&reference, &self.input)?, trace)?;
        pair.reference_file = Some(reference);
        Ok(pair.with_baseline(baseline))
    }
}

impl Pipeline for Fra {
    const KIND: &'static str = "fra";
    const EXTENSIONS: &'static [&'static str] = crate::read::EXTENSIONS;
    const REFERENCE: ReferenceUse = ReferenceUse::Paired;
    const URGENT: &'static [&'static str] = &["short-circuit", "open-circuit"];
    const BUILT_IN: Option<&'static [u8]> = Some(built_in::MODEL);

    type Measurement = SweepPair;
    type Recipe = Recipe;
    type Extractor = Extractor;
    type Fitted = Fitted;

    fn recipes() -> Vec<Recipe> {
        vec![Recipe::default(), Recipe::paper()]
    }

    fn recipe_name(recipe: &Recipe) -> &'static str {
        recipe.name()
    }

    fn read(&self, path: &Path, references: &[PathBuf]) -> Result<Vec<Reading<SweepPair>>> {
        Ok(Reading::whole_file(path, self.read_pair(path, references)?))
    }

    fn read_set(&self, path: &Path) -> Result<Dataset<SweepPair>> {
        Dataset::from_folder(self, path, &self.input)
    }

    fn inspect(&self, path: &Path) -> Result<serde_json::Value> {
        let sweep = Sweep::read(path, &self.input)?;
        let (first_hz, last_hz) = sweep.range_hz();
        Ok(json!({
            "points": sweep.frequencies_hz().len(),
            "first_hz": first_hz,
            "last_hz": last_hz,
            "first_db": sweep.magnitudes_db()[0],
            "first_degrees": sweep.phases_deg().map(|degrees| degrees[0]),
        }))
    }

    fn extractor(&self, recipe: &Recipe, _examples: &Dataset<SweepPair>) -> Result<Extractor> {
        Ok(recipe.extractor())
    }

    fn feature_names(extractor: &Extractor) -> Vec<String> {
        extractor.names()
    }

    fn observe(&self, extractor: &Extractor, pair: &SweepPair) -> Result<Observation> {
        Ok(extractor.observe(pair)?)
    }

    fn fit(&self, recipe: &Recipe, set: &TrainingSet<'_, Self>) -> Result<Fitted> {
        Fitted::fit(recipe, set)
    }

    fn predict(fitted: &Fitted, features: ArrayView2<'_, f64>) -> Result<Predictions> {
        fitted.classifier.predict(features)
    }

    fn drivers(
        fitted: &Fitted,
        features: ArrayView2<'_, f64>,
        classes: &[usize],
    ) -> Result<Vec<Vec<Driver>>> {
        fitted.classifier.drivers(features, classes)
    }

    fn familiarity(_: &Recipe, extractor: &Extractor, _healthy_only: bool) -> FamiliarityParams {
        FamiliarityParams {
            columns: Some(extractor.size_columns()),
            memory: Memory::Centre,
            standardise: false,
            false_alarm_rate: 0.01,
            margin: 1.25,
        }
    }

    fn severity(label: &str) -> Severity {
        match Condition::from_label(label) {
            Some(Condition::SaturatedCore | Condition::OilTemperature) => Severity::Watch,
            _ => Severity::Act,
        }
    }

    fn explain(
        &self,
        _model: &Model<Self>,
        cases: &[Case<'_, Self>],
        diagnoses: &mut [Diagnosis],
    ) -> Result<()> {
        for (case, diagnosis) in cases.iter().zip(diagnoses) {
            let usable = case.observation.why_unusable().is_none();
            evidence::explain(case.measurement, usable, diagnosis)?;
        }
        Ok(())
    }

    fn advise(diagnosis: &Diagnosis) -> String {
        advice::advise(diagnosis).to_owned()
    }

    fn charts(&self, pair: &SweepPair, _history: &[&SweepPair]) -> Result<Vec<Chart>> {
        Ok(vec![charts::sweeps(pair)?])
    }
}
