//! Named values among an instrument's notes.

use super::column::{key, split_header};
use super::{Cell, HEAD_ROWS, Row, Table};
use crate::error::Result;
use crate::units::{Quantity, Unit};

/// How far to the right a setting's name is looked for, in cells.
const HEAD_COLUMNS: usize = 24;

/// A named value in the notes above or beside the data, from [`Table::setting`].
#[derive(Clone, Debug)]
pub struct NamedValue<'a> {
    cell: Cell<'a>,
    text: &'a str,
    unit: Option<String>,
}

impl Table {
    /// The first setting whose name, as letters and digits in lower case, is one of `keys`.
    ///
    /// It may be written `Name: value` or `Name = value` in one cell, or with the value in the
    /// next cell, or under the name where the name stands to the right of a header.
    pub fn setting(&self, keys: &[&str]) -> Option<NamedValue<'_>> {
        for row in self.rows().take(HEAD_ROWS) {
            for column in 0..row.slots.min(HEAD_COLUMNS) {
                if !matches!(row.cell(column).text().as_bytes(), [] | [b'-' | b'0'..=b'9', ..])
                    && let Some(found) = self.setting_at(row, column, keys)
                {
                    return Some(found);
                }
            }
        }
        None
    }

    fn setting_at<'a>(
        &'a self,
        row: Row<'a>,
        column: usize,
        keys: &[&str],
    ) -> Option<NamedValue<'a>> {
        let cell = row.cell(column);
        let text = cell.text().trim_start_matches(['#', '!', '%', '/', ';', ' ']);
        let initial = text.as_bytes().first()?.to_ascii_lowercase();
        if !keys.iter().any(|key| key.as_bytes().first() == Some(&initial)) {
            return None;
        }
        let (name, inline) = text.split_once([':', '=']).unwrap_or((text, ""));
        let (name, mut units) = split_header(name);
        if !keys.contains(&key(&name).as_str()) {
            return None;
        }
        if !inline.trim().is_empty() {
            return Some(NamedValue { cell, text: inline.trim(), unit: units.pop() });
        }
        let right = row.cell(column + 1);
        let below = self.rows().nth(row.index + 1).map(|next| next.cell(column));
        let below = below.filter(|below| column > 1 && below.is_number() && !right.is_number());
        let cell = below.unwrap_or(right);
        let after =
            Some(row.cell(column + 2).text()).filter(|text| crate::units::looks_like_unit(text));
        let unit = units.pop().or(after.map(str::to_owned));
        // Some oscilloscopes put the channel in front of the value, as in `CH1:2e-9`.
        let labelled =
            cell.text().split_once(':').filter(|_| cell.text().starts_with(char::is_alphabetic));
        let text = labelled.map_or(cell.text(), |(_, value)| value.trim());
        (!text.is_empty()).then_some(NamedValue { cell, text, unit })
    }
}

impl<'a> NamedValue<'a> {
    /// The value as it is written.
    pub fn text(&self) -> &'a str {
        self.text
    }

    /// The value as a plain number.
    pub fn number(&self) -> Result<f64> {
        self.cell.number_in(self.text)
    }

    /// The value in the base unit of `quantity`, from a unit beside it or in the name's brackets.
    pub fn value(&self, quantity: &Quantity) -> Result<f64> {
        let unit = self.unit.as_deref().map(|text| self.known_unit(text, quantity)).transpose()?;
        self.cell.value_in(self.text, quantity, unit)
    }

    /// The value as the name of a unit of `quantity`, as in `Vertical Units,mV`.
    pub fn as_unit(&self, quantity: &Quantity) -> Result<Unit> {
        self.known_unit(self.text, quantity)
    }

    fn known_unit(&self, text: &str, quantity: &Quantity) -> Result<Unit> {
        quantity.unit(text).ok_or_else(|| self.cell.error(quantity.unknown(text)))
    }

    /// An error about this setting.
    pub fn error(&self, problem: impl std::fmt::Display) -> crate::error::Error {
        self.cell.error(problem)
    }
}
