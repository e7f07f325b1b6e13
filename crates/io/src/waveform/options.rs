//! How to read a waveform.

use std::ops::Range;
use std::path::Path;

use crate::{Error, Limits, ReadOptions, Result, Setting};

/// The most channels that are read at once. A row of a table with more numbers than this is a
/// waveform or a picture.
pub(super) const MOST_CHANNELS: usize = 64;

/// How to read a waveform.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WaveformOptions {
    /// Limits, and the decimal mark of text files.
    pub read: ReadOptions,
    /// The sample rate in Hz of files that state none. A file's own rate is never replaced.
    pub rate_hz: Option<f64>,
    /// The only channel to read, from 1. The default is [`WaveformOptions::EVERY_CHANNEL`].
    pub channel: usize,
}

impl WaveformOptions {
    /// The value of [`WaveformOptions::channel`] that leaves no channel out.
    pub const EVERY_CHANNEL: usize = 0;

    /// The indices from 0 of the channels to read, in a file with this many `channels`.
    pub(super) fn chosen(&self, path: &Path, channels: usize) -> Result<Range<usize>> {
        let refuse = |problem: String| Err(Error::content(path, None, problem));
        match self.channel {
            _ if channels == 0 => refuse("the file has 0 channels".to_owned()),
            Self::EVERY_CHANNEL => {
                Limits::check(path, "channels", channels as u64, MOST_CHANNELS)?;
                Ok(0..channels)
            }
            number if number <= channels => Ok(number - 1..number),
            number => refuse(format!(
                "channel {number} was asked for, and the file has {channels}, counted from 1"
            ))
            .map_err(|error| error.settled_by(Setting::Channel)),
        }
    }
}
