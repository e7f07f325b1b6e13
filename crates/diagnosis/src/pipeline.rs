//! The trait that makes a kind of measurement diagnosable and assessable.

use std::path::Path;
use std::sync::Arc;

use crate::card::ModelCard;
use crate::chart::Chart;
use crate::contents::Contents;
use crate::diagnosis::Diagnosis;
use crate::error::{Error, Result};
use crate::history::{History, Measured, References};
use crate::indication::Indication;
use crate::progress::{Progress, on_all_threads};

/// What a reference means for a kind of measurement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReferenceUse {
    /// The kind has no references.
    Unused,
    /// A measurement is compared with it: an earlier sweep or picture, or a similar component. Where none
    /// is marked, a part's earliest dated measurement serves.
    Paired,
    /// It is healthy measurements, from which a model is trained on the spot.
    Healthy,
}

/// One kind of measurement. [`Pipeline::read`] and [`Pipeline::examine`] are all that a kind needs
/// to take part in an assessment; one that learns also implements `Trainable`.
///
/// A value of the type holds the settings of a run, such as the channel to read.
pub trait Pipeline: Clone + Send + Sync + 'static {
    /// The kind's name, which is also its folder in an assessment and the stem of its model file.
    const KIND: &'static str;
    /// The extensions of its files, in lower case.
    const EXTENSIONS: &'static [&'static str];
    /// Other names of its folder, in lower case.
    const FOLDERS: &'static [&'static str] = &[];
    /// What a reference means.
    const REFERENCE: ReferenceUse = ReferenceUse::Unused;
    /// Whether its files are tables whose rows name their transformers, and
    /// [`Pipeline::examine`] sums up a part's whole [`History::past`]. Such a table is used wherever
    /// it lies. Otherwise each measurement is examined alone, and the newest of each test counts.
    const CUMULATIVE: bool = false;

    /// What one row, channel, picture or trace holds.
    type Measurement: Send + Sync + 'static;

    /// Reads a file. A kind that is only given values in memory can leave this out.
    fn read(&self, path: &Path) -> Result<Contents<Self::Measurement>> {
        Err(Error::unsuitable("a file", format!("a build with the file readers of {}", Self::KIND))
            .about(path.display()))
    }

    /// What limits, trends and doubts say of [`History::latest`], with no model.
    fn examine(&self, history: &History<'_, Self::Measurement>) -> Result<Vec<Indication>>;

    /// The pictures of a finding.
    fn charts(&self, _history: &History<'_, Self::Measurement>) -> Result<Vec<Chart>> {
        Ok(Vec::new())
    }

    /// Describes what was read from a file, as a JSON object.
    fn inspect(&self, path: &Path) -> Result<serde_json::Value> {
        Ok(serde_json::json!({ "measurements": self.read(path)?.records.len() }))
    }

    /// Under [`ReferenceUse::Paired`], which of the references (never none) serve a measurement. One that
    /// serves no measurement is reported.
    fn choose_references<'a>(
        &self,
        _measured: Measured<'_, Self::Measurement>,
        references: &References<'a, Self::Measurement>,
    ) -> Result<Vec<Measured<'a, Self::Measurement>>> {
        Ok(references.all().to_vec())
    }

    /// A number that is equal for copies of one measurement, whatever their files are called. A
    /// kind with references gives one, so that a copy is never its own reference.
    fn fingerprint(_measurement: &Self::Measurement) -> Option<u64> {
        None
    }

    /// What diagnoses with these means. By default it is [`Pipeline::examine`] alone; a kind that
    /// learns returns `trafodiag_learning::judge(self, means)`.
    fn judge(&self, _means: &Means<'_, Self::Measurement>) -> Result<SharedJudge<Self>> {
        Ok(Arc::new(Unaided(self.clone())))
    }
}

/// What is at hand to diagnose with, beside the measurements themselves.
#[derive(Debug)]
pub struct Means<'a, M> {
    /// A model file.
    pub model: Option<&'a Path>,
    /// Under [`ReferenceUse::Healthy`], the references. They take the place of a model.
    pub healthy: &'a [Measured<'a, M>],
    /// For a [`Pipeline::CUMULATIVE`] kind, the measurements of every part that is in hand. Each
    /// part's undated ones come first, and then the rest, oldest first.
    pub parts: &'a [&'a [Measured<'a, M>]],
    /// The seed of any training.
    pub seed: u64,
    /// The share of healthy measurements that may be called an anomaly, in place of the recipe's.
    pub false_alarm_rate: Option<f64>,
    /// Where the progress of training goes.
    pub progress: Progress,
}

/// Turns histories into diagnoses. A trained model is one, and so is a pipeline [`Unaided`].
pub trait Judge<M>: Send + Sync {
    /// A diagnosis for each history, in their order.
    fn diagnose_histories(&self, histories: &[History<'_, M>]) -> Vec<Result<Diagnosis>>;

    /// The pictures of a finding.
    fn draw(&self, history: &History<'_, M>) -> Result<Vec<Chart>>;

    /// The card of the model behind it, and what its training had to say.
    fn model(&self) -> Option<(&ModelCard, &[String])> {
        None
    }
}

/// A [`Judge`] of pipeline `P`'s measurements.
pub type SharedJudge<P> = Arc<dyn Judge<<P as Pipeline>::Measurement>>;

/// The [`Judge`] that has only [`Pipeline::examine`].
#[derive(Clone, Debug)]
pub struct Unaided<P>(pub P);

impl<P: Pipeline> Judge<P::Measurement> for Unaided<P> {
    fn diagnose_histories(
        &self,
        histories: &[History<'_, P::Measurement>],
    ) -> Vec<Result<Diagnosis>> {
        on_all_threads(histories.len(), &|index| {
            self.0.examine(&histories[index]).map(Diagnosis::of)
        })
    }

    fn draw(&self, history: &History<'_, P::Measurement>) -> Result<Vec<Chart>> {
        self.0.charts(history)
    }
}
