//! A waveform, piece by piece.

use std::fmt;
use std::io::{BufRead, BufReader, Read};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use trafodiag_dsp::check_samples;

use super::options::WaveformOptions;
use super::pcm::{Encoding, Layout, Pcm};
use super::source::Opened;
use super::{compressed, riff, scope, wav};
use crate::formats::has_extension;
use crate::read::open;
use crate::{Error, Result, TABLE_EXTENSIONS};

/// The extensions of the files that [`Recording`](crate::Recording) reads.
pub const WAVEFORM_EXTENSIONS: &[&str] = &[
    "wav", "wave", "bwf", "rf64", "flac", "ogg", "oga", "mp3", "m4a", "aac", "mp4", "csv", "tsv",
    "txt", "dat", "lvm", "xlsx", "xls",
];

/// Opens a file with the reader that its first bytes, or else its extension, call for.
pub(super) fn open_any(path: &Path, options: &WaveformOptions) -> Result<Opened<'static>> {
    let (file, size) = open(path)?;
    let mut reader = BufReader::with_capacity(4096, file);
    let head = reader.fill_buf().map_err(|cause| Error::file(path, cause))?;
    let is_text = has_extension(path, TABLE_EXTENSIONS) || has_extension(path, &["dat", "lvm"]);
    let is_sound = !is_text && has_extension(path, WAVEFORM_EXTENSIONS);
    let opened = if head.is_empty() {
        return Err(Error::content(path, None, "the file is empty"));
    } else if riff::is_wav(head) {
        wav::open(path, reader, size, options)?
    } else if is_sound || (!is_text && compressed::is_compressed(head)) {
        compressed::open(path, options)?
    } else {
        scope::open(path, options)?
    };
    check_rate(path, opened.rate_hz)?;
    Ok(opened)
}

fn check_rate(path: &Path, rate_hz: f64) -> Result<()> {
    if rate_hz.is_finite() && rate_hz > 0.0 {
        return Ok(());
    }
    let problem = format!("the sample rate is {rate_hz} Hz, and a positive one is needed");
    Err(Error::content(path, None, problem))
}

/// A long recording or a live stream, in constant memory. Text files are the exception: they are
/// read whole. A stream can move to another thread.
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
    chunks: Vec<Vec<f32>>,
    position: u64,
}

impl<'a> WaveformStream<'a> {
    /// Opens any file that [`Recording::read`](crate::Recording::read) reads.
    /// [`Limits::samples`](crate::Limits::samples) does not apply.
    pub fn open(path: impl AsRef<Path>, options: &WaveformOptions) -> Result<Self> {
        let mut opened = open_any(path.as_ref(), options)?;
        for remark in opened.columns.drain(..) {
            opened.notes.extend(remark?);
        }
        Ok(Self::new(path.as_ref(), opened))
    }

    /// Reads 16-bit little-endian mono PCM at `rate_hz`, as `arecord -t raw -f S16_LE` writes it.
    /// Each chunk holds what has arrived, so a live source is never waited for longer than needed.
    pub fn from_pcm16(reader: impl Read + Send + 'a, rate_hz: f64) -> Result<Self> {
        let path = Path::new("the stream");
        check_rate(path, rate_hz)?;
        let layout = Layout { encoding: Encoding::I16, channels: 1 };
        let source = Box::new(Pcm::new(reader, layout, 0..1));
        let (notes, columns) = (Vec::new(), Vec::new());
        let opened =
            Opened { source, rate_hz, channels: 1, chosen: 0..1, length: None, notes, columns };
        Ok(Self::new(path, opened))
    }

    fn new(path: &Path, opened: Opened<'a>) -> Self {
        let chunks = vec![Vec::new(); opened.chosen.len()];
        Self { path: path.to_owned(), opened, chunks, position: 0 }
    }

    /// Samples per second.
    pub fn rate_hz(&self) -> f64 {
        self.opened.rate_hz
    }

    /// How many channels the file has.
    pub fn channels(&self) -> usize {
        self.opened.channels
    }

    /// The numbers, from 1, of the channels that [`WaveformStream::next_chunks`] gives.
    pub fn channel_numbers(&self) -> RangeInclusive<usize> {
        self.opened.chosen.start + 1..=self.opened.chosen.end
    }

    /// What the reader assumed or left out, for the user to see.
    pub fn notes(&self) -> &[String] {
        &self.opened.notes
    }

    /// The next samples of the chosen channel, or else of the first. They are finite and never
    /// none. `None` is the end.
    pub fn next_chunk(&mut self) -> Result<Option<&[f32]>> {
        Ok(self.next_chunks()?.map(|chunks| chunks[0].as_slice()))
    }

    /// The next samples of each of [`WaveformStream::channel_numbers`], or `None` at the end.
    pub fn next_chunks(&mut self) -> Result<Option<&[Vec<f32>]>> {
        self.chunks.iter_mut().for_each(Vec::clear);
        while self.chunks.iter().all(Vec::is_empty) {
            if !self.opened.source.append(&self.path, &mut self.chunks)? {
                return Ok(None);
            }
        }
        if let Some(chunk) = self.chunks.iter().find(|chunk| check_samples(chunk).is_err()) {
            let at = chunk.iter().take_while(|&&sample| check_samples(&[sample]).is_ok()).count();
            let (position, value) = (self.position + at as u64, chunk[at]);
            let problem = format!("sample {position} is {value:e}, and a finite signal is needed");
            return Err(Error::content(&self.path, None, problem));
        }
        self.position += self.chunks[0].len() as u64;
        Ok(Some(&self.chunks))
    }
}

impl fmt::Debug for WaveformStream<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("WaveformStream");
        fields.field("path", &self.path).field("position", &self.position).finish_non_exhaustive()
    }
}
