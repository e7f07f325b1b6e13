//! Uncompressed, interleaved, little-endian samples.

use std::io::{ErrorKind, Read};
use std::path::Path;

use super::cut_short;
use super::stream::Source;
use crate::read::reserve;
use crate::{Error, Result};

const BUFFER_BYTES: usize = 1 << 16;

#[derive(Clone, Copy, Debug)]
pub(super) enum Encoding {
    U8,
    I16,
    I24,
    I32,
    F32,
    F64,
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
            Encoding::I32 => {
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

pub(super) struct Pcm<R> {
    reader: R,
    layout: Layout,
    channel: usize,
    /// The frames to read, or none to read to the end.
    length: Option<u64>,
    done: u64,
    buffer: Vec<u8>,
    /// The bytes of an unfinished frame at the start of the buffer.
    held: usize,
}

impl<R: Read> Pcm<R> {
    pub fn new(reader: R, layout: Layout, channel: usize, length: Option<u64>) -> Self {
        let buffer = vec![0; BUFFER_BYTES.max(layout.frame_bytes())];
        Self { reader, layout, channel, length, done: 0, buffer, held: 0 }
    }
}

impl<R: Read> Source for Pcm<R> {
    fn append(&mut self, path: &Path, samples: &mut Vec<f32>) -> Result<bool> {
        let left = self.length.map_or(u64::MAX, |length| length - self.done);
        if left == 0 {
            return Ok(false);
        }
        match (self.reader.read(&mut self.buffer[self.held..]), self.length) {
            (Ok(0), Some(stated)) => return Err(cut_short(path, self.done, stated)),
            (Ok(0), None) => return Ok(false),
            (Ok(count), _) => self.held += count,
            (Err(cause), _) if cause.kind() == ErrorKind::Interrupted => return Ok(true),
            (Err(cause), _) => return Err(Error::file(path, cause)),
        }
        let frames = left.min((self.held / self.layout.frame_bytes()) as u64);
        let used = frames as usize * self.layout.frame_bytes();
        reserve(samples, frames as usize, path)?;
        self.layout.decode(&self.buffer[..used], self.channel, samples);
        self.buffer.copy_within(used..self.held, 0);
        self.held -= used;
        self.done += frames;
        Ok(true)
    }
}
