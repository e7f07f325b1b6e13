//! Why a file could not be read, and where in it.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::setting::Setting;

/// Why a file could not be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The operating system refused to read or write a file.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file or folder.
        path: PathBuf,
        /// What the operating system said.
        cause: std::io::Error,
    },
    /// A stream could not be written.
    #[error("cannot write the output: {0}")]
    Output(std::io::Error),
    /// The file does not hold what is needed.
    #[error("{place}: {problem}")]
    Content {
        /// Where the problem is.
        place: Place,
        /// What was found and what was needed.
        problem: String,
    },
    /// The file can be read in more than one way, or lacks something that a setting supplies.
    #[error("{place}: {problem}")]
    Ambiguous {
        /// Where the doubt arises.
        place: Place,
        /// What could not be decided.
        problem: String,
        /// What settles it.
        setting: Setting,
    },
    /// The file is past one of the [`Limits`](crate::Limits).
    #[error("{}: {found} {what} is over the limit of {limit}", path.display())]
    TooLarge {
        /// The file.
        path: PathBuf,
        /// What was counted, in the plural.
        what: &'static str,
        /// How many were found before reading stopped.
        found: u64,
        /// How many are allowed.
        limit: u64,
    },
    /// The file is in a known format that is not read.
    #[error("{}: {format} files are not read; {advice}", path.display())]
    UnreadFormat {
        /// The file.
        path: PathBuf,
        /// The format's name.
        format: &'static str,
        /// What to export instead.
        advice: &'static str,
    },
}

/// A result with this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// A problem with the content of a file, at a line (from 1) if one is known.
    pub fn content(path: &Path, line: Option<usize>, problem: impl Into<String>) -> Self {
        Self::Content { place: Place::new(path, line), problem: problem.into() }
    }

    /// The operating system's refusal to read or write `path`.
    pub fn file(path: &Path, cause: std::io::Error) -> Self {
        Self::File { path: path.to_owned(), cause }
    }

    /// What would settle the error, if a setting can.
    pub fn setting(&self) -> Option<Setting> {
        match self {
            Self::Ambiguous { setting, .. } => Some(*setting),
            Self::TooLarge { .. } => Some(Setting::Limit),
            // Text is quoted in a message because it was not understood.
            Self::Content { problem, .. } if problem.contains(char::REPLACEMENT_CHARACTER) => {
                Some(Setting::Encoding)
            }
            _ => None,
        }
    }

    /// Marks a problem with a file's content as one that `setting` settles.
    #[must_use]
    pub fn settled_by(self, setting: Setting) -> Self {
        match self {
            Self::Content { place, problem } | Self::Ambiguous { place, problem, .. } => {
                Self::Ambiguous { place, problem, setting }
            }
            other => other,
        }
    }

    /// Whether the reader of the output has gone away, which a command takes as a quiet end.
    pub fn is_broken_pipe(&self) -> bool {
        matches!(self, Self::Output(cause) if cause.kind() == std::io::ErrorKind::BrokenPipe)
    }
}

/// A position in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// The file.
    pub path: PathBuf,
    /// The sheet, in a workbook.
    pub sheet: Option<String>,
    /// The line or spreadsheet row, from 1.
    pub line: Option<usize>,
}

impl Place {
    pub(crate) fn new(path: &Path, line: Option<usize>) -> Self {
        Self { path: path.to_owned(), sheet: None, line }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.path.display())?;
        match (&self.sheet, self.line) {
            (Some(sheet), Some(row)) => write!(f, ", sheet {}, row {row}", quoted(sheet)),
            (Some(sheet), None) => write!(f, ", sheet {}", quoted(sheet)),
            (None, Some(line)) => write!(f, ", line {line}"),
            (None, None) => Ok(()),
        }
    }
}

/// Text from a file, fit for a message: short, and with control characters escaped.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// The advice to add to a message about text that lost characters in decoding.
pub(crate) fn encoding_advice(text: &str) -> &'static str {
    if text.contains(char::REPLACEMENT_CHARACTER) {
        " (the file is not UTF-8: state its encoding, or save it as \"CSV UTF-8\")"
    } else {
        ""
    }
}
