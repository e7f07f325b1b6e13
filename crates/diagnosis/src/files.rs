//! Diagnoses and features of files and folders, where one bad input does not stop the rest.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use ndarray::{Axis, s};
use rayon::prelude::*;
use serde::ser::{Serialize, Serializer};
use trafodiag_io::list_files;

use crate::explanation::fill_in;
use crate::{
    Dataset, Diagnosis, Error, Example, Model, Pipeline, Progress, Reading, ReferenceUse, Result,
    TrainOptions,
};

/// How many files are worked on before their results are handed over.
const FILES_AT_ONCE: usize = 64;
/// The same for the rows of one file.
const ROWS_AT_ONCE: usize = 4096;

/// The result for one input: a file, or a row of one.
#[derive(Debug)]
pub struct InputResult<T> {
    /// The file, and the row when it has several.
    pub input: String,
    /// The result, or why there is none.
    pub result: Result<T>,
    /// Remarks on the whole file. Its first result carries them.
    pub notes: Vec<String>,
}

impl<T> InputResult<T> {
    pub(crate) fn failed(path: &Path, error: Error) -> Vec<Self> {
        vec![Self { input: path.display().to_string(), result: Err(error), notes: Vec::new() }]
    }
}

impl<T: Serialize> Serialize for InputResult<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        #[derive(serde::Serialize)]
        struct Line<'a, T> {
            input: &'a str,
            #[serde(flatten)]
            value: Option<&'a T>,
            #[serde(skip_serializing_if = "Option::is_none")]
            error: Option<String>,
        }
        let error = self.result.as_ref().err().map(Error::to_string);
        Line { input: &self.input, value: self.result.as_ref().ok(), error }.serialize(serializer)
    }
}

/// The files of kind `P` that the inputs name. An input without any stays, with its error.
fn expand<P: Pipeline>(inputs: &[PathBuf]) -> Vec<(PathBuf, Option<Error>)> {
    let files_of = |input: &PathBuf| match list_files(input, P::EXTENSIONS) {
        Ok(files) if files.is_empty() => {
            let needed = format!("files ending in {}", P::EXTENSIONS.join(", "));
            vec![(
                input.clone(),
                Some(Error::unsuitable(
                    format!("no {} measurements in the folder", P::KIND),
                    needed,
                )),
            )]
        }
        Ok(files) => files.into_iter().map(|file| (file, None)).collect(),
        Err(error) => vec![(input.clone(), Some(error.into()))],
    };
    inputs.iter().flat_map(files_of).collect()
}

/// Reads every file and runs `work` on its measurements, on all threads, and hands the results to
/// `each` in input order.
fn in_order<P: Pipeline, T: Send, B>(
    inputs: &[PathBuf],
    progress: &Progress,
    read: impl Fn(&Path) -> Result<Vec<Reading<P::Measurement>>> + Sync,
    work: impl Fn(&[&P::Measurement]) -> Result<Vec<Result<T>>> + Sync,
    mut each: impl FnMut(InputResult<T>) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let next_batch = |path: &Path, readings: &mut std::vec::IntoIter<_>| {
        results_of(readings.take(ROWS_AT_ONCE), &work)
            .unwrap_or_else(|error| InputResult::failed(path, error))
    };
    let start = |(path, error): (PathBuf, Option<Error>)| {
        let read = error.map_or_else(|| read(&path), Err);
        let mut rest = read
            .unwrap_or_else(|error| vec![Reading::new(path.display().to_string(), Err(error))])
            .into_iter();
        (next_batch(&path, &mut rest), rest, path)
    };
    let mut files = expand::<P>(inputs).into_iter();
    let total = files.len();
    while files.len() > 0 {
        progress.report("reading", total - files.len(), total);
        let batch: Vec<_> = files.by_ref().take(FILES_AT_ONCE).collect();
        for (results, mut rest, path) in batch.into_par_iter().map(start).collect::<Vec<_>>() {
            results.into_iter().try_for_each(&mut each)?;
            while rest.len() > 0 {
                next_batch(&path, &mut rest).into_iter().try_for_each(&mut each)?;
            }
        }
    }
    ControlFlow::Continue(())
}

/// Runs `work` on the measurements that could be read, as one batch.
fn results_of<M, T>(
    readings: impl Iterator<Item = Reading<M>>,
    work: impl Fn(&[&M]) -> Result<Vec<Result<T>>>,
) -> Result<Vec<InputResult<T>>> {
    let (names, measurements): (Vec<_>, Vec<_>) =
        readings.map(|reading| ((reading.name, reading.notes), reading.measurement)).unzip();
    let results = work(&measurements.iter().flatten().collect::<Vec<_>>())?;
    let named = |((input, notes), result)| InputResult { input, result, notes };
    Ok(names.into_iter().zip(fill_in(measurements, results)).map(named).collect())
}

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

/// The named features of files and folders under one recipe.
pub struct FeatureFiles<P: Pipeline> {
    pipeline: P,
    extractor: P::Extractor,
    inputs: Vec<PathBuf>,
    references: Vec<PathBuf>,
}

impl<P: Pipeline> FeatureFiles<P> {
    /// The first measurement that can be read settles the rate or size. If there is none, the
    /// error is the first input's.
    pub fn new(
        pipeline: &P,
        recipe: &P::Recipe,
        inputs: &[PathBuf],
        references: &[PathBuf],
    ) -> Result<Self> {
        let mut first_error = None;
        for (path, error) in expand::<P>(inputs) {
            let extractor =
                error.map_or_else(|| pipeline.read(&path, references), Err).and_then(|readings| {
                    let measurements =
                        readings.into_iter().filter_map(|reading| reading.measurement.ok());
                    let set: Dataset<_> =
                        measurements.map(|measurement| Example::new("", measurement)).collect();
                    set.first().and_then(|_| pipeline.extractor(recipe, &set))
                });
            match extractor {
                Ok(extractor) => {
                    return Ok(Self {
                        pipeline: pipeline.clone(),
                        extractor,
                        inputs: inputs.to_vec(),
                        references: references.to_vec(),
                    });
                }
                Err(error) => first_error = first_error.or(Some(error.about(path.display()))),
            }
        }
        Err(first_error.unwrap_or_else(|| Error::unsuitable("no inputs", "a file or a folder")))
    }

    /// The name of each feature.
    pub fn names(&self) -> Vec<String> {
        P::feature_names(&self.extractor)
    }

    /// Hands each measurement's features to `each` in input order, until that breaks. A
    /// measurement of several windows gives the mean of the usable ones.
    pub fn for_each<B>(
        &self,
        progress: &Progress,
        each: impl FnMut(InputResult<Vec<f64>>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let named = self.names().len();
        let features = |measurement: &&P::Measurement| {
            let observation = self.pipeline.observe(&self.extractor, measurement)?;
            let rows = if observation.why_unusable().is_some() {
                observation.features
            } else {
                observation.usable_features()
            };
            Ok(rows
                .slice(s![.., ..named.min(rows.ncols())])
                .mean_axis(Axis(0))
                .unwrap_or_default()
                .to_vec())
        };
        let read = |path: &Path| self.pipeline.read(path, &self.references);
        in_order::<P, _, _>(
            &self.inputs,
            progress,
            read,
            |batch| Ok(batch.par_iter().map(features).collect()),
            each,
        )
    }
}
