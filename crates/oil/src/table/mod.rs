//! A laboratory's table, read as it comes.

mod cells;
mod fluid;
mod header;
mod layout;
mod limits_file;
mod units;
mod vocabulary;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use jiff::civil::Date;
use rayon::prelude::*;
use trafodiag_io::{self as io, ReadOptions, Records, Table};

use crate::{Fluid, Sample, Test};
pub(crate) use cells::is_transformer_voltage;
pub use header::Meaning;
use layout::Layout;
use trafodiag_diagnosis::{Contents, Record, Result, Source, Subject};

/// How many values or rows a note lists before it only counts them.
const MOST_LISTED: usize = 10;

/// A column of a [`LabTable`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LabColumn {
    /// The header as it is written.
    pub header: String,
    /// What it holds, or `None` if it was not used.
    pub meaning: Option<Meaning>,
}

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

/// A row that could not be read, with what is known of it.
#[derive(Debug)]
pub struct UnreadRow {
    /// What was wrong.
    pub error: io::Error,
    /// The transformer's name.
    pub unit: Option<Arc<str>>,
    /// The day of the sample.
    pub date: Option<Date>,
}

impl LabRow {
    /// The transformer and the day, as far as the row says.
    pub(crate) fn identity(&self) -> (Option<&str>, Option<Date>) {
        match &self.sample {
            Ok(sample) => (sample.unit.as_deref(), sample.date),
            Err(unread) => (unread.unit.as_deref(), unread.date),
        }
    }
}

/// A laboratory's results: a column for each test and a row for each sample, as text or Excel.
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
    /// Every row of results, in order.
    pub rows: Vec<LabRow>,
    /// What was not used, and which values are impossible.
    pub notes: Vec<String>,
    /// Whether a `source` column says `simulated`.
    pub simulated: bool,
}

impl LabTable {
    /// Reads a text file, or every sheet of a workbook that has a column of a test.
    ///
    /// # Errors
    /// If no test is found, a header states an unknown unit, or dates can be read in two ways.
    /// A row that cannot be read is no error here: it keeps its place in [`LabTable::rows`].
    pub fn read(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        Self::from_sheets(&Table::read_sheets(path, options)?)
    }

    /// Reads a file's content from memory. `name` stands for the file in messages.
    pub fn from_bytes(name: impl AsRef<Path>, bytes: &[u8], options: &ReadOptions) -> Result<Self> {
        Self::from_sheets(&[Table::from_bytes(name, bytes, options)?])
    }

    /// The samples of the rows that could be read.
    pub fn samples(&self) -> impl Iterator<Item = &Sample> {
        self.rows.iter().flat_map(|row| &row.sample)
    }

    fn from_sheets(sheets: &[Table]) -> Result<Self> {
        let (mut table, mut found, mut first_error) = (Self::default(), Vec::new(), None);
        for sheet in sheets {
            match layout::records(sheet) {
                Ok(records) => found.push((sheet, records)),
                Err(error) => {
                    table.notes.extend(
                        sheet.sheet().map(|name| {
                            format!("the sheet {name:?} names no test and was not used")
                        }),
                    );
                    first_error.get_or_insert(error);
                }
            }
        }
        if let Some(error) = first_error.filter(|_| found.is_empty()) {
            return Err(error.into());
        }
        for (sheet, records) in &found {
            table.add(sheet, records, sheet.sheet().filter(|_| found.len() > 1))?;
        }
        if table.rows.is_empty() {
            return Err(found[0].0.error("found a header, but no results under it").into());
        }
        table.note_what_was_not_used();
        Ok(table)
    }

