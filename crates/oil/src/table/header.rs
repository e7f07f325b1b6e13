//! What a column holds, from its header.

use std::fmt;

use trafodiag_io::Unit;

use super::units::{FRACTION, VOLTS, quantity};
use super::vocabulary::{self, SPELLINGS, Word, lists, squash};
use crate::test::Test;

/// Longer text is a sentence, not a header.
const LONGEST_HEADER: usize = 120;

/// What a column of a laboratory's table holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// The results of a test.
    Test(Test),
    /// The transformer's name.
    Unit,
    /// The substation, which tells transformers of the same name apart.
    Site,
    /// The day of the sample.
    Date,
    /// The transformer's highest voltage.
    Voltage,
    /// The liquid, or the compartment that it came from.
    Fluid,
    /// The mark of a simulated table.
    Source,
}

impl fmt::Display for Meaning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Test(test) => test.name(),
            Self::Unit => "unit",
            Self::Site => "site",
            Self::Date => "date",
            Self::Voltage => "voltage class",
            Self::Fluid => "fluid or compartment",
            Self::Source => "source",
        })
    }
}

/// A header, understood.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Header {
    /// With no `unit`, cells are in the test's own.
    Results {
        test: Test,
        unit: Option<Unit>,
    },
    /// A test in a unit that we cannot convert.
    UnknownUnit {
        test: Test,
        unit: String,
    },
    /// Names a test among words that we do not know.
    Doubtful(Test),
    /// Of several columns with one meaning, the lowest `rank` is used.
    Describes {
        meaning: Meaning,
        rank: usize,
        unit: Option<Unit>,
    },
    /// Free text, which may mark the fluid.
    Remark,
    Unused,
}

impl Header {
    /// Reads a column's `name` and the `brackets` after it.
    pub fn parse(name: &str, brackets: &[String]) -> Self {
        if name.len() + brackets.iter().map(String::len).sum::<usize>() > LONGEST_HEADER {
            return Self::Unused;
        }
        let whole = squash(name) + &squash(&brackets.concat());
        describing(&squash(name), &whole)
            .or_else(|| measuring(name, brackets))
            .or_else(|| {
                vocabulary::FLUID_HINTS
                    .iter()
                    .any(|hint| whole.contains(hint))
                    .then_some(Self::Remark)
            })
            .unwrap_or(Self::Unused)
    }
}

fn describing(name: &str, whole: &str) -> Option<Header> {
    let rank_in = |all: &str, name: &str| all.split_whitespace().position(|listed| listed == name);
    let names_unit = |stem: &str| {
        name.strip_prefix(stem)
            .is_some_and(|rest| rest.is_empty() || lists(vocabulary::UNIT_ENDINGS, rest))
    };
    if let Some(rank) = vocabulary::UNIT_NAMES
        .split_whitespace()
        .position(names_unit)
        .filter(|_| !whole.ends_with("kv"))
    {
        return Some(Header::Describes { meaning: Meaning::Unit, rank, unit: None });
    }
    for (meaning, names) in [
        (Meaning::Date, vocabulary::DATE_NAMES),
        (Meaning::Site, vocabulary::SITE_NAMES),
        (Meaning::Fluid, vocabulary::FLUID_NAMES),
    ] {
        if let Some(rank) = rank_in(names, name).filter(|_| !whole.ends_with("kv")) {
            return Some(Header::Describes { meaning, rank, unit: None });
        }
    }
    if lists(vocabulary::REMARK_NAMES, name) {
        return Some(Header::Remark);
    }
    [("kv", None), ("", None), ("v", Some(VOLTS)), ("volts", Some(VOLTS))].into_iter().find_map(
        |(ending, unit)| {
            let rest = whole.strip_suffix(ending)?;
            let hinted =
                ending == "kv" && (rest.is_empty() || lists(vocabulary::VOLTAGE_HINTS, rest));
            let rank = rank_in(vocabulary::VOLTAGE_NAMES, rest).or(hinted.then_some(0))?;
            Some(Header::Describes { meaning: Meaning::Voltage, rank, unit })
        },
    )
}

