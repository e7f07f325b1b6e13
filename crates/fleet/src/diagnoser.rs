//! A diagnosis for each measurement in files and folders.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use trafodiag_diagnosis::{
    Diagnosis, InputResult, Measured, ModelCard, Pipeline, Progress, ReferenceUse, Result,
};
use trafodiag_io::DateOrder;

use crate::calendar::Calendar;
use crate::inputs::Inputs;
use crate::judges::{Judges, Ruling, Training};
use crate::results::Work;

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
    training: Training,
}

impl<P: Pipeline> Diagnoser<P> {
    /// Reads the references.
    pub fn new(pipeline: P, options: DiagnoseOptions) -> Result<Self> {
        let DiagnoseOptions { model, references, false_alarm_rate, date_order, seed, progress } =
            options;
        let inputs = Inputs::new(pipeline, &references, date_order)?;
        Ok(Self { inputs, model, training: Training { seed, false_alarm_rate, progress } })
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
        self.inputs.run(inputs, &self.training.progress, &|parts| self.prepare(parts), each)
    }

    fn prepare(
        &self,
        parts: &[&[Measured<'_, P::Measurement>]],
    ) -> Result<Work<'_, P::Measurement, Diagnosis>> {
        let Self { inputs, model, training } = self;
        let usual = inputs.pipeline.judge(&training.means(model.as_deref(), parts));
        if P::REFERENCE != ReferenceUse::Healthy || inputs.references().is_empty() {
            usual.clone()?;
        }
        let judges = Judges::new(&inputs.pipeline, usual, training, Calendar::new(None));
        let told = Mutex::new(HashSet::new());
        Ok(Box::new(move |histories, pairings| {
            let rulings = match pairings {
                Some(pairings) => judges.rule_paired(histories, pairings),
                None => judges.rule(histories),
            };
            let mut told = told.lock().unwrap_or_else(PoisonError::into_inner);
            let noted = |Ruling { diagnosis, judge }: Ruling<P>| {
                let model = judge.as_ref().and_then(|judge| judge.model());
                (diagnosis, model.map(|model| untold(model, &mut told)).unwrap_or_default())
            };
            rulings.into_iter().map(noted).collect()
        }))
    }
}

/// What there is to say of a model that has not been said yet.
fn untold((card, notes): (&ModelCard, &[String]), told: &mut HashSet<String>) -> Vec<String> {
    const SIMULATED: &str = "the model was trained on simulated data only";
    let remarks = notes.iter().map(String::as_str).chain(card.simulated.then_some(SIMULATED));
    let new: Vec<String> =
        remarks.filter(|&note| !told.contains(note)).map(str::to_owned).collect();
    told.extend(new.iter().cloned());
    new
}
