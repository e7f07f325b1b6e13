//! A laboratory's table as samples, for programs that want no assessment.

use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;
use jiff::civil::Date;
use trafodiag_diagnosis::{Contents, Error, Record, RegisterRow, Result, Skipped};
use trafodiag_io::{ReadOptions, Table};

use super::columns_file::StatedColumns;
use super::contents::{self, Read};
use super::lab_column::LabColumn;
use super::meaning::Meaning;
use crate::sample::Sample;

/// A row of a [`LabTable`].
#[derive(Debug)]
pub struct LabRow {
    /// The sheet's name, in a workbook with results on several.
    pub sheet: Option<Arc<str>>,
    /// The line of the file or the row of the sheet, from 1.
    pub line: usize,
    /// The results, or why the row could not be read.
    pub sample: std::result::Result<Sample, Box<UnreadRow>>,
}

/// A row whose cells do not fit under the header, with what is known of it.
#[derive(Debug)]
pub struct UnreadRow {
    /// What was wrong.
    pub error: Error,
    /// The transformer's name.
    pub unit: Option<Arc<str>>,
    /// The day of the sample.
    pub date: Option<Date>,
}

/// A laboratory's results or a register, as text or a workbook.
///
/// ```
/// use trafodiag_oil::{LabTable, Test};
///
/// let text = "Unit;Neutralization No. (mg KOH/g);Colour;IFT [dyn/cm]\nT1;<0,01;L1,5;41,2\n";
/// let table = LabTable::from_bytes("lab.csv", text.as_bytes(), &Default::default())?;
/// assert_eq!(table.samples().next().unwrap().value(Test::Tension), Some(41.2));
/// # Ok::<(), trafodiag_diagnosis::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct LabTable {
    /// Every column, used or not.
    pub columns: Vec<LabColumn>,
    /// Every row of results, in order, but those that the laboratory excluded.
    pub rows: Vec<LabRow>,
    /// The nameplates.
    pub register: Vec<RegisterRow>,
    /// What was not used, and which values are impossible.
    pub notes: Vec<String>,
    /// Whether a `source` column says `simulated`.
    pub simulated: bool,
}

impl LabTable {
    /// Reads every table on every sheet of a file. A `columns.csv` beside it says what its headers mean.
    ///
    /// Where two sites have a transformer of one name, each sample's name begins with its site.
    ///
    /// # Errors
    /// If no header is found, dates can be read in two ways, or a name is in another encoding. A
    /// cell that cannot be read is no error: it is one of its sample's [`Sample::reservations`].
    pub fn read(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        contents::read(path.as_ref(), options).map(Self::new)
    }

    /// Reads a file's content from memory. `name` stands for the file in messages.
    pub fn from_bytes(name: impl AsRef<Path>, bytes: &[u8], options: &ReadOptions) -> Result<Self> {
        let sheets = Table::all_sheets_from_bytes(name, bytes, options)?;
        contents::read_sheets(sheets, StatedColumns::read(None, options)?).map(Self::new)
    }

    /// The samples of the rows that could be read.
    pub fn samples(&self) -> impl Iterator<Item = &Sample> {
        self.rows.iter().flat_map(|row| &row.sample)
    }

    fn new(Read { contents, columns }: Read) -> Self {
        let Contents { records, register, skipped, mut notes } = contents;
        notes.extend(skipped.into_iter().map(|Skipped { source, reason, .. }| match source.row {
            Some(row) => format!("row {row}: {reason}"),
            None => reason,
        }));
        let mut sites = HashMap::default();
        let mut placed = records
            .iter()
            .filter_map(|record| record.subject.unit.as_ref().zip(record.subject.site.as_ref()));
        let names_repeat = placed
            .any(|(unit, site)| !sites.entry(unit).or_insert(site).eq_ignore_ascii_case(site));
        let row = |Record { source, subject, taken, value, .. }: Record<Sample>| {
            let placed = subject.site.as_ref().zip(subject.unit.as_ref()).filter(|_| names_repeat);
            let placed = placed.map(|(site, unit)| Arc::from(format!("{site} {unit}")));
            let sample = match value {
                Ok(sample) if placed.is_none() => Ok(sample),
                Ok(sample) => Ok(Sample { unit: placed, ..sample }),
                Err(error) => {
                    let unit = placed.or_else(|| subject.unit.as_deref().map(Arc::from));
                    Err(Box::new(UnreadRow { error, unit, date: taken }))
                }
            };
            LabRow { sheet: source.within, line: source.row.unwrap_or_default() as usize, sample }
        };
        let simulated = columns.iter().any(|column| column.meaning == Some(Meaning::Source));
        Self { columns, rows: records.into_iter().map(row).collect(), register, notes, simulated }
    }
}
