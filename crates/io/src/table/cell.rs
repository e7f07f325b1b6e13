//! A cell, and what its text means.

use std::fmt;

use jiff::civil::Date;

use super::date;
use super::number::{self, Number};
use super::row::Row;
use crate::error::{Error, Result, quoted};
use crate::options::{DateOrder, Decimal};
use crate::setting::Setting;
use crate::units::{Quantity, Unit};

pub(super) fn is_among(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| text.eq_ignore_ascii_case(word))
}

/// A cell of a [`Table`](super::Table).
#[derive(Clone, Copy, Debug)]
pub struct Cell<'a> {
    row: Row<'a>,
    column: usize,
    text: &'a str,
    /// The decimal mark, if the caller has worked it out.
    pub(super) decimal: Option<Decimal>,
}

impl<'a> Cell<'a> {
    #[inline]
    pub(super) fn new(row: Row<'a>, column: usize, text: &'a str) -> Self {
        Self { row, column, text, decimal: None }
    }

    /// The text, without quotes or padding. A sheet's dates are given as `2024-01-31`.
    #[inline]
    pub fn text(&self) -> &'a str {
        self.text
    }

    /// The row that the cell is in.
    #[inline]
    pub fn row(&self) -> Row<'a> {
        self.row
    }

    /// The position in its row, from 0.
    #[inline]
    pub fn column(&self) -> usize {
        self.column
    }

    /// The same cell with only a part of its text, such as the value of `Voltage: 132 kV`.
    #[must_use]
    #[inline]
    pub fn part(&self, text: &'a str) -> Self {
        Self { text, ..*self }
    }

    /// The same cell, whose number is read with this decimal mark whatever the table's others show.
    #[must_use]
    #[inline]
    pub fn with_decimal(&self, mark: Decimal) -> Self {
        Self { decimal: Some(mark), ..*self }
    }

    /// Whether there is no text.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    /// Whether the text is a finite number and nothing else.
    #[inline]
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
        match date::parse(self.text, order) {
            None if !self.is_missing() => Err(self.error(format!(
                "found {} where a date such as 2024-01-31 is needed",
                quoted(self.text)
            ))),
            date => Ok(date),
        }
    }

    /// An error about this cell.
    pub fn error(&self, problem: impl fmt::Display) -> Error {
        self.row.error(format!("column {}: {problem}", self.column + 1))
    }

    #[inline]
    pub(super) fn is_stored_number(&self) -> bool {
        self.row.stores_number(self.column)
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
        let value = match self.try_number(text)? {
            Some(value) => unit.map_or(value, |unit| unit.to_base(value)),
            None => self.value_with_own_unit(text, quantity)?,
        };
        if value.is_finite() { Ok(value) } else { Err(self.not_a_number()) }
    }

    fn value_with_own_unit(&self, text: &str, quantity: &Quantity) -> Result<f64> {
        let (digits, typed) = number::split_unit(text);
        let value = self.number_in(digits)?;
        let unit = quantity.unit(typed).ok_or_else(|| self.error(quantity.unknown(typed)))?;
        Ok(unit.to_base(value))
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

    #[inline]
    fn decimal_for(&self, mark: Decimal) -> Option<Decimal> {
        self.decimal.or_else(|| self.row.table().decimal_for(mark))
    }

    fn marked_number(&self, text: &str) -> Result<Option<f64>> {
        let table = self.row.table();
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
