//! A certificate, whose tests run down the rows, turned into a table with a row for each sample.

use foldhash::HashMap;
use trafodiag_io::{self as io, Cell, Limits, Row, Table};

use super::header::{Fit, Header};
use super::heading::{Headers, Heading};
use super::meaning::Meaning;
use super::notes::statements;
use super::sections::Section;
use super::vocabulary::{List, Word, scan, spell};
use super::wording::filled;

/// How many tests a certificate may have, and how many rows show which columns hold their names.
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

/// Where a certificate keeps each thing.
struct Form<'a, 'h> {
    headers: &'h Headers,
    header: Option<Row<'a>>,
    bands: Vec<Band>,
    /// Rows such as `Date, 2023-05-02, 2024-05-02`, which say something of each column.
    across: Vec<Row<'a>>,
}

pub(super) fn turn<'a>(
    sheet: &'a Table,
    section: &Section<'a>,
    headers: &Headers,
) -> io::Result<Turned<'a>> {
    let is_test = |cell: Cell| !cell.is_result() && headers.parse(cell.text()).test().is_some();
    let rows = section.rows.iter().map(|&index| sheet.row(index as usize));
    let is_line = |&row: &Row| row.cells().any(is_test) || statements(row, headers).is_empty();
    let (lines, stating): (Vec<Row>, Vec<Row>) = rows.partition(is_line);
    let mut notes = [&section.notes[..], &stating].concat();

    let known = lines.iter().filter(|row| row.cells().any(is_test)).take(MOST_TESTS);
    let bands = bands(&known.copied().collect::<Vec<_>>(), is_test);
    let mut form =
        Form { headers, header: section.list_headers.first().copied(), bands, across: Vec::new() };
    if form.header.is_none() {
        let is_header =
            |&note: &Row| note.index() + 1 == section.rows[0] as usize && form.is_bare_header(note);
        form.header = notes.iter().position(is_header).map(|at| notes.remove(at));
    }
    form.across = notes.extract_if(.., |&mut note| form.is_across(note)).collect();
    let unused = form.keep_samples();

    let fits = |row: &Row| form.header.is_none_or(|header| row.check_width(header).is_ok());
    let (lines, misfits): (Vec<Row>, Vec<Row>) = lines.into_iter().partition(fits);
    let Samples { mut headings, rows, .. } = form.gather(sheet, &lines)?;
    // The header may hold the unit, as `Result (vol%)` does.
    let is_title = |cell: &Cell| {
        List::Results.has(cell.text()) || form.bands.iter().any(|band| band.label == cell.column())
    };
    let title: Vec<_> =
        form.header.into_iter().flat_map(filled).filter(is_title).map(|cell| cell.text()).collect();
    headings.iter_mut().for_each(|heading| heading.group = title.join(" "));
    Ok(Turned { table: sheet.rearranged(rows), headings, notes, unused, misfits })
}

