//! Labelled measurements that load when they are needed.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use trafodiag_io::{LabelledFiles, ReadOptions};

use crate::{Error, Pipeline, Result};

enum Source<M> {
    Held(Arc<M>),
    Lazy(Box<dyn Fn() -> Result<M> + Send + Sync>),
}

/// A measurement with its label.
pub struct Example<M> {
    /// The class. Case and surrounding spaces do not matter.
    pub label: String,
    /// Examples of one group were taken together, and stay on one side of every split.
    pub group: Option<String>,
    /// What errors and notes call it.
    pub name: Option<String>,
    source: Source<M>,
}

impl<M> Example<M> {
    /// An example that is in memory.
    pub fn new(label: impl Into<String>, measurement: M) -> Self {
        Self {
            label: label.into(),
            group: None,
            name: None,
            source: Source::Held(Arc::new(measurement)),
        }
    }

    /// An example that is read or made each time it is needed, so that a set need not fit in memory.
    pub fn lazy(
        label: impl Into<String>,
        load: impl Fn() -> Result<M> + Send + Sync + 'static,
    ) -> Self {
        Self { label: label.into(), group: None, name: None, source: Source::Lazy(Box::new(load)) }
    }

    /// Puts the example in a group.
    pub fn in_group(self, group: impl Into<String>) -> Self {
        Self { group: Some(group.into()), ..self }
    }

    /// The measurement.
    pub fn load(&self) -> Result<Arc<M>> {
        match &self.source {
            Source::Held(measurement) => Ok(Arc::clone(measurement)),
            Source::Lazy(load) => load().map(Arc::new),
        }
    }

    /// An example that is the one measurement in a file.
    pub(crate) fn in_file<P>(
        pipeline: &P,
        label: String,
        path: PathBuf,
        reference: Option<PathBuf>,
    ) -> Self
    where
        P: Pipeline<Measurement = M>,
    {
        let (pipeline, name) = (pipeline.clone(), path.display().to_string());
        let load = move || match <[_; 1]>::try_from(pipeline.read(&path, reference.as_slice())?) {
            Ok([reading]) => reading.measurement,
            Err(readings) => Err(Error::unsuitable(
                format!("{} measurements", readings.len()),
                "one in each file",
            )),
        };
        Self { name: Some(name), ..Self::lazy(label, load) }
    }
}

/// A labelled set. Collect one from [`Example`]s, or read one with [`Pipeline::read_set`].
pub struct Dataset<M> {
    /// The examples, in the order they were taken where that is known.
    pub examples: Vec<Example<M>>,
    /// Whether a simulator made them. Models and reports repeat this.
    pub simulated: bool,
    /// Whom to credit for the data. Models and reports repeat this.
    pub source: Option<String>,
    /// What the reader left out, and why.
    pub notes: Vec<String>,
}

impl<M> Dataset<M> {
    /// Lists a folder with a `labels.csv`, or with a subfolder per class.
    pub fn from_folder<P: Pipeline<Measurement = M>>(
        pipeline: &P,
        folder: &Path,
        options: &ReadOptions,
    ) -> Result<Self> {
        let listed = LabelledFiles::read(folder, P::EXTENSIONS, options)?;
        let examples = listed.files.into_iter().map(|file| Example {
            group: file.group,
            ..Example::in_file(pipeline, file.label, file.path, file.reference)
        });
        Ok(Self { simulated: listed.simulated, ..examples.collect() })
    }

    /// Loads the first example, which settles the rate or size for most pipelines.
    pub fn first(&self) -> Result<Arc<M>> {
        self.examples
            .first()
            .ok_or_else(|| Error::unsuitable("no examples", "at least one"))?
            .load()
    }

    /// What errors and notes call an example.
    pub(crate) fn name_of(&self, index: usize) -> String {
        self.examples[index].name.clone().unwrap_or_else(|| format!("example {}", index + 1))
    }
}

impl<M> FromIterator<Example<M>> for Dataset<M> {
    fn from_iter<I: IntoIterator<Item = Example<M>>>(examples: I) -> Self {
        Self {
            examples: examples.into_iter().collect(),
            simulated: false,
            source: None,
            notes: Vec::new(),
        }
    }
}
