//! Telling a table of numbers from a document.

use std::io::Read;
use std::path::Path;

use super::separator::Separator;
use super::{Row, Table, is_workbook, read_workbook};
use crate::error::{Error, Result};
use crate::options::{Decimal, ReadOptions};
use crate::read::open;

/// How much of a text file is looked at, in bytes.
const HEAD_BYTES: u64 = 1 << 16;

/// Whether a file holds a table of numbers, and so could be a measurement. Prose, a list of
/// names, an empty file and binary content do not. Of a text file only the beginning is read.
///
/// # Errors
/// If the file cannot be opened, or is a damaged workbook, so that nothing can be told.
pub fn holds_numbers(path: impl AsRef<Path>, options: &ReadOptions) -> Result<bool> {
    let (path, mut head) = (path.as_ref(), Vec::new());
    let (file, _) = open(path)?;
    file.take(HEAD_BYTES).read_to_end(&mut head).map_err(|cause| Error::file(path, cause))?;
    if is_workbook(&head) {
        let sheets =
            read_workbook(path, &crate::read::read_bytes(path, &options.limits)?, options)?;
        return Ok(sheets.iter().any(Table::holds_numbers));
    }
    // Neither a doubtful decimal mark nor a quotation that is cut off matters here.
    let options = ReadOptions { decimal: Some(Decimal::Point), ..options.clone() };
    let text = crate::read::decode_text(head, options.encoding).replace('"', "");
    Ok(super::split::read(path, text, &options).is_ok_and(|table| table.holds_numbers()))
}

impl Table {
    /// Whether this is a table of numbers, as opposed to prose or a list of names.
    pub fn holds_numbers(&self) -> bool {
        let numbers = |row: Row<'_>| row.cells().filter(|cell| cell.is_value()).count();
        let is_numeric = |row: Row<'_>| 2 * numbers(row) > row.cells().len();
        // Prose has commas and numbers too, but not the same count of cells line after line.
        let is_record = |(above, row): (Row<'_>, Row<'_>)| {
            let is_aligned =
                matches!(self.separator, Separator::Byte(_)) && above.slots == row.slots;
            (is_aligned || self.sheet.is_some()) && row.slots > 1 && numbers(row) > 0
        };
        self.rows().zip(self.rows().skip(1)).any(is_record)
            || self.rows().filter(|&row| is_numeric(row)).flat_map(Row::cells).nth(2).is_some()
    }
}
