//! Rows and cells, and what a cell's text means.

use std::fmt;

use jiff::civil::Date;

use super::number::{self, Number};
use super::{Span, Table, date};
use crate::error::{Error, Result, quoted};
use crate::options::{DateOrder, Decimal};
use crate::setting::Setting;
use crate::units::{Quantity, Unit};

const SUMMARIES: &[&str] = &["total", "totals", "grand total", "sum", "average", "mean", "median"];

fn is_among(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| text.eq_ignore_ascii_case(word))
}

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
        Cell {
            row: self,
            column,
            text: &self.table.text[span.start as usize..span.end as usize],
            decimal: None,
        }
    }

    /// As [`Row::cell`], but a cell that is merged with one above it gives that one.
    pub fn merged_cell(self, column: usize) -> Cell<'a> {
        let (Table { merges, rows, .. }, place) = (self.table, (column as u32, self.line() as u32));
        let above = &merges[..merges.partition_point(|m| (m.column, m.first_line) < place)];
        let merge = above.last().filter(|m| m.column == place.0 && m.last_line >= place.1);
        let top = merge.and_then(|m| rows.binary_search_by_key(&m.first_line, |row| row.line).ok());
        top.map_or(self, |index| self.table.row(index)).cell(column)
    }

    /// The position among [`Table::rows`], from 0.
    pub fn index(self) -> usize {
        self.index
    }

    /// Whether the row or its sheet is hidden, by hand or by a filter.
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
        match self.cell(0).text.as_bytes() {
            [b'#' | b'!' | b'%'] => {
                self.cells().len() == 1 || self.table.separator == super::Separator::Spaces
            }
            [b'#' | b'!' | b'%', b' ' | b'#', ..] | [b'/', b'/', b' ', ..] | [b'`', b'`', ..] => {
                true
            }
            _ => false,
        }
    }

    /// A row of dashes, which is a rule or a row of units that states none.
    pub fn is_rule(self) -> bool {
        self.cells().all(|cell| cell.text.chars().all(|c| "-–—=_ ".contains(c)))
    }

    /// A row of totals or averages.
    pub(super) fn is_summary(self) -> bool {
        let first = self.cells().find(|cell| !cell.is_empty());
        first.is_some_and(|cell| is_among(cell.text.trim_end_matches(':'), SUMMARIES))
    }

    /// Whether the file stops in this row, before its line end.
    pub(super) fn is_unfinished(self) -> bool {
        self.table.ends_mid_line && self.index + 1 == self.table.rows.len()
    }
}

impl fmt::Debug for Row<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.cells().map(|cell| cell.text)).finish()
    }
}

/// A cell of a [`Table`].
#[derive(Clone, Copy, Debug)]
pub struct Cell<'a> {
    row: Row<'a>,
    column: usize,
    text: &'a str,
    /// The decimal mark, if the caller has worked it out.
    decimal: Option<Decimal>,
}

