//! What each file in the assessed folder is.

use std::path::{Path, PathBuf};

use trafodiag_diagnosis::Error;
use trafodiag_io::{
    Entry, EntryKind, ReadOptions, TABLE_EXTENSIONS, has_extension, holds_numbers, name_words,
    unread_format,
};

use crate::location::{Kind, Location};
use crate::names::stem_of;
use crate::report_mark::is_report;

const DOCUMENTS: &[&str] = &[
    "pdf", "doc", "docx", "odt", "rtf", "ppt", "pptx", "odp", "md", "htm", "html", "eml", "msg",
    "dwg", "dxf", "vsd", "vsdx", "svg", "lnk", "url", "ini", "toml", "yaml", "yml", "sh", "bat",
    "py", "model",
];
const PICTURES: &[&str] =
    &["jpg", "jpeg", "png", "bmp", "gif", "tif", "tiff", "heic", "heif", "webp", "mp4", "mov"];
/// Tables of these names describe measurements, if they hold no table of numbers.
const NOTES: [&str; 7] = ["readme", "note", "notes", "info", "licence", "license", "remarks"];
/// Tables of these names tell trafodiag about other files.
const SETTINGS: [&str; 2] = ["labels", "columns"];

/// What is to be done with a file.
pub(crate) enum Fate {
    /// It is for the kind whose folder it lies in.
    Measurement,
    /// It is for whichever kind reads tables wherever they lie.
    Table,
    /// It is the model of this kind.
    Model(usize),
    /// It holds no measurement, for this reason.
    Harmless(String),
    /// It could hold a measurement, and is not read for this reason.
    Unread(String),
    /// It could not be read as a table.
    Failed(Error),
}

/// A file, where it lies, and what is to be done with it.
pub(crate) struct Found {
    pub path: PathBuf,
    pub location: Location,
    pub fate: Fate,
}

fn is_called(path: &Path, names: &[&str]) -> bool {
    matches!(&name_words(&stem_of(path))[..], [word] if names.contains(&word.as_str()))
}

/// The fate that a file has by its name and place alone. Folders and litter have none.
pub(crate) fn first_fate(entry: &Entry, location: &Location, kinds: &[Kind]) -> Option<Fate> {
    let (path, own) = (&entry.path, location.kind.map(|kind| kinds[kind]));
    let is_table = has_extension(path, TABLE_EXTENSIONS);
    let model_of = kinds.iter().position(|kind| entry.name() == format!("{}.model", kind.name));
    let (harmless, unread) =
        (|why: &str| Fate::Harmless(why.to_owned()), |why: &str| Fate::Unread(why.to_owned()));
    Some(match (&entry.kind, model_of) {
        (EntryKind::Folder | EntryKind::Litter, _) => return None,
        (EntryKind::Loop, _) => harmless("a link to a folder that is read already"),
        (EntryKind::Special, _) => unread("a named pipe or a device, which is not opened"),
        (EntryKind::Unreadable(cause), _) => {
            Fate::Unread(format!("the folder could not be listed: {cause}"))
        }
        (_, Some(kind)) => Fate::Model(kind),
        _ if is_table && is_called(path, &SETTINGS) => harmless("it describes other files"),
        _ if is_table && is_report(path) => harmless("a report that trafodiag made"),
        _ if own.is_some_and(|kind| kind.reads(path) && !kind.cumulative) => Fate::Measurement,
        _ if kinds.iter().any(|kind| kind.cumulative && kind.reads(path)) => Fate::Table,
        _ if has_extension(path, DOCUMENTS) => harmless("a document"),
        _ if own.is_none() && has_extension(path, PICTURES) => {
            harmless("a picture outside the folders of measurements")
        }
        (EntryKind::BrokenLink, _) => unread("a link that leads nowhere"),
        _ if is_table && is_prose(path, location) => harmless("it holds no table of numbers"),
        _ => {
            let readers: Vec<&str> =
                kinds.iter().filter(|kind| kind.reads(path)).map(|kind| kind.name).collect();
            match (unread_format(path), own) {
                (Some((format, advice)), _) => {
                    Fate::Unread(format!("{format} files are not read; {advice}"))
                }
                _ if readers.is_empty() => unread("its format is not read"),
                (None, Some(own)) => Fate::Unread(format!(
                    "it is no measurement of the kind {}: move it to the folder {}",
                    own.name,
                    readers.join(" or ")
                )),
                (None, None) => Fate::Unread(format!(
                    "no folder above it says what it is: move it to a folder called {}",
                    readers.join(" or ")
                )),
            }
        }
    })
}

/// Whether a file with a table's extension is only a document. In a kind's folder its name must
/// say so too, since a damaged export holds no numbers either.
pub(crate) fn is_prose(path: &Path, location: &Location) -> bool {
    let may_be =
        location.kind.is_none() || has_extension(path, &["txt"]) || is_called(path, &NOTES);
    may_be
        && has_extension(path, TABLE_EXTENSIONS)
        && holds_numbers(path, &ReadOptions::default()).is_ok_and(|holds| !holds)
}
