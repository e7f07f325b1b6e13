//! Labelled measurements that load when they are needed.

use std::path::Path;
use std::sync::Arc;

use trafodiag_diagnosis::{Error, Result};
use trafodiag_io::{LabelledFile, LabelledFiles, ReadOptions};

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
}

/// A labelled set. Collect one from [`Example`]s, or read one with [`Trainable::read_set`](crate::Trainable::read_set).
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
    /// Lists a folder with a `labels.csv`, or with a subfolder per class. `load(file, reference)`
    /// reads an example each time that it is needed.
    pub fn from_folder(
        folder: &Path,
        extensions: &[&str],
        options: &ReadOptions,
        load: impl Fn(&Path, Option<&Path>) -> Result<M> + Send + Sync + 'static,
    ) -> Result<Self> {
        let (listed, load) = (LabelledFiles::read(folder, extensions, options)?, Arc::new(load));
        let example = |LabelledFile { path, label, group, reference }| {
            let (name, load) = (Some(path.display().to_string()), Arc::clone(&load));
            Example {
                group,
                name,
                ..Example::lazy(label, move || load(&path, reference.as_deref()))
            }
        };
        Ok(Self { simulated: listed.simulated, ..listed.files.into_iter().map(example).collect() })
    }

    /// Loads the first example, which settles the rate or size for most pipelines.
    pub fn first(&self) -> Result<Arc<M>> {
        self.examples
            .first()
            .ok_or_else(|| Error::unsuitable("no examples", "at least one"))?
            .load()
    }

    /// Whether every example is held in memory, so that loading it costs nothing.
    pub(crate) fn is_in_memory(&self) -> bool {
        self.examples.iter().all(|example| matches!(example.source, Source::Held(_)))
    }

    pub(crate) fn listing(&self) -> Listing<'_> {
        Listing {
            labels: self.examples.iter().map(|example| example.label.as_str()).collect(),
            groups: self.examples.iter().map(|example| example.group.as_deref()).collect(),
            names: self.examples.iter().map(|example| example.name.as_deref()).collect(),
            simulated: self.simulated,
            source: self.source.as_deref(),
            notes: &self.notes,
        }
    }
}

/// A [`Dataset`] without its measurements. The three lists have an entry for each example.
pub(crate) struct Listing<'a> {
    pub labels: Vec<&'a str>,
    pub groups: Vec<Option<&'a str>>,
    names: Vec<Option<&'a str>>,
    pub simulated: bool,
    pub source: Option<&'a str>,
    notes: &'a [String],
}

impl Listing<'_> {
    /// What errors and notes call an example.
    pub fn name_of(&self, index: usize) -> String {
        self.names[index].map_or_else(|| format!("example {}", index + 1), str::to_owned)
    }

    /// The reader's notes, and one on the examples that show nothing. `reasons` says for each
    /// example why it shows nothing, if that is so.
    pub fn notes(&self, reasons: &mut dyn Iterator<Item = Option<&str>>) -> Vec<String> {
        let mut unusable = reasons.enumerate().filter_map(|(index, reason)| Some((index, reason?)));
        let note = unusable.next().map(|(index, reason)| {
            format!(
                "unusable examples, which nothing is learnt from: {}; the first is {}: {reason}",
                unusable.count() + 1,
                self.name_of(index)
            )
        });
        self.notes.iter().cloned().chain(note).collect()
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
