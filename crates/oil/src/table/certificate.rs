//! A certificate, whose tests run down the rows, turned into a table with a row for each sample.

use std::collections::HashMap;

use trafodiag_io::{Cell, Row, Table};

use super::header::{Fit, Header};
use super::heading::{Headers, Heading};
use super::meaning::Meaning;
use super::notes::statements;
use super::sections::Section;
use super::vocabulary::{List, Word, scan, spell};

/// How many rows show which columns hold the tests' names, and how many tests a certificate may have.
const MOST_TESTS: usize = 256;

pub(super) struct Turned<'a> {
    pub table: Table,
    pub headings: Vec<Heading>,
    /// What holds for every sample.
    pub notes: Vec<Row<'a>>,
    /// The headers of columns of numbers that are no samples, such as limits.
    pub unused: Vec<String>,
    /// Rows that do not fit under the header.
    pub misfits: Vec<Row<'a>>,
}

/// The names of some tests, and the columns to their right. Certificates may have two abreast.
struct Band {
    label: usize,
    end: usize,
    values: Vec<usize>,
}

/// The samples so far, each with a cell for each heading.
#[derive(Default)]
struct Samples<'a> {
    headings: Vec<Heading>,
    places: HashMap<String, usize>,
    rows: Vec<(Row<'a>, Vec<Option<Cell<'a>>>)>,
}

impl<'a> Samples<'a> {
    /// Puts `cell` under the heading `text`. A test that is there already gets another column.
    fn put(&mut self, sample: usize, text: &str, header: impl Fn() -> Header, cell: Cell<'a>) {
        let (cells, mut key) = (&mut self.rows[sample].1, text.to_owned());
        while self.places.get(&key).is_some_and(|&at| cells.get(at).is_some_and(Option::is_some)) {
            key.push('\n');
        }
        let index = *self.places.entry(key).or_insert(self.headings.len());
        if index == self.headings.len() {
            self.headings.push(Heading {
                index,
                text: text.to_owned(),
                header: header(),
                group: String::new(),
            });
        }
        cells.resize(cells.len().max(index + 1), None);
        cells[index] = Some(cell);
    }
}

pub(super) fn turn<'a>(
    sheet: &'a Table,
    section: &Section<'a>,
    headers: &Headers,
) -> trafodiag_io::Result<Turned<'a>> {
    let rows = || section.rows.iter().map(|&index| sheet.row(index as usize));
    let is_test = |cell: Cell| !cell.is_result() && headers.parse(cell.text()).test().is_some();
    let lines: Vec<Row> = rows().filter(|row| row.cells().any(is_test)).take(MOST_TESTS).collect();
    let mut bands = bands(&lines, is_test);
    let mut notes: Vec<Row> = section.notes.clone();
    let header = notes
        .iter()
        .copied()
        .rfind(|&note| note.index() < section.rows[0] as usize && is_header(note, &bands, headers));
    let head = |column: usize| header.map(|row| row.cell(column)).filter(|cell| !cell.is_empty());

    // `Date, 2023-05-02, 2024-05-02` says something of each column, and `Fluid, ester` of all.
    let others = rows().filter(|row| !row.cells().any(is_test));
    let (stating, _): (Vec<Row>, Vec<Row>) =
        others.partition(|&row| !statements(row, headers).is_empty());
    notes.extend(&stating);
    notes.retain(|note| Some(note.index()) != header.map(Row::index));
    let values = bands.first().map_or(vec![], |band| band.values.clone());
    let across: Vec<Row> = notes
        .extract_if(.., |&mut note| {
            let under = values.iter().filter(|&&column| !note.cell(column).is_empty()).count();
            let states = statements(note, headers);
            under > 1
                && states.len() == 1
                && values.contains(&states[0].value.column())
                && (states[0].meaning == Meaning::Date || under == values.len())
        })
        .collect();

    let is_dated = |column| {
        head(column).is_some_and(is_day) || across.iter().any(|row| row.cell(column).is_date())
    };
    let is_result = |column| head(column).is_some_and(|cell| List::Results.has(cell.text()));
    let is_other = |column| head(column).is_some_and(|cell| is_no_sample(cell.text(), headers));
    let mut unused = Vec::new();
    for band in &mut bands {
        let has_sure = band.values.iter().any(|&column| is_dated(column) || is_result(column));
        let left = band.values.extract_if(.., |&mut column| {
            !is_dated(column) && !is_result(column) && (has_sure || is_other(column))
        });
        unused.extend(left.map(|column| {
            head(column)
                .map_or_else(|| format!("column {}", column + 1), |cell| cell.text().to_owned())
        }));
    }
    let units = header.and_then(|row| {
        row.cells().find(|cell| {
            List::Units.has(cell.text())
                && bands.first().is_some_and(|band| cell.column() > band.label)
        })
    });
    // An export with a row for each result says in its other columns whose each is.
    let keys: Vec<(Cell, Header)> = header
        .map_or(vec![], |row| headers.of_row(row))
        .into_iter()
        .filter(|(cell, header)| {
            let is_band = bands
                .iter()
                .any(|band| band.label == cell.column() || band.values.contains(&cell.column()));
            let is_units =
                List::Units.has(cell.text()) && bands.iter().any(|band| cell.column() > band.label);
            header
                .meaning()
                .is_some_and(|meaning| !matches!(meaning, Meaning::Test(_) | Meaning::Remarks))
                && header.fit() != Some(Fit::Open)
                && !is_band
                && !is_units
        })
        .collect();

    let (mut samples, mut found, mut misfits) = (Samples::default(), HashMap::new(), Vec::new());
    for row in
        rows().filter(|row| stating.binary_search_by_key(&row.index(), |row| row.index()).is_err())
    {
        if header.is_some_and(|header| row.check_width(header).is_err()) {
            misfits.push(row);
            continue;
        }
        let whose: Vec<&str> =
            keys.iter().map(|(key, _)| row.merged_cell(key.column()).text()).collect();
        for band in bands.iter().filter(|band| !row.cell(band.label).is_empty()) {
            let text = label(row, band, units.map(|cell| cell.column()), headers);
            for (number, &column) in
                band.values.iter().enumerate().filter(|&(_, &column)| !row.cell(column).is_empty())
            {
                let sample = *found.entry((whose.clone(), number)).or_insert(samples.rows.len());
                if sample == samples.rows.len() {
                    samples.rows.push((row, Vec::new()));
                    for (key, header) in &keys {
                        samples.put(
                            sample,
                            key.text(),
                            || header.clone(),
                            row.merged_cell(key.column()),
                        );
                    }
                    for &note in &across {
                        let statement = statements(note, headers)[0];
                        let name = note
                            .cells()
                            .find(|cell| !cell.is_empty())
                            .map_or("", |cell| cell.text());
                        samples.put(
                            sample,
                            name,
                            || Header::of(statement.meaning, statement.fit, statement.unit),
                            note.cell(column),
                        );
                    }
                    if let Some(cell) = head(column).filter(|&cell| {
                        is_day(cell)
                            || (band.values.len() > 1 && !is_result(column) && across.is_empty())
                    }) {
                        let meaning = if is_day(cell) { Meaning::Date } else { Meaning::Unit };
                        samples.put(
                            sample,
                            meaning.name(),
                            || Header::of(meaning, Fit::Loose, None),
                            cell,
                        );
                    }
                }
                samples.put(sample, &text, || headers.parse(&text), row.cell(column));
                trafodiag_io::Limits::check(
                    sheet.path(),
                    "tests in a certificate",
                    samples.headings.len() as u64,
                    MOST_TESTS,
                )?;
            }
        }
    }
    // The header may hold the unit, as `Result (vol%)` does, but states nothing else.
    let title = header.into_iter().flat_map(Row::cells).filter(|cell| {
        is_result(cell.column()) || bands.iter().any(|band| band.label == cell.column())
    });
    let title = title.map(|cell| cell.text()).collect::<Vec<_>>().join(" ");
    samples.headings.iter_mut().for_each(|heading| heading.group.clone_from(&title));
    Ok(Turned {
        table: sheet.rearranged(samples.rows),
        headings: samples.headings,
        notes,
        unused,
        misfits,
    })
}

