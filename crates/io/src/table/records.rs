//! Rows under a header of named columns.

use super::{Cell, Column, HEAD_ROWS, Row, Table};
use crate::error::{Result, quoted};
use crate::options::DateOrder;
use crate::units::looks_like_unit;

/// As many columns as a spreadsheet has.
pub(super) const MOST_COLUMNS: usize = 16_384;

/// The rows of a [`Table`] under its header, from [`Table::records`].
#[derive(Clone, Debug)]
pub struct Records<'a> {
    table: &'a Table,
    header: Row<'a>,
    columns: Vec<Column>,
    first_row: usize,
}

impl Table {
    /// Finds the header, which is the row with the most columns that are `known`, and a row of
    /// units under it. `needed` completes the message "found no header with …".
    pub fn records(&self, needed: &str, known: impl Fn(&Column) -> bool) -> Result<Records<'_>> {
        // Of equal rows the first is the header, unless a wider one follows: `Unit:,T1` is a note.
        let (mut best, mut best_rank) = (None, (1, 0));
        for row in self.rows().take(HEAD_ROWS) {
            let cells = row.cells().enumerate().take(MOST_COLUMNS);
            let named = cells.filter(|(_, cell)| cell.text().contains(char::is_alphabetic));
            // Most rows of data have too few words to be worth looking up.
            let width = row.cells().len();
            if (width, width) > best_rank && (named.clone().count(), width) > best_rank {
                let score =
                    named.filter(|&(index, _)| known(&Column::new(self, index, Some(row), None)));
                let rank = (score.count(), width);
                if rank > best_rank {
                    (best, best_rank) = (Some(row), rank);
                }
            }
        }
        let Some(header) = best else {
            let first: Vec<_> = self.row(0).cells().take(12).map(|cell| cell.text()).collect();
            let first = quoted(&first.join(", "));
            return Err(
                self.error(format!("found no header with {needed}; the first row is {first}"))
            );
        };
        let width = header.cells().len();
        crate::options::Limits::check(&self.path, "columns", width as u64, MOST_COLUMNS)?;
        let units = self.rows().nth(header.index + 1).filter(|&row| self.is_units_row(row));
        let columns =
            (0..width).map(|index| Column::new(self, index, Some(header), units)).collect();
        Ok(Records { table: self, header, columns, first_row: units.unwrap_or(header).index + 1 })
    }

    /// A row without numbers, in which a unit stands over a column of them.
    fn is_units_row(&self, row: Row<'_>) -> bool {
        let below = || self.rows().skip(row.index + 1).take(HEAD_ROWS);
        let heads_numbers = |(index, cell): (usize, Cell<'_>)| {
            looks_like_unit(cell.text()) && below().any(|row| row.cell(index).is_number())
        };
        !row.cells().any(|cell| cell.is_number()) && row.cells().enumerate().any(heads_numbers)
    }
}

impl<'a> Records<'a> {
    /// Every column of the header, in order.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// The column whose [`Column::key`] is one of `keys`. Two such columns are an error.
    pub fn find(&self, keys: &[&str]) -> Result<Option<&Column>> {
        let mut found = self.columns.iter().filter(|column| keys.contains(&column.key()));
        match (found.next(), found.next()) {
            (Some(first), Some(second)) => {
                let first = quoted(first.header());
                Err(second.error(format!("it means the same as {first}; keep one of them")))
            }
            (first, _) => Ok(first),
        }
    }

    /// As [`Records::find`], for a column that must be there.
    pub fn require(&self, keys: &[&str]) -> Result<&Column> {
        self.find(keys)?.ok_or_else(|| {
            let found: Vec<_> = self.columns.iter().take(20).map(|c| quoted(c.header())).collect();
            let needed = quoted(keys.first().copied().unwrap_or_default());
            self.header.error(format!("a column {needed} is needed; found {}", found.join(", ")))
        })
    }

    /// The rows of data, without comments, totals and repeats of the header. A row that has more
    /// cells than the header, or in which the file stops short, is an error of its own.
    pub fn rows(&self) -> impl Iterator<Item = Result<Row<'a>>> {
        self.data().map(|row| row.check_width(self.header).map(|()| row))
    }

    /// The order of day and month in a column, for [`Cell::date`]: the option if one is set, or
    /// else what the column's dates show. An error if they could all be read both ways.
    pub fn date_order(&self, column: &Column) -> Result<DateOrder> {
        self.table.date_order(column.header(), self.data().map(|row| row.cell(column.index())))
    }

    fn data(&self) -> impl Iterator<Item = Row<'a>> {
        let texts = |row: Row<'a>| row.cells().map(|cell| cell.text());
        (self.table.rows().skip(self.first_row)).filter(move |&row| {
            !(row.is_comment()
                || row.is_rule()
                || row.is_summary()
                || texts(row).eq(texts(self.header)))
        })
    }
}
