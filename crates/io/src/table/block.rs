//! A block of numbers under or beside an instrument's notes.

use std::collections::BTreeMap;
use std::ops::Range;

use super::records::MOST_COLUMNS;
use super::{Cell, Column, HEAD_ROWS, Row, Separator, Table};
use crate::read::reserve;
use crate::units::looks_like_unit;
use crate::{Limits, Quantity, Result};

/// How many rows are asked which columns hold the numbers.
const SAMPLE_ROWS: usize = 15;
/// The longest run of rows of numbers that is still taken as part of the notes.
const NUMBERS_IN_NOTES: usize = 2;

/// The columns of numbers in a [`Table`], from [`Table::block`].
#[derive(Clone, Debug)]
pub struct Block<'a> {
    table: &'a Table,
    columns: Vec<Column>,
    rows: Range<usize>,
}

/// A rectangle of numbers, from [`Block::matrix`].
#[derive(Clone, Debug, PartialEq)]
pub struct Matrix {
    /// The number of columns.
    pub width: usize,
    /// The number of rows.
    pub height: usize,
    /// The numbers, row after row.
    pub values: Vec<f64>,
}

impl Table {
    /// Finds the block of numbers, with its header and row of units if it has them. Notes may
    /// stand above, beside or below it. A gap or a word inside it is an error when it is read.
    pub fn block(&self) -> Result<Block<'_>> {
        let indices = self.numeric_columns();
        Limits::check(&self.path, "columns", indices.len() as u64, MOST_COLUMNS)?;
        let Some(rows) = self.numeric_rows(&indices) else {
            return Err(self.error("found no rows of numbers"));
        };
        let (names, units) = self.header_above(rows.start, &indices);
        let columns = indices.iter().map(|&index| Column::new(self, index, names, units)).collect();
        let block = Block { table: self, columns, rows };
        block.check_last_number()?;
        block.check_split_decimals()?;
        Ok(block)
    }

    /// The columns that most often hold numbers together, in the latter half of the table.
    fn numeric_columns(&self) -> Vec<usize> {
        let has_value = |row: &Row<'_>| row.cells().any(|cell| cell.is_value());
        let end = self.rows().rposition(|row| has_value(&row)).map_or(0, |last| last + 1);
        let mut votes = BTreeMap::<Vec<usize>, usize>::new();
        for index in (end / 2..end).rev().step_by(end / (2 * SAMPLE_ROWS) + 1) {
            let cells = self.row(index).cells().enumerate().filter(|(_, cell)| cell.is_value());
            let columns: Vec<_> = cells.map(|(column, _)| column).take(MOST_COLUMNS + 1).collect();
            let weight = columns.len() * columns.len();
            *votes.entry(columns).or_default() += weight;
        }
        votes
            .into_iter()
            .max_by_key(|&(_, votes)| votes)
            .map(|(columns, _)| columns)
            .unwrap_or_default()
    }

    fn numeric_rows(&self, columns: &[usize]) -> Option<Range<usize>> {
        let first_column = *columns.first()?;
        let count = |row: Row<'_>, test: fn(&Cell<'_>) -> bool| {
            columns.iter().filter(|&&column| test(&row.cell(column))).count()
        };
        // A damaged row belongs to the data too, so that it is reported and not passed over.
        let is_data = |row: Row<'_>| {
            let (values, first) = (count(row, |cell| cell.is_value()), row.cell(first_column));
            // Dashes without any number beside them are a rule, or part of a row of units.
            let is_rule = values == 0 && first.text().trim_matches('-').is_empty();
            !row.is_comment()
                && (first.is_value()
                    || 2 * values > columns.len()
                    || (first.is_failed_value() && !is_rule))
        };
        let is_full = |row: Row<'_>| count(row, |cell| cell.is_value()) == columns.len();
        let mut start = 0;
        loop {
            start += self.rows().skip(start).position(is_data)?;
            // Any number of settings may follow one another, each with its name to the left.
            let is_named = |row: &Row<'_>| {
                first_column > 0
                    && row.cell(first_column - 1).text().starts_with(char::is_alphabetic)
            };
            let named = self.rows().skip(start).take(HEAD_ROWS).take_while(is_named).count();
            let run = || self.rows().skip(start).take(named.max(NUMBERS_IN_NOTES) + 1);
            let Some(length) = run().position(|row| !is_data(row) && !row.is_comment()) else {
                break;
            };
            let more_data = self.rows().skip(start + length).take(HEAD_ROWS).any(is_full);
            // One spoilt number is damage to report; a row without any digit is a header.
            let spoilt = self
                .row(start + length)
                .cell(first_column)
                .text()
                .ends_with(|c: char| c.is_ascii_digit());
            if !more_data || (spoilt && is_full(self.row(start))) || start > HEAD_ROWS {
                break;
            }
            start += length;
        }
        let is_spoilt = |row: Row<'_>| {
            let first = row.cell(first_column).text();
            // `,0` is the header that pandas gives a single column.
            let has_value = count(row, |cell| cell.is_value() && cell.text() != "0") > 0;
            has_value
                && !row.is_comment()
                && first.chars().last().is_none_or(|c| c.is_ascii_digit())
        };
        start -= usize::from(start > 0 && is_spoilt(self.row(start - 1)));
        let is_cut = |row: Row<'_>| {
            row.is_unfinished()
                && row
                    .cell(first_column)
                    .text()
                    .starts_with(|c: char| c == '-' || c.is_ascii_digit())
        };
        let last = self.rows().rposition(|row| {
            ((is_data(row) || is_spoilt(row)) && !row.is_summary()) || is_cut(row)
        })?;
        (start <= last).then_some(start..last + 1)
    }

    /// The rows of names and of units above the row `start`.
    fn header_above(&self, start: usize, columns: &[usize]) -> (Option<Row<'_>>, Option<Row<'_>>) {
        fn cells<'a>(row: Row<'a>, columns: &[usize]) -> impl Iterator<Item = Cell<'a>> {
            columns.iter().map(move |&column| row.cell(column))
        }
        // A title fills one cell; a header may leave out only the name of a column of row numbers.
        let is_header = |&row: &Row<'_>| {
            let is_setting = |text: &str| {
                text.split_once([':', '='])
                    .is_some_and(|(_, value)| value.trim_start().starts_with(char::is_numeric))
            };
            let named = cells(row, columns)
                .filter(|cell| !cell.is_empty() && !is_setting(cell.text()))
                .count();
            named == columns.len() || named > 1 || (named == 1 && row.cell(columns[0]).is_empty())
        };
        let is_wordy = |&row: &Row<'_>| !cells(row, columns).any(|cell| cell.is_number());
        let has_units =
            |&row: &Row<'_>| cells(row, columns).any(|cell| looks_like_unit(cell.text()));
        // One odd word among units is an unknown unit, unless the row reads like `Time,Volt`.
        let are_units = |names: Row<'_>, units: Row<'_>| {
            let texts =
                || cells(units, columns).map(|cell| cell.text()).filter(|text| !text.is_empty());
            let is_name = |text: &str| {
                ["time", "freq"].iter().any(|name| text.to_lowercase().starts_with(name))
            };
            texts().all(looks_like_unit)
                || (is_wordy(&names)
                    && !texts().any(is_name)
                    && texts().any(|text| text.len() > 1 && looks_like_unit(text)))
        };

        let mut above = self.rows().take(start).rev().filter(|row| !row.is_rule()).take(4);
        let nearest = above.find(|row| is_header(row) || has_units(row)).filter(is_wordy);
        match (above.next().filter(is_header), nearest) {
            (Some(names), Some(units)) if are_units(names, units) => (Some(names), Some(units)),
            _ => (nearest, None),
        }
    }
}

