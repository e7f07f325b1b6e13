//! Rows under a header of named columns.

use super::{Cell, Column, HEAD_ROWS, Row, Table, date};
use crate::error::quoted;
use crate::setting::Setting;
use crate::units::looks_like_unit;
use crate::{DateOrder, Error, Result};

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
            if (named.clone().count(), row.cells().len()) > best_rank {
                let score =
                    named.filter(|&(index, _)| known(&Column::new(self, index, Some(row), None)));
                let rank = (score.count(), row.cells().len());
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
        crate::Limits::check(&self.path, "columns", width as u64, MOST_COLUMNS)?;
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
        self.data().map(|row| {
            let (found, needed) = (row.cells().len(), self.header.slots);
            if found > needed && self.table.sheet.is_none() {
                Err(row.error(format!(
                    "found {found} cells under a header of {needed}; put quotes around any cell \
                     that holds the separator, such as a decimal comma"
                )))
            } else if row.is_unfinished() && row.slots < self.columns.len() {
                let found = row.slots;
                Err(row.error(format!("found {found} of {needed} cells; the file seems cut short")))
            } else {
                Ok(row)
            }
        })
    }

    /// The order of day and month in a column, for [`Cell::date`]: the option if one is set, or
    /// else what the column's dates show. An error if they could all be read both ways.
    pub fn date_order(&self, column: &Column) -> Result<DateOrder> {
        if let Some(order) = self.table.options.date_order {
            return Ok(order);
        }
        let (mut day_first, mut month_first, mut either) = (None, None, None);
        for row in self.data() {
            let text = row.cell(column.index()).text();
            let orders = [DateOrder::DayFirst, DateOrder::MonthFirst];
            let example = match orders.map(|order| date::parse(text, order)) {
                [Some(_), None] => &mut day_first,
                [None, Some(_)] => &mut month_first,
                [a, b] if a != b => &mut either,
                _ => continue,
            };
            example.get_or_insert((row.line(), text));
        }
        let header = column.header().to_lowercase();
        let (line, problem) = match (day_first, month_first, either) {
            (Some((line, a)), Some((other, b)), _) => {
                let (a, b) = (quoted(a), quoted(b));
                (
                    line,
                    format!("{a} has the day first, but {b} on line {other} has the month first"),
                )
            }
            (None, Some(_), _) => return Ok(DateOrder::MonthFirst),
            (None, None, Some(_)) if header.contains("mm/dd") => return Ok(DateOrder::MonthFirst),
            // Dates with points between their parts have the day first wherever they are usual.
            (None, None, Some((line, text)))
                if !header.contains("dd/mm") && text.matches('.').count() < 2 =>
            {
                (line, format!("the date {} may have the day or the month first", quoted(text)))
            }
            _ => return Ok(DateOrder::DayFirst),
        };
        Err(Error::Ambiguous {
            place: self.table.place(Some(line)),
            problem,
            setting: Setting::DateOrder,
        })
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
