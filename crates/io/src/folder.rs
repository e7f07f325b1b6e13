//! Finding the measurements in a folder.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::formats::{has_extension, is_unread_format};
use crate::{Error, Result};

const JUNK: &[&str] = &["thumbs.db", "desktop.ini", "__macosx", "$recycle.bin", "@eadir"];
const NOTES: &[&str] = &["readme", "note", "notes", "license", "licence", "info", "labels"];

/// The measurements at `path`: the file itself, or every file under the folder that has one of
/// the `extensions` (without the dot, in any letter case), in the order that people expect: `fan2` before `fan10`.
///
/// Hidden files, system litter, notes and `labels.csv` are passed over. Files in a format that is
/// known not to be read are listed, so that they are refused by name and not silently left out.
pub fn list_files(path: impl AsRef<Path>, extensions: &[&str]) -> Result<Vec<PathBuf>> {
    let path = path.as_ref();
    if !fs::metadata(path).map_err(|cause| Error::file(path, cause))?.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = Vec::new();
    walk(path, extensions, &mut HashSet::new(), &mut files)?;
    Ok(files)
}

/// As [`list_files`] for a folder, but without looking into the folders inside it.
pub fn list_own_files(folder: impl AsRef<Path>, extensions: &[&str]) -> Result<Vec<PathBuf>> {
    let files = entries(folder.as_ref())?.into_iter().filter(|entry| !entry.is_folder);
    Ok(files.map(|entry| entry.path).filter(|path| is_measurement(path, extensions)).collect())
}

fn walk(
    folder: &Path,
    extensions: &[&str],
    visited: &mut HashSet<PathBuf>,
    files: &mut Vec<PathBuf>,
) -> Result<()> {
    // A link may lead back to a folder above it.
    if !visited.insert(folder.canonicalize().map_err(|cause| Error::file(folder, cause))?) {
        return Ok(());
    }
    for entry in entries(folder)? {
        if entry.is_folder {
            walk(&entry.path, extensions, visited, files)?;
        } else if is_measurement(&entry.path, extensions) {
            files.push(entry.path);
        }
    }
    Ok(())
}

fn is_measurement(path: &Path, extensions: &[&str]) -> bool {
    (has_extension(path, extensions) || is_unread_format(path)) && !is_note(path)
}

/// `notes.txt` and `Site notes.txt` are notes; `notes_fan1.wav` is a recording.
fn is_note(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    if has_extension(path, &["txt"]) {
        stem.split(|c: char| !c.is_alphanumeric()).any(|word| NOTES.contains(&word))
    } else {
        has_extension(path, crate::TABLE_EXTENSIONS) && NOTES.contains(&stem.as_str())
    }
}

pub(crate) struct Entry {
    pub name: String,
    pub path: PathBuf,
    pub is_folder: bool,
}

/// What a folder holds, without hidden files and system litter, in natural order.
pub(crate) fn entries(folder: &Path) -> Result<Vec<Entry>> {
    let failed = |cause| Error::file(folder, cause);
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).map_err(failed)? {
        let entry = entry.map_err(failed)?;
        let name = entry.file_name().to_string_lossy().into_owned();
        let is_lock_file = name.starts_with("~$");
        if name.starts_with('.')
            || is_lock_file
            || JUNK.iter().any(|j| name.eq_ignore_ascii_case(j))
        {
            continue;
        }
        let (kind, path) = (entry.file_type().map_err(failed)?, entry.path());
        let is_folder = kind.is_dir() || (kind.is_symlink() && path.is_dir());
        found.push(Entry { name, path, is_folder });
    }
    found.sort_by(|a, b| natural_order(&a.name, &b.name));
    Ok(found)
}

/// Orders names as people do: letter case aside, and `fan2` before `fan10`.
pub(crate) fn natural_order(a: &str, b: &str) -> Ordering {
    fn pieces(name: &str) -> impl Iterator<Item = (u8, usize, &[u8])> {
        name.as_bytes().chunk_by(|x, y| x.is_ascii_digit() && y.is_ascii_digit()).map(|run| {
            if run[0].is_ascii_digit() {
                let digits = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
                (b'0', digits.len(), digits)
            } else {
                (run[0].to_ascii_lowercase(), 0, &[][..])
            }
        })
    }
    pieces(a).cmp(pieces(b)).then_with(|| a.cmp(b))
}
