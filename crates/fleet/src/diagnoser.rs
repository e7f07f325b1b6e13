//! A diagnosis for each measurement in files and folders.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use trafodiag_diagnosis::{
    Diagnosis, History, InputResult, Measured, Pipeline, Progress, ReferenceUse, Result,
};
use trafodiag_io::DateOrder;

use crate::bench::{Bench, Ruling, Schooling};
use crate::calendar::Calendar;
use crate::inputs::{Inputs, Work};
use crate::library::Pairing;
use crate::results::Noted;

/// What a [`Diagnoser`] has to diagnose with.
#[derive(Clone, Debug, Default)]
pub struct DiagnoseOptions {
    /// A model file, in place of the built-in model.
    pub model: Option<PathBuf>,
    /// Files or folders, which mean what [`Pipeline::REFERENCE`] says. Healthy ones take the place of a model.
    pub references: Vec<PathBuf>,
    /// With healthy references, the share of normal measurements that may be called an anomaly.
    pub false_alarm_rate: Option<f64>,
    /// How to read `01-02-2026` in the name of a file or folder.
    pub date_order: Option<DateOrder>,
    /// The seed for a model that is trained on healthy references.
    pub seed: u64,
    /// Where progress goes. Its callback can cancel the work.
    pub progress: Progress,
}

/// Diagnoses files as an assessment does, but gives a result for each measurement, as of its own
/// date. Nothing expires.
pub struct Diagnoser<P: Pipeline> {
    inputs: Inputs<P>,
    model: Option<PathBuf>,
    schooling: Schooling,
}

impl<P: Pipeline> Diagnoser<P> {
    /// Reads the references.
    pub fn new(pipeline: P, options: DiagnoseOptions) -> Result<Self> {
        let DiagnoseOptions { model, references, false_alarm_rate, date_order, seed, progress } =
            options;
        let inputs = Inputs::new(pipeline, &references, date_order)?;
        Ok(Self { inputs, model, schooling: Schooling { seed, false_alarm_rate, progress } })
    }

    fn bench(&self, parts: &[&[Measured<'_, P::Measurement>]]) -> (Bench<'_, P>, Result<()>) {
        let usual = self.inputs.pipeline.judge(&self.schooling.means(self.model.as_deref(), parts));
        let found = usual.as_ref().map(drop).map_err(Clone::clone);
        (Bench::new(&self.inputs.pipeline, usual, &self.schooling, Calendar::new(None)), found)
    }

    /// Diagnoses files and folders on all threads, and hands each result to `each` in input order
    /// until that breaks.
    ///
    /// # Errors
    /// If there is nothing to diagnose with, or the progress callback cancels the work.
    pub fn diagnose_files<B>(
        &self,
        inputs: &[PathBuf],
        each: impl FnMut(InputResult<Diagnosis>) -> ControlFlow<B>,
    ) -> Result<ControlFlow<B>> {
        let (bench, found) = self.bench(&[]);
        if P::REFERENCE != ReferenceUse::Healthy || self.inputs.references().is_empty() {
            found?;
        }
        let work = Diagnosing { diagnoser: self, bench, told: Mutex::default() };
        self.inputs.run(inputs, &self.schooling.progress, &work, each)
    }
}

struct Diagnosing<'a, P: Pipeline> {
    diagnoser: &'a Diagnoser<P>,
    bench: Bench<'a, P>,
    /// What has been said of the models, so that it is said once.
    told: Mutex<HashSet<String>>,
}

impl<P: Pipeline> Diagnosing<'_, P> {
    fn noted(&self, rulings: Vec<Ruling<P>>) -> Vec<Noted<Diagnosis>> {
        const SIMULATED: &str = "the model was trained on simulated data only";
        let mut told = self.told.lock().unwrap_or_else(PoisonError::into_inner);
        let noted = |Ruling { diagnosis, judge }: Ruling<P>| {
            let model = judge.as_ref().and_then(|judge| judge.model());
            let remarks = model.iter().flat_map(|(card, notes)| {
                notes.iter().map(String::as_str).chain(card.simulated.then_some(SIMULATED))
            });
            let new: Vec<String> =
                remarks.filter(|&note| !told.contains(note)).map(str::to_owned).collect();
            told.extend(new.iter().cloned());
            (diagnosis, new)
        };
        rulings.into_iter().map(noted).collect()
    }
}

impl<'d, P: Pipeline> Work<P, Diagnosis> for Diagnosing<'d, P> {
    fn paired(
        &self,
        histories: &[History<'_, P::Measurement>],
        pairings: &[Pairing<'_, P::Measurement>],
    ) -> Vec<Noted<Diagnosis>> {
        self.noted(self.bench.rule_paired(histories, pairings))
    }

    fn for_rows<'a>(
        &'a self,
        parts: &[&[Measured<'_, P::Measurement>]],
    ) -> impl Fn(&[History<'_, P::Measurement>]) -> Vec<Noted<Diagnosis>> + Sync + use<'a, 'd, P>
    {
        let (bench, _) = self.diagnoser.bench(parts);
        move |histories| self.noted(bench.rule(histories))
    }
}
