//! The meanings that a user gives to columns.

use std::path::{Path, PathBuf};

use foldhash::HashMap;
use trafodiag_io::{self as io, Cell, ReadOptions, Table, split_header};

use super::header::{Fit, Header};
use super::lexicon::squash;
use super::meaning::Meaning;
use super::units::{VOLTAGE, quantity};
use super::vocabulary::{WORDS, Word};

/// The file that gives the meanings for all tables in its folder.
const BESIDE: &str = "columns.csv";
const NOTHING: [&str; 5] = ["", "none", "ignore", "unused", "null"];

/// Headers, squashed, with what each means.
#[derive(Default)]
pub(super) struct StatedColumns(HashMap<String, Header>);

impl StatedColumns {
    /// Reads the `columns.csv` beside `table`, and then the file of the options, which overrules it.
    pub fn read(table: Option<&Path>, options: &ReadOptions) -> io::Result<Self> {
        let mut stated = Self::default();
        for path in table.and_then(beside).iter().chain(&options.columns) {
            let table = Table::read(path, options)?;
            let keys = ["header", "meaning"];
            let records =
                table.records("the columns header and meaning", |c| keys.contains(&c.key()))?;
            let (header, meaning) = (records.require(&keys[..1])?, records.require(&keys[1..])?);
            for row in records.rows() {
                let row = row?;
                let header = row.cell(header.index()).text();
                stated.0.insert(squash(header), meant(header, row.cell(meaning.index()))?);
            }
        }
        Ok(stated)
    }

    /// What the user said of a header, written whole or without what it has in brackets.
    pub fn get(&self, header: &str) -> Option<Header> {
        if self.0.is_empty() || header.is_empty() {
            return None;
        }
        let whole = self.0.get(&squash(header)).cloned();
        whole.or_else(|| {
            Some(with_unit_of(header, self.0.get(&squash(&split_header(header).0))?.clone()))
        })
    }
}

fn beside(table: &Path) -> Option<PathBuf> {
    [BESIDE, "Columns.csv", "COLUMNS.CSV"]
        .map(|name| table.with_file_name(name))
        .into_iter()
        .find(|path| path.is_file())
}

fn meant(header: &str, cell: Cell) -> io::Result<Header> {
    let text = cell.text();
    let named = Meaning::all().find(|meaning| squash(meaning.name()) == squash(text));
    let parsed = match (Header::parse(text), named) {
        _ if NOTHING.contains(&squash(text).as_str()) => return Ok(Header::Needless),
        (Header::Names { meaning, unit, is_fraction, .. }, _)
            if named.is_none_or(|named| named == meaning) =>
        {
            Header::Names { meaning, fit: Fit::Stated, unit, is_fraction }
        }
        (_, Some(meaning)) => Header::of(meaning, Fit::Stated, None),
        (Header::UnknownUnit { test, unit }, _) => {
            return Err(cell.error(quantity(test).unknown(&unit)));
        }
        _ => {
            let nearest = nearest(text, Meaning::all()).map_or("", Meaning::name);
            let problem = format!(
                "{text:?} is no meaning; the nearest is \"{nearest}\", and \"none\" leaves a column out"
            );
            return Err(cell.error(problem));
        }
    };
    Ok(with_unit_of(header, parsed))
}

/// A meaning that states no unit takes the one in the header's brackets.
fn with_unit_of(header: &str, meant: Header) -> Header {
    let Header::Names { meaning, unit: None, is_fraction, fit } = meant else { return meant };
    let brackets = split_header(header).1;
    let stated = brackets.iter().flat_map(|text| text.split([',', ';']));
    let units = match meaning {
        Meaning::Test(test) => quantity(test),
        _ => &VOLTAGE,
    };
    let unit = stated.clone().find_map(|text| units.unit(text));
    match (meaning, unit, stated.into_iter().find(|text| text.contains(['/', '%']))) {
        (Meaning::Test(test), None, Some(other)) => {
            Header::UnknownUnit { test, unit: other.to_owned() }
        }
        _ => Header::Names { meaning, fit, unit, is_fraction },
    }
}

/// Which of the `meanings` has the name, in any language, that is most like `text`.
pub(super) fn nearest(text: &str, meanings: impl Iterator<Item = Meaning>) -> Option<Meaning> {
    let text: String = squash(text).chars().take(60).collect();
    let likeness = |meaning: Meaning| {
        let names = WORDS.iter().filter(|&(_, word)| match word {
            Word::Name(test) => meaning == Meaning::Test(test),
            Word::Describes(described, _) => meaning == described,
            _ => false,
        });
        names.map(|(name, _)| strsim::jaro_winkler(name, &text)).fold(0.0, f64::max)
    };
    meanings
        .map(|meaning| (likeness(meaning), meaning))
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|best| best.1)
}
