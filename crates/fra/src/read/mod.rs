//! Sweeps from files, and back.

mod table;
mod touchstone;

use std::path::Path;

use trafodiag_io::{self as io, CsvWriter, ReadOptions, Table};

use crate::{Result, Sweep};

/// The extensions of the files that a folder of sweeps is searched for. Touchstone files with other
/// than two ports are among them so that they are refused by name, and not passed over.
pub(crate) const EXTENSIONS: &[&str] =
    &["s2p", "ts", "s1p", "s3p", "s4p", "csv", "tsv", "txt", "dat", "xlsx", "xlsm", "xls"];

/// A file's points in its own order, before [`Sweep::new`] has checked them.
#[derive(Default)]
struct Points {
    hz: Vec<f64>,
    db: Vec<f64>,
    degrees: Option<Vec<f64>>,
}

impl Sweep {
    /// Reads S21 from a Touchstone file (`.s2p`, `.ts`), or frequency, magnitude and perhaps phase
    /// from a text file or an Excel workbook, under any notes. Units in the header are honoured.
    ///
    /// # Errors
    /// If the file is unreadable, damaged, past a limit, or leaves its units or columns in doubt.
    pub fn read(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        let path = path.as_ref();
        let Points { hz, db, degrees } = if touchstone::is_touchstone(path) {
            touchstone::parse(path, &io::read_text(path, &options.limits)?, &options.limits)?
        } else {
            table::parse(&Table::read(path, options)?, &options.limits)?
        };
        let in_file = |cause: crate::Error| io::Error::content(path, None, cause.to_string());
        Ok(Self::new(hz, db, degrees).map_err(in_file)?)
    }

    /// Writes the sweep as CSV, which [`Sweep::read`] reads back exactly.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn write_csv(&self, path: impl AsRef<Path>) -> Result<()> {
        let columns = [
            ("Frequency (Hz)", Some(self.frequencies_hz())),
            ("Magnitude (dB)", Some(self.magnitudes_db())),
            ("Phase (deg)", self.phases_deg()),
        ];
        let columns = || columns.iter().filter_map(|&(name, values)| Some((name, values?)));
        let mut csv = CsvWriter::new(Vec::new());
        columns().try_for_each(|(name, _)| csv.text(name))?;
        csv.end_row()?;
        for point in 0..self.frequencies_hz().len() {
            columns().try_for_each(|(_, values)| csv.number(values[point]))?;
            csv.end_row()?;
        }
        Ok(io::write_atomically(path, &csv.finish()?)?)
    }
}
