//! A column's name and unit.

use super::{Row, Table};
use crate::error::{Error, Place, Result, quoted};
use crate::names::plain;
use crate::units::{Quantity, Unit};

/// How much of a header is looked at, in characters.
const LONGEST_HEADER: usize = 400;

/// A column of a table, with what its header says.
#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    index: usize,
    header: String,
    name: String,
    key: String,
    units: Vec<String>,
    place: Place,
}

impl Column {
    pub(super) fn new(
        table: &Table,
        index: usize,
        names: Option<Row<'_>>,
        units: Option<Row<'_>>,
    ) -> Self {
        let header = names.map_or("", |row| row.cell(index).text());
        let (name, mut stated) = split_header(header);
        if let Some(row) = units {
            let (bare, bracketed) = split_header(row.cell(index).text());
            stated.extend(bracketed.into_iter().chain([bare]));
        }
        stated.retain(|unit| !matches!(unit.as_str(), "" | "-" | "–" | "—" | "Value"));
        let place = table.place(names.or(units).map(Row::line));
        Self { index, header: header.to_owned(), key: key(&name), name, units: stated, place }
    }

    /// The position in a row, from 0, for [`Row::cell`].
    #[inline]
    pub fn index(&self) -> usize {
        self.index
    }

    /// The header as it is written, such as `Acid No. (mg KOH/g)`. Empty if there is none.
    pub fn header(&self) -> &str {
        &self.header
    }

    /// The header without what is in brackets: `Acid No.`
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The letters and digits of the name in lower case, for matching: `acidno`.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// What stands in the header's brackets and in the row of units, in that order.
    pub fn stated_units(&self) -> &[String] {
        &self.units
    }

    /// The column's unit: in brackets, in the row of units, or at the end of its name
    /// (`freq_kHz`, `t/ms`, `CH1mV`, `IFT mN/m`). None if it states none, and an error if it states one
    /// that is not a unit of `quantity`.
    pub fn unit(&self, quantity: &Quantity) -> Result<Option<Unit>> {
        let ends_word = |c: char| c.is_ascii_digit() || " _/,-".contains(c);
        let word_starts = self.name.match_indices(ends_word).map(|(at, _)| at + 1);
        let endings = [0].into_iter().chain(word_starts).map(|at| &self.name[at..]);
        // `(mg/kg, D1533)` and `(% at 25 °C)` hold a unit among other things.
        let parts = self.units.iter().flat_map(|text| {
            let before_condition = text.split(" at ").take(1);
            [text.as_str()].into_iter().chain(text.split([',', ';', '@'])).chain(before_condition)
        });
        let known = parts.chain(endings).find_map(|text| quantity.unit(text));
        match (known, self.units.last()) {
            (None, Some(stated)) => Err(self.error(quantity.unknown(stated))),
            _ => Ok(known),
        }
    }

    /// An error about this column.
    pub fn error(&self, problem: impl std::fmt::Display) -> Error {
        let name = if self.header.is_empty() {
            (self.index + 1).to_string()
        } else {
            quoted(&self.header)
        };
        Error::Content { place: self.place.clone(), problem: format!("column {name}: {problem}") }
    }
}

/// Splits a header into its name and what stands in each pair of brackets.
pub fn split_header(header: &str) -> (String, Vec<String>) {
    let (mut name, mut bracketed, mut depth) = (String::new(), Vec::<String>::new(), 0);
    for c in header.trim_start_matches(['#', '!']).chars().take(LONGEST_HEADER).map(plain) {
        match (c, bracketed.last_mut()) {
            ('(' | '[' | '{', _) if depth == 0 => {
                depth = 1;
                bracketed.push(String::new());
                name.push(' ');
            }
            (')' | ']' | '}', _) if depth == 1 => depth = 0,
            (_, Some(inside)) if depth > 0 => {
                depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
                inside.push(c);
            }
            _ => name.push(c),
        }
    }
    let tidy = |text: &String| text.split_whitespace().collect::<Vec<_>>().join(" ");
    (tidy(&name), bracketed.iter().map(tidy).collect())
}

pub(super) fn key(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
