//! Which column of a table is used for what.

use trafodiag_io::{self as io, Setting, Unit};

use super::body::Body;
use super::columns_file::nearest;
use super::header::{Fit, Header};
use super::heading::Heading;
use super::markers::Marks;
use super::meaning::Meaning;
use super::vocabulary::{Word, scan};
use crate::reservation::{Obstacle, Reservation};
use crate::test::{Property, Test};

/// A column that is used.
#[derive(Clone, Debug)]
pub(super) struct Claim {
    pub heading: Heading,
    pub meaning: Meaning,
    pub fit: Fit,
    pub unit: Option<Unit>,
}

/// A table's columns, each in one list.
#[derive(Default)]
pub(super) struct Columns {
    /// The columns with a meaning, the surest first.
    pub used: Vec<Claim>,
    /// Tests in a unit that cannot be converted, which no other column gives.
    pub unconverted: Vec<(Heading, Test, String)>,
    /// Columns of numbers that were not understood.
    pub puzzling: Vec<Heading>,
    /// The rest, which can hide no result.
    pub harmless: Vec<Heading>,
}

impl Columns {
    pub fn new(headings: &[Heading], body: Body) -> Self {
        let mut columns = Self::default();
        let mut claims = Vec::new();
        for heading in headings.iter().cloned() {
            match settled(&heading, headings, body) {
                Header::Names { meaning, fit, unit, .. } => {
                    claims.push(Claim { heading, meaning, fit, unit })
                }
                Header::UnknownUnit { test, unit } => {
                    columns.unconverted.push((heading, test, unit))
                }
                // A first column with no header counts the rows.
                Header::Unknown
                    if (heading.index > 0 || !heading.text.is_empty())
                        && body.is_numeric(heading.index) =>
                {
                    columns.puzzling.push(heading)
                }
                _ => columns.harmless.push(heading),
            }
        }
        // A column that is there but never filled in must not hide a lesser one that is.
        claims.sort_by_cached_key(|claim| {
            (body.filled(claim.heading.index).next().is_none(), claim.fit)
        });
        for claim in claims {
            let is_used = columns.of(claim.meaning).is_none_or(|best| match claim.meaning {
                // Of two equally sure results the worse counts, and these others add to one another.
                Meaning::Test(_) => best.fit == claim.fit,
                Meaning::Voltage | Meaning::Fluid | Meaning::Compartment | Meaning::Remarks => true,
                _ => false,
            });
            if is_used { columns.used.push(claim) } else { columns.harmless.push(claim.heading) }
        }
        let given: Vec<_> = columns
            .tests()
            .filter(|(claim, _)| body.filled(claim.heading.index).next().is_some())
            .map(|(_, test)| test)
            .collect();
        let spare = columns.unconverted.extract_if(.., |(_, test, _)| given.contains(test));
        columns.harmless.extend(spare.map(|(heading, ..)| heading));
        columns
    }

    pub fn of(&self, meaning: Meaning) -> Option<&Claim> {
        self.used.iter().find(|claim| claim.meaning == meaning)
    }

    pub fn tests(&self) -> impl Iterator<Item = (&Claim, Test)> + Clone {
        self.used.iter().filter_map(|claim| match claim.meaning {
            Meaning::Test(test) => Some((claim, test)),
            _ => None,
        })
    }

    fn measured(&self) -> impl Iterator<Item = Test> + Clone {
        let tests =
            self.tests().map(|(_, test)| test).chain(self.unconverted.iter().map(|entry| entry.1));
        tests.filter(|&test| test != Test::OilTemperature)
    }

    pub fn has_tests(&self) -> bool {
        self.measured().next().is_some()
    }

    pub fn has_names(&self) -> bool {
        self.of(Meaning::Unit).or_else(|| self.of(Meaning::Serial)).is_some()
    }

    /// A table with names and no tests is the register, unless its numbers could be results.
    pub fn is_register(&self) -> bool {
        let has_nameplate = self.used.iter().any(|claim| claim.meaning.is_of_nameplate());
        !self.has_tests()
            && self.has_names()
            && (self.puzzling.is_empty() || (has_nameplate && self.of(Meaning::Date).is_none()))
    }

