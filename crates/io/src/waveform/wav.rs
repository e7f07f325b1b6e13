//! WAV and RF64.
//!
//! Symphonia has no RF64 and writes nothing, so plain samples are handled here. It is left the
//! compressed kinds of WAV.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use trafodiag_dsp::Waveform;

use super::pcm::{Encoding, Layout, Pcm};
use super::stream::Opened;
use super::{NO_LENGTH, WaveformOptions, compressed, cut_short};
use crate::{Error, Limits, Result, write_atomically};

const INTEGER: u16 = 1;
const FLOAT: u16 = 3;
const EXTENSIBLE: u16 = 0xfffe;
/// The sizes that programs put down when they write to a pipe and cannot go back.
const OPEN_ENDED: [u64; 5] = [0xffff_ffff, 0x8000_0000, 0x7fff_ffff, 0x7fff_f000, 0x7fff_0000];

pub(super) fn is_wav(head: &[u8]) -> bool {
    [b"RIFF", b"RF64", b"BW64"].iter().any(|magic| head.starts_with(*magic))
}

/// The first bytes of a chunk, which hold every field that is needed.
struct Fields([u8; 40]);

impl Fields {
    fn number(&self, at: usize, bytes: usize) -> u64 {
        self.0[at..at + bytes].iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
    }
}

struct Header {
    format: Option<Fields>,
    /// Where the samples begin, in bytes.
    data_start: u64,
    /// None if the writer never came back to fill it in.
    data_bytes: Option<u64>,
}

/// `file_bytes` is zero for a pipe.
fn read_header(reader: &mut impl Read, file_bytes: u64) -> io::Result<Header> {
    let mut read = |length: u64| {
        let mut fields = Fields([0; 40]);
        let kept = length.min(40);
        reader.read_exact(&mut fields.0[..kept as usize])?;
        io::copy(&mut reader.by_ref().take(length - kept), &mut io::sink())?;
        io::Result::Ok(fields)
    };
    let riff_end = read(12)?.number(4, 4) + 8;
    let (mut format, mut long_size, mut position) = (None, None, 12);
    loop {
        let chunk = read(8)?;
        let size = chunk.number(4, 4);
        position += 8;
        if chunk.0.starts_with(b"data") {
            let data_bytes = match (size, long_size) {
                (0xffff_ffff, Some(long @ 1..)) => Some(long),
                (0, _) if riff_end <= position => None,
                _ => Some(size).filter(|size| !OPEN_ENDED.contains(size)),
            };
            return Ok(Header { format, data_start: position, data_bytes });
        }
        position += size + size % 2;
        if (1..position).contains(&file_bytes) || chunk.0.starts_with(&[0; 4]) {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let fields = read(size + size % 2)?;
        match &chunk.0[..4] {
            b"fmt " => format = Some(fields),
            b"ds64" => long_size = Some(fields.number(8, 8)),

            _ => {}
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
    let channel = options.channel_index(path, channels)?;
    let encoding = match (tag, bits.div_ceil(8)) {
        (INTEGER, 1) => Encoding::U8,
        (INTEGER, 2) => Encoding::I16,
        (INTEGER, 3) => Encoding::I24,
        (INTEGER, 4) => Encoding::I32,
        (FLOAT, 4) => Encoding::F32,
        (FLOAT, 8) => Encoding::F64,
        (INTEGER | FLOAT, _) => {
            return Err(damaged(&format!("has samples of {bits} bits, which are not read")));
        }
        _ => return compressed::open(path, options),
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
    let source = Box::new(Pcm::new(reader, layout, channel, stated));
    Ok(Opened { source, rate_hz, channels, length: stated.or(held), notes })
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
