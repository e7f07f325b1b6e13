//! Waveforms that are read whole.

use std::path::Path;

use trafodiag_dsp::Waveform;

use super::options::WaveformOptions;
use super::source::Opened;
use super::stream::open_any;
use crate::read::reserve;
use crate::{Error, Limits, Result};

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
    /// The channel. Integer sound is scaled to ±1, and an export's prefixed units (mV, mPa) are
    /// converted to plain ones (V, Pa).
    pub waveform: Waveform,
    /// How many channels the file has.
    pub channels: usize,
    /// What the reader assumed or left out, for the user to see.
    pub notes: Vec<String>,
}

impl Recording {
    /// Reads one channel of a sound file, an oscilloscope's export, or text with one value a line:
    /// the chosen one, or else the first. [`Recording::read_channels`] leaves none out.
    ///
    /// A file that is cut short, has another joined to it, has a gap in its time column, or holds
    /// NaN is refused.
    pub fn read(path: impl AsRef<Path>, options: &WaveformOptions) -> Result<Self> {
        let one = WaveformOptions { channel: options.channel.max(1), ..options.clone() };
        Self::read_channels(path, &one)?.swap_remove(0).1
    }

    /// Reads every channel, or only the chosen one, each with its number from 1. There is at least
    /// one. A bad value costs only its own channel. [`Limits::samples`] bounds all of them together.
    pub fn read_channels(
        path: impl AsRef<Path>,
        options: &WaveformOptions,
    ) -> Result<Vec<(usize, Result<Self>)>> {
        let path = path.as_ref();
        let Opened { mut source, rate_hz, channels, chosen, length, notes, columns } =
            open_any(path, options)?;
        let check = |count| Limits::check(path, "samples", count, options.read.limits.samples);
        let stated = length.unwrap_or(0);
        check(stated.saturating_mul(chosen.len() as u64))?;
        let mut read = vec![Vec::new(); chosen.len()];
        read.iter_mut().try_for_each(|samples| reserve(samples, stated as usize, path))?;
        while source.append(path, &mut read)? {
            check(read.iter().map(|samples| samples.len() as u64).sum())?;
        }
        let mut columns = columns.into_iter();
        let mut recording = |samples| {
            let remark = columns.next().transpose()?.flatten();
            let waveform = Waveform::new(samples, rate_hz)
                .map_err(|error| Error::content(path, None, error.to_string()))?;
            Ok(Self { waveform, channels, notes: notes.iter().cloned().chain(remark).collect() })
        };
        Ok(chosen.zip(read).map(|(index, samples)| (index + 1, recording(samples))).collect())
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
