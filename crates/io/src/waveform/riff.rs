//! The chunks of a WAV file before and after its samples.

use std::io::{self, BufRead, Read};
use std::path::Path;

use super::source::joined;
use crate::{Error, Result};

/// The sizes that programs put down when they write to a pipe and cannot go back.
const OPEN_ENDED: [u64; 5] = [0xffff_ffff, 0x8000_0000, 0x7fff_ffff, 0x7fff_f000, 0x7fff_0000];

pub(super) fn is_wav(head: &[u8]) -> bool {
    [b"RIFF", b"RF64", b"BW64"].iter().any(|magic| head.starts_with(*magic))
}

/// The first bytes of a chunk, which hold every field that is needed.
pub(super) struct Fields([u8; 40]);

impl Fields {
    /// Reads so many bytes, and keeps the first of them.
    fn read(reader: &mut impl Read, length: u64) -> io::Result<Self> {
        let mut fields = Self([0; 40]);
        let kept = length.min(40);
        reader.read_exact(&mut fields.0[..kept as usize])?;
        if io::copy(&mut reader.take(length - kept), &mut io::sink())? < length - kept {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        Ok(fields)
    }

    pub fn number(&self, at: usize, bytes: usize) -> u64 {
        self.0[at..at + bytes].iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
    }
}

pub(super) struct Header {
    pub format: Option<Fields>,
    /// Where the samples begin, in bytes.
    pub data_start: u64,
    /// None if the writer never came back to fill it in.
    pub data_bytes: Option<u64>,
}

/// `file_bytes` is zero for a pipe.
pub(super) fn read_header(reader: &mut impl Read, file_bytes: u64) -> io::Result<Header> {
    let riff_end = Fields::read(reader, 12)?.number(4, 4) + 8;
    let (mut format, mut long_size, mut position) = (None, None, 12);
    loop {
        let chunk = Fields::read(reader, 8)?;
        let size = chunk.number(4, 4);
        position += 8;
        if chunk.0.starts_with(b"data") {
            let data_bytes = match (size, long_size) {
                (0xffff_ffff, Some(long @ 1..)) => Some(long),
                (0, _) if riff_end <= position => None,
                // Some phones put down the size of the whole file, with or without its first 8 bytes.
                _ if file_bytes > position && [size, size + 8].contains(&file_bytes) => {
                    Some(file_bytes - position)
                }
                _ => Some(size).filter(|size| !OPEN_ENDED.contains(size)),
            };
            return Ok(Header { format, data_start: position, data_bytes });
        }
        position += size + size % 2;
        if (1..position).contains(&file_bytes) || chunk.0.starts_with(&[0; 4]) {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let fields = Fields::read(reader, size + size % 2)?;
        match &chunk.0[..4] {
            b"fmt " => format = Some(fields),
            b"ds64" => long_size = Some(fields.number(8, 8)),
            _ => {}
        }
    }
}

/// Reads what follows the stated samples. Chunks of remarks, ID3 tags and padding may. Anything
/// else may be sound, which must not be dropped.
pub(super) fn check_trailer(path: &Path, reader: &mut impl BufRead) -> Result<()> {
    /// A tag that is cut short loses nothing, and samples never spell one of these.
    const KNOWN: [&[u8]; 8] =
        [b"LIST", b"id3 ", b"ID3 ", b"cue ", b"bext", b"iXML", b"JUNK", b"_PMX"];
    let failed = |cause| Error::file(path, cause);
    while skip_zeros(reader).map_err(failed)? {
        let mut head = Vec::new();
        reader.take(8).read_to_end(&mut head).map_err(failed)?;
        if is_wav(&head) || head.starts_with(b"data") {
            return Err(joined(path));
        }
        let Ok(head) = <[u8; 8]>::try_from(head) else { break };
        let (body, is_known) = match head {
            [b'T', b'A', b'G', ..] => (120, true),
            [b'I', b'D', b'3', 2..=4, .., high, next] => {
                let Ok(Fields(low)) = Fields::read(reader, 2) else { break };
                let digits = [high, next, low[0], low[1]].map(u64::from);
                (digits.iter().fold(0, |size, digit| size << 7 | digit), true)
            }
            [.., a, b, c, d] => {
                (u32::from_le_bytes([a, b, c, d]).into(), KNOWN.contains(&&head[..4]))
            }
        };
        let is_named = head[..4].iter().all(|byte| matches!(byte, b' '..=b'~'));
        let skipped = io::copy(&mut reader.take(body), &mut io::sink()).map_err(failed)?;
        if !(is_known || is_named && skipped == body) {
            let problem = "more data follows the samples that the WAV header states, as when a \
                           recorder stops before it has updated the header; repair the header in \
                           a sound editor";
            return Err(Error::content(path, None, problem));
        }
    }
    Ok(())
}

/// Passes over padding. False at the end of the file.
fn skip_zeros(reader: &mut impl BufRead) -> io::Result<bool> {
    loop {
        let buffer = reader.fill_buf()?;
        let (zeros, held) = (buffer.iter().take_while(|&&byte| byte == 0).count(), buffer.len());
        reader.consume(zeros);
        if zeros < held || held == 0 {
            return Ok(held > 0);
        }
    }
}
