//! Work on files and folders, where one bad input does not stop the rest.

mod diagnoser;
mod features;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::ser::{Serialize, Serializer};
use trafodiag_io::list_files;

use crate::explanation::fill_in;
use crate::{Error, Pipeline, Progress, Reading, Result};

pub use diagnoser::Diagnoser;
pub use features::FeatureFiles;

/// How many files are worked on before their results are handed over.
const FILES_AT_ONCE: usize = 64;
/// The same for the rows of one file, whose results should stay in cache.
const ROWS_AT_ONCE: usize = 256;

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
        for (mut results, mut rest, path) in batch.into_par_iter().map(start).collect::<Vec<_>>() {
            while !results.is_empty() {
                // The next rows are worked on while these are handed over.
                let ready = std::mem::take(&mut results);
                rayon::in_place_scope(|scope| {
                    if rest.len() > 0 {
                        scope.spawn(|_| results = next_batch(&path, &mut rest));
                    }
                    ready.into_iter().try_for_each(&mut each)
                })?;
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