fn measuring(name: &str, brackets: &[String]) -> Option<Header> {
    let mut unknown_unit = None;
    let mut words = match spell(name) {
        Some(words) => words,
        None => {
            // A unit may also follow without brackets, as in `Water, mg/L`.
            let (start, last) = name.trim().rsplit_once([' ', ',', '_']).unwrap_or((name, ""));
            match spell(start).filter(|_| last.contains('/')) {
                Some(words) => {
                    unknown_unit = Some(last);
                    words
                }
                None => return doubtful(name, brackets),
            }
        }
    };
    for bracket in brackets {
        match spell(bracket) {
            Some(more) => words.extend(more),
            None => unknown_unit = Some(bracket),
        }
    }
    if words.contains(&Word::OtherQuantity) {
        return None;
    }
    let test = named_test(&words).or_else(|| {
        // American reports head the breakdown voltage with this word alone.
        lists("dielectric diel dielectrickv", &squash(name)).then_some(Test::Breakdown)
    })?;
    let mut unit = words.contains(&Word::TanDelta).then_some(FRACTION);
    for word in &words {
        if let Word::Unit(spelling) = word {
            match quantity(test).unit(spelling) {
                None => unknown_unit = unknown_unit.or(Some(spelling)),
                known => unit = known,
            }
        }
    }
    Some(match unknown_unit {
        Some(unit) => Header::UnknownUnit { test, unit: unit.to_owned() },
        None => Header::Results { test, unit },
    })
}

fn doubtful(name: &str, brackets: &[String]) -> Option<Header> {
    let pieces =
        name.split(|c: char| !c.is_alphanumeric()).chain(brackets.iter().map(String::as_str));
    let words: Vec<Word> = pieces.filter_map(spell).flatten().collect();
    named_test(&words).filter(|_| !words.contains(&Word::OtherQuantity)).map(Header::Doubtful)
}

/// The one test that the words name. A ratio of two gases names none.
fn named_test(words: &[Word]) -> Option<Test> {
    let names = words.iter().filter_map(|word| match word {
        Word::Name(test) => Some(*test),
        Word::TanDelta => Some(Test::Dissipation),
        _ => None,
    });
    // A method's number says more than the plain name beside it.
    let test = names.clone().max_by_key(|&test| (test != Test::Breakdown, test))?;
    let agrees =
        |other: Test| other == test || (other.property() == test.property() && !test.is_gas());
    if !names.clone().all(agrees) {
        return None;
    }
    let refined = words.iter().find_map(|word| match (test, word) {
        (Test::Breakdown | Test::BreakdownAstm, Word::Gap(1)) => Some(Test::BreakdownD1816Gap1),
        (Test::Breakdown | Test::BreakdownAstm, Word::Gap(2)) => Some(Test::BreakdownD1816Gap2),
        (Test::Dissipation, Word::Celsius(25)) => Some(Test::Dissipation25),
        (Test::Dissipation, Word::Celsius(90)) => Some(Test::Dissipation90),
        (Test::Dissipation, Word::Celsius(100)) => Some(Test::Dissipation100),
        _ => None,
    });
    let by_standard = words.iter().find_map(|word| match (test, word) {
        (Test::Breakdown, Word::Iec) => Some(Test::BreakdownIec),
        (Test::Breakdown, Word::Astm) => Some(Test::BreakdownAstm),
        _ => None,
    });
    Some(refined.or(by_standard).unwrap_or(test))
}

/// `text` as a sequence of known words, or `None` if anything is left over.
///
/// Headers run their words together in every way (`acidnum`, `AcidNumber`, `acid_no`), so the
/// spaces are ignored and the longest word that lets the rest be spelled is taken.
fn spell(text: &str) -> Option<Vec<Word>> {
    let text: String = text.split_whitespace().map(|word| squash(without_edition(word))).collect();
    let mut words = Vec::new();
    spell_from(&text, &mut vec![false; text.len() + 1], &mut words).then_some(words)
}

/// `hopeless[n]` remembers that the last `n` bytes cannot be spelled.
fn spell_from(rest: &str, hopeless: &mut [bool], words: &mut Vec<Word>) -> bool {
    if rest.is_empty() || hopeless[rest.len()] {
        return rest.is_empty();
    }
    for (spelling, word) in SPELLINGS.iter().filter(|(spelling, _)| rest.starts_with(spelling)) {
        words.push(*word);
        if spell_from(&rest[spelling.len()..], hopeless, words) {
            return true;
        }
        words.pop();
    }
    hopeless[rest.len()] = true;
    false
}

/// Drops the year or part from a standard's number, as in `D971-20`. `D1816-2` names a gap.
fn without_edition(word: &str) -> &str {
    let Some((number, edition)) = word.rsplit_once(['-', ':']) else { return word };
    let edition = edition.trim_end_matches([',', 'a', 'b']);
    let is_standard = number.bytes().rev().take_while(u8::is_ascii_digit).count() >= 3;
    let is_gap = number.ends_with("1816") && edition.len() == 1;
    let is_temperature = number.ends_with("924") && lists("25 90 100", edition);
    let is_edition = edition.bytes().all(|byte| byte.is_ascii_digit());
    if is_standard && is_edition && !is_gap && !is_temperature { number } else { word }
}
