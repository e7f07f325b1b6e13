//! Finding the tables and certificates on a sheet.

use trafodiag_io::{Cell, Row, Table};

use super::header::{Fit, Header};
use super::heading::{Headers, Heading};
use super::meaning::Meaning;
use super::notes::{is_name, statements};
use super::vocabulary::{List, Word, scan, spell};
use crate::test::Test;

/// How many rows are searched for the first header, and how many make one header.
const HEAD_ROWS: usize = 256;
const HEADER_ROWS: usize = 3;

/// One table or certificate, with the titles and notes above and among its rows.
pub(super) struct Section<'a> {
    /// A certificate has none: its tests run down the rows.
    pub header: Vec<Row<'a>>,
    pub headings: Vec<Heading>,
    /// By their index on the sheet.
    pub rows: Vec<u32>,
    pub notes: Vec<Row<'a>>,
}

impl Section<'_> {
    pub fn is_certificate(&self) -> bool {
        self.header.is_empty()
    }
}

/// Every row of a sheet, in a section or beside them.
#[derive(Default)]
pub(super) struct Layout<'a> {
    pub sections: Vec<Section<'a>>,
    /// The notes after the last section.
    pub footer: Vec<Row<'a>>,
    /// Totals, averages and limits.
    pub asides: Vec<Row<'a>>,
}

pub(super) fn find<'a>(sheet: &'a Table, headers: &Headers) -> Layout<'a> {
    let mut scanner = Scanner {
        sheet,
        headers,
        layout: Layout::default(),
        open: Open::Nothing,
        at: 0,
        list_header: None,
    };
    while let Some(row) = scanner.row_at(scanner.at) {
        scanner.at += 1;
        let is_searching = scanner.layout.sections.is_empty();
        if is_searching && (scanner.at > HEAD_ROWS || is_instruments(row, headers)) {
            break;
        }
        scanner.take(row);
    }
    scanner.layout
}

/// Whether a row names a frequency, under which `H2` would be a terminal.
fn is_instruments(row: Row, headers: &Headers) -> bool {
    let names = |cell: Cell| scan(cell.text()).first() == Some(&Some(Word::Instrument));
    let mut words = row.cells().take(2).filter(|cell| cell.text().len() < 40);
    let tests = || headers.of_row(row).into_iter().filter_map(|(_, header)| header.test());
    // A nameplate gives a frequency too.
    words.any(names)
        && tests().all(|test| test == Test::Hydrogen)
        && !matches!(row.cell(1).text().trim_end_matches([' ', 'H', 'z']), "50" | "60")
}

