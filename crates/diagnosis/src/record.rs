//! Measurements with what is known of them: whose they are, when they were taken, and where from.

use std::borrow::Cow;
use std::fmt::{self, Write};
use std::path::Path;
use std::sync::Arc;

use jiff::civil::Date;

use crate::error::Result;

/// Where a record came from. Rows of one file share its text.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Source {
    /// The file, or any name for a record that was built in memory.
    pub file: Arc<Path>,
    /// The sheet, trace or channel, when the file has several.
    pub within: Option<Arc<str>>,
    /// The line or spreadsheet row, from 1.
    pub row: Option<u32>,
}

impl Source {
    /// A whole file.
    pub fn file(path: impl AsRef<Path>) -> Self {
        Self { file: path.as_ref().into(), within: None, row: None }
    }

    /// One sheet, trace or channel of the same file.
    #[must_use]
    pub fn within(&self, name: impl Into<Arc<str>>) -> Self {
        Self { within: Some(name.into()), ..self.clone() }
    }

    /// One row of the same file and sheet, from 1.
    #[must_use]
    pub fn at_row(&self, row: usize) -> Self {
        Self { row: row.try_into().ok(), ..self.clone() }
    }

    /// How it displays, such as `lab.xlsx[gases]:12`.
    pub fn name(&self) -> String {
        self.name_with_room(0)
    }

    /// A finding names every row behind it, so the name is built in one allocation.
    fn name_with_room(&self, spare_bytes: usize) -> String {
        let mut digits = itoa::Buffer::new();
        let file = self.file.to_str().map_or_else(|| self.file.to_string_lossy(), Cow::Borrowed);
        let within = self.within.as_deref().map(|name| ["[", name, "]"]);
        let row = self.row.map(|row| [":", digits.format(row)]);
        let pieces = [&*file]
            .into_iter()
            .chain(within.into_iter().flatten())
            .chain(row.into_iter().flatten());
        let mut name =
            String::with_capacity(pieces.clone().map(str::len).sum::<usize>() + spare_bytes);
        name.extend(pieces);
        name
    }

    /// The name, and for a row of a table its unit and date.
    fn name_with(&self, subject: &Subject, taken: Option<Date>) -> String {
        let unit = self.row.and(subject.unit.as_ref().or(subject.serial.as_ref()));
        let mut name = self.name_with_room(unit.map_or(0, String::len) + " (, 2026-05-02)".len());
        // Writing to a string cannot fail.
        match (unit, self.row.and(taken)) {
            (Some(unit), Some(day)) => write!(name, " ({unit}, {day})"),
            (Some(unit), None) => write!(name, " ({unit})"),
            (None, Some(day)) => write!(name, " ({day})"),
            (None, None) => Ok(()),
        }
        .unwrap_or_default();
        name
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name())
    }
}

/// What sort of equipment a record is about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    /// The transformer itself.
    #[default]
    Transformer,
    /// A tap changer or a bushing. It can flag its transformer, but cannot make it good alone.
    Accessory,
    /// A circuit breaker, which is listed apart from the transformers.
    Breaker,
}

/// Whose a record is, as far as its file says. Folders supply what is missing.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Subject {
    /// The substation or location.
    pub site: Option<String>,
    /// The transformer's name.
    pub unit: Option<String>,
    /// The serial number. Another one is another tank.
    pub serial: Option<String>,
    /// The phase of a bank. Another one is another tank.
    pub phase: Option<String>,
    /// The part that has a history of its own, such as `diverter` or `channel 3`. The main tank
    /// has none.
    pub part: Option<String>,
    /// What sort of equipment it is.
    pub role: Role,
}

impl Subject {
    /// The transformer of this name.
    pub fn unit(name: impl Into<String>) -> Self {
        Self { unit: Some(name.into()), ..Self::default() }
    }

    /// A part of whichever transformer the file belongs to.
    pub fn part(name: impl Into<String>) -> Self {
        Self { part: Some(name.into()), ..Self::default() }
    }
}

/// One measurement, or the reason why it could not be read.
///
/// ```
/// use trafodiag_diagnosis::{Date, Record, Source, Subject};
///
/// let record = Record::new(Source::file("bushings.csv").at_row(2), Ok(0.45))
///     .of(Subject::unit("T1"))
///     .on(Date::constant(2026, 5, 2));
/// assert_eq!(record.input(), "bushings.csv:2 (T1, 2026-05-02)");
/// ```
#[derive(Clone, Debug)]
pub struct Record<M> {
    /// Where it came from.
    pub source: Source,
    /// Whose it is. Rows of one part can share the value.
    pub subject: Arc<Subject>,
    /// What a later record must repeat to take its place, in a form that is equal for equal
    /// tests, such as a trace's terminals. Without it the file's name says so, less dates and counters.
    pub test: Option<Arc<str>>,
    /// The day on which it was taken. Without it the file's name and folders are asked.
    pub taken: Option<Date>,
    /// Whether it is a reference for other records of its part, and is not judged itself. Readers
    /// leave this to the names of files and folders.
    pub is_reference: bool,
    /// The measurement.
    pub value: Result<M>,
}

impl<M> Record<M> {
    /// A record with no subject and no date.
    pub fn new(source: Source, value: Result<M>) -> Self {
        Self {
            source,
            subject: Arc::default(),
            test: None,
            taken: None,
            is_reference: false,
            value,
        }
    }

    /// Says whose it is.
    #[must_use]
    pub fn of(self, subject: impl Into<Arc<Subject>>) -> Self {
        Self { subject: subject.into(), ..self }
    }

    /// Says when it was taken.
    #[must_use]
    pub fn on(self, taken: impl Into<Option<Date>>) -> Self {
        Self { taken: taken.into(), ..self }
    }

    /// What results call it: its source and, for a row of a table, its unit and date.
    pub fn input(&self) -> String {
        self.source.name_with(&self.subject, self.taken)
    }
}