impl<'a> Block<'a> {
    /// The columns that hold numbers, from left to right. There is at least one.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// The rows of numbers, without comments between them.
    pub fn rows(&self) -> impl DoubleEndedIterator<Item = Row<'a>> + Clone + use<'a> {
        let table = self.table;
        self.rows.clone().map(|index| table.row(index)).filter(|row| !row.is_comment())
    }

    /// The rows above the numbers: titles, notes and the header.
    pub fn preamble(&self) -> impl DoubleEndedIterator<Item = Row<'a>> + Clone + use<'a> {
        self.table.rows().take(self.rows.start)
    }

    /// A column's numbers as they are written.
    pub fn numbers(&self, column: &Column) -> Result<Vec<f64>> {
        self.collect(column, |cell| cell.number())
    }

    /// A column's numbers in the base unit of `quantity`, which they are taken to be in if the
    /// column states no unit. A unit that is not known is an error.
    pub fn values(&self, column: &Column, quantity: &Quantity) -> Result<Vec<f64>> {
        let unit = column.unit(quantity)?;
        self.collect(column, |cell| cell.value(quantity, unit))
    }

    /// The whole block as a rectangle, without a first row or column that only counts the
    /// others. A unit beside a number is honoured; the rest are in `unit`, or the base unit.
    pub fn matrix(&self, quantity: &Quantity, unit: Option<crate::Unit>) -> Result<Matrix> {
        let (first, last) = (self.columns[0].index(), self.columns[self.columns.len() - 1].index());
        let top = self.table.row(self.rows.start);
        let numbered = |from| counts((from..=last).map(|column| top.cell(column)));
        let rows = self.rows().skip(usize::from(numbered(first) || numbered(first + 1)));
        let first = first + usize::from(counts(rows.clone().map(|row| row.cell(first))));
        let (width, height) = (last + 1 - first, rows.clone().count());
        let limit = self.table.options.limits.pixels;
        Limits::check(&self.table.path, "pixels", width as u64 * height as u64, limit)?;
        let mut values = Vec::new();
        reserve(&mut values, (width * height).min(self.table.cells.len()), &self.table.path)?;
        for row in rows {
            if row.cell(last + 1).is_number() {
                return Err(
                    row.error(format!("found more numbers than the {width} of the other rows"))
                );
            }
            for column in first..=last {
                values.push(row.cell(column).value(quantity, unit)?);
            }
        }
        Ok(Matrix { width, height, values })
    }