fn filled(row: Row<'_>) -> impl Iterator<Item = Cell<'_>> + Clone {
    row.cells().filter(|cell| !cell.is_empty())
}

fn same_texts(a: Row, b: Row, from: usize) -> bool {
    a.cells().skip(from).map(|cell| cell.text()).eq(b.cells().skip(from).map(|cell| cell.text()))
}

enum Open {
    Nothing,
    /// With the columns of its names and of its results.
    Table {
        name: Option<usize>,
        results: Vec<usize>,
    },
    /// With what it has stated of itself.
    Certificate {
        stated: Vec<Meaning>,
    },
}

struct Scanner<'a, 'h> {
    sheet: &'a Table,
    headers: &'h Headers,
    /// Its footer holds the notes that wait for the next row of a section.
    layout: Layout<'a>,
    open: Open,
    at: usize,
    /// The header of a certificate whose first known test is yet to come.
    list_header: Option<usize>,
}

impl<'a> Scanner<'a, '_> {
    fn row_at(&self, index: usize) -> Option<Row<'a>> {
        (index < self.sheet.rows().len()).then(|| self.sheet.row(index))
    }

    fn take(&mut self, row: Row<'a>) {
        match &self.open {
            Open::Table { results, .. } => {
                let has_result = results.iter().any(|&column| row.cell(column).is_result())
                    || row.cells().any(|cell| cell.is_number());
                if has_result || !self.begins_section(row, true) {
                    self.take_in_table(row, has_result);
                }
            }
            _ => match (self.begins_section(row, false), &self.open) {
                (true, _) => {}
                (_, Open::Certificate { .. }) => self.take_in_certificate(row),
                _ => self.layout.footer.push(row),
            },
        }
    }

    fn add(&mut self, row: Row<'a>) {
        if let Some(section) = self.layout.sections.last_mut() {
            section.notes.append(&mut self.layout.footer);
            section.rows.push(row.index() as u32);
        }
    }

    fn take_in_table(&mut self, row: Row<'a>, has_result: bool) {
        let (Open::Table { name, results }, Some(first)) = (
            &self.open,
            (0..4)
                .map(|at| row.cell(at))
                .find(|cell| !cell.is_empty())
                .or_else(|| filled(row).next()),
        ) else {
            return;
        };
        let is_dated = || row.cells().any(|cell| cell.is_date());
        // `Limit IEC 60422` is set aside by its first word. Only a word of three letters or more can be.
        let word = first
            .text()
            .split([' ', ':'])
            .next()
            .filter(|word| word.len() > 2 && !word.ends_with(|c: char| c.is_ascii_digit()));
        let is_aside = || {
            word.is_some_and(|word| {
                List::Aside.has(first.text())
                    || (List::Aside.has(word) && spell(first.text()).is_some())
            })
        };
        let is_as_above = || {
            let above = self.layout.sections.last().and_then(|section| section.rows.last());
            above.is_some_and(|&above| {
                self.sheet.row(above as usize).cell(first.column()).text() == first.text()
            })
        };
        let is_labelled = first.text().ends_with(':') || first.text().contains(": ");
        let is_sample = || {
            let is_named = name.is_some_and(|column| is_name(row.cell(column).text()));
            let is_worded = results.iter().any(|&column| !row.cell(column).is_empty());
            let count = filled(row).count();
            !row.is_comment() && (is_named || (count > 1 && is_dated()) || (count > 2 && is_worded))
        };
        // `Transformer,T2` may stand between the rows of a table that has no column of names.
        let is_stated = || {
            name.is_none()
                && first.text().starts_with(char::is_alphabetic)
                && matches!(self.headers.parse(first.text()).fit(), Some(Fit::Exact(_)))
                && filled(row).count() == 2
        };
        if !has_result && row.is_rule() {
            return;
        }
        if word.is_some() && !is_as_above() && is_aside() && !is_dated() {
            self.layout.asides.push(row);
        } else if !is_labelled && !is_stated() && (has_result || is_sample()) {
            self.add(row);
        } else {
            self.layout.footer.push(row);
        }
    }

    fn take_in_certificate(&mut self, row: Row<'a>) {
        let meanings = self.stated_in(row);
        let Open::Certificate { stated } = &mut self.open else { return };
        // A second transformer or a second date begins the next certificate.
        if meanings.iter().any(|meaning| stated.contains(meaning)) {
            self.open = Open::Nothing;
            return self.layout.footer.push(row);
        }
        stated.extend(&meanings);
        if !meanings.is_empty() || filled(row).any(|cell| cell.is_result()) {
            self.add(row);
        } else {
            self.layout.footer.push(row);
        }
    }

    fn stated_in(&self, row: Row<'a>) -> Vec<Meaning> {
        let all = statements(row, self.headers).into_iter().map(|statement| statement.meaning);
        all.filter(|meaning| {
            matches!(
                meaning,
                Meaning::Unit
                    | Meaning::Serial
                    | Meaning::Date
                    | Meaning::Site
                    | Meaning::Compartment
            )
        })
        .collect()
    }

    /// Takes a row that is a header or a line of a certificate, and says whether it was.
    fn begins_section(&mut self, row: Row<'a>, in_table: bool) -> bool {
        let words = self.headers.of_row(row);
        let mut tests: Vec<_> = words
            .iter()
            .filter_map(|(cell, header)| Some((header.test()?, cell.column())))
            .collect();
        tests.dedup_by_key(|entry| entry.0);
        let results = filled(row).filter(|cell| cell.is_result()).count();
        let lists = |list: List| {
            words.iter().find(|(cell, _)| list.has(cell.text())).map(|word| word.0.column())
        };
        let test_at =
            |row: Option<Row>, column: usize| self.headers.parse(row?.cell(column).text()).test();
        let next = self.row_at(row.index() + 1);

        let over_tests = |column| {
            test_at(next, column).is_some()
                && next.is_some_and(|next| filled(next).any(|cell| cell.is_result()))
        };
        if tests.is_empty()
            && lists(List::Tests)
                .is_some_and(|column| lists(List::Results).is_some() || over_tests(column))
        {
            let notes = self.layout.sections.last().map_or(&[][..], |section| &section.notes);
            let goes_on = matches!(self.open, Open::Certificate { .. })
                && notes.iter().any(|&note| filled(note).count() > 1 && same_texts(note, row, 1));
            if !goes_on {
                (self.open, self.list_header) = (Open::Nothing, Some(row.index()));
            }
            self.layout.footer.push(row);
            return true;
        }
        let is_certificate = matches!(self.open, Open::Certificate { .. });
        let is_line = match tests[..] {
            [] => false,
            _ if results > 0 => {
                tests.len() <= results + 1
                    && filled(row).any(|cell| cell.is_result() && cell.column() > tests[0].1)
            }
            [(test, column)] => {
                let is_titled = words.iter().any(|(_, header)| {
                    matches!(header.meaning(), Some(Meaning::Unit | Meaning::Date))
                });
                !is_titled
                    && (is_certificate
                        || (over_tests(column) && test_at(next, column) != Some(test)))
            }
            _ => false,
        };
        if is_line && !in_table {
            if !is_certificate {
                let mut notes = std::mem::take(&mut self.layout.footer);
                // Tests that are not known may come first under the header.
                let is_listed = |note: &mut Row<'a>| {
                    self.list_header.is_some_and(|header| header < note.index())
                        && filled(*note).any(|cell| cell.is_result())
                };
                let rows =
                    notes.extract_if(.., is_listed).map(|note| note.index() as u32).collect();
                self.list_header = None;
                self.open = Open::Certificate {
                    stated: notes.iter().flat_map(|&note| self.stated_in(note)).collect(),
                };
                self.layout.sections.push(Section {
                    header: vec![],
                    headings: vec![],
                    rows,
                    notes,
                });
            }
            self.add(row);
            return true;
        }
        let is_header = !is_line && self.is_header(row, &words, results);
        if is_header {
            self.begin_table(row);
        }
        is_header
    }

    fn is_header(&self, row: Row<'a>, words: &[(Cell<'a>, Header)], results: usize) -> bool {
        let named: Vec<_> = words.iter().filter(|(_, header)| header.meaning().is_some()).collect();
        let next = self.row_at(row.index() + 1);
        let over_numbers = next.is_some_and(|next| filled(next).any(|cell| cell.is_result()));
        if results >= named.len().max(1)
            || words
                .iter()
                .any(|(cell, _)| cell.is_date() && !cell.text().contains(char::is_alphabetic))
        {
            return false;
        }
        let has_test = named.iter().any(|(_, header)| {
            header.test().is_some()
                && (named.len() > 1 || header.fit() != Some(Fit::Loose) || over_numbers)
        });
        if let Open::Table { results: columns, .. } = &self.open {
            // Words where the results should be head another table, even in a language that is not known.
            let mut over_results: Vec<_> = columns
                .iter()
                .map(|&column| row.cell(column))
                .filter(|cell| !cell.is_missing())
                .map(|cell| cell.text())
                .collect();
            over_results.dedup();
            if over_results.len() > 1 && over_numbers && !is_name(words[0].0.text()) {
                return true;
            }
            if named.len() < 2 && !(has_test && over_numbers && 2 * named.len() >= words.len()) {
                return false;
            }
        }
        // A register has no test to show by, and must be told from notes such as `Transformer,T1`.
        let name = named
            .iter()
            .find(|(_, header)| matches!(header.meaning(), Some(Meaning::Unit | Meaning::Serial)));
        let over_names = name.zip(next).is_some_and(|((cell, _), next)| {
            let below = next.cell(cell.column()).text();
            !below.ends_with(':')
                && !matches!(
                    self.headers.parse(below),
                    Header::Names { fit: Fit::Exact(_), .. } | Header::Needless
                )
        });
        let are_neighbours =
            named.windows(2).any(|pair| pair[0].0.column() + 1 == pair[1].0.column());
        let is_note = words.iter().any(|(cell, _)| cell.text().contains(':'))
            || (!are_neighbours && words.iter().any(|(cell, _)| is_name(cell.text())));
        has_test || (over_names && !is_note && words.len() > 1 && (are_neighbours || over_numbers))
    }

    fn begin_table(&mut self, row: Row<'a>) {
        let mut header = vec![row];
        while let Some(next) = self
            .row_at(self.at)
            .filter(|&next| header.len() < HEADER_ROWS && self.continues_header(row, next))
        {
            header.push(next);
            self.at += 1;
        }
        // A lone word over a header is its title, whatever the word.
        if header.len() > 1
            && filled(row).count() == 1
            && !is_upper_row(row, header[1], self.headers)
        {
            self.layout.footer.push(header.remove(0));
        }
        let above = self.layout.footer.pop_if(|above| {
            above.index() + 1 == header[0].index() && is_upper_row(*above, header[0], self.headers)
        });
        header.splice(..0, above);

        let is_repeat = |section: &Section| {
            section.header.len() == header.len()
                && section.header.iter().zip(&header).all(|(&a, &b)| same_texts(a, b, 0))
        };
        if matches!(self.open, Open::Table { .. })
            && self.layout.sections.last().is_some_and(is_repeat)
        {
            return;
        }
        let width = header.iter().map(|row| row.cells().len()).max().unwrap_or(0);
        let headings = self.headers.headings(&header, width.min(1 << 14));
        let with = |wanted| {
            headings.iter().find(|heading| {
                heading.header.meaning() == Some(wanted) && heading.header.fit() != Some(Fit::Open)
            })
        };
        self.open = Open::Table {
            name: with(Meaning::Unit)
                .or_else(|| with(Meaning::Serial))
                .map(|heading| heading.index),
            results: headings
                .iter()
                .filter(|heading| heading.header.test().is_some())
                .map(|heading| heading.index)
                .collect(),
        };
        let notes = std::mem::take(&mut self.layout.footer);
        self.layout.sections.push(Section { header, headings, rows: Vec::new(), notes });
    }

    /// Whether `next` holds more of a header: tests, units, methods or conditions, and no results.
    fn continues_header(&self, first: Row<'a>, next: Row<'a>) -> bool {
        let is_part = |cell: Cell| {
            let above = self.headers.parse(first.cell(cell.column()).text());
            let qualifies = |word: &Word| {
                matches!(
                    word,
                    Word::Unit(_)
                        | Word::Iec
                        | Word::Astm
                        | Word::Standard
                        | Word::Celsius(_)
                        | Word::Gap(_)
                )
            };
            let takes_unit = !matches!(above.meaning(), Some(meaning) if !matches!(meaning, Meaning::Test(_) | Meaning::Voltage | Meaning::Rating));
            self.headers.parse(cell.text()).test().is_some()
                || (takes_unit
                    && cell.text().len() < 60
                    && spell(cell.text()).is_some_and(|words| words.iter().any(qualifies)))
        };
        // `25 °C` is a condition here, and no result.
        !filled(next).any(|cell| cell.is_number() || cell.is_date())
            && filled(next)
                .filter(|cell| !cell.is_result() || cell.text().ends_with(['C', 'F']))
                .any(is_part)
    }
}

/// Whether `above` holds titles over the columns of `header`, and is no title or note of the whole table.
fn is_upper_row(above: Row, header: Row, headers: &Headers) -> bool {
    let (mut titles, first) = (filled(above), filled(header).next().map(|cell| cell.column()));
    let fills_gap = titles.clone().any(|cell| header.cell(cell.column()).is_empty());
    let is_alone = titles.clone().count() == 1;
    let states =
        || statements(above, headers).iter().any(|statement| is_name(statement.value.text()));
    match is_alone {
        true => {
            !fills_gap
                && titles.all(|cell| {
                    Some(cell.column()) > first
                        && cell.text().len() < 40
                        && !cell.text().contains(':')
                        && !is_name(cell.text())
                })
        }
        false => {
            !titles.any(|cell| cell.is_number() || cell.is_date() || cell.text().contains(':'))
                && !states()
        }
    }
}
