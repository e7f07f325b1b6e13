//! The columns under a header of one or more rows.

use std::cell::RefCell;

use foldhash::HashMap;
use trafodiag_io::{Cell, Row};

use super::columns_file::StatedColumns;
use super::header::{Fit, Header};
use super::markers::Marks;
use super::meaning::Meaning;
use super::vocabulary::{List, Word, scan, spell};
use crate::origin::Compartment;

/// A column, with what its header says.
#[derive(Clone, Debug)]
pub(super) struct Heading {
    pub index: usize,
    pub text: String,
    pub header: Header,
    /// The title over this column and its neighbours, such as `Dissolved gases (ppm)`.
    pub group: String,
}

/// Understands headers, with the user's meanings before its own, and remembers each.
pub(super) struct Headers {
    stated: StatedColumns,
    seen: RefCell<HashMap<String, Header>>,
    asides: RefCell<HashMap<String, bool>>,
}

impl Headers {
    /// Enough for any header and the labels of any certificate.
    const MOST_REMEMBERED: usize = 1 << 14;

    pub fn new(stated: StatedColumns) -> Self {
        Self { stated, seen: RefCell::default(), asides: RefCell::default() }
    }

    pub fn parse(&self, text: &str) -> Header {
        Self::remembered(&self.seen, text, || {
            self.stated.get(text).unwrap_or_else(|| Header::parse(text))
        })
    }

    /// Whether a row that begins with `word` may be one of totals or limits.
    pub fn is_aside(&self, word: &str) -> bool {
        Self::remembered(&self.asides, word, || List::Aside.has(word))
    }

    fn remembered<T: Clone>(
        memory: &RefCell<HashMap<String, T>>,
        text: &str,
        find: impl FnOnce() -> T,
    ) -> T {
        let mut memory = memory.borrow_mut();
        if let Some(known) = memory.get(text) {
            return known.clone();
        }
        let found = find();
        if memory.len() < Self::MOST_REMEMBERED {
            memory.insert(text.to_owned(), found.clone());
        }
        found
    }

    /// The cells of a row that hold words, each with what it would mean as a header.
    pub fn of_row<'a>(&self, row: Row<'a>) -> Vec<(Cell<'a>, Header)> {
        let worded = row.cells().filter(|cell| !cell.is_empty() && !cell.is_number());
        worded.take(Self::MOST_REMEMBERED).map(|cell| (cell, self.parse(cell.text()))).collect()
    }

    /// The columns under some rows, of which the first may hold titles over several columns.
    pub fn headings(&self, rows: &[Row], width: usize) -> Vec<Heading> {
        let mut group = "";
        let heading = |index: usize| {
            let mut texts: Vec<&str> = rows.iter().map(|row| row.cell(index).text()).collect();
            let below = texts[1..].iter().any(|text| !text.is_empty());
            let is_own = !texts[0].is_empty();
            // A title stands over the empty cells to its right, as far as there are names under them.
            group = match (below, is_own) {
                (false, _) => "",
                (true, true) => texts[0],
                (true, false) => group,
            };
            texts[0] = if below { group } else { texts[0] };
            texts.retain(|text| !matches!(*text, "" | "-" | "–" | "—"));
            let (header, used) = self.stacked(&texts, is_own || group.is_empty());
            let text = texts[used..].join(" ").split_whitespace().collect::<Vec<_>>().join(" ");
            // Outside a header, `DP1` is more likely a transformer than a test.
            let header = match header {
                Header::Unknown => Header::numbered(&text).unwrap_or(header),
                known => known,
            };
            Heading { index, text, header, group: texts[..used].join(" ") }
        };
        (0..width).map(heading).collect()
    }

    /// The meaning of texts that stand above one another, and how many of them are only titles.
    fn stacked(&self, texts: &[&str], is_top_own: bool) -> (Header, usize) {
        let bracketed = |from: usize| {
            let rest = texts[from + 1..].iter().map(|text| format!(" ({text})"));
            self.parse(&rest.fold(texts[from].to_owned(), |all, next| all + &next))
        };
        let readings = (0..texts.len()).flat_map(|from| {
            [(self.parse(&texts[from..].join(" ")), from), (bracketed(from), from)]
        });
        let stated =
            texts.iter().enumerate().filter_map(|(at, text)| Some((self.stated.get(text)?, at)));
        let rank = |(header, from): &(Header, usize)| match header {
            Header::Names { fit: Fit::Stated, .. } => 0,
            // A title over several columns names none of them by itself.
            _ if *from == 0
                && !is_top_own
                && header == &self.parse(texts[0])
                && spell(texts[1]).is_none() =>
            {
                6
            }
            Header::Names { fit: Fit::Exact(_), .. } => 1,
            Header::UnknownUnit { .. } => 2,
            Header::Names { .. } => 3,
            Header::Needless => 4,
            Header::Unknown => 5,
        };
        let (header, from) =
            readings.chain(stated).min_by_key(rank).unwrap_or((Header::Unknown, 0));
        // Under `Limits` or `Rate (ppm/day)`, the name of a test is not that test.
        let is_other = |title: &&str| {
            let words = spell(title.split(['(', '[']).next().unwrap_or(title));
            words.is_some()
                && scan(title)
                    .iter()
                    .flatten()
                    .any(|word| matches!(word, Word::Other | Word::Ambient | Word::Year))
        };
        match header.fit() != Some(Fit::Stated)
            && header.test().is_some()
            && texts[..from].iter().any(is_other)
        {
            true => (Header::Unknown, 0),
            false => (header, from),
        }
    }
}

/// Parts a header that is several tables side by side: each with its own names, or with the same
/// tests under the titles of several compartments.
pub(super) fn side_by_side(headings: &[Heading]) -> Vec<(Vec<Heading>, Option<Compartment>)> {
    let mut tables: Vec<Vec<Heading>> = vec![Vec::new()];
    let first = headings.iter().find(|h| {
        matches!(
            h.header.meaning(),
            Some(Meaning::Unit | Meaning::Serial | Meaning::Date | Meaning::Site)
        )
    });
    let last_test = headings.iter().rposition(|heading| heading.header.test().is_some());
    let mut has_test = false;
    for heading in headings {
        let repeats =
            first.is_some_and(|first| first.text == heading.text && first.index != heading.index);
        if repeats && has_test && Some(heading.index) < last_test {
            tables.push(Vec::new());
            has_test = false;
        }
        has_test |= heading.header.test().is_some();
        tables.last_mut().into_iter().for_each(|table| table.push(heading.clone()));
    }
    let part_of = |heading: &Heading| {
        let marks = Marks::of(&heading.group);
        marks
            .compartment
            .filter(|&part| heading.header.test().is_some() && part != Compartment::MainTank)
    };
    let by_part = |table: Vec<Heading>| {
        let mut parts: Vec<_> =
            table.iter().filter(|h| h.header.test().is_some()).map(part_of).collect();
        parts.sort_by_key(|part| part.map(|part| part as u8));
        parts.dedup();
        parts.resize(parts.len().max(1), None);
        parts.into_iter().map(move |part| {
            let own = table.iter().filter(|h| h.header.test().is_none() || part_of(h) == part);
            (own.cloned().collect(), part)
        })
    };
    tables.into_iter().flat_map(by_part).collect()
}
