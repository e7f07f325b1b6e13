//! Diagnoses of files and folders.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use super::{InputResult, in_order, results_of};
use crate::{Diagnosis, Model, Pipeline, Progress, Reading, ReferenceUse, Result, TrainOptions};

/// Diagnoses files with the best means at hand: a model, healthy references, the built-in model,
/// or what the measurement says by itself.
#[derive(Clone)]
pub struct Diagnoser<P: Pipeline> {
    pipeline: P,
    model: Option<Model<P>>,
    paired: Vec<PathBuf>,
}

impl<P: Pipeline> Diagnoser<P> {
    /// `references` are files or folders, and mean what [`Pipeline::REFERENCE`] says. Healthy ones
    /// are trained on here, with `options`, and take the place of `model`.
    pub fn new(
        pipeline: &P,
        model: Option<Model<P>>,
        references: &[PathBuf],
        options: &TrainOptions,
    ) -> Result<Self> {
        let model = match model {
            _ if P::REFERENCE == ReferenceUse::Healthy && !references.is_empty() => {
                Some(Model::from_healthy_files(pipeline, references, options)?)
            }
            None if P::BUILT_IN.is_none() && P::WORKS_WITHOUT_MODEL => None,
            None => Some(Model::built_in()?),
            given => given,
        };
        let paired =
            if P::REFERENCE == ReferenceUse::Paired { references.to_vec() } else { Vec::new() };
        Ok(Self {
            pipeline: pipeline.clone(),
            model: model.map(|model| model.with_settings(pipeline.clone())),
            paired,
        })
    }

    /// The model in use, if there is one.
    pub fn model(&self) -> Option<&Model<P>> {
        self.model.as_ref()
    }

    /// Diagnoses every measurement in a file.
    pub fn diagnose_file(&self, path: impl AsRef<Path>) -> Result<Vec<InputResult<Diagnosis>>> {
        results_of(self.read(path.as_ref())?.into_iter(), |measurements| {
            self.diagnose_all(measurements)
        })
    }

    /// Diagnoses files and folders on all threads, and hands each result to `each` in input order
    /// until that breaks.
    pub fn diagnose_files<B>(
        &self,
        inputs: &[PathBuf],
        progress: &Progress,
        each: impl FnMut(InputResult<Diagnosis>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        in_order::<P, _, _>(
            inputs,
            progress,
            |path| self.read(path),
            |batch| self.diagnose_all(batch),
            each,
        )
    }

    pub(crate) fn read(&self, path: &Path) -> Result<Vec<Reading<P::Measurement>>> {
        self.pipeline.read(path, &self.paired)
    }

    pub(crate) fn diagnose_all(
        &self,
        measurements: &[&P::Measurement],
    ) -> Result<Vec<Result<Diagnosis>>> {
        match &self.model {
            Some(model) => model.diagnose_all(measurements),
            None => Ok(measurements
                .iter()
                .map(|measurement| self.pipeline.diagnose_without_model(measurement))
                .collect()),
        }
    }
}
