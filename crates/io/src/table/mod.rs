//! The one table reader: delimited text and workbooks, as cells.
//!
//! The modules here are the parts of one type. Those that fill a [`Table`] and those that are views
//! of it use its fields, and it hands out theirs, so they and this module import one another.

mod block;
mod cell;
mod column;
mod date;
mod date_order;
mod finder;
mod lab_value;
mod named_value;
mod number;
mod records;
mod row;
mod scan;
mod separator;
mod sniff;
mod split;
#[cfg(feature = "workbooks")]
mod workbook;

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub use block::{Block, Matrix};
pub use cell::Cell;
pub use column::{Column, split_header};
pub use lab_value::{LabValue, Notation};
pub use named_value::NamedValue;
pub use records::Records;
pub use row::Row;
pub use sniff::holds_numbers;

use crate::error::{Error, Place, Result, quoted};
use crate::options::{Decimal, ReadOptions};
use crate::read::{decode_text, read_bytes};
use separator::Separator;
#[cfg(feature = "workbooks")]
use workbook::read as read_workbook;

/// How far down a header or a setting is looked for, in rows that are not blank.
const HEAD_ROWS: usize = 256;

const ZIP: &[u8] = b"PK\x03\x04";
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";

/// A cell that is merged with those below it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Merge {
    column: u32,
    first_line: u32,
    last_line: u32,
}

/// Where a cell's text lies in the table's text.
#[derive(Clone, Copy, Debug, Default)]
struct Span {
    start: u32,
    end: u32,
}

#[derive(Clone, Copy, Debug)]
struct RowStart {
    first_cell: u32,
    line: u32,
}

/// The cells of a text file or of one sheet of a workbook, without its blank rows.
///
/// Text may be separated by commas, semicolons, tabs, bars or spaces, with any line ends.
/// [`Table::records`] and [`Table::block`] find the data among titles and notes.
#[derive(Clone, Debug)]
pub struct Table {
    path: PathBuf,
    sheet: Option<String>,
    options: ReadOptions,
    text: String,
    cells: Vec<Span>,
    rows: Vec<RowStart>,
    /// For a sheet, which cells it stores as numbers: those need no decimal mark worked out.
    stored_numbers: Vec<bool>,
    hidden: bool,
    /// The first and last line of each run of hidden rows, in order.
    hidden_lines: Vec<[u32; 2]>,
    /// The merged cells, by column and then by line.
    merges: Vec<Merge>,
    separator: Separator,
    /// Whether the text stops without a line end, as a file that was cut short does.
    ends_mid_line: bool,
    /// Whether some cells are copies at the end of the text.
    has_copies: bool,
    marks: OnceLock<number::Marks>,
}

impl Table {
    /// Reads a text file, or the sheet of a workbook that holds the data. A workbook with data
    /// on several sheets is refused: [`Table::read_sheets`] reads those.
    pub fn read(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        main_sheet(Self::read_sheets(path, options)?)
    }

