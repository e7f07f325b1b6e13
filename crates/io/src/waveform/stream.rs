//! A waveform, piece by piece.

use std::fmt;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use trafodiag_dsp::{Waveform, check_samples};

use super::pcm::{Encoding, Layout, Pcm};
use super::{Recording, WaveformOptions, compressed, scope, wav};
use crate::formats::has_extension;
use crate::read::{open, reserve};
use crate::{Error, Limits, Result, TABLE_EXTENSIONS};

/// Something that yields the samples of one channel.
pub(super) trait Source {
    /// Appends the next samples, perhaps none. False at the end.
    fn append(&mut self, path: &Path, samples: &mut Vec<f32>) -> Result<bool>;
}

/// Samples that are already in memory.
impl Source for Vec<f32> {
    fn append(&mut self, _: &Path, samples: &mut Vec<f32>) -> Result<bool> {
        if samples.is_empty() {
            std::mem::swap(self, samples);
            return Ok(!samples.is_empty());
        }
        Ok(false)
    }
}

/// A source with what is known of it before its samples are read.
pub(super) struct Opened<'a> {
    pub source: Box<dyn Source + 'a>,
    pub rate_hz: f64,
    pub channels: usize,
    /// The samples in a channel, where the file states it.
    pub length: Option<u64>,
    pub notes: Vec<String>,
}

/// One channel of a long recording or a live stream, in constant memory. Text files are the
/// exception: they are read whole.
///
/// ```
/// let pcm: &[u8] = &[0x00, 0x40, 0x00, 0xc0];
/// let mut stream = trafodiag_io::WaveformStream::from_pcm16(pcm, 16_000.0)?;
/// assert_eq!(stream.next_chunk()?, Some(&[0.5, -0.5][..]));
/// assert_eq!(stream.next_chunk()?, None);
/// # Ok::<(), trafodiag_io::Error>(())
/// ```
pub struct WaveformStream<'a> {
    path: PathBuf,
    opened: Opened<'a>,
    chunk: Vec<f32>,
    position: u64,
}

impl<'a> WaveformStream<'a> {
    /// Opens any file that [`Recording::read`] reads. [`Limits::samples`] does not apply.
    pub fn open(path: impl AsRef<Path>, options: &WaveformOptions) -> Result<Self> {
        let path = path.as_ref();
        let (file, size) = open(path)?;
        let mut reader = BufReader::with_capacity(4096, file);
        let head = reader.fill_buf().map_err(|cause| Error::file(path, cause))?;
        let is_text = has_extension(path, TABLE_EXTENSIONS) || has_extension(path, &["dat", "lvm"]);
        let is_sound = !is_text && has_extension(path, super::WAVEFORM_EXTENSIONS);
        let opened = if head.is_empty() {
            return Err(Error::content(path, None, "the file is empty"));
        } else if wav::is_wav(head) {
            wav::open(path, reader, size, options)?
        } else if is_sound || (!is_text && compressed::is_compressed(head)) {
            compressed::open(path, options)?
        } else {
            scope::open(path, options)?
        };
        Self::new(path, opened)
    }

    /// Reads 16-bit little-endian mono PCM at `rate_hz`, as `arecord -t raw -f S16_LE` writes it.
    /// Each chunk holds what has arrived, so a live source is never waited for longer than needed.
    pub fn from_pcm16(reader: impl Read + 'a, rate_hz: f64) -> Result<Self> {
        let layout = Layout { encoding: Encoding::I16, channels: 1 };
        let source = Box::new(Pcm::new(reader, layout, 0, None));
        let opened = Opened { source, rate_hz, channels: 1, length: None, notes: Vec::new() };
        Self::new(Path::new("the stream"), opened)
    }

    fn new(path: &Path, opened: Opened<'a>) -> Result<Self> {
        let rate_hz = opened.rate_hz;
        if !(rate_hz.is_finite() && rate_hz > 0.0) {
            let problem = format!("the sample rate is {rate_hz} Hz, and a positive one is needed");
            return Err(Error::content(path, None, problem));
        }
        Ok(Self { path: path.to_owned(), opened, chunk: Vec::new(), position: 0 })
    }

    /// Samples per second.
    pub fn rate_hz(&self) -> f64 {
        self.opened.rate_hz
    }

    /// How many channels the file has.
    pub fn channels(&self) -> usize {
        self.opened.channels
    }

    /// The next samples, which are finite and never none, or `None` at the end.
    pub fn next_chunk(&mut self) -> Result<Option<&[f32]>> {
        self.chunk.clear();
        while self.chunk.is_empty() {
            if !self.opened.source.append(&self.path, &mut self.chunk)? {
                return Ok(None);
            }
        }
        if check_samples(&self.chunk).is_err() {
            let at =
                self.chunk.iter().take_while(|&&sample| check_samples(&[sample]).is_ok()).count();
            let (position, value) = (self.position + at as u64, self.chunk[at]);
            let problem = format!("sample {position} is {value:e}, and a finite signal is needed");
            return Err(Error::content(&self.path, None, problem));
        }
        self.position += self.chunk.len() as u64;
        Ok(Some(&self.chunk))
    }

    pub(super) fn into_recording(self, limits: &Limits) -> Result<Recording> {
        let Opened { mut source, rate_hz, channels, length, notes } = self.opened;
        let (path, stated) = (self.path.as_path(), length.unwrap_or(0));
        Limits::check(path, "samples", stated, limits.samples)?;
        let mut samples = Vec::new();
        reserve(&mut samples, stated as usize, path)?;
        while source.append(path, &mut samples)? {
            Limits::check(path, "samples", samples.len() as u64, limits.samples)?;
        }
        let waveform = Waveform::new(samples, rate_hz)
            .map_err(|e| Error::content(path, None, e.to_string()))?;
        Ok(Recording { waveform, channels, notes })
    }
}

impl fmt::Debug for WaveformStream<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("WaveformStream");
        fields.field("path", &self.path).field("position", &self.position).finish_non_exhaustive()
    }
}