fn bands(lines: &[Row], is_test: impl Fn(Cell) -> bool) -> Vec<Band> {
    let is_method = |text: &str| {
        text.as_bytes().windows(3).any(|run| run.iter().all(u8::is_ascii_digit))
            && !text.contains(char::is_lowercase)
    };
    let width = lines.iter().map(|row| row.cells().len()).max().unwrap_or(0).min(1 << 14);
    let mut bands: Vec<Band> = Vec::new();
    for column in 0..width {
        let cells = || lines.iter().map(|row| row.cell(column));
        match bands.last_mut() {
            Some(band) if cells().any(|cell| cell.is_result()) => band.values.push(column),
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

fn is_day(cell: Cell) -> bool {
    cell.is_date() || cell.text().parse().is_ok_and(|year: i16| (1950..2100).contains(&year))
}

impl<'a> Form<'a, '_> {
    fn head(&self, column: usize) -> Option<Cell<'a>> {
        self.header.map(|row| row.cell(column)).filter(|cell| !cell.is_empty())
    }

    /// Whether a note is a header that has no known word, such as `, T1, T2`.
    fn is_bare_header(&self, note: Row) -> bool {
        let mut values = self.bands.iter().flat_map(|band| &band.values);
        values.all(|&column| !note.cell(column).is_empty())
            && statements(note, self.headers).is_empty()
            && (filled(note).count() > 2
                || filled(note).any(is_day)
                || self.bands.iter().all(|band| note.cell(band.label).is_empty()))
    }

    fn is_across(&self, note: Row) -> bool {
        let values = self.bands.first().map_or(&[][..], |band| &band.values);
        let under = values.iter().filter(|&&column| !note.cell(column).is_empty()).count();
        let [said] = statements(note, self.headers)[..] else { return false };
        under > 1 && values.contains(&said.value.column())
    }

    /// Leaves only the columns of numbers that are samples, and gives the headers of the others.
    fn keep_samples(&mut self) -> Vec<String> {
        let is_dated = |column| {
            self.head(column).is_some_and(is_day)
                || self.across.iter().any(|row| row.cell(column).is_date())
        };
        let is_sure = |column| {
            is_dated(column) || self.head(column).is_some_and(|cell| List::Results.has(cell.text()))
        };
        let is_other = |text: &str| {
            let is_limit =
                |word: &Word| matches!(word, Word::Other | Word::Iec | Word::Astm | Word::Standard);
            scan(text).iter().flatten().any(is_limit)
                || List::Aside.has(text)
                || self.headers.parse(text).meaning().is_some()
        };
        let mut others = Vec::new();
        for Band { values, .. } in &self.bands {
            let has_sure = values.iter().any(|&column| is_sure(column));
            let is_left = |&column: &usize| {
                !is_sure(column)
                    && (has_sure || self.head(column).is_some_and(|cell| is_other(cell.text())))
            };
            others.extend(values.iter().copied().filter(is_left));
        }
        self.bands
            .iter_mut()
            .for_each(|band| band.values.retain(|column| !others.contains(column)));
        let name = |column: usize| {
            self.head(column)
                .map_or_else(|| format!("column {}", column + 1), |cell| cell.text().to_owned())
        };
        others.into_iter().map(name).collect()
    }

    /// Whether a cell of the header stands over the units of the tests.
    fn heads_units(&self, cell: Cell) -> bool {
        List::Units.has(cell.text()) && self.bands.iter().any(|band| cell.column() > band.label)
    }

    /// The columns in which an export with a row for each result says whose each is.
    fn keys(&self) -> Vec<(Cell<'a>, Header)> {
        let mut keys = self.header.map_or(vec![], |row| self.headers.of_row(row));
        keys.retain(|(cell, header)| {
            let holds =
                |band: &Band| band.label == cell.column() || band.values.contains(&cell.column());
            !matches!(header.meaning(), None | Some(Meaning::Test(_) | Meaning::Remarks))
                && header.fit() != Some(Fit::Open)
                && !self.bands.iter().any(holds)
                && !self.heads_units(*cell)
        });
        keys
    }

    fn gather(&self, sheet: &Table, lines: &[Row<'a>]) -> io::Result<Samples<'a>> {
        let (mut samples, mut found, keys) = (Samples::default(), HashMap::default(), self.keys());
        let units: Vec<usize> = self
            .header
            .into_iter()
            .flat_map(filled)
            .filter(|&cell| self.heads_units(cell))
            .map(|cell| cell.column())
            .collect();
        let mut whose = vec![None; keys.len()];
        for &row in lines {
            // A name or a date that is left blank repeats the one above.
            let cells = keys
                .iter()
                .map(|(key, _)| Some(row.cell(key.column())).filter(|cell| !cell.is_empty()));
            let is_continued = cells.clone().next().flatten().is_none();
            whose
                .iter_mut()
                .zip(cells)
                .for_each(|(above, own)| *above = own.or(above.filter(|_| is_continued)));
            let key: Vec<_> = whose.iter().map(|cell| cell.map(|cell| cell.text())).collect();
            for band in self.bands.iter().filter(|band| !row.cell(band.label).is_empty()) {
                let label = self.label(row, band, &units);
                for (number, &column) in band
                    .values
                    .iter()
                    .enumerate()
                    .filter(|&(_, &column)| !row.cell(column).is_empty())
                {
                    let sample = *found.entry((key.clone(), number)).or_insert(samples.rows.len());
                    if sample == samples.rows.len() {
                        samples.rows.push((row, Vec::new()));
                        let keyed = keys.iter().zip(&whose).filter_map(|((key, header), cell)| {
                            Some((key.text(), header.clone(), (*cell)?))
                        });
                        for (text, header, cell) in keyed.chain(self.said_of(band, column)) {
                            samples.put(sample, text, || header, cell);
                        }
                    }
                    samples.put(sample, &label, || self.headers.parse(&label), row.cell(column));
                    Limits::check(
                        sheet.path(),
                        "tests in a certificate",
                        samples.headings.len() as u64,
                        MOST_TESTS,
                    )?;
                }
            }
        }
        Ok(samples)
    }

    /// What the rows above a column of results say of it. A blank repeats the cell to its left.
    fn said_of(&self, band: &Band, column: usize) -> Vec<(&'a str, Header, Cell<'a>)> {
        let stated = self.across.iter().filter_map(|&note| {
            let said = *statements(note, self.headers).first()?;
            let reach = if said.meaning == Meaning::Date { column } else { said.value.column() };
            let cell =
                (reach..=column).rev().map(|at| note.cell(at)).find(|cell| !cell.is_empty())?;
            Some((filled(note).next()?.text(), Header::of(said.meaning, said.fit, said.unit), cell))
        });
        let headed = self.head(column).and_then(|cell| {
            let is_named =
                band.values.len() > 1 && !List::Results.has(cell.text()) && self.across.is_empty();
            let meaning =
                if is_day(cell) { Meaning::Date } else { is_named.then_some(Meaning::Unit)? };
            Some((meaning.name(), Header::of(meaning, Fit::Loose, None), cell))
        });
        stated.chain(headed).collect()
    }

    /// The name of a row's test as a header would give it, with its unit and method in brackets.
    fn label(&self, row: Row, band: &Band, units: &[usize]) -> String {
        let mut text = row.cell(band.label).text().trim_end_matches(':').to_owned();
        let beside = (band.label + 1..band.end)
            .filter(|column| !band.values.contains(column))
            .map(|column| row.cell(column));
        for cell in
            beside.filter(|cell| !cell.is_missing() && !cell.is_result() && cell.text().len() < 40)
        {
            let longer = format!("{text} ({})", cell.text());
            let is_part = units.contains(&cell.column())
                || spell(cell.text()).is_some_and(|words| {
                    matches!(words[..], [Word::Unit(_)])
                        || matches!(
                            self.headers.parse(&longer),
                            Header::Names { meaning: Meaning::Test(_), .. }
                        )
                });
            if is_part {
                text = longer;
            }
        }
        text
    }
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
    fn put(&mut self, sample: usize, text: &str, header: impl FnOnce() -> Header, cell: Cell<'a>) {
        let (cells, mut key) = (&mut self.rows[sample].1, text.to_owned());
        while self.places.get(&key).is_some_and(|&at| cells.get(at).is_some_and(Option::is_some)) {
            key.push('\n');
        }
        let index = *self.places.entry(key).or_insert(self.headings.len());
        if index == self.headings.len() {
            let (text, group) = (text.to_owned(), String::new());
            self.headings.push(Heading { index, text, header: header(), group });
        }
        cells.resize(cells.len().max(index + 1), None);
        cells[index] = Some(cell);
    }
}
