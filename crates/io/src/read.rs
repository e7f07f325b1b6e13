//! Whole files into memory, within the limits.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::error::{Error, Result};
use crate::formats::refuse_unread_format;
use crate::options::{Encoding, Limits};

/// Reads a whole file. Refuses one that is empty, larger than [`Limits::unpacked_bytes`], or in a
/// format that is known not to be read.
pub fn read_bytes(path: impl AsRef<Path>, limits: &Limits) -> Result<Vec<u8>> {
    let path = path.as_ref();
    let (file, size) = open(path)?;
    Limits::check(path, "bytes", size, limits.unpacked_bytes)?;
    let mut bytes = Vec::new();
    reserve(&mut bytes, size as usize, path)?;
    // A pipe or a device states no size, so the limit also bounds the reading itself.
    let most = (limits.unpacked_bytes as u64).saturating_add(1);
    file.take(most).read_to_end(&mut bytes).map_err(|cause| Error::file(path, cause))?;
    Limits::check(path, "bytes", bytes.len() as u64, limits.unpacked_bytes)?;
    if bytes.is_empty() {
        return Err(Error::content(path, None, "the file is empty"));
    }
    Ok(bytes)
}

/// Reads a whole file as [`read_bytes`] does, and decodes UTF-8, or UTF-16 after a byte-order
/// mark. Other bytes become U+FFFD.
pub fn read_text(path: impl AsRef<Path>, limits: &Limits) -> Result<String> {
    Ok(decode_text(read_bytes(path, limits)?, None))
}

pub(crate) fn decode_text(bytes: Vec<u8>, encoding: Option<Encoding>) -> String {
    let encoding = encoding.map_or(encoding_rs::UTF_8, |stated| stated.0);
    let decoded = |bytes: &[u8]| encoding.decode(bytes).0.into_owned();
    // Text that needs no decoding keeps its memory.
    match String::from_utf8(bytes) {
        Ok(text) if encoding == encoding_rs::UTF_8 && !text.starts_with('\u{feff}') => text,
        Ok(text) => decoded(text.as_bytes()),
        Err(error) => decoded(error.as_bytes()),
    }
}

/// Opens a file in a format that may be read, and gives its size in bytes.
pub(crate) fn open(path: &Path) -> Result<(File, u64)> {
    refuse_unread_format(path)?;
    let file = File::open(path).map_err(|cause| Error::file(path, cause))?;
    let metadata = file.metadata().map_err(|cause| Error::file(path, cause))?;
    if metadata.is_dir() {
        return Err(Error::content(path, None, "this is a folder, and a file is needed"));
    }
    Ok((file, metadata.len()))
}

/// Makes room for `more` items, giving an error where a plain allocation would abort.
pub(crate) fn reserve<T>(items: &mut Vec<T>, more: usize, path: &Path) -> Result<()> {
    items.try_reserve(more).map_err(|_| Error::file(path, std::io::ErrorKind::OutOfMemory.into()))
}
