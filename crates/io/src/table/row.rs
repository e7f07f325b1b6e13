//! A row of a table.

use std::fmt;

use super::cell::{Cell, is_among};
use super::separator::Separator;
use super::{Span, Table};
use crate::error::{Error, Result};

const SUMMARIES: &[&str] = &["total", "totals", "grand total", "sum", "average", "mean", "median"];

/// A row of a [`Table`].
#[derive(Clone, Copy)]
pub struct Row<'a> {
    table: &'a Table,
    pub(super) index: usize,
    first_cell: usize,
    /// The number of cells, counting empty ones at the end.
    pub(super) slots: usize,
}

impl<'a> Row<'a> {
    #[inline]
    pub(super) fn new(table: &'a Table, index: usize) -> Self {
        let first_cell = table.rows[index].first_cell as usize;
        let end = table.rows.get(index + 1).map_or(table.cells.len(), |r| r.first_cell as usize);
        Self { table, index, first_cell, slots: end - first_cell }
    }

    /// The line of the file or the row of the sheet, from 1.
    #[inline]
    pub fn line(self) -> usize {
        self.table.rows[self.index].line as usize
    }

    /// The cell in a column, from 0. Past the end of the row it is empty.
    #[inline]
    pub fn cell(self, column: usize) -> Cell<'a> {
        let span = if column < self.slots {
            self.table.cells[self.first_cell + column]
        } else {
            Span::default()
        };
        Cell::new(self, column, &self.table.text[span.start as usize..span.end as usize])
    }

    /// As [`Row::cell`], but a cell that is merged with one above it gives that one.
    #[inline]
    pub fn merged_cell(self, column: usize) -> Cell<'a> {
        let (Table { merges, rows, .. }, place) = (self.table, (column as u32, self.line() as u32));
        if merges.is_empty() {
            return self.cell(column);
        }
        let above = &merges[..merges.partition_point(|m| (m.column, m.first_line) < place)];
        let merge = above.last().filter(|m| m.column == place.0 && m.last_line >= place.1);
        let top = merge.and_then(|m| rows.binary_search_by_key(&m.first_line, |row| row.line).ok());
        top.map_or(self, |index| self.table.row(index)).cell(column)
    }

    /// The position among [`Table::rows`], from 0.
    #[inline]
    pub fn index(self) -> usize {
        self.index
    }

    /// Whether the row or its sheet is hidden, by hand or by a filter.
    #[inline]
    pub fn is_hidden(self) -> bool {
        let (runs, line) = (&self.table.hidden_lines, self.line() as u32);
        let begun = &runs[..runs.partition_point(|&[first, _]| first <= line)];
        self.table.hidden || begun.last().is_some_and(|&[_, last]| line <= last)
    }

    /// Refuses a row of text that has more cells than `header`, or in which the file stops short.
    #[inline]
    pub fn check_width(self, header: Row<'_>) -> Result<()> {
        let needed = header.slots;
        if self.slots > needed && self.cells().len() > needed && self.table.sheet.is_none() {
            Err(self.error(format!(
                "found {} cells under a header of {needed}; put quotes around any cell that holds \
                 the separator, such as a decimal comma",
                self.cells().len()
            )))
        } else if self.is_unfinished() && self.slots < header.cells().len() {
            let found = self.slots;
            Err(self.error(format!("found {found} of {needed} cells; the file seems cut short")))
        } else {
            Ok(())
        }
    }

    /// Whether a sheet stores the cell in this column as a number.
    #[inline]
    pub(super) fn stores_number(self, column: usize) -> bool {
        column < self.slots
            && self.table.stored_numbers.get(self.first_cell + column) == Some(&true)
    }

    #[inline]
    pub(super) fn table(self) -> &'a Table {
        self.table
    }

    /// The cells, up to the last that is not empty.
    pub fn cells(self) -> impl ExactSizeIterator<Item = Cell<'a>> + Clone {
        let last = (0..self.slots).rfind(|&column| !self.cell(column).is_empty());
        (0..last.map_or(0, |last| last + 1)).map(move |column| self.cell(column))
    }

    /// An error about this row.
    pub fn error(self, problem: impl Into<String>) -> Error {
        Error::Content { place: self.table.place(Some(self.line())), problem: problem.into() }
    }

    /// A remark such as `# probe moved`. `#3` may be a unit's name and `#N/A` a value.
    #[inline]
    pub fn is_comment(self) -> bool {
        match self.cell(0).text().as_bytes() {
            [b'#' | b'!' | b'%'] => {
                self.cells().len() == 1 || self.table.separator == Separator::Spaces
            }
            [b'#' | b'!' | b'%', b' ' | b'#', ..] | [b'/', b'/', b' ', ..] | [b'`', b'`', ..] => {
                true
            }
            _ => false,
        }
    }

    /// A row of dashes, which is a rule or a row of units that states none.
    pub fn is_rule(self) -> bool {
        self.cells().all(|cell| cell.text().chars().all(|c| "-–—=_ ".contains(c)))
    }

    /// A row of totals or averages.
    pub(super) fn is_summary(self) -> bool {
        let first = self.cells().find(|cell| !cell.is_empty());
        first.is_some_and(|cell| is_among(cell.text().trim_end_matches(':'), SUMMARIES))
    }

    /// Whether the file stops in this row, before its line end.
    #[inline]
    pub(super) fn is_unfinished(self) -> bool {
        self.table.ends_mid_line && self.index + 1 == self.table.rows.len()
    }
}

impl fmt::Debug for Row<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.cells().map(|cell| cell.text())).finish()
    }
}