    fn add(&mut self, sheet: &Table, records: &Records, name: Option<&str>) -> Result<()> {
        let mut layout = Layout::new(sheet, records)?;
        let name = name.map(Arc::<str>::from);
        let read = |row: io::Result<io::Row>| {
            let (line, sample) = match row {
                Ok(row) => {
                    (row.line(), layout.sample(row).map_err(|error| layout.unread(row, error)))
                }
                Err(error) => (line_of(&error), Err(UnreadRow { error, unit: None, date: None })),
            };
            LabRow { sheet: name.clone(), line, sample: sample.map_err(Box::new) }
        };
        let (mut rows, start) = (records.rows().peekable(), self.rows.len());
        while rows.peek().is_some() {
            let batch: Vec<_> = rows.by_ref().take(1 << 14).collect();
            self.rows.par_extend(batch.into_par_iter().with_min_len(1 << 10).map(read));
        }
        if layout.unit.is_none() && name.is_some() {
            // A workbook with no unit column has a sheet for each transformer.
            self.rows[start..]
                .iter_mut()
                .flat_map(|row| &mut row.sample)
                .for_each(|sample| sample.unit = name.clone());
        }
        let source = records.columns().iter().find(|column| column.key() == "source");
        let is_simulated = |column: &io::Column| {
            records
                .rows()
                .flatten()
                .any(|row| row.cell(column.index()).text().eq_ignore_ascii_case("simulated"))
        };
        if let Some(column) = source.filter(|column| is_simulated(column)) {
            self.simulated = true;
            layout.columns[column.index()].meaning = Some(Meaning::Source);
        }
        self.columns.append(&mut layout.columns);
        self.notes.append(&mut layout.notes);
        Ok(())
    }

    fn note_what_was_not_used(&mut self) {
        let unused = self
            .columns
            .iter()
            .filter(|column| column.meaning.is_none() && !column.header.is_empty());
        let unused: Vec<String> = unused.map(|column| format!("{:?}", column.header)).collect();
        if !unused.is_empty() {
            self.notes.push(format!("columns not used: {}", unused.join(", ")));
        }
        let mut places: BTreeMap<(Test, String), Vec<&LabRow>> = BTreeMap::new();
        for row in &self.rows {
            for (test, reading) in row.sample.iter().flat_map(Sample::impossible) {
                places.entry((test, reading.to_string())).or_default().push(row);
            }
        }
        let place = |row: &&LabRow| match &row.sheet {
            Some(sheet) => format!("{} of {sheet:?}", row.line),
            None => row.line.to_string(),
        };
        let values = places.iter().map(|((test, value), rows)| {
            format!("{test} {value} in row {}", listed(rows.iter().map(place), ", "))
        });
        if !places.is_empty() {
            self.notes
                .push(format!("impossible values, treated as missing: {}", listed(values, "; ")));
        }
    }
}

fn listed(items: impl ExactSizeIterator<Item = String>, separator: &str) -> String {
    let more = items.len().saturating_sub(MOST_LISTED);
    let rest = (more > 0).then(|| format!("and {more} more"));
    items.take(MOST_LISTED).chain(rest).collect::<Vec<_>>().join(separator)
}

fn line_of(error: &io::Error) -> usize {
    match error {
        io::Error::Content { place, .. } => place.line.unwrap_or_default(),
        _ => 0,
    }
}

/// The liquid that a register's words name.
pub(crate) fn fluid_named(text: &str) -> Option<Fluid> {
    fluid::fluid(text)?.0
}

/// A table's rows as records.
pub(crate) fn contents(path: &Path, options: &ReadOptions) -> Result<Contents<Sample>> {
    let (table, file) = (LabTable::read(path, options)?, Source::file(path));
    let record = |row: LabRow| {
        let (unit, date) = row.identity();
        let compartment = row.sample.as_ref().map(|sample| sample.compartment).ok();
        let part = compartment.filter(|&part| part != crate::Compartment::MainTank);
        let (unit, part) = (unit.map(str::to_owned), part.map(|part| part.to_string()));
        let source = row.sheet.map_or_else(|| file.clone(), |sheet| file.within(sheet));
        Record::new(source.at_row(row.line), row.sample.map_err(|unread| unread.error.into()))
            .of(Subject { unit, part, ..Subject::default() })
            .on(date)
    };
    Ok(Contents { notes: table.notes, ..table.rows.into_iter().map(record).collect() })
}

/// What each header was taken to mean.
pub(crate) fn inspect(path: &Path, options: &ReadOptions) -> Result<serde_json::Value> {
    let table = LabTable::read(path, options)?;
    let named = table.columns.iter().filter(|column| !column.header.is_empty());
    let meaning = |column: &LabColumn| column.meaning.map(|meaning| meaning.to_string());
    let columns: serde_json::Map<_, _> =
        named.map(|column| (column.header.clone(), meaning(column).into())).collect();
    let unread = table.rows.len() - table.samples().count();
    Ok(serde_json::json!({
        "rows": table.rows.len(), "unreadable_rows": unread, "columns": columns, "notes": table.notes
    }))
}
