//! Building tables from a workbook's cells, within the limits.

use std::fmt::{Display, Write};
use std::path::Path;

use calamine::{Data, Dimensions};

use crate::error::{Error, Result};
use crate::options::{Limits, ReadOptions};
use crate::read::reserve;
use crate::table::split::{MOST_TEXT, trim};
use crate::table::{Merge, RowStart, Span, Table};
use crate::write::push_number;

const UNCALCULATED: &str = "=formula with no stored value";

pub(super) fn unreadable(path: &Path, cause: impl Display) -> Error {
    let problem =
        format!("cannot read this as a workbook ({cause}); save it again as .xlsx or CSV");
    Error::content(path, None, problem)
}

/// Whether a number format is a percentage. One with only a quoted sign is not.
pub(super) fn is_percent(format: &str) -> bool {
    format.split('"').step_by(2).any(|code| code.replace("\\%", "").contains('%'))
}

/// What a formula's cell holds. A program that writes a workbook without calculating it stores
/// nothing there, or a zero. Words then stand in the cell, so that it is taken for no number.
pub(super) fn result_of(stored: Data, is_calculated: bool) -> Data {
    match stored == Data::Empty || (!is_calculated && is_placeholder(&stored)) {
        true => Data::String(UNCALCULATED.to_owned()),
        false => stored,
    }
}

pub(super) fn is_placeholder(value: &Data) -> bool {
    match value {
        Data::String(text) => text.is_empty() || text == "0",
        Data::Float(number) => *number == 0.0,
        Data::DateTime(time) => time.as_f64() == 0.0,
        _ => matches!(value, Data::Empty | Data::Int(0)),
    }
}

/// The sheets read so far, which share the limits.
pub(super) struct Sheets<'a> {
    pub path: &'a Path,
    pub options: &'a ReadOptions,
    done: Vec<Table>,
    table: Table,
    cells: usize,
    text: usize,
}

impl<'a> Sheets<'a> {
    pub fn new(path: &'a Path, options: &'a ReadOptions) -> Self {
        let table = Table::empty(path, options);
        Self { path, options, done: Vec::new(), table, cells: 0, text: 0 }
    }

    /// Ends the sheet in hand, and begins another.
    pub fn begin(&mut self, name: &str, hidden: bool) {
        let next =
            Table { sheet: Some(name.to_owned()), hidden, ..Table::empty(self.path, self.options) };
        let mut ended = std::mem::replace(&mut self.table, next);
        ended.merges.sort_unstable();
        ended.hidden_lines.sort_unstable();
        self.done.extend(Some(ended).filter(|table| !table.rows.is_empty()));
    }

    pub fn finish(mut self) -> Vec<Table> {
        self.begin("", false);
        self.done
    }

    /// Marks the rows from `first` to `last`, counted from 0, as hidden.
    pub fn hide(&mut self, first: u32, last: u32) {
        self.table.hidden_lines.push([first, last].map(|row| row.saturating_add(1)));
    }

    pub fn merge(&mut self, Dimensions { start, end }: Dimensions) {
        if end.0 > start.0 {
            let [first_line, last_line] = [start.0, end.0].map(|row| row.saturating_add(1));
            self.table.merges.push(Merge { column: start.1, first_line, last_line });
        }
    }

    /// Adds the next cell, row by row and from the left.
    pub fn push(&mut self, (row, column): (u32, u32), value: &Data, percent: bool) -> Result<()> {
        let table = &mut self.table;
        let start = table.text.len();
        push_value(&mut table.text, value, percent);
        if table.text.len() == start {
            return Ok(());
        }
        let line = row.saturating_add(1);
        let current = table.rows.last().filter(|current| current.line == line);
        let first_cell = current.map_or(table.cells.len(), |current| current.first_cell as usize);
        if current.is_none() {
            table.rows.push(RowStart { first_cell: first_cell as u32, line });
        }
        let Some(gap) = (first_cell + column as usize).checked_sub(table.cells.len()) else {
            return Err(unreadable(self.path, "its cells are out of order"));
        };
        self.cells += gap + 1;
        self.text += table.text.len() - start;
        let limits = &self.options.limits;
        Limits::check(self.path, "rows", table.rows.len() as u64 - 1, limits.table_rows)?;
        Limits::check(self.path, "cells", self.cells as u64, limits.table_cells().min(MOST_TEXT))?;
        Limits::check(
            self.path,
            "unpacked bytes",
            self.text as u64,
            limits.unpacked_bytes.min(MOST_TEXT),
        )?;
        reserve(&mut table.cells, gap + 1, self.path)?;
        table.cells.resize(table.cells.len() + gap, Span::default());
        table.stored_numbers.resize(table.cells.len(), false);
        table.cells.push(Span { start: start as u32, end: table.text.len() as u32 });
        table.stored_numbers.push(matches!(value, Data::Float(_) | Data::Int(_)));
        Ok(())
    }
}

/// Writes a cell as a CSV export would.
fn push_value(text: &mut String, value: &Data, percent: bool) {
    match value {
        Data::String(words) => text.push_str(trim(words)),
        Data::Int(number) if percent => push_value(text, &Data::Float(*number as f64), true),
        Data::Float(number) if percent => {
            push_number(text, (number * 1e14).round() / 1e12);
            text.push('%');
        }
        Data::Float(number) => push_number(text, *number),
        // Writing to a string cannot fail.
        Data::DateTime(time) if time.is_datetime() && (1.0..3e6).contains(&time.as_f64()) => {
            let (year, month, day, ..) = time.to_ymd_hms_milli();
            let _ = write!(text, "{year:04}-{month:02}-{day:02}");
        }
        other => {
            let _ = write!(text, "{other}");
        }
    }
}
