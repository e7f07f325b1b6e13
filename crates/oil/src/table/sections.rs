//! Finding the tables and certificates on a sheet.

use std::mem::take;

use trafodiag_io::{Cell, Row, Table};

use super::header::{Fit, Header};
use super::heading::{Headers, Heading};
use super::meaning::Meaning;
use super::notes::{is_name, statements};
use super::vocabulary::{List, spell};
use super::wording::{Wording, filled, is_upper_row};

/// How many rows are searched for the first header.
const HEAD_ROWS: usize = 256;

/// One table or certificate, with the titles and notes above and among its rows.
#[derive(Default)]
pub(super) struct Section<'a> {
    /// A certificate has none: its tests run down the rows.
    pub header: Vec<Row<'a>>,
    pub headings: Vec<Heading>,
    /// The rows of results, by their index on the sheet.
    pub rows: Vec<u32>,
    pub notes: Vec<Row<'a>>,
    /// The headers of a certificate, such as `Test, Unit, Result`.
    pub list_headers: Vec<Row<'a>>,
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
    let layout = Layout::default();
    let mut scanner =
        Scanner { sheet, headers, layout, open: Open::Nothing, at: 0, list_header: None };
    while scanner.at < sheet.rows().len() {
        let row = sheet.row(scanner.at);
        scanner.at += 1;
        let is_searching = scanner.layout.sections.is_empty();
        if is_searching
            && (scanner.at > HEAD_ROWS || Wording::of(sheet, row, headers).is_instruments())
        {
            break;
        }
        scanner.take(row);
    }
    scanner.layout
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
        stated: Vec<(Meaning, Fit)>,
    },
}

/// What a row under a table's header is.
enum Kind {
    Sample,
    Note,
    Aside,
}

struct Scanner<'a, 'h> {
    sheet: &'a Table,
    headers: &'h Headers,
    /// Its footer holds the notes that wait for the next row of a section.
    layout: Layout<'a>,
    open: Open,
    at: usize,
    /// The header of a certificate whose first known test is yet to come.
    list_header: Option<Row<'a>>,
}

