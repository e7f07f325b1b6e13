//! Telling a block of numbers, and its header, from the notes around it.

use std::collections::BTreeMap;
use std::ops::Range;

use super::records::MOST_COLUMNS;
use super::{Cell, HEAD_ROWS, Row, Table};
use crate::units::looks_like_unit;

/// How many rows are asked which columns hold the numbers.
const SAMPLE_ROWS: usize = 15;
/// The longest run of rows of bare numbers that is still taken as part of the notes.
const NUMBERS_IN_NOTES: usize = 2;

pub(super) struct Finder<'a> {
    table: &'a Table,
    /// The columns that most often hold numbers together, in the latter half of the table.
    pub columns: Vec<usize>,
}

impl<'a> Finder<'a> {
    pub fn new(table: &'a Table) -> Self {
        let has_value = |row: Row<'_>| row.cells().any(|cell| cell.is_value());
        let end = table.rows().rposition(has_value).map_or(0, |last| last + 1);
        let mut votes = BTreeMap::<Vec<usize>, usize>::new();
        for index in (end / 2..end).rev().step_by(end / (2 * SAMPLE_ROWS) + 1) {
            let cells = table.row(index).cells().enumerate().filter(|(_, cell)| cell.is_value());
            let columns: Vec<_> = cells.map(|(column, _)| column).take(MOST_COLUMNS + 1).collect();
            let weight = columns.len() * columns.len();
            *votes.entry(columns).or_default() += weight;
        }
        let winner = votes.into_iter().max_by_key(|&(_, votes)| votes);
        Self { table, columns: winner.map(|(columns, _)| columns).unwrap_or_default() }
    }

    /// The rows of the block. Damaged rows at its ends belong to it, so that they are reported
    /// and not passed over.
    pub fn rows(&self) -> Option<Range<usize>> {
        self.columns.first()?;
        let is_last = |row: Row<'a>| {
            let begins_number =
                self.first(row).text().starts_with(|c: char| c == '-' || c.is_ascii_digit());
            ((self.is_data(row) || self.is_spoilt(row)) && !row.is_summary())
                || (row.is_unfinished() && begins_number)
        };
        let last = self.table.rows().rfind(|&row| is_last(row))?;
        let mut start = 0;
        loop {
            start += self.table.rows().skip(start).position(|row| self.is_data(row))?;
            match self.numbers_in_notes(start, last) {
                Some(length) => start += length,
                None => break,
            }
        }
        start -= usize::from(start > 0 && self.is_spoilt(self.table.row(start - 1)));
        (start <= last.index).then_some(start..last.index + 1)
    }

    /// The length of the run of numbers at `start`, if it is part of the notes and not the data.
    fn numbers_in_notes(&self, start: usize, last: Row<'a>) -> Option<usize> {
        let from = |start| self.table.rows().skip(start).take(HEAD_ROWS);
        // Any number of settings may follow one another, each with its name to the left.
        let named =
            from(start).take_while(|&row| self.is_named(row) && !self.is_named(last)).count();
        let mut run = from(start).take(named.max(NUMBERS_IN_NOTES) + 1);
        let length = run.position(|row| !self.is_data(row) && !row.is_comment())?;
        // What ends the run is a header, unless it looks like one spoilt number.
        let after = self.first(self.table.row(start + length));
        let is_damage = named == 0
            && self.is_full(self.table.row(start))
            && (after.is_failed_value() || after.text().ends_with(|c: char| c.is_ascii_digit()));
        let more_data = from(start + length).any(|row| self.is_full(row));
        (more_data && !is_damage && start <= HEAD_ROWS).then_some(length)
    }

    /// The rows of names and of units above the row `start`.
    pub fn header_above(&self, start: usize) -> (Option<Row<'a>>, Option<Row<'a>>) {
        let has_units = |row| self.cells(row).any(|cell| looks_like_unit(cell.text()));
        let mut above = self.table.rows().take(start).rev().filter(|row| !row.is_rule());
        // Above a single column every title looks like a header, so only the nearest row counts.
        let reach = if self.columns.len() == 1 { 1 } else { 4 };
        let nearest = above.by_ref().take(reach).find(|&row| self.is_header(row) || has_units(row));
        let nearest = nearest.filter(|&row| self.is_wordy(row));
        match (above.next().filter(|&row| self.is_header(row)), nearest) {
            (Some(names), Some(units)) if self.are_units(names, units) => {
                (Some(names), Some(units))
            }
            _ => (nearest, None),
        }
    }

    /// A title fills one cell; a header may leave out only the name of a column of row numbers.
    fn is_header(&self, row: Row<'a>) -> bool {
        let is_setting = |text: &str| {
            let value = text.split_once([':', '=']).map_or("", |(_, value)| value.trim_start());
            value.starts_with(char::is_numeric)
        };
        let names = self.cells(row).filter(|cell| !cell.is_empty() && !is_setting(cell.text()));
        let named = names.count();
        named == self.columns.len() || named > 1 || (named == 1 && self.first(row).is_empty())
    }

    /// One odd word among units is an unknown unit, unless the row reads like `Time,Volt`.
    fn are_units(&self, names: Row<'a>, units: Row<'a>) -> bool {
        let texts = || self.cells(units).map(|cell| cell.text()).filter(|text| !text.is_empty());
        let is_name =
            |text: &str| ["time", "freq"].iter().any(|name| text.to_lowercase().starts_with(name));
        let is_telling = |text: &str| text.len() > 1 && looks_like_unit(text);
        texts().all(looks_like_unit)
            || (self.is_wordy(names) && !texts().any(is_name) && texts().any(is_telling))
    }

    fn is_data(&self, row: Row<'a>) -> bool {
        let (values, first) = (self.cells(row).filter(Cell::is_value).count(), self.first(row));
        // Dashes without any number beside them are a rule, or part of a row of units.
        let is_rule = values == 0 && first.text().trim_matches('-').is_empty();
        let has_failed = first.is_failed_value() && !is_rule;
        !row.is_comment() && (first.is_value() || has_failed || 2 * values > self.columns.len())
    }

    /// Numbers after a first cell that is empty or reads like `ca. 7`.
    fn is_spoilt(&self, row: Row<'a>) -> bool {
        // `,0` is the header that pandas gives a single column.
        self.cells(row).any(|cell| cell.is_value() && cell.text() != "0")
            && !row.is_comment()
            && self.first(row).text().chars().last().is_none_or(|c| c.is_ascii_digit())
    }

    fn is_full(&self, row: Row<'a>) -> bool {
        self.cells(row).all(|cell| cell.is_value())
    }

    fn is_wordy(&self, row: Row<'a>) -> bool {
        !self.cells(row).any(|cell| cell.is_number())
    }

    fn is_named(&self, row: Row<'a>) -> bool {
        let left = self.columns[0].checked_sub(1);
        left.is_some_and(|left| row.cell(left).text().starts_with(char::is_alphabetic))
    }

    fn first(&self, row: Row<'a>) -> Cell<'a> {
        row.cell(self.columns[0])
    }

    fn cells(&self, row: Row<'a>) -> impl Iterator<Item = Cell<'a>> {
        self.columns.iter().map(move |&column| row.cell(column))
    }
}
