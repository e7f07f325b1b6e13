//! WAV and RF64.
//!
//! Symphonia has no RF64 and writes nothing, so plain samples are handled here. It is left the
//! compressed kinds of WAV.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Take};
use std::path::Path;

use trafodiag_dsp::Waveform;

use super::compressed;
use super::options::WaveformOptions;
use super::pcm::{Encoding, Layout, Pcm};
use super::riff::{check_trailer, read_header};
use super::source::{NO_LENGTH, Opened, Source, cut_short, joined};
use crate::{Error, Limits, Result, write_atomically};

const INTEGER: u16 = 1;
const FLOAT: u16 = 3;
const EXTENSIBLE: u16 = 0xfffe;

/// The samples of a WAV file, and the check that no others follow them.
struct Samples {
    pcm: Pcm<Take<BufReader<File>>>,
    /// The frames that the header states.
    stated: Option<u64>,
    /// In a file that states no length, the last few bytes so far.
    recent: Vec<u8>,
}

impl Samples {
    /// Whether another file's header ends in the latest frames. It may begin in those before.
    fn meets_header(&mut self) -> bool {
        const MARK: &[u8] = b"WAVEfmt ";
        self.recent.extend_from_slice(self.pcm.bytes());
        let found = memchr::memmem::find(&self.recent, MARK).is_some();
        self.recent.drain(..self.recent.len().saturating_sub(MARK.len()));
        found
    }
}

impl Source for Samples {
    fn append(&mut self, path: &Path, channels: &mut [Vec<f32>]) -> Result<bool> {
        let more = self.pcm.append(path, channels)?;
        if self.stated.is_none() && self.meets_header() {
            return Err(joined(path));
        }
        match self.stated {
            Some(stated) if !more && self.pcm.done < stated => {
                Err(cut_short(path, self.pcm.done, stated))
            }
            Some(_) if !more => check_trailer(path, self.pcm.reader.get_mut()).map(|()| false),
            _ => Ok(more),
        }
    }
}

pub(super) fn open(
    path: &Path,
    mut reader: BufReader<File>,
    file_bytes: u64,
    options: &WaveformOptions,
) -> Result<Opened<'static>> {
    let damaged = |problem: &str| Error::content(path, None, format!("the WAV file {problem}"));
    let header = read_header(&mut reader, file_bytes).map_err(|cause| match cause.kind() {
        io::ErrorKind::UnexpectedEof => {
            damaged("is cut short or damaged: it ends before its samples")
        }
        _ => Error::file(path, cause),
    })?;
    let format = header.format.ok_or_else(|| damaged("has no format chunk before its samples"))?;
    let (channels, rate_hz) = (format.number(2, 2) as usize, format.number(4, 4) as f64);
    let (frame_bytes, bits) = (format.number(12, 2), format.number(14, 2));
    let tag = match format.number(0, 2) as u16 {
        EXTENSIBLE => format.number(24, 2) as u16,
        tag => tag,
    };
    let chosen = options.chosen(path, channels)?;
    let encoding = match (tag, bits.div_ceil(8)) {
        (INTEGER, 1) => Encoding::U8,
        (INTEGER, 2) => Encoding::I16,
        (INTEGER, 3) if frame_bytes == 4 * channels as u64 => Encoding::I24Padded,
        (INTEGER, 3) => Encoding::I24,
        (INTEGER, 4) => Encoding::I32,
        (FLOAT, 4) => Encoding::F32,
        (FLOAT, 8) => Encoding::F64,
        (INTEGER | FLOAT, _) => {
            return Err(damaged(&format!("has samples of {bits} bits, which are not read")));
        }
        _ => {
            if let Some(bytes) = header.data_bytes {
                let end = SeekFrom::Start(header.data_start.saturating_add(bytes));
                reader.seek(end).map_err(|cause| Error::file(path, cause))?;
                check_trailer(path, &mut reader)?;
            }
            return compressed::open(path, options);
        }
    };
    let layout = Layout { encoding, channels };
    if layout.frame_bytes() as u64 != frame_bytes {
        return Err(damaged(&format!(
            "has frames of {frame_bytes} bytes for {channels} channels of {bits} bits"
        )));
    }
    let stated = header.data_bytes.map(|bytes| bytes / frame_bytes);
    // A pipe has no size.
    let held = file_bytes.checked_sub(header.data_start).map(|bytes| bytes / frame_bytes);
    let notes = match (held, stated) {
        (Some(held), Some(stated)) if held < stated => return Err(cut_short(path, held, stated)),
        (_, None) => {
            vec![NO_LENGTH.to_owned()]
        }
        _ => Vec::new(),
    };
    let data = reader.take(header.data_bytes.unwrap_or(u64::MAX));
    let source = Box::new(Samples {
        pcm: Pcm::new(data, layout, chosen.clone()),
        stated,
        recent: Vec::new(),
    });
    let length = stated.or(held);
    Ok(Opened { source, rate_hz, channels, chosen, length, notes, columns: Vec::new() })
}

/// Writes a mono WAV file of 32-bit floats, which reads back exactly. The rate must be a whole
/// number of hertz, because the format holds no other.
pub fn write_wav(path: impl AsRef<Path>, waveform: &Waveform) -> Result<()> {
    const HEADER_BYTES: u32 = 58;
    const MOST: u32 = (u32::MAX - HEADER_BYTES) / 4;
    let (path, samples, rate_hz) = (path.as_ref(), waveform.samples(), waveform.rate_hz());
    Limits::check(path, "samples", samples.len() as u64, MOST as usize)?;
    if rate_hz.fract() != 0.0 || rate_hz > f64::from(MOST) {
        let problem = format!(
            "WAV cannot hold a rate of {rate_hz} Hz; resample to a whole number under 1 GHz"
        );
        return Err(Error::content(path, None, problem));
    }
    let (count, rate) = (samples.len() as u32, rate_hz as u32);
    let mut bytes = [
        &b"RIFF"[..],
        &(HEADER_BYTES - 8 + 4 * count).to_le_bytes(),
        b"WAVEfmt ",
        &18u32.to_le_bytes(),
        &FLOAT.to_le_bytes(),
        &1u16.to_le_bytes(), // channels
        &rate.to_le_bytes(),
        &(4 * rate).to_le_bytes(), // bytes a second
        &4u16.to_le_bytes(),       // bytes a frame
        &32u16.to_le_bytes(),      // bits a sample
        &0u16.to_le_bytes(),       // bytes of extension
        b"fact",
        &4u32.to_le_bytes(),
        &count.to_le_bytes(),
        b"data",
        &(4 * count).to_le_bytes(),
    ]
    .concat();
    bytes.extend(samples.iter().flat_map(|sample| sample.to_le_bytes()));
    write_atomically(path, &bytes)
}
