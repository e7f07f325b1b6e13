//! Finding the measurements in a folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::error::{Error, Result};
use crate::formats::{TABLE_EXTENSIONS, has_extension, unread_format};
use crate::walk::{Entry, EntryKind, walk, walk_to};

const NOTES: &[&str] =
    &["readme", "note", "notes", "license", "licence", "info", "labels", "columns"];

/// The measurements at `path`: the file itself, or every file under the folder that has one of
/// the `extensions` (without the dot, in any letter case), in the order that people expect: `fan2` before `fan10`.
///
/// Hidden files, system litter, pipes, notes, `labels.csv` and `columns.csv` are passed over.
/// Broken links, and files in a format that is known not to be read, are listed, so that they are
/// refused by name and not silently left out. [`walk`] reports everything.
pub fn list_files(path: impl AsRef<Path>, extensions: &[&str]) -> Result<Vec<PathBuf>> {
    let path = path.as_ref();
    if !fs::metadata(path).map_err(|cause| Error::file(path, cause))?.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let (mut files, mut folders, mut repeated) = (Vec::new(), HashSet::new(), None);
    for entry in walk(path) {
        let entry = readable(entry)?;
        // A folder that two links lead to holds each measurement once.
        repeated = repeated.filter(|&depth| entry.depth > depth);
        if repeated.is_some() {
            continue;
        }
        if entry.kind == EntryKind::Folder && !folders.insert(entry.path.canonicalize().ok()) {
            repeated = Some(entry.depth);
        } else if is_measurement(&entry, extensions) {
            files.push(entry.path);
        }
    }
    Ok(files)
}

/// As [`list_files`] for a folder, but without looking into the folders inside it.
pub fn list_own_files(folder: impl AsRef<Path>, extensions: &[&str]) -> Result<Vec<PathBuf>> {
    let entries = entries(folder.as_ref())?.into_iter();
    Ok(entries.filter(|entry| is_measurement(entry, extensions)).map(|entry| entry.path).collect())
}

/// What a folder itself holds, without litter.
pub(crate) fn entries(folder: &Path) -> Result<Vec<Entry>> {
    let all = walk_to(folder.to_owned(), 1).filter(|entry| entry.kind != EntryKind::Litter);
    all.map(readable).collect()
}

fn readable(entry: Entry) -> Result<Entry> {
    match entry.kind {
        EntryKind::Unreadable(cause) => Err(Error::file(&entry.path, io::Error::other(cause))),
        _ => Ok(entry),
    }
}

fn is_measurement(Entry { path, kind, .. }: &Entry, extensions: &[&str]) -> bool {
    matches!(kind, EntryKind::File | EntryKind::BrokenLink)
        && (has_extension(path, extensions) || unread_format(path).is_some())
        && !is_note(path)
}

/// `notes.txt` and `Site notes.txt` are notes; `notes_fan1.wav` is a recording.
fn is_note(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    if has_extension(path, &["txt"]) {
        stem.split(|c: char| !c.is_alphanumeric()).any(|word| NOTES.contains(&word))
    } else {
        has_extension(path, TABLE_EXTENSIONS) && NOTES.contains(&stem.as_str())
    }
}
