//! Frequency response analysis as a [`Pipeline`] that learns.

use std::borrow::Cow;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use trafodiag_diagnosis::{
    Chart, Diagnosis, History, Indication, Means, Measured, Pipeline, ReferenceUse, References,
    Result, Severity, SharedJudge,
};
use trafodiag_learning::{
    Case, Dataset, FamiliarityParams, Memory, Observation, TableClassifier, Trainable, TrainingSet,
};

use crate::condition::Condition;
use crate::extractor::FraExtractor;
use crate::pair::SweepPair;
use crate::recipe::Recipe;
use crate::screening::Flaw;
use crate::settings::Fra;
use crate::sweep::Sweep;
use crate::trace::Trace;
use crate::{pairing, verdict, wording};

impl Pipeline for Fra {
    const KIND: &'static str = "fra";
    const EXTENSIONS: &'static [&'static str] = Sweep::EXTENSIONS;
    const FOLDERS: &'static [&'static str] = &["sfra"];
    const REFERENCE: ReferenceUse = ReferenceUse::Paired;

    type Measurement = Trace;

    #[cfg(feature = "files")]
    fn read(&self, path: &Path) -> Result<trafodiag_diagnosis::Contents<Trace>> {
        crate::read::contents(path, &self.input)
    }

    #[cfg(feature = "files")]
    fn inspect(&self, path: &Path) -> Result<serde_json::Value> {
        crate::files::inspect(path, &self.input)
    }

    fn examine(&self, history: &History<'_, Trace>) -> Result<Vec<Indication>> {
        verdict::without_model(&*self.input(history)?)
    }

    fn charts(&self, history: &History<'_, Trace>) -> Result<Vec<Chart>> {
        self.input(history)?.charts()
    }

    fn choose_references<'a>(
        &self,
        measured: Measured<'_, Trace>,
        references: &References<'a, Trace>,
    ) -> Result<Vec<Measured<'a, Trace>>> {
        pairing::choose(measured, references, self.baseline)
    }

    fn fingerprint(trace: &Trace) -> Option<u64> {
        let mut hasher = DefaultHasher::new();
        trace.sweep.magnitudes_db().iter().for_each(|db| db.to_bits().hash(&mut hasher));
        Some(hasher.finish())
    }

    fn judge(&self, means: &Means<'_, Trace>) -> Result<SharedJudge<Self>> {
        trafodiag_learning::judge(self, means)
    }
}

impl Trainable for Fra {
    const BUILT_IN: Option<&'static [u8]> = Some(include_bytes!("../model/fra.model"));

    type Input = SweepPair;
    type Recipe = Recipe;
    type Extractor = FraExtractor;
    type Details = Option<Flaw>;
    type Fitted = TableClassifier;

    fn input<'a>(&self, history: &History<'a, Trace>) -> Result<Cow<'a, SweepPair>> {
        pairing::pair(history, self.baseline).map(Cow::Owned)
    }

    #[cfg(feature = "files")]
    fn read_set(&self, path: &Path) -> Result<Dataset<SweepPair>> {
        Fra::read_set(self, path)
    }

    #[cfg(not(feature = "files"))]
    fn read_set(&self, path: &Path) -> Result<Dataset<SweepPair>> {
        self.read(path).map(|_| Dataset::from_iter([]))
    }

    fn extractor(&self, recipe: &Recipe, _examples: &Dataset<SweepPair>) -> Result<FraExtractor> {
        Ok(recipe.features)
    }

    fn feature_names(extractor: &FraExtractor) -> Vec<String> {
        extractor.names()
    }

    fn feature_in_words(name: &str) -> String {
        wording::feature(name)
    }

    fn observe(
        &self,
        extractor: &FraExtractor,
        pair: &SweepPair,
    ) -> Result<Observation<Option<Flaw>>> {
        extractor.observe(pair)
    }

    fn fit(&self, recipe: &Recipe, set: &TrainingSet<'_, Self>) -> Result<TableClassifier> {
        let named = set.extractor().names().len();
        TableClassifier::fit_best(recipe.candidates(set.tune), &set.table()?, 0..named, set.seed)
    }

    fn weigh(&self, case: Case<'_, Self>) -> Result<Diagnosis> {
        verdict::judge(case.input, case.observation.details.as_ref(), Some(case.opinion))
    }

    fn familiarity(_: &Recipe, extractor: &FraExtractor, _healthy_only: bool) -> FamiliarityParams {
        FamiliarityParams {
            columns: Some(extractor.size_columns()),
            memory: Memory::Centre,
            standardise: false,
            false_alarm_rate: 0.01,
            margin: 1.25,
            ..FamiliarityParams::default()
        }
    }

    fn severity(label: &str) -> Severity {
        match Condition::from_label(label) {
            Some(Condition::SaturatedCore | Condition::OilTemperature) => Severity::Watch,
            _ => Severity::Act,
        }
    }
}
