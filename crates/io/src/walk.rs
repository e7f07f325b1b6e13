//! The one walk through a folder.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::names::natural_order;

const LITTER: &[&str] = &["thumbs.db", "desktop.ini", "__macosx", "$recycle.bin", "@eadir"];

/// Something that [`walk`] met.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// Its path, which begins with the folder that is walked.
    pub path: PathBuf,
    /// How far it lies below that folder: 1 for what the folder itself holds.
    pub depth: usize,
    /// What it is.
    pub kind: EntryKind,
}

/// What an [`Entry`] is. A link counts as what it leads to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum EntryKind {
    /// An ordinary file.
    File,
    /// A folder. What it holds comes next.
    Folder,
    /// A hidden file or folder, a lock file, or what an operating system leaves. It is not entered.
    Litter,
    /// A link to a folder above it, or one that was followed before. It is not entered again.
    Loop,
    /// A named pipe, a socket or a device. Opening it could wait for ever.
    Special,
    /// A link that leads nowhere.
    BrokenLink,
    /// A folder that could not be listed, with what the operating system said.
    Unreadable(String),
}

impl Entry {
    /// The last part of the path.
    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }
}

/// Everything under `root` at any depth, each folder before what it holds, in
/// [`natural_order`]. Nothing is opened but folders, and no entry ends the walk.
///
/// The root is itself an entry, of depth 0, only if it is no folder that can be listed.
pub fn walk(root: impl AsRef<Path>) -> impl Iterator<Item = Entry> {
    walk_to(root.as_ref().to_owned(), usize::MAX)
}

pub(crate) fn walk_to(root: PathBuf, most_depth: usize) -> impl Iterator<Item = Entry> {
    let mut entries = WalkDir::new(&root)
        .follow_links(true)
        .max_depth(most_depth)
        .sort_by(|a, b| {
            natural_order(&a.file_name().to_string_lossy(), &b.file_name().to_string_lossy())
        })
        .into_iter();
    // Links that lead to one another could otherwise multiply the walk at every level.
    let mut followed = HashSet::new();
    let mut is_new_link = move |link: &Path| {
        let place = link.parent().and_then(|parent| parent.canonicalize().ok());
        followed.insert((place, link.file_name().map(ToOwned::to_owned)))
    };
    let all = std::iter::from_fn(move || {
        let found = match entries.next()? {
            Ok(found) => found,
            Err(error) => return Some(failed(&error, &root)),
        };
        let (depth, is_folder) = (found.depth(), found.file_type().is_dir());
        let kind = match is_folder {
            _ if depth > 0 && is_litter(found.path()) => EntryKind::Litter,
            true if found.path_is_symlink() && !is_new_link(found.path()) => EntryKind::Loop,
            true => EntryKind::Folder,
            false if found.file_type().is_file() => EntryKind::File,
            false => EntryKind::Special,
        };
        if is_folder && kind != EntryKind::Folder {
            entries.skip_current_dir();
        }
        Some(Entry { path: found.into_path(), depth, kind })
    });
    all.filter(|entry| entry.depth > 0 || entry.kind != EntryKind::Folder)
}

fn failed(error: &walkdir::Error, root: &Path) -> Entry {
    let (path, depth) = (error.path().unwrap_or(root).to_owned(), error.depth());
    let kind = match error.io_error() {
        _ if depth > 0 && is_litter(&path) => EntryKind::Litter,
        None => EntryKind::Loop,
        Some(cause) if path.is_symlink() && cause.kind() != io::ErrorKind::PermissionDenied => {
            EntryKind::BrokenLink
        }
        Some(cause) => EntryKind::Unreadable(cause.to_string()),
    };
    Entry { path, depth, kind }
}

fn is_litter(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with('.')
        || name.starts_with("~$")
        || LITTER.iter().any(|litter| name.eq_ignore_ascii_case(litter))
}
