//! Writing that loses no earlier file and starts no formula.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use crate::error::{Error, Result};

/// The characters with which a spreadsheet begins a formula.
pub(crate) const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

/// Replaces the file at `path` with `bytes`, or leaves it as it was: a full disk or a killed
/// process never leaves half a file under that name.
///
/// A link is followed, an earlier file's permissions are kept, and a read-only file is refused.
/// A device or a pipe is written to directly.
pub fn write_atomically(path: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
    let path = path.as_ref();
    replace(path, bytes).map_err(|cause| Error::file(path, cause))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let earlier = fs::metadata(path).ok();
    match &earlier {
        Some(found) if !found.is_file() => return fs::write(path, bytes),
        Some(found) if found.permissions().readonly() => {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        }
        _ => {}
    }
    let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder = target.parent().unwrap_or(Path::new("."));
    // Created like any other file, so that it gets the usual permissions and not private ones.
    let mut draft = tempfile::Builder::new().make_in(folder, |name| fs::File::create_new(name))?;
    draft.as_file_mut().write_all(bytes)?;
    if let Some(earlier) = earlier {
        draft.as_file().set_permissions(earlier.permissions())?;
        // Without this a power cut could swap the earlier file for an empty one.
        draft.as_file().sync_all()?;
    }
    draft.persist(&target)?;
    Ok(())
}

/// Writes CSV whose text stays text in a spreadsheet.
///
/// ```
/// let mut csv = trafodiag_io::CsvWriter::new(Vec::new());
/// csv.text("=1+1")?;
/// csv.number(-2.5)?;
/// csv.end_row()?;
/// assert_eq!(csv.finish()?, b"'=1+1,-2.5\n");
/// # Ok::<(), trafodiag_io::Error>(())
/// ```
#[derive(Debug)]
pub struct CsvWriter<W: Write> {
    output: io::BufWriter<W>,
    csv: csv_core::Writer,
    cell: String,
    is_in_row: bool,
    encoded: Vec<u8>,
}

impl<W: Write> CsvWriter<W> {
    /// Writes to `output`, through a buffer of its own.
    pub fn new(output: W) -> Self {
        let (output, csv) =
            (io::BufWriter::with_capacity(1 << 16, output), csv_core::Writer::new());
        Self { output, csv, cell: String::new(), is_in_row: false, encoded: Vec::new() }
    }

    /// Adds a cell of text. One that would begin a formula gets an apostrophe in front, which
    /// [`Table`](crate::Table) takes off again.
    pub fn text(&mut self, text: &str) -> Result<()> {
        self.cell.clear();
        // A spreadsheet set to split at semicolons or tabs begins a new cell after each of them.
        for piece in text.split_inclusive([';', '\t', '\n']) {
            if piece.trim_start_matches([' ', '"']).starts_with(FORMULA_STARTS) {
                self.cell.push('\'');
            }
            self.cell.push_str(piece);
        }
        self.write_cell()
    }

    /// Adds a number in the fewest digits that read back the same. NaN is an empty cell.
    pub fn number(&mut self, value: f64) -> Result<()> {
        self.cell.clear();
        push_number(&mut self.cell, value);
        if !self.is_in_row {
            return self.write_cell();
        }
        // A number needs no quotes, so only what ends the cell before it is encoded.
        let mut start = [0; 2];
        let (_, length) = self.csv.delimiter(&mut start);
        start[..length]
            .iter()
            .try_for_each(|&byte| self.output.write_all(&[byte]))
            .map_err(Error::Output)?;
        self.output.write_all(self.cell.as_bytes()).map_err(Error::Output)
    }

    /// Ends the row.
    pub fn end_row(&mut self) -> Result<()> {
        let mut end = [0; 4];
        let (_, length) = self.csv.terminator(&mut end);
        self.is_in_row = false;
        self.output.write_all(&end[..length]).map_err(Error::Output)
    }

    /// Writes what is still buffered and gives the output back.
    pub fn finish(self) -> Result<W> {
        let mut output = self.output.into_inner().map_err(|e| Error::Output(e.into_error()))?;
        output.flush().map_err(Error::Output)?;
        Ok(output)
    }

    fn write_cell(&mut self) -> Result<()> {
        // At worst every byte is doubled, after a closing quote, a comma and an opening quote.
        self.encoded.resize(2 * self.cell.len() + 4, 0);
        let start = if self.is_in_row { self.csv.delimiter(&mut self.encoded).1 } else { 0 };
        let (.., length) = self.csv.field(self.cell.as_bytes(), &mut self.encoded[start..]);
        self.is_in_row = true;
        self.output.write_all(&self.encoded[..start + length]).map_err(Error::Output)
    }
}

/// Writes a number in the fewest digits that read back the same, and nothing for NaN.
pub(crate) fn push_number(text: &mut String, value: f64) {
    if !value.is_nan() {
        let mut buffer = zmij::Buffer::new();
        let digits = buffer.format(value);
        text.push_str(digits.strip_suffix(".0").unwrap_or(digits));
    }
}
