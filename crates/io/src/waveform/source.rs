//! What the reader of each format gives.

use std::ops::Range;
use std::path::Path;

use crate::{Error, Result};

pub(super) const NO_LENGTH: &str =
    "the file does not state its length, so it may have been cut short";

/// Something that yields the samples of the chosen channels.
pub(super) trait Source: Send {
    /// Appends the next samples, perhaps none, to each channel's own list. False at the end.
    fn append(&mut self, path: &Path, channels: &mut [Vec<f32>]) -> Result<bool>;
}

/// Samples that are already in memory.
impl Source for Vec<Vec<f32>> {
    fn append(&mut self, _: &Path, channels: &mut [Vec<f32>]) -> Result<bool> {
        let any = !self.is_empty();
        channels.iter_mut().zip(self.drain(..)).for_each(|(channel, samples)| *channel = samples);
        Ok(any)
    }
}

/// A source with what is known of it before its samples are read.
pub(super) struct Opened<'a> {
    pub source: Box<dyn Source + 'a>,
    pub rate_hz: f64,
    /// How many channels the file has.
    pub channels: usize,
    /// The indices of those that are read, from 0.
    pub chosen: Range<usize>,
    /// The samples in a channel, where the file states it.
    pub length: Option<u64>,
    /// Remarks on the whole file.
    pub notes: Vec<String>,
    /// For each chosen column of a table, a remark on it or why it could not be read. Sound files
    /// have none.
    pub columns: Vec<Result<Option<String>>>,
}

pub(super) fn cut_short(path: &Path, found: u64, stated: u64) -> Error {
    let problem =
        format!("the file is cut short: it holds {found} of the {stated} samples that it states");
    Error::content(path, None, problem)
}

/// Reading on would put a click at the join, which passes for a bang or a discharge.
pub(super) fn joined(path: &Path) -> Error {
    let problem = "another recording is joined on after the first; save each as its own file";
    Error::content(path, None, problem)
}
