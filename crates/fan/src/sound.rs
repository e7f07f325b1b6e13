//! One channel of a recording, which need not fit in memory.

use std::borrow::Cow;
use std::ops::ControlFlow;
#[cfg(feature = "files")]
use std::path::PathBuf;

use trafodiag_diagnosis::Result;
use trafodiag_dsp::{Waveform, hash_samples};
#[cfg(feature = "files")]
use trafodiag_io::{Recording, WaveformOptions, WaveformStream};

/// One channel of a recording: a [`Waveform`] in memory, or a long file that is read again, piece by
/// piece, whenever it is needed. A program makes one with `Sound::from(waveform)`.
#[derive(Clone, Debug)]
pub struct Sound {
    place: Place,
    rate_hz: f64,
    fingerprint: u64,
}

#[derive(Clone, Debug)]
enum Place {
    Memory(Waveform),
    #[cfg(feature = "files")]
    File(PathBuf, Box<WaveformOptions>),
}

impl From<Waveform> for Sound {
    fn from(clip: Waveform) -> Self {
        let fingerprint = hash_samples(0, clip.samples());
        Self { rate_hz: clip.rate_hz(), fingerprint, place: Place::Memory(clip) }
    }
}

impl Sound {
    /// The channel of a file that `options` choose.
    #[cfg(feature = "files")]
    pub(crate) fn in_file(
        path: PathBuf,
        options: WaveformOptions,
        rate_hz: f64,
        fingerprint: u64,
    ) -> Self {
        Self { place: Place::File(path, Box::new(options)), rate_hz, fingerprint }
    }

    /// Samples per second.
    pub fn rate_hz(&self) -> f64 {
        self.rate_hz
    }

    /// All of it in memory.
    pub fn waveform(&self) -> Result<Cow<'_, Waveform>> {
        Ok(match &self.place {
            Place::Memory(clip) => Cow::Borrowed(clip),
            #[cfg(feature = "files")]
            Place::File(path, options) => Cow::Owned(Recording::read(path, options)?.waveform),
        })
    }

    pub(crate) fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    /// Gives the samples to `take`, in chunks, until they end or it asks to stop.
    pub(crate) fn play(
        &self,
        mut take: impl FnMut(&[f32]) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        match &self.place {
            Place::Memory(clip) => take(clip.samples()).map(drop),
            #[cfg(feature = "files")]
            Place::File(path, options) => {
                let mut stream = WaveformStream::open(path, options)?;
                while let Some(chunk) = stream.next_chunk()? {
                    if take(chunk)?.is_break() {
                        break;
                    }
                }
                Ok(())
            }
        }
    }

    /// At most `seconds` of it, from `start_seconds` on.
    pub(crate) fn excerpt(&self, start_seconds: f64, seconds: f64) -> Result<Waveform> {
        let [mut to_skip, wanted] =
            [start_seconds, seconds].map(|s| (s * self.rate_hz).ceil() as usize);
        let mut samples = Vec::new();
        self.play(|chunk| {
            let (skipped, rest) = chunk.split_at(to_skip.min(chunk.len()));
            to_skip -= skipped.len();
            samples.extend_from_slice(&rest[..rest.len().min(wanted - samples.len())]);
            Ok(if samples.len() < wanted {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            })
        })?;
        Ok(Waveform::new(samples, self.rate_hz)?)
    }
}
