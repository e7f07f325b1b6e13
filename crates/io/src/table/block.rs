//! A block of numbers under or beside an instrument's notes.

use std::ops::Range;

use super::finder::Finder;
use super::records::MOST_COLUMNS;
use super::{Cell, Column, Row, Separator, Table};
use crate::error::Result;
use crate::options::Limits;
use crate::read::reserve;
use crate::units::Quantity;

/// The columns of numbers in a [`Table`], from [`Table::block`].
#[derive(Clone, Debug)]
pub struct Block<'a> {
    table: &'a Table,
    columns: Vec<Column>,
    rows: Range<usize>,
    has_comments: bool,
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
        let finder = Finder::new(self);
        Limits::check(&self.path, "columns", finder.columns.len() as u64, MOST_COLUMNS)?;
        let rows = finder.rows().ok_or_else(|| self.error("found no rows of numbers"))?;
        let (names, units) = finder.header_above(rows.start);
        let column = |&index: &usize| Column::new(self, index, names, units);
        let columns = finder.columns.iter().map(column).collect();
        let has_comments = rows.clone().any(|index| self.row(index).is_comment());
        let block = Block { table: self, columns, rows, has_comments };
        block.check_last_number()?;
        block.check_split_decimals()?;
        Ok(block)
    }
}

impl<'a> Block<'a> {
    /// The columns that hold numbers, from left to right. There is at least one.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// The rows of numbers, without comments between them.
    pub fn rows(&self) -> impl DoubleEndedIterator<Item = Row<'a>> + Clone + use<'a> {
        let Self { table, has_comments, .. } = *self;
        let rows = self.rows.clone().map(|index| table.row(index));
        rows.filter(move |row| !(has_comments && row.is_comment()))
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
    pub fn matrix(&self, quantity: &Quantity, unit: Option<crate::units::Unit>) -> Result<Matrix> {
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
