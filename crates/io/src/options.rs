//! The limits and settings of the readers.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use crate::error::{Error, Result};

/// The largest inputs that the readers accept. Each is checked before memory is set aside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Samples in a waveform that is read whole. Default 500 million.
    pub samples: usize,
    /// Pixels in a picture. Default 100 million.
    pub pixels: usize,
    /// Points in a sweep. Default one million.
    pub sweep_points: usize,
    /// Rows in a table. Default five million.
    pub table_rows: usize,
    /// Bytes in a file that is read whole, or that a workbook unpacks to. Default 300 million.
    /// A table may hold one cell for every six of these bytes.
    pub unpacked_bytes: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            samples: 500_000_000,
            pixels: 100_000_000,
            sweep_points: 1_000_000,
            table_rows: 5_000_000,
            unpacked_bytes: 300_000_000,
        }
    }
}

impl Limits {
    /// Refuses a file in which `found` of `what` (a plural, such as "pixels") exceeds `limit`.
    pub fn check(path: &Path, what: &'static str, found: u64, limit: usize) -> Result<()> {
        let limit = limit as u64;
        if found > limit {
            return Err(Error::TooLarge { path: path.to_owned(), what, found, limit });
        }
        Ok(())
    }

    pub(crate) fn table_cells(&self) -> usize {
        self.unpacked_bytes / 6
    }
}

/// The mark between a number's whole part and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decimal {
    /// `1,234.5`
    Point,
    /// `1.234,5`
    Comma,
}

/// How to read a date such as `01/02/2024`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DateOrder {
    /// The first of February.
    DayFirst,
    /// The second of January.
    MonthFirst,
}

/// How the bytes of a text file stand for letters.
///
/// It is parsed from a name of the WHATWG Encoding Standard, such as `windows-1252`, `latin1`,
/// `shift_jis` or `utf-16le`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(pub(crate) &'static encoding_rs::Encoding);

impl FromStr for Encoding {
    type Err = String;

    fn from_str(name: &str) -> std::result::Result<Self, String> {
        let known = encoding_rs::Encoding::for_label_no_replacement(name.as_bytes());
        known.map(Self).ok_or_else(|| {
            format!(
                "{name:?} is no known encoding; try windows-1252, windows-1251, gbk or utf-16le"
            )
        })
    }
}

/// Limits, and answers to what a file may leave open.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ReadOptions {
    /// The largest inputs to accept.
    pub limits: Limits,
    /// The decimal mark, for files whose own numbers do not show it.
    pub decimal: Option<Decimal>,
    /// The order of day and month, for files whose own dates do not show it.
    pub date_order: Option<DateOrder>,
    /// The encoding of text files that begin with no byte-order mark. Default UTF-8.
    pub encoding: Option<Encoding>,
    /// A table of `header,meaning`, which says what the columns of a laboratory's table hold.
    pub columns: Option<PathBuf>,
}
