//! Uncompressed, interleaved, little-endian samples.

use std::io::{ErrorKind, Read};
use std::ops::Range;
use std::path::Path;

use super::source::Source;
use crate::read::reserve;
use crate::{Error, Result};

const BUFFER_BYTES: usize = 1 << 15;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Encoding {
    U8,
    I16,
    I24,
    /// 24 bits in four bytes, of which the samples must show which is the padding.
    I24Padded,
    /// 24 bits in the upper three of four bytes, as the format has it.
    I24High,
    /// 24 bits in the lower three of four bytes, as ALSA's `S24_LE` has it.
    I24Low,
    I32,
    F32,
    F64,
}

impl Encoding {
    /// The encoding as far as these samples show it, or `None` if they do not fit it.
    fn confirmed(self, frames: &[u8]) -> Option<Self> {
        let all = |holds: fn(&[u8; 4]) -> bool| frames.as_chunks().0.iter().all(holds);
        match self {
            Self::I24Padded if all(|sample| *sample == [0; 4]) => Some(self),
            Self::I24Padded | Self::I24High if all(|sample| sample[0] == 0) => Some(Self::I24High),
            Self::I24Padded | Self::I24Low if all(|sample| matches!(sample[3], 0 | 0xff)) => {
                Some(Self::I24Low)
            }
            Self::I24Padded | Self::I24High | Self::I24Low => None,
            _ => Some(self),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    pub encoding: Encoding,
    pub channels: usize,
}

impl Layout {
    /// The bytes of one sample of every channel.
    pub fn frame_bytes(self) -> usize {
        self.channels
            * match self.encoding {
                Encoding::U8 => 1,
                Encoding::I16 => 2,
                Encoding::I24 => 3,
                Encoding::I24Padded | Encoding::I24High | Encoding::I24Low => 4,
                Encoding::I32 | Encoding::F32 => 4,
                Encoding::F64 => 8,
            }
    }

    /// Appends one channel of whole frames, with integers scaled to ±1.
    fn decode(self, frames: &[u8], channel: usize, out: &mut Vec<f32>) {
        const FULL_SCALE: f32 = 2_147_483_648.0;
        match self.encoding {
            Encoding::U8 => self.pick(frames, channel, out, |[b]| (f32::from(b) - 128.0) / 128.0),
            Encoding::I16 => {
                self.pick(frames, channel, out, |b| f32::from(i16::from_le_bytes(b)) / 32_768.0)
            }
            Encoding::I24 => self.pick(frames, channel, out, |[a, b, c]| {
                i32::from_le_bytes([0, a, b, c]) as f32 / FULL_SCALE
            }),
            Encoding::I24Low => self.pick(frames, channel, out, |[a, b, c, _]| {
                i32::from_le_bytes([0, a, b, c]) as f32 / FULL_SCALE
            }),
            Encoding::I32 | Encoding::I24High | Encoding::I24Padded => {
                self.pick(frames, channel, out, |b| i32::from_le_bytes(b) as f32 / FULL_SCALE)
            }
            Encoding::F32 => self.pick(frames, channel, out, f32::from_le_bytes),
            Encoding::F64 => self.pick(frames, channel, out, |b| f64::from_le_bytes(b) as f32),
        }
    }

    fn pick<const N: usize>(
        self,
        frames: &[u8],
        channel: usize,
        out: &mut Vec<f32>,
        convert: impl Fn([u8; N]) -> f32,
    ) {
        let samples = frames.as_chunks::<N>().0;
        // Without a stride the loop becomes vector code.
        if self.channels == 1 {
            out.extend(samples.iter().map(|&bytes| convert(bytes)));
        } else {
            out.extend(samples.chunks_exact(self.channels).map(|frame| convert(frame[channel])));
        }
    }
}

/// Frames from a reader, up to its end.
pub(super) struct Pcm<R> {
    pub reader: R,
    /// The frames that were read.
    pub done: u64,
    layout: Layout,
    chosen: Range<usize>,
    buffer: Vec<u8>,
    /// The bytes of an unfinished frame at the end of what the buffer holds.
    unfinished: Range<usize>,
}

impl<R> Pcm<R> {
    pub fn new(reader: R, layout: Layout, chosen: Range<usize>) -> Self {
        let buffer = vec![0; BUFFER_BYTES.max(layout.frame_bytes())];
        Self { reader, done: 0, layout, chosen, buffer, unfinished: 0..0 }
    }

    /// The bytes of the frames that were decoded last.
    pub fn bytes(&self) -> &[u8] {
        &self.buffer[..self.unfinished.start]
    }
}

impl<R: Read + Send> Source for Pcm<R> {
    fn append(&mut self, path: &Path, channels: &mut [Vec<f32>]) -> Result<bool> {
        self.buffer.copy_within(self.unfinished.clone(), 0);
        self.unfinished = 0..self.unfinished.len();
        let held = match self.reader.read(&mut self.buffer[self.unfinished.end..]) {
            Ok(0) => return Ok(false),
            Ok(count) => self.unfinished.end + count,
            Err(cause) if cause.kind() == ErrorKind::Interrupted => return Ok(true),
            Err(cause) => return Err(Error::file(path, cause)),
        };
        let count = held / self.layout.frame_bytes();
        let frames = &self.buffer[..count * self.layout.frame_bytes()];
        self.layout.encoding = self.layout.encoding.confirmed(frames).ok_or_else(|| {
            let problem = "the header states 24 bits in four bytes, but the samples use all four; \
                           save the file again as plain 24-bit or float WAV";
            Error::content(path, None, problem)
        })?;
        for (channel, samples) in self.chosen.clone().zip(channels) {
            reserve(samples, count, path)?;
            self.layout.decode(frames, channel, samples);
        }
        self.unfinished = frames.len()..held;
        self.done += count as u64;
        Ok(true)
    }
}