    fn collect<T>(&self, column: &Column, read: impl Fn(Cell<'a>) -> Result<T>) -> Result<Vec<T>> {
        let mut values = Vec::new();
        reserve(&mut values, self.rows.len(), &self.table.path)?;
        for row in self.rows() {
            values.push(read(row.cell(column.index()))?);
        }
        Ok(values)
    }

    /// A file that stops inside its last number leaves fewer digits than the rows above have.
    fn check_last_number(&self) -> Result<()> {
        const WITNESSES: usize = 12;
        let column = self.columns[self.columns.len() - 1].index();
        let decimals = |row: Row<'_>| {
            row.cell(column).text().rsplit_once(['.', ',']).map_or(0, |(_, d)| d.len())
        };
        let last = self.table.row(self.rows.end - 1);
        if !last.is_unfinished() || last.slots > column + 1 {
            return Ok(());
        }
        let above: Vec<_> = self.rows().rev().skip(1).take(WITNESSES).map(decimals).collect();
        // Where zeros at the end are written out, a shorter number cannot be a rounder one.
        let keeps_zeros = self.rows().rev().skip(1).take(4 * WITNESSES).any(|row| {
            let text = row.cell(column).text();
            decimals(row) > 1 && (text.ends_with('0') || text.contains(['e', 'E']))
        });
        if above.len() == WITNESSES
            && keeps_zeros
            && above.iter().all(|&d| d == above[0] && d > decimals(last))
        {
            return Err(last.error("the file seems cut short: it stops inside a row of numbers"));
        }
        Ok(())
    }

    /// Decimal commas between commas split each number in two, under too few names.
    fn check_split_decimals(&self) -> Result<()> {
        let named = self.columns.iter().filter(|column| !column.header().is_empty()).count();
        let is_whole = |row: Row<'_>| row.cells().all(|cell| !cell.text().contains(['.', ',']));
        let unnamed_at_end = self.columns[self.columns.len() - 1].header().is_empty();
        if self.table.separator == Separator::Byte(b',')
            && named > 1
            && unnamed_at_end
            && self.rows().all(is_whole)
        {
            return Err(self.table.row(self.rows.start).error(format!(
                "found {} whole numbers under {named} names, as if commas were both the separator \
                 and the decimal mark; export the file with semicolons or decimal points",
                self.columns.len()
            )));
        }
        Ok(())
    }
}

/// Whether cells count up one by one from 0 or 1.
fn counts<'a>(cells: impl Iterator<Item = Cell<'a>> + Clone) -> bool {
    let from =
        |start: usize| cells.clone().zip(start..).all(|(cell, n)| cell.text().parse() == Ok(n));
    cells.clone().nth(2).is_some() && (from(0) || from(1))
}
