//! Simulated measurements, as a labelled set or as files.

use std::path::{Path, PathBuf};

use trafodiag_diagnosis::{Error, Progress, Result, create_empty_folder};
use trafodiag_io::{LabelledFile, LabelledFiles};
use trafodiag_models::derive_seed;

use crate::dataset::{Dataset, Example};
use crate::trainable::Trainable;

/// How many examples of each class a simulated unit gives.
const REPEATS: usize = 2;

/// The files that one simulated measurement became.
#[derive(Clone, Debug)]
pub struct Written {
    /// The measurement.
    pub file: PathBuf,
    /// Its reference, for a kind that has one. Its name contains "reference".
    pub reference: Option<PathBuf>,
}

/// The label, unit number, unit seed and own seed of an example in a simulated set.
fn draw<S: Simulator>(index: usize, seed: u64) -> (&'static str, usize, u64, u64) {
    let unit = index / (REPEATS * S::CLASSES.len());
    let unit_seed = derive_seed(seed, unit as u64);
    (S::CLASSES[index % S::CLASSES.len()], unit, unit_seed, derive_seed(unit_seed, index as u64))
}

/// A pipeline that can make its own measurements from the physics.
pub trait Simulator: Trainable {
    /// The classes that it makes, the healthy one first.
    const CLASSES: &'static [&'static str];
    /// The size of a set that is enough to practise on, and trains in about a second.
    const PRACTICE_COUNT: usize;

    /// One measurement of class `label`. `unit_seed` draws the design of the equipment, and `seed`
    /// the fault and the noise.
    fn simulate(&self, label: &str, unit_seed: u64, seed: u64) -> Result<Self::Input>;

    /// Writes a measurement as an ordinary file. `stem` is its path without an extension.
    fn write(&self, measurement: &Self::Input, stem: &Path) -> Result<Written>;

    /// The error for a label that is none of [`Simulator::CLASSES`].
    fn unknown_class(label: &str) -> Error {
        Error::unsuitable(
            format!("the class {label:?}"),
            format!("one of {}", Self::CLASSES.join(", ")),
        )
    }

    /// A set of all classes in turn, in which each simulated unit is a group.
    fn simulated_set(&self, count: usize, seed: u64) -> Dataset<Self::Input> {
        let example = |index| {
            let ((label, unit, unit_seed, seed), simulator) =
                (draw::<Self>(index, seed), self.clone());
            Example::lazy(label, move || simulator.simulate(label, unit_seed, seed))
                .in_group(format!("unit{:03}", unit + 1))
        };
        Dataset { simulated: true, ..(0..count).map(example).collect() }
    }

    /// Writes [`Simulator::simulated_set`] into a new or empty folder, and returns the path that
    /// [`Trainable::read_set`] takes.
    fn write_set(
        &self,
        folder: &Path,
        count: usize,
        seed: u64,
        progress: &Progress,
    ) -> Result<PathBuf> {
        create_empty_folder(folder)?;
        let set = self.simulated_set(count, seed);
        let write = |index: usize| {
            let example = &set.examples[index];
            let class_folder = folder.join(&example.label);
            std::fs::create_dir_all(&class_folder).map_err(Error::at(&class_folder))?;
            let Written { file, reference } =
                self.write(&*example.load()?, &class_folder.join(format!("{:04}", index + 1)))?;
            Ok(LabelledFile {
                path: file,
                label: example.label.clone(),
                group: example.group.clone(),
                reference,
            })
        };
        let files = progress.map("simulating", count, write)?.into_iter().collect::<Result<_>>()?;
        LabelledFiles { files, simulated: true }.write(folder)?;
        Ok(folder.to_owned())
    }

    /// Writes what an assessment finds in a transformer's folder for this kind, in state `label`.
    /// `folder` exists.
    fn write_unit(&self, folder: &Path, label: &str, seed: u64) -> Result<()> {
        self.write(&self.simulate(label, seed, derive_seed(seed, 0))?, &folder.join("today"))
            .map(drop)
    }
}