    /// What the columns that were not understood may hide: the core tests that an aspect lacks.
    pub fn missing_tests(&self) -> Vec<Reservation> {
        const QUALITY: [Test; 3] = [Test::Water, Test::Breakdown, Test::Acidity];
        let is_quality = |test: Test| {
            test.property() == Property::Tension || Property::PREDICTORS.contains(&test.property())
        };
        let is_given = |core: Test| {
            self.measured()
                .any(|test| test == core || (!core.is_gas() && test.property() == core.property()))
        };
        let aspects = [
            (&QUALITY[..], self.measured().any(is_quality)),
            (&Test::FAULT_GASES[..], self.measured().any(Test::is_gas)),
        ];
        let lacking = |(core, is_tested): (&[Test], bool)| {
            let missing: Vec<Test> = core.iter().copied().filter(|&test| !is_given(test)).collect();
            let &first = missing
                .first()
                .filter(|_| !self.puzzling.is_empty() && (is_tested || !self.has_tests()))?;
            let guess = |heading: &Heading| {
                let nearest = nearest(&heading.text, missing.iter().copied().map(Meaning::Test));
                format!(
                    "{} (nearest meaning: {})",
                    name_of(heading),
                    nearest.map_or("", Meaning::name)
                )
            };
            let message = format!(
                "no column gives {}, and a column of numbers was not understood: {}",
                missing.iter().map(|test| test.name()).collect::<Vec<_>>().join(" or "),
                listed(self.puzzling.iter().map(guess), ", "),
            );
            Some(Reservation {
                test: Some(first),
                obstacle: Obstacle::MissingColumn,
                message,
                setting: Some(Setting::Columns),
            })
        };
        aspects.into_iter().filter_map(lacking).collect()
    }

    /// In a table with no names, a column of differing words before the results, which may be them.
    pub fn possible_names(&self, body: Body) -> Option<&Heading> {
        let first_test = self.tests().map(|(claim, _)| claim.heading.index).min()?;
        let mut unknown = self
            .harmless
            .iter()
            .filter(|heading| heading.header == Header::Unknown && heading.index < first_test);
        unknown
            .find(|heading| body.variety(heading.index).0 > 1 && !body.is_numeric(heading.index))
            .filter(|_| !self.has_names())
    }

    /// Refuses a header that lost letters in decoding, if it may have named a test or the transformer.
    pub fn check_encoding(&self, body: Body) -> io::Result<()> {
        let unconverted = self.unconverted.iter().map(|entry| &entry.0);
        let mut unread = self.puzzling.iter().chain(unconverted).chain(self.possible_names(body));
        match unread.find(|heading| {
            super::lexicon::squash(&heading.text).contains(char::REPLACEMENT_CHARACTER)
        }) {
            Some(heading) => Err(undecoded(
                body.table.error(format!("the header {} is not UTF-8 text", name_of(heading))),
            )),
            None => Ok(()),
        }
    }
}

pub(super) fn undecoded(error: io::Error) -> io::Error {
    error.settled_by(Setting::Encoding)
}

/// A header, once the cells under it and the other headers have settled what it left open.
fn settled(heading: &Heading, all: &[Heading], body: Body) -> Header {
    let column = heading.index;
    let has_sure = |meaning| {
        all.iter().any(|other| {
            other.header.meaning() == Some(meaning) && other.header.fit() != Some(Fit::Open)
        })
    };
    let has_tests = || all.iter().any(|other| other.header.test().is_some());
    let open = |meaning| Header::of(meaning, Fit::Open, None);
    match (heading.header.meaning(), heading.header.fit()) {
        (Some(Meaning::Test(_)), Some(Fit::Loose)) if !body.is_numeric(column) => Header::Unknown,
        // Beside the weather, `humedad` is that of the air.
        (Some(Meaning::Test(_)), Some(Fit::Open))
            if all.iter().any(|other| scan(&other.text).contains(&Some(Word::Ambient))) =>
        {
            Header::Unknown
        }
        (Some(Meaning::Site), Some(Fit::Open))
            if body.mostly(column, |cell| Marks::of(cell.text()).is_whole) =>
        {
            open(Meaning::Compartment)
        }
        (Some(Meaning::Year), Some(Fit::Open)) if has_tests() && !has_sure(Meaning::Date) => {
            open(Meaning::Date)
        }
        // `ID` names transformers if it repeats or has letters, and otherwise counts the rows.
        (Some(Meaning::Unit), Some(Fit::Open)) => {
            let (different, cells) = body.variety(column);
            let names =
                !has_sure(Meaning::Serial) && (different < cells || !body.is_numeric(column));
            if names { heading.header.clone() } else { Header::Needless }
        }
        (Some(Meaning::Source), _)
            if !body.filled(column).any(|cell| cell.text().eq_ignore_ascii_case("simulated")) =>
        {
            Header::Needless
        }
        (None, _)
            if heading.header == Header::Unknown
                && has_tests()
                && !has_sure(Meaning::Date)
                && body.mostly(column, |cell| cell.is_date()) =>
        {
            open(Meaning::Date)
        }
        _ => heading.header.clone(),
    }
}

/// What messages call a column.
pub(super) fn name_of(heading: &Heading) -> String {
    match heading.text.is_empty() {
        true => format!("column {}", heading.index + 1),
        false => io::quoted(&heading.text),
    }
}

/// The first ten items, and how many more there are.
pub(super) fn listed(items: impl ExactSizeIterator<Item = String>, separator: &str) -> String {
    const MOST_LISTED: usize = 10;
    let more = items.len().saturating_sub(MOST_LISTED);
    let rest = (more > 0).then(|| format!("and {more} more"));
    items.take(MOST_LISTED).chain(rest).collect::<Vec<_>>().join(separator)
}
