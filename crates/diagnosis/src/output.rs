//! Protects other files from what is written.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;

use crate::error::{Error, Result};

/// How much of an existing file is looked at, in bytes.
const HEAD: u64 = 512;

/// Checks that `path` can be written without loss: its folder exists, and it is absent, empty, or
/// a file whose first bytes `is_ours` recognises as `what`.
pub fn check_replaceable(
    path: &Path,
    what: &str,
    is_ours: impl FnOnce(&[u8]) -> bool,
) -> Result<()> {
    let refusal = || Error::would_overwrite(path, what);
    match path.metadata() {
        Ok(found) if found.is_file() => {
            let mut head = Vec::new();
            File::open(path)
                .and_then(|file| file.take(HEAD).read_to_end(&mut head))
                .map_err(Error::at(path))?;
            if head.is_empty() || is_ours(&head) { Ok(()) } else { Err(refusal()) }
        }
        Ok(_) => Err(refusal()),
        Err(error) if error.kind() == ErrorKind::NotFound => {
            match path.parent().filter(|folder| *folder != Path::new("")) {
                Some(folder) => folder.metadata().map(drop).map_err(Error::at(folder)),
                None => Ok(()),
            }
        }
        Err(error) => Err(Error::at(path)(error)),
    }
}

/// Creates a folder, or accepts an empty one.
pub fn create_empty_folder(folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder).map_err(Error::at(folder))?;
    match folder.read_dir().map_err(Error::at(folder))?.next() {
        None => Ok(()),
        Some(_) => Err(Error::would_overwrite(folder, "an empty folder")),
    }
}