fn bands(lines: &[Row], is_test: impl Fn(Cell) -> bool) -> Vec<Band> {
    let width = lines.iter().map(|row| row.cells().len()).max().unwrap_or(0).min(1 << 14);
    let mut bands: Vec<Band> = Vec::new();
    for column in 0..width {
        let cells = || lines.iter().map(|row| row.cell(column));
        let has_results = cells().any(|cell| cell.is_result());
        match bands.last_mut() {
            Some(band) if has_results => band.values.push(column),
            // A formula or a method beside the name of a test begins no other list.
            Some(band) if band.values.is_empty() => {}
            band if cells().any(|cell| is_test(cell) && !is_method(cell.text())) => {
                band.into_iter().for_each(|band| band.end = column);
                bands.push(Band { label: column, end: width, values: Vec::new() });
            }
            _ => {}
        }
    }
    bands
}

fn is_method(text: &str) -> bool {
    text.as_bytes().windows(3).any(|run| run.iter().all(u8::is_ascii_digit))
        && !text.contains(char::is_lowercase)
}

/// Whether a note stands over the columns of results, and is no named value.
fn is_header(note: Row, bands: &[Band], headers: &Headers) -> bool {
    let mut values = bands.iter().flat_map(|band| &band.values).map(|&column| note.cell(column));
    let names_tests = bands.iter().any(|band| List::Tests.has(note.cell(band.label).text()));
    let lists_results = values.clone().any(|cell| List::Results.has(cell.text()));
    let is_plain = || {
        statements(note, headers).is_empty()
            && bands.iter().all(|band| note.cell(band.label).is_empty())
    };
    names_tests || lists_results || (values.any(|cell| !cell.is_empty()) && is_plain())
}

fn is_day(cell: Cell) -> bool {
    cell.is_date() || cell.text().parse().is_ok_and(|year: i16| (1950..2100).contains(&year))
}

/// Whether the header of a column of numbers says that they are limits, methods or the like.
fn is_no_sample(text: &str, headers: &Headers) -> bool {
    let is_other =
        |word: &Word| matches!(word, Word::Other | Word::Iec | Word::Astm | Word::Standard);
    scan(text).iter().flatten().any(is_other)
        || List::Units.has(text)
        || List::Aside.has(text)
        || headers.parse(text).meaning().is_some()
}

/// The name of a row's test as a header would give it, with its unit and method in brackets.
fn label(row: Row, band: &Band, units: Option<usize>, headers: &Headers) -> String {
    let mut text = row.cell(band.label).text().trim_end_matches(':').to_owned();
    let beside = (band.label + 1..band.end).filter(|column| !band.values.contains(column));
    for cell in beside
        .map(|column| row.cell(column))
        .filter(|cell| !cell.is_missing() && !cell.is_result() && cell.text().len() < 40)
    {
        let longer = format!("{text} ({})", cell.text());
        let is_unit = Some(cell.column()) == units
            || spell(cell.text()).is_some_and(|words| matches!(words[..], [Word::Unit(_)]));
        let keeps_sense = || {
            matches!(headers.parse(&longer), Header::Names { meaning: Meaning::Test(_), .. })
                && spell(cell.text()).is_some()
        };
        if is_unit || keeps_sense() {
            text = longer;
        }
    }
    text
}