impl<'a> Cell<'a> {
    /// The text, without quotes or padding. A sheet's dates are given as `2024-01-31`.
    pub fn text(&self) -> &'a str {
        self.text
    }

    /// The row that the cell is in.
    pub fn row(&self) -> Row<'a> {
        self.row
    }

    /// The position in its row, from 0.
    pub fn column(&self) -> usize {
        self.column
    }

    /// The same cell with only a part of its text, such as the value of `Voltage: 132 kV`.
    #[must_use]
    pub fn part(&self, text: &'a str) -> Self {
        Self { text, ..*self }
    }

    /// The same cell, whose number is read with this decimal mark whatever the table's others show.
    #[must_use]
    pub fn with_decimal(&self, mark: Decimal) -> Self {
        Self { decimal: Some(mark), ..*self }
    }

    /// Whether there is no text.
    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    /// Whether the text is a finite number and nothing else.
    pub fn is_number(&self) -> bool {
        number::is_number(self.text)
    }

    /// The finite number in the cell, with either decimal mark and any grouping of thousands.
    /// `1,234` is read as the table's other numbers show, or refused if they do not.
    #[inline]
    pub fn number(&self) -> Result<f64> {
        self.number_in(self.text)
    }

    /// The number in the base unit of `quantity`. A unit typed beside it (`12 kHz`) takes the
    /// place of the column's `unit`; with neither, the number is taken to be in the base unit.
    #[inline]
    pub fn value(&self, quantity: &Quantity, unit: Option<Unit>) -> Result<f64> {
        self.value_in(self.text, quantity, unit)
    }

    /// The date, or none if the cell is empty. `order` comes from
    /// [`Records::date_order`](super::Records::date_order). A time of day is left out.
    pub fn date(&self, order: DateOrder) -> Result<Option<Date>> {
        if self.is_missing() {
            return Ok(None);
        }
        let problem =
            || format!("found {} where a date such as 2024-01-31 is needed", quoted(self.text));
        date::parse(self.text, order).map(Some).ok_or_else(|| self.error(problem()))
    }

    /// An error about this cell.
    pub fn error(&self, problem: impl fmt::Display) -> Error {
        self.row.error(format!("column {}: {problem}", self.column + 1))
    }

    pub(super) fn is_stored_number(&self) -> bool {
        let stored = &self.row.table.stored_numbers;
        self.column < self.row.slots && stored.get(self.row.first_cell + self.column) == Some(&true)
    }

    /// Whether the text is a number, perhaps with a unit beside it.
    pub(super) fn is_value(&self) -> bool {
        let (number, unit) = number::split_unit(self.text);
        self.is_number() || (number::is_number(number) && crate::units::looks_like_unit(unit))
    }

    /// Whether the text is what a program leaves where a number failed.
    pub(super) fn is_failed_value(&self) -> bool {
        let word = self.text.trim_start_matches(['+', '-']);
        let is_sheet_error = word.starts_with('#') && word.ends_with(['!', '?']);
        !self.is_empty()
            && (self.is_missing()
                || is_among(word, &["inf", "infinity", "∞", "nan"])
                || is_sheet_error)
    }

    #[inline]
    pub(super) fn value_in(
        &self,
        text: &str,
        quantity: &Quantity,
        unit: Option<Unit>,
    ) -> Result<f64> {
        let (value, unit) = match self.try_number(text)? {
            Some(value) => (value, unit),
            None => {
                let (digits, typed) = number::split_unit(text);
                let value = self.try_number(digits)?.ok_or_else(|| self.not_a_number())?;
                (
                    value,
                    Some(quantity.unit(typed).ok_or_else(|| self.error(quantity.unknown(typed)))?),
                )
            }
        };
        let value = unit.map_or(value, |unit| unit.to_base(value));
        if value.is_finite() { Ok(value) } else { Err(self.not_a_number()) }
    }

    #[inline]
    pub(super) fn number_in(&self, text: &str) -> Result<f64> {
        self.try_number(text)?.ok_or_else(|| self.not_a_number())
    }

    #[inline]
    fn try_number(&self, text: &str) -> Result<Option<f64>> {
        let point = Decimal::Point;
        match number::parse_plain(text) {
            Some(value)
                if !number::may_be_grouped(text)
                    || self.is_stored_number()
                    || self.decimal_for(point) == Some(point) =>
            {
                Ok(Some(value))
            }
            _ => self.marked_number(text),
        }
    }

    fn decimal_for(&self, mark: Decimal) -> Option<Decimal> {
        self.decimal.or_else(|| self.row.table.decimal_for(mark))
    }

    fn marked_number(&self, text: &str) -> Result<Option<f64>> {
        let table = self.row.table;
        match number::parse(text) {
            None => Ok(None),
            Some(Number::Certain(value, _)) => Ok(Some(value)),
            Some(Number::Either { mark, fraction, whole }) => match self.decimal_for(mark) {
                Some(decimal) => Ok(Some(if decimal == mark { fraction } else { whole })),
                None => Err(Error::Ambiguous {
                    place: table.place(Some(self.row.line())),
                    problem: format!("{} may be {fraction} or {whole}", quoted(text)),
                    setting: Setting::Decimal,
                }),
            },
        }
    }

    #[cold]
    fn not_a_number(&self) -> Error {
        let found = if self.is_empty() { "nothing".to_owned() } else { quoted(self.text) };
        let cause = if self.row.is_unfinished() { "; the file seems cut short" } else { "" };
        self.error(format!("found {found} where a finite number is needed{cause}"))
    }
}
