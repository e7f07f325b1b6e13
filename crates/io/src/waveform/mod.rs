//! Waveforms from sound files and oscilloscope exports.

mod compressed;
mod pcm;
mod scope;
mod stream;
mod timing;
mod wav;

use std::path::Path;

use trafodiag_dsp::Waveform;

pub use stream::WaveformStream;
pub use wav::write_wav;

use crate::{Error, ReadOptions, Result};

/// The extensions of the files that [`Recording`] reads.
pub const WAVEFORM_EXTENSIONS: &[&str] = &[
    "wav", "wave", "bwf", "rf64", "flac", "ogg", "oga", "mp3", "m4a", "aac", "mp4", "csv", "tsv",
    "txt", "dat", "lvm", "xlsx", "xls",
];

const NO_LENGTH: &str = "the file does not state its length, so it may have been cut short";

/// How to read a waveform.
#[derive(Clone, Debug, PartialEq)]
pub struct WaveformOptions {
    /// Limits, and the decimal mark of text files.
    pub read: ReadOptions,
    /// The sample rate in Hz of files that state none. A file's own rate is never replaced.
    pub rate_hz: Option<f64>,
    /// The channel to read, from 1, which is the default.
    pub channel: usize,
}

impl Default for WaveformOptions {
    fn default() -> Self {
        Self { read: ReadOptions::default(), rate_hz: None, channel: 1 }
    }
}

impl WaveformOptions {
    /// The chosen channel's index from 0, in a file with this many `channels`.
    fn channel_index(&self, path: &Path, channels: usize) -> Result<usize> {
        self.channel.checked_sub(1).filter(|&index| index < channels).ok_or_else(|| {
            let problem = format!(
                "channel {} was asked for, and the file has {channels}, counted from 1",
                self.channel
            );
            Error::content(path, None, problem)
        })
    }
}

/// One channel of a file, read whole.
///
/// ```
/// use trafodiag_io::{Recording, WaveformOptions};
///
/// let folder = tempfile::tempdir()?;
/// let path = folder.path().join("scope.csv");
/// std::fs::write(&path, "Time (µs);CH1 (mV)\n0;250\n0,5;-125\n1;0\n")?;
/// let recording = Recording::read(&path, &WaveformOptions::default())?;
/// assert_eq!(recording.waveform.rate_hz(), 2e6);
/// assert_eq!(recording.waveform.samples(), [0.25, -0.125, 0.0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Recording {
    /// The chosen channel. Integer sound is scaled to ±1, and an export's prefixed units (mV,
    /// mPa) are converted to plain ones (V, Pa).
    pub waveform: Waveform,
    /// How many channels the file has.
    pub channels: usize,
    /// What the reader assumed or left out, for the user to see.
    pub notes: Vec<String>,
}

impl Recording {
    /// Reads a sound file, an oscilloscope's export, or text with one value a line.
    ///
    /// A file that is cut short, has a gap in its time column, or holds NaN is refused.
    pub fn read(path: impl AsRef<Path>, options: &WaveformOptions) -> Result<Self> {
        WaveformStream::open(path, options)?.into_recording(&options.read.limits)
    }

    /// What was read, in a few figures.
    pub fn summary(&self) -> RecordingSummary {
        let samples = self.waveform.samples();
        RecordingSummary {
            rate: self.waveform.rate_hz(),
            samples: samples.len(),
            channels: self.channels,
            // By way of its shortest text, so that 3.28 does not become 3.2799999713897705.
            first: samples[0].to_string().parse().unwrap_or(f64::from(samples[0])),
            seconds: self.waveform.seconds(),
            notes: self.notes.clone(),
        }
    }
}

/// A [`Recording`] in a few figures, for showing what was read.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct RecordingSummary {
    /// The sample rate in Hz.
    pub rate: f64,
    /// The samples in one channel.
    pub samples: usize,
    /// How many channels the file has.
    pub channels: usize,
    /// The first sample of the chosen channel.
    pub first: f64,
    /// The duration in seconds.
    pub seconds: f64,
    /// What the reader assumed or left out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

fn cut_short(path: &Path, found: u64, stated: u64) -> Error {
    let problem =
        format!("the file is cut short: it holds {found} of the {stated} samples that it states");
    Error::content(path, None, problem)
}