impl<'a> Scanner<'a, '_> {
    fn take(&mut self, row: Row<'a>) {
        let has_result = match &self.open {
            Open::Table { results, .. } => {
                results.iter().any(|&column| row.cell(column).is_result())
                    || row.cells().any(|cell| cell.is_number())
            }
            _ => false,
        };
        if !has_result && (row.is_rule() || self.takes_by_its_words(row)) {
            return;
        }
        match &self.open {
            Open::Nothing => self.layout.footer.push(row),
            Open::Certificate { .. } => self.take_in_certificate(row),
            Open::Table { name, results } => match self.kind(row, has_result, *name, results) {
                Kind::Sample => self.add(row),
                Kind::Note => self.layout.footer.push(row),
                Kind::Aside => self.layout.asides.push(row),
            },
        }
    }

    fn add(&mut self, row: Row<'a>) {
        if let Some(section) = self.layout.sections.last_mut() {
            section.notes.append(&mut self.layout.footer);
            section.rows.push(row.index() as u32);
        }
    }

    fn kind(&self, row: Row<'a>, has_result: bool, name: Option<usize>, results: &[usize]) -> Kind {
        let first =
            Some(row.cell(0)).filter(|cell| !cell.is_empty()).or_else(|| filled(row).next());
        let Some(first) = first else { return Kind::Note };
        let (text, is_dated) = (first.text(), || row.cells().any(|cell| cell.is_date()));
        // Nearly every row has results, and a name in its own column or in the first cell.
        let name_cell = name.map(|column| row.cell(column)).filter(|cell| !cell.is_empty());
        let is_named_apart = name_cell.is_some_and(|cell| cell.column() != first.column());
        let is_numbered = || {
            text.ends_with(|c: char| c.is_ascii_digit())
                && !text.bytes().any(|byte| byte == b' ' || byte == b':')
        };
        if has_result
            && (is_named_apart
                || (name.is_some() && is_numbered())
                || !text.contains(char::is_alphabetic))
            && !text.ends_with(':')
        {
            return Kind::Sample;
        }
        // `Limit IEC 60422` is set aside by its first word.
        let word = text.split([' ', ':']).next().unwrap_or(text);
        let may_be_aside = word.len() > 2 && !word.ends_with(|c: char| c.is_ascii_digit());
        if may_be_aside
            && self.headers.is_aside(word)
            && (List::Aside.has(text) || spell(text).is_some())
            && !is_dated()
        {
            return Kind::Aside;
        }
        // `Voltage: 132` and `Transformer,T2` may stand between the rows of a table.
        let is_note = match text.split_once(':') {
            Some((label, _)) => !has_result || self.headers.parse(label) != Header::Unknown,
            None => {
                name.is_none()
                    && filled(row).count() == 2
                    && matches!(self.headers.parse(text).fit(), Some(Fit::Exact(_)))
            }
        };
        let is_sample_without_results = || {
            let (count, is_register) = (filled(row).count(), results.is_empty());
            let is_worded = results.iter().any(|&column| !row.cell(column).is_empty());
            name_cell.is_some_and(|cell| is_name(cell.text()) || (is_register && count > 1))
                || (count > 1 && is_dated())
                || (count > 2 && is_worded)
        };
        match !is_note && (has_result || (!row.is_comment() && is_sample_without_results())) {
            true => Kind::Sample,
            false => Kind::Note,
        }
    }

    fn take_in_certificate(&mut self, row: Row<'a>) {
        let said = self.whose(row);
        let Open::Certificate { stated } = &mut self.open else { return };
        // A second transformer or a second date begins the next certificate.
        if said.iter().any(|one| stated.contains(one)) {
            self.open = Open::Nothing;
            return self.layout.footer.push(row);
        }
        stated.extend(&said);
        if !said.is_empty() || filled(row).any(|cell| cell.is_result()) {
            self.add(row);
        } else {
            self.layout.footer.push(row);
        }
    }

    /// What a note states that tells one sample from another.
    fn whose(&self, row: Row<'a>) -> Vec<(Meaning, Fit)> {
        use Meaning::{Compartment, Date, Phase, Serial, Site, Unit};
        let all = statements(row, self.headers).into_iter().map(|said| (said.meaning, said.fit));
        all.filter(|(meaning, _)| {
            matches!(meaning, Unit | Serial | Date | Site | Compartment | Phase)
        })
        .collect()
    }

    /// Takes a row that is a header or a line of a certificate, and says whether it was.
    fn takes_by_its_words(&mut self, row: Row<'a>) -> bool {
        let wording = Wording::of(self.sheet, row, self.headers);
        let (in_certificate, open) = match &self.open {
            Open::Table { results, .. } => (false, Some(&results[..])),
            other => (matches!(other, Open::Certificate { .. }), None),
        };
        if wording.heads_certificate() {
            // The gases may follow the oil's tests under a header of the same form.
            let goes_on = |section: &&mut Section| {
                in_certificate
                    && section.list_headers.iter().any(|&first| same_texts(first, row, 1))
            };
            match self.layout.sections.last_mut().filter(goes_on) {
                Some(section) => section.list_headers.push(row),
                None => (self.open, self.list_header) = (Open::Nothing, Some(row)),
            }
        } else if open.is_none() && wording.is_line(in_certificate) {
            if !in_certificate {
                self.begin_certificate();
            }
            self.add(row);
        } else if wording.heads_table(open) {
            self.begin_table(wording.with_lower_rows());
        } else {
            return false;
        }
        true
    }

    fn begin_certificate(&mut self) {
        let (mut notes, header) = (take(&mut self.layout.footer), self.list_header.take());
        // Tests that are not known may come first under the header.
        let is_listed = |note: &mut Row<'a>| {
            header.is_some_and(|header| header.index() < note.index())
                && filled(*note).any(|cell| Cell::is_result(&cell))
        };
        let rows = notes.extract_if(.., is_listed).map(|note| note.index() as u32).collect();
        self.open =
            Open::Certificate { stated: notes.iter().flat_map(|&note| self.whose(note)).collect() };
        let list_headers = header.into_iter().collect();
        self.layout.sections.push(Section { rows, notes, list_headers, ..Section::default() });
    }

    fn begin_table(&mut self, mut header: Vec<Row<'a>>) {
        self.at += header.len() - 1;
        self.list_header = None;
        // A lone word over a header is its title, whatever the word.
        if header.len() > 1
            && filled(header[0]).count() == 1
            && filled(header[1]).count() > 1
            && !is_upper_row(header[0], header[1], self.headers)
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
        let column_of = |wanted| {
            let is_sure = |header: &Header| {
                header.meaning() == Some(wanted) && header.fit() != Some(Fit::Open)
            };
            headings.iter().position(|heading| is_sure(&heading.header))
        };
        let tests = headings.iter().filter(|heading| heading.header.test().is_some());
        self.open = Open::Table {
            name: column_of(Meaning::Unit).or_else(|| column_of(Meaning::Serial)),
            results: tests.map(|heading| heading.index).collect(),
        };
        let notes = take(&mut self.layout.footer);
        self.layout.sections.push(Section { header, headings, notes, ..Section::default() });
    }
}
