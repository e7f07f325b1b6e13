//! The records of a fleet.

use std::any::Any;
use std::path::PathBuf;

use trafodiag_diagnosis::{Contents, Error, Pipeline, RegisterRow, Result, Skipped, Subject};

use crate::assessor::Assessor;
use crate::shelf::{KindShelf, Shelf};

/// Something that was left out while reading.
pub(crate) struct Leftover {
    pub skipped: Skipped,
    /// Why it could not be read as a table.
    pub error: Option<Error>,
    /// The kind whose folder it lies in. There, a file that cannot be read is a finding.
    pub kind: Option<&'static str>,
}

/// A model file that lies in the assessed folder.
pub(crate) struct FiledModel {
    pub path: PathBuf,
    pub kind: &'static str,
    /// The transformer in whose folder it lies.
    pub owner: Option<Subject>,
}

/// The dated records of any number of transformers: read them from a folder, add them from memory,
/// or both. Tables are held in memory, and sound, pictures and sweeps are read one transformer at a
/// time while the fleet is assessed.
pub struct Fleet {
    pub(crate) shelves: Vec<Box<dyn Shelf>>,
    pub(crate) register: Vec<RegisterRow>,
    /// The transformers that have folders.
    pub(crate) homes: Vec<Subject>,
    pub(crate) models: Vec<FiledModel>,
    pub(crate) leftovers: Vec<Leftover>,
    pub(crate) notes: Vec<String>,
}

impl Fleet {
    /// A fleet with no records yet, which these assessors will judge.
    pub fn new(assessors: &[Box<dyn Assessor>]) -> Self {
        Self {
            shelves: assessors.iter().map(|assessor| assessor.store().0).collect(),
            register: Vec::new(),
            homes: Vec::new(),
            models: Vec::new(),
            leftovers: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// Adds records of kind `P`, or all that a file of that kind holds. A record's
    /// [`Subject`] says whose it is.
    ///
    /// # Errors
    /// If the fleet has no assessor of that kind.
    pub fn add<P: Pipeline>(
        &mut self,
        contents: impl Into<Contents<P::Measurement>>,
    ) -> Result<()> {
        let mut shelves = self.shelves.iter_mut().map(|shelf| &mut **shelf as &mut dyn Any);
        let shelf = shelves.find_map(<dyn Any>::downcast_mut::<KindShelf<P>>).ok_or_else(|| {
            Error::unsuitable(
                format!("records of the kind {}", P::KIND),
                "an assessor of that kind",
            )
        })?;
        let rest = shelf.shelve(contents.into()).rest;
        self.keep(rest);
        Ok(())
    }

    /// Adds a row to the register.
    pub fn register(&mut self, row: RegisterRow) {
        self.register.push(row);
    }

    /// Keeps all that a file holds beside its records.
    pub(crate) fn keep(&mut self, Contents { register, skipped, notes, .. }: Contents<()>) {
        self.register.extend(register);
        self.leftovers.extend(skipped.into_iter().map(|skipped| Leftover {
            skipped,
            error: None,
            kind: None,
        }));
        self.notes.extend(notes);
    }
}
