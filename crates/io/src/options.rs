use std::path::Path;

use crate::{Error, Result};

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

/// Limits, and answers to what a file may leave open.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ReadOptions {
    /// The largest inputs to accept.
    pub limits: Limits,
    /// The decimal mark, for files whose own numbers do not show it.
    pub decimal: Option<Decimal>,
    /// The order of day and month, for files whose own dates do not show it.
    pub date_order: Option<DateOrder>,
}

pub(crate) const DECIMAL_OPTION: &str = "--decimal point or --decimal comma";
pub(crate) const DATES_OPTION: &str = "--dates day-first or --dates month-first";