    /// Reads every visible sheet that is not empty, or a text file as the only one.
    pub fn read_sheets(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Vec<Self>> {
        visible(Self::read_all_sheets(path, options)?)
    }

    /// As [`Table::read_sheets`], with the hidden sheets too.
    pub fn read_all_sheets(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Vec<Self>> {
        let path = path.as_ref();
        sheets(path, read_bytes(path, &options.limits)?.into(), options)
    }

    /// As [`Table::read_all_sheets`], for a file's content in memory.
    pub fn all_sheets_from_bytes(
        name: impl AsRef<Path>,
        bytes: &[u8],
        options: &ReadOptions,
    ) -> Result<Vec<Self>> {
        sheets(name.as_ref(), bytes.into(), options)
    }

    /// Reads a file's content from memory. `name` stands for the file in messages.
    pub fn from_bytes(name: impl AsRef<Path>, bytes: &[u8], options: &ReadOptions) -> Result<Self> {
        main_sheet(visible(Self::all_sheets_from_bytes(name, bytes, options)?)?)
    }

    /// The file that was read.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The sheet's name, if the file is a workbook.
    pub fn sheet(&self) -> Option<&str> {
        self.sheet.as_deref()
    }

    /// Every row that is not blank, titles and notes included. There is at least one.
    #[inline]
    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> + DoubleEndedIterator + Clone {
        (0..self.rows.len()).map(|index| self.row(index))
    }

    /// Whether this is a sheet that its workbook does not show.
    #[inline]
    pub fn is_hidden(&self) -> bool {
        self.hidden
    }

    /// A table of some of this one's cells in another arrangement. Each of `rows` gives the row
    /// whose line it takes, and its cells.
    pub fn rearranged<'a>(
        &self,
        rows: impl IntoIterator<Item = (Row<'a>, Vec<Option<Cell<'a>>>)>,
    ) -> Self {
        let mut table =
            Self { sheet: self.sheet.clone(), ..Self::empty(&self.path, &self.options) };
        table.hidden = self.hidden;
        for (row, cells) in rows {
            let line = row.line() as u32;
            table.rows.push(RowStart { first_cell: table.cells.len() as u32, line });
            for cell in cells {
                let start = table.text.len() as u32;
                table.text.push_str(cell.map_or("", |cell| cell.text()));
                table.cells.push(Span { start, end: table.text.len() as u32 });
                table.stored_numbers.push(cell.is_some_and(|cell| cell.is_stored_number()));
                table.hidden |= cell.is_some_and(|cell| cell.row().is_hidden());
            }
        }
        table
    }

    /// Keeps the first `rows` rows and gives back the memory of the others. A reader that works
    /// from the last row to the first then never holds both a whole table and all its values.
    pub fn truncate(&mut self, rows: usize) {
        let Some(first_dropped) = self.rows.get(rows).map(|row| row.first_cell as usize) else {
            return;
        };
        let first = self.cells[first_dropped..].iter().find(|span| span.start < span.end);
        // Cells lie in the text in order, unless unquoted copies were put after it.
        if let Some(end) = first.map(|span| span.start).filter(|_| !self.has_copies) {
            self.text.truncate(end as usize);
            self.text.shrink_to_fit();
        }
        self.rows.truncate(rows);
        self.cells.truncate(first_dropped);
        self.cells.shrink_to_fit();
        self.ends_mid_line = false;
    }

    /// An error about the table as a whole.
    pub fn error(&self, problem: impl Into<String>) -> Error {
        Error::Content { place: self.place(None), problem: problem.into() }
    }

    fn empty(path: &Path, options: &ReadOptions) -> Self {
        Self {
            path: path.to_owned(),
            sheet: None,
            options: options.clone(),
            text: String::new(),
            cells: Vec::new(),
            rows: Vec::new(),
            stored_numbers: Vec::new(),
            hidden: false,
            hidden_lines: Vec::new(),
            merges: Vec::new(),
            separator: Separator::None,
            ends_mid_line: false,
            has_copies: false,
            marks: OnceLock::new(),
        }
    }

    /// The row at `index` among [`Table::rows`].
    ///
    /// # Panics
    /// If there are not so many rows.
    #[inline]
    pub fn row(&self, index: usize) -> Row<'_> {
        Row::new(self, index)
    }

    pub(crate) fn place(&self, line: Option<usize>) -> Place {
        Place { path: self.path.clone(), sheet: self.sheet.clone(), line }
    }

    /// What `mark` means in a number such as `1,234`: the decimal mark, or none if in doubt.
    fn decimal_for(&self, mark: Decimal) -> Option<Decimal> {
        self.options.decimal.or_else(|| {
            let marks = self.marks.get_or_init(|| {
                let typed =
                    self.rows().flat_map(Row::cells).filter(|cell| !cell.is_stored_number());
                number::Marks::count(typed.map(|cell| cell.text()))
            });
            marks.decimal(mark, self.separator)
        })
    }
}

fn sheets(path: &Path, bytes: Cow<'_, [u8]>, options: &ReadOptions) -> Result<Vec<Table>> {
    let mut sheets = if is_workbook(&bytes) {
        read_workbook(path, &bytes, options)?
    } else {
        vec![split::read(path, decode_text(bytes.into_owned(), options.encoding), options)?]
    };
    sheets.retain(|sheet| !sheet.rows.is_empty());
    if sheets.is_empty() {
        return Err(Error::content(path, None, "the file is empty"));
    }
    Ok(sheets)
}

fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP) || bytes.starts_with(COMPOUND_FILE)
}

#[cfg(not(feature = "workbooks"))]
fn read_workbook(path: &Path, _: &[u8], _: &ReadOptions) -> Result<Vec<Table>> {
    let advice = "save the table as CSV, or build with the Cargo feature `workbooks`";
    Err(Error::UnreadFormat { path: path.to_owned(), format: "workbook", advice })
}

fn visible(sheets: Vec<Table>) -> Result<Vec<Table>> {
    match sheets.iter().all(Table::is_hidden) {
        true => Err(sheets[0].error("every sheet that is not empty is hidden")),
        false => Ok(sheets.into_iter().filter(|sheet| !sheet.hidden).collect()),
    }
}

/// The sheet with the data, as opposed to sheets of notes.
fn main_sheet(mut sheets: Vec<Table>) -> Result<Table> {
    let numbers = |sheet: &Table| sheet.rows().flat_map(Row::cells).filter(Cell::is_number).count();
    if sheets.len() > 1 {
        sheets.sort_by_cached_key(|sheet| std::cmp::Reverse((numbers(sheet), sheet.cells.len())));
        if numbers(&sheets[1]) >= (numbers(&sheets[0]) / 4).max(10) {
            let [first, second] = [0, 1].map(|i| quoted(sheets[i].sheet().unwrap_or_default()));
            let problem = format!(
                "the sheets {first} and {second} both hold data; save each as its own file"
            );
            return Err(Error::content(&sheets[0].path, None, problem));
        }
    }
    Ok(sheets.swap_remove(0))
}
