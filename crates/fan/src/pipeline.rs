//! The fan as a [`Pipeline`] that learns.

use std::borrow::Cow;
use std::ops::ControlFlow;
use std::path::Path;

use trafodiag_diagnosis::{
    Chart, Diagnosis, History, Indication, Means, Pipeline, ReferenceUse, Result, SharedJudge,
};
use trafodiag_dsp::Waveform;
#[cfg(feature = "files")]
use trafodiag_io::{Recording, WAVEFORM_EXTENSIONS};
use trafodiag_learning::{
    Case, Dataset, FamiliarityParams, Memory, Model, Observation, Observed, Pooling, Trainable,
    TrainingSet,
};

use crate::bands::SHORTEST_SECONDS;
use crate::extractor::FanExtractor;
#[cfg(feature = "files")]
use crate::files;
use crate::fitted::FanFitted;
use crate::listener::{Listener, WindowStarts};
use crate::recipe::Recipe;
use crate::settings::Fan;
use crate::sound::Sound;
use crate::{advice, charts, evidence, words};

/// Healthy days differ more than the few that a training set holds.
const DISTANCE_MARGIN: f64 = 1.3;
/// The least distance that is an anomaly when no groups show how much days differ: about 3 dB in
/// every band.
const DAY_TO_DAY_DB: f64 = 11.0;
/// Clips of one fan lie at much the same distance from their neighbours. One that lies further out
/// than so many times the median was disturbed, or is not healthy.
const STRAY_FACTOR: f64 = 1.4;

impl Pipeline for Fan {
    const KIND: &'static str = "fan";
    #[cfg(feature = "files")]
    const EXTENSIONS: &'static [&'static str] = WAVEFORM_EXTENSIONS;
    #[cfg(not(feature = "files"))]
    const EXTENSIONS: &'static [&'static str] = &[];
    const FOLDERS: &'static [&'static str] = &["fans", "cooling"];
    const REFERENCE: ReferenceUse = ReferenceUse::Healthy;

    type Measurement = Sound;

    #[cfg(feature = "files")]
    fn read(&self, path: &Path) -> Result<trafodiag_diagnosis::Contents<Sound>> {
        files::read(path, &self.input)
    }

    /// No limit holds for every fan, so nothing is said without a model.
    fn examine(&self, _: &History<'_, Sound>) -> Result<Vec<Indication>> {
        Ok(Vec::new())
    }

    fn charts(&self, history: &History<'_, Sound>) -> Result<Vec<Chart>> {
        Ok(vec![charts::spectrogram(history.latest.value, 0.0)?])
    }

    #[cfg(feature = "files")]
    fn inspect(&self, path: &Path) -> Result<serde_json::Value> {
        Ok(serde_json::json!(Recording::read(path, &self.input)?.summary()))
    }

    fn fingerprint(sound: &Sound) -> Option<u64> {
        Some(sound.fingerprint())
    }

    fn judge(&self, means: &Means<'_, Sound>) -> Result<SharedJudge<Self>> {
        trafodiag_learning::judge(self, means)
    }
}

impl Trainable for Fan {
    const POOLING: Pooling = Pooling::Persistent;

    type Input = Waveform;
    type Recipe = Recipe;
    type Extractor = FanExtractor;
    type Details = WindowStarts;
    type Fitted = FanFitted;

    fn input<'a>(&self, history: &History<'a, Sound>) -> Result<Cow<'a, Waveform>> {
        history.latest.value.waveform()
    }

    #[cfg(feature = "files")]
    fn read_set(&self, path: &Path) -> Result<Dataset<Waveform>> {
        files::read_set(path, &self.input)
    }

    #[cfg(not(feature = "files"))]
    fn read_set(&self, path: &Path) -> Result<Dataset<Waveform>> {
        Err(without_files(path))
    }

    fn extractor(&self, recipe: &Recipe, examples: &Dataset<Waveform>) -> Result<FanExtractor> {
        FanExtractor::new(recipe.method.columns(), examples)
    }

    fn feature_names(extractor: &FanExtractor) -> Vec<String> {
        extractor.names()
    }

    fn feature_in_words(name: &str) -> String {
        words::feature(name)
    }

    fn observe(
        &self,
        extractor: &FanExtractor,
        clip: &Waveform,
    ) -> Result<Observation<WindowStarts>> {
        let mut listener = Listener::new(extractor, clip.rate_hz())?;
        listener.push(clip.samples())?;
        listener.finish()
    }

    fn observe_latest<'a>(
        &self,
        extractor: &FanExtractor,
        history: &History<'a, Sound>,
    ) -> Result<Observed<'a, Self>> {
        let sound = history.latest.value;
        let mut listener = Listener::new(extractor, sound.rate_hz())?;
        sound.play(|chunk| listener.push(chunk).map(ControlFlow::Continue))?;
        Ok((Cow::Owned(sound.excerpt(0.0, SHORTEST_SECONDS)?), listener.finish()?))
    }

    fn fit(&self, recipe: &Recipe, set: &TrainingSet<'_, Self>) -> Result<FanFitted> {
        FanFitted::fit(&self.noise, recipe, set)
    }

    fn weigh(&self, case: Case<'_, Self>) -> Result<Diagnosis> {
        let facts = evidence::of(&case);
        Ok(advice::advised(case.opinion, facts).into_diagnosis([]))
    }

    fn familiarity(_: &Recipe, extractor: &FanExtractor, _healthy_only: bool) -> FamiliarityParams {
        FamiliarityParams {
            columns: Some(extractor.columns().compared()),
            memory: Memory::Nearest { neighbours: 2, kept: 1000 },
            standardise: false,
            margin: DISTANCE_MARGIN,
            least_distance: DAY_TO_DAY_DB,
            stray_factor: STRAY_FACTOR,
            ..FamiliarityParams::default()
        }
    }

    fn charts_with(model: &Model<Self>, history: &History<'_, Sound>) -> Result<Vec<Chart>> {
        let (_, observation) = model.settings().observe_latest(model.extractor(), history)?;
        let mut charts = charts::against_healthy(
            model.extractor(),
            &model.fitted().healthy,
            history.latest.value,
            &observation,
        )?;
        // A model file holds no sound, so only a reference can show a healthy spectrogram.
        if let Some(healthy) = history.references.first() {
            let mut chart = charts::spectrogram(healthy.value, 0.0)?;
            chart.title = "Spectrogram of a healthy reference".to_owned();
            charts.push(chart);
        }
        Ok(charts)
    }
}

/// The error of a build that cannot read or write sound files.
#[cfg(not(feature = "files"))]
pub(crate) fn without_files(path: &Path) -> trafodiag_diagnosis::Error {
    trafodiag_diagnosis::Error::unsuitable("a file", "a build with the fan's Cargo feature `files`")
        .about(path.display())
}
