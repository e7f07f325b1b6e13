//! Rows and cells, and what a cell's text means.

use std::fmt;

use super::number::{self, Number};
use super::{Span, Table, date};
use crate::error::quoted;
use crate::setting::Setting;
use crate::{Date, DateOrder, Error, Quantity, Result, Unit};

const MISSING: &[&str] = &[
    "",
    "-",
    "--",
    "---",
    "–",
    "—",
    "/",
    "?",
    "na",
    "n/a",
    "n.a.",
    "#n/a",
    "nan",
    "null",
    "none",
    "nt",
    "not tested",
    "not measured",
    "not determined",
    "pending",
    "nm",
    "n/t",
];
const NOT_DETECTED: &[&str] = &["nd", "n.d.", "n.d", "n/d", "bdl", "<lod", "<dl", "not detected"];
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
        Cell { row: self, column, text: &self.table.text[span.start as usize..span.end as usize] }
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
    pub(super) fn is_comment(self) -> bool {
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
    pub(super) fn is_rule(self) -> bool {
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

/// A laboratory's result, which may be a bound or nothing at all.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LabValue {
    /// Empty, `-`, `n/a` and the like.
    Missing,
    /// `ND`: tested for, and below a detection limit that is not stated.
    NotDetected,
    /// A number.
    Value(f64),
    /// `<0,5`, or `L1.5` on the ASTM colour scale.
    Below(f64),
    /// `>60` or `60+`, or `D8` on the ASTM colour scale.
    Above(f64),
}

/// A cell of a [`Table`].
#[derive(Clone, Copy, Debug)]
pub struct Cell<'a> {
    row: Row<'a>,
    column: usize,
    text: &'a str,
}

impl<'a> Cell<'a> {
    /// The text, without quotes or padding. A sheet's dates are given as `2024-01-31`.
    pub fn text(&self) -> &'a str {
        self.text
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

    /// As [`Cell::value`], for a cell that may also hold a bound, `ND` or nothing.
    pub fn reading(&self, quantity: &Quantity, unit: Option<Unit>) -> Result<LabValue> {
        // Laboratories star the values that are past a limit.
        let text = self.text.trim_end_matches(['*', ' ']);
        let value = |text: &str| self.value_in(text.trim_start_matches(['=', ' ']), quantity, unit);
        let bound = |signs: &[char]| {
            let rest = text.strip_prefix("ND").unwrap_or(text).trim_start().strip_prefix(signs);
            rest.filter(|rest| rest.contains(char::is_numeric))
        };
        if let Some(rest) = text.strip_suffix('+') {
            value(rest).map(LabValue::Above)
        } else if text.starts_with(|c: char| c.is_ascii_digit()) {
            value(text).map(LabValue::Value)
        } else if is_among(text, MISSING) || is_among(text, &["x"]) {
            Ok(LabValue::Missing)
        } else if is_among(text, NOT_DETECTED) {
            Ok(LabValue::NotDetected)
        } else if let Some(rest) = bound(&['<', '≤', '＜', 'L', 'l']) {
            value(rest).map(LabValue::Below)
        } else if let Some(rest) = bound(&['>', '≥', '＞', 'D', 'd']) {
            value(rest).map(LabValue::Above)
        } else {
            value(text).map(LabValue::Value)
        }
    }

    /// The date, or none if the cell is empty. `order` comes from
    /// [`Records::date_order`](super::Records::date_order). A time of day is left out.
    pub fn date(&self, order: DateOrder) -> Result<Option<Date>> {
        if is_among(self.text, MISSING) {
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
            && (is_among(self.text, MISSING)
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
        let point = crate::Decimal::Point;
        match number::parse_plain(text) {
            Some(value)
                if !number::may_be_grouped(text)
                    || self.is_stored_number()
                    || self.row.table.decimal_for(point) == Some(point) =>
            {
                Ok(Some(value))
            }
            _ => self.marked_number(text),
        }
    }

    fn marked_number(&self, text: &str) -> Result<Option<f64>> {
        let table = self.row.table;
        match number::parse(text) {
            None => Ok(None),
            Some(Number::Certain(value, _)) => Ok(Some(value)),
            Some(Number::Either { mark, fraction, whole }) => match table.decimal_for(mark) {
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
