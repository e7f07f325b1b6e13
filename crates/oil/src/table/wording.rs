//! Telling headers and the lines of certificates from other rows, by their words.

use trafodiag_io::{Cell, Row, Table};

use super::header::{Fit, Header};
use super::heading::Headers;
use super::meaning::Meaning;
use super::notes::{is_name, statements};
use super::vocabulary::{List, Word, scan, spell};
use crate::test::Test;

/// How many rows may make one header, or lie between a certificate's header and its first known test.
const HEADER_ROWS: usize = 3;

pub(super) fn filled(row: Row<'_>) -> impl Iterator<Item = Cell<'_>> + Clone {
    row.cells().filter(|cell| !cell.is_empty())
}

/// A row, with what each of its cells would mean as a header.
pub(super) struct Wording<'a, 'h> {
    sheet: &'a Table,
    headers: &'h Headers,
    row: Row<'a>,
    words: Vec<(Cell<'a>, Header)>,
    /// The tests that it names, with their columns. A formula beside its gas's name counts once.
    tests: Vec<(Test, usize)>,
}

impl<'a, 'h> Wording<'a, 'h> {
    pub fn of(sheet: &'a Table, row: Row<'a>, headers: &'h Headers) -> Self {
        let words = headers.of_row(row);
        let tests = words.iter().filter_map(|(cell, header)| Some((header.test()?, cell.column())));
        let mut tests: Vec<_> = tests.collect();
        tests.dedup_by_key(|entry| entry.0);
        Self { sheet, headers, row, words, tests }
    }

    fn below(&self) -> impl Iterator<Item = Row<'a>> + use<'a> {
        let sheet = self.sheet;
        (self.row.index() + 1..sheet.rows().len()).map(move |index| sheet.row(index))
    }

    fn results(&self) -> usize {
        filled(self.row).filter(Cell::is_result).count()
    }

    fn is_over_results(&self) -> bool {
        self.below().take(1).flat_map(filled).any(|cell| cell.is_result())
    }

    fn column_on(&self, list: List) -> Option<usize> {
        self.words.iter().find(|(cell, _)| list.has(cell.text())).map(|(cell, _)| cell.column())
    }

    /// Whether this names a frequency, under which `H2` would be a terminal.
    pub fn is_instruments(&self) -> bool {
        let names = |cell: Cell| {
            cell.text().len() < 40 && scan(cell.text()).first() == Some(&Some(Word::Instrument))
        };
        // A nameplate gives a frequency too.
        let is_mains =
            filled(self.row).any(|cell| ["50", "60"].iter().any(|hz| cell.text().starts_with(hz)));
        self.row.cells().take(2).any(names)
            && self.tests.iter().all(|&(test, _)| test == Test::Hydrogen)
            && !is_mains
    }

    /// Whether this is the name of a test with its result to the right.
    fn has_test_and_result(&self) -> bool {
        self.tests.first().is_some_and(|&(_, column)| {
            filled(self.row).any(|cell| cell.column() > column && cell.is_result())
                && self.tests.len() <= self.results() + 1
        })
    }

    /// Whether this is a line of a certificate, perhaps of a test that was not done.
    pub fn is_line(&self, in_certificate: bool) -> bool {
        let [(test, column)] = self.tests[..] else { return self.has_test_and_result() };
        let says_whose =
            |header: &Header| matches!(header.meaning(), Some(Meaning::Unit | Meaning::Date));
        let is_over_another = || {
            let next = self
                .below()
                .next()
                .and_then(|next| self.headers.parse(next.cell(column).text()).test());
            next.is_some_and(|next| next != test) && self.is_over_results()
        };
        self.has_test_and_result()
            || (!self.words.iter().any(|(_, header)| says_whose(header))
                && (in_certificate || is_over_another()))
    }

    /// Whether this heads a certificate, as `Test, Unit, Result` does.
    pub fn heads_certificate(&self) -> bool {
        let (tests, results) = (self.column_on(List::Tests), self.column_on(List::Results));
        let has_units = || self.words.len() > 2 && self.column_on(List::Units) > Some(0);
        let is_over_lines = || {
            let mut below = self.below().take(HEADER_ROWS);
            below.any(|row| Self::of(self.sheet, row, self.headers).has_test_and_result())
        };
        self.tests.is_empty()
            && filled(self.row).count() > 1
            && ((tests.is_some() && results.is_some())
                || ((tests.or(results).is_some() || has_units()) && is_over_lines()))
    }

    /// Whether this heads a table. `open` are the columns of results of the table that it would end.
    pub fn heads_table(&self, open: Option<&[usize]>) -> bool {
        let named: Vec<_> =
            self.words.iter().filter(|(_, header)| header.meaning().is_some()).collect();
        let is_day = |cell: &Cell| cell.is_date() && !cell.text().contains(char::is_alphabetic);
        if self.results() >= named.len().max(1) || self.words.iter().any(|(cell, _)| is_day(cell)) {
            return false;
        }
        let is_over_results = self.is_over_results();
        let has_test = named.iter().any(|(_, header)| {
            header.test().is_some()
                && (named.len() > 1 || header.fit() != Some(Fit::Loose) || is_over_results)
        });
        let has_name = self
            .words
            .iter()
            .any(|(cell, header)| header.meaning().is_none() && is_name(cell.text()));
        if let Some(columns) = open {
            // Words where the results should be head another table, even in a language that is not known.
            let cells = columns.iter().map(|&column| self.row.cell(column));
            let mut texts: Vec<_> =
                cells.filter(|cell| !cell.is_missing()).map(|cell| cell.text()).collect();
            texts.dedup();
            if texts.len() > 1 && is_over_results && !is_name(self.words[0].0.text()) {
                return true;
            }
            let is_mostly_tests =
                has_test && is_over_results && 2 * named.len() >= self.words.len();
            if (named.len() < 2 && !is_mostly_tests)
                || (has_name && self.tests.len() < 2 && !is_mostly_tests)
            {
                return false;
            }
        }
        // A register has no test to show by, and must be told from notes such as `Transformer,T1`.
        let name = named
            .iter()
            .find(|(_, header)| matches!(header.meaning(), Some(Meaning::Unit | Meaning::Serial)));
        let is_over_names = name.zip(self.below().next()).is_some_and(|((cell, _), next)| {
            let below = next.cell(cell.column()).text();
            let header = self.headers.parse(below);
            !below.ends_with(':')
                && header != Header::Needless
                && !matches!(header.fit(), Some(Fit::Exact(_)))
        });
        let are_neighbours =
            named.windows(2).any(|pair| pair[0].0.column() + 1 == pair[1].0.column());
        let is_note = self.words.iter().any(|(cell, _)| cell.text().contains(':'))
            || (has_name && !are_neighbours && self.words.len().is_multiple_of(2));
        has_test
            || (is_over_names
                && !is_note
                && self.words.len() > 1
                && (are_neighbours || is_over_results))
    }

    /// This row and those under it that hold more of its header.
    pub fn with_lower_rows(&self) -> Vec<Row<'a>> {
        let lower =
            self.below().take(HEADER_ROWS - 1).take_while(|&next| self.is_continued_by(next));
        [self.row].into_iter().chain(lower).collect()
    }

    /// Whether `next` holds tests, units, methods or conditions, and no results.
    fn is_continued_by(&self, next: Row<'a>) -> bool {
        use Word::{Astm, Celsius, Gap, Iec, Standard, Unit};
        let qualifies =
            |word: &Word| matches!(word, Unit(_) | Iec | Astm | Standard | Celsius(_) | Gap(_));
        let is_part = |cell: Cell| {
            let above = self.headers.parse(self.row.cell(cell.column()).text()).meaning();
            let takes_unit =
                matches!(above, None | Some(Meaning::Test(_) | Meaning::Voltage | Meaning::Rating));
            let is_qualifier = || {
                cell.text().len() < 60
                    && spell(cell.text()).is_some_and(|words| words.iter().any(qualifies))
            };
            self.headers.parse(cell.text()).test().is_some() || (takes_unit && is_qualifier())
        };
        // `25 °C` is a condition here, and no result.
        let is_result = |cell: Cell| cell.is_result() && !cell.text().ends_with(['C', 'F']);
        !filled(next).any(|cell| is_result(cell) || cell.is_date()) && filled(next).any(is_part)
    }
}

/// Whether `above` holds titles over the columns of `header`, and is no title or note of the whole table.
pub(super) fn is_upper_row(above: Row, header: Row, headers: &Headers) -> bool {
    let is_note = |cell: Cell| cell.is_number() || cell.is_date() || cell.text().contains(':');
    let is_over_a_part = |title: Cell| {
        let first = filled(header).next().map(|cell| cell.column());
        Some(title.column()) > first
            && !header.cell(title.column()).is_empty()
            && title.text().len() < 40
            && !is_name(title.text())
    };
    let names_something =
        || statements(above, headers).iter().any(|statement| is_name(statement.value.text()));
    !filled(above).any(is_note)
        && if filled(above).count() == 1 {
            filled(above).all(is_over_a_part)
        } else {
            !names_something()
        }
}
