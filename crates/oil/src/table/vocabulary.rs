//! The words of headers, which `headers.txt` lists.

use std::sync::LazyLock;

use foldhash::HashSet;

use super::lexicon::{Lexicon, Squashed, phrases, squash};
use super::meaning::Meaning;
use super::units::UNIT_SPELLINGS;
use crate::test::Test;

const FILE: &str = include_str!("headers.txt");

/// What one word of a header says. `headers.txt` explains those that are its keys.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Word {
    Name(Test),
    /// With the phrase's place in the file, by which the earlier wins.
    Describes(Meaning, usize),
    /// A unit, of this quantity or another.
    Unit(&'static str),
    /// The gap between the electrodes, in whole millimetres.
    Gap(u8),
    /// The temperature of the test, °C.
    Celsius(u8),
    TanDelta,
    Humidity,
    Dampness,
    Dielectric,
    Temperature,
    Iec,
    Astm,
    Standard,
    Joining,
    Filler,
    Gas,
    Number,
    Type,
    Sample,
    Laboratory,
    Rated,
    Other,
    Ambient,
    Known,
    Instrument,
    Location,
    Year,
}

const KEYS: [(&str, Word); 27] = [
    ("1 mm", Word::Gap(1)),
    ("2 mm", Word::Gap(2)),
    ("25 °C", Word::Celsius(25)),
    ("90 °C", Word::Celsius(90)),
    ("100 °C", Word::Celsius(100)),
    ("tan delta", Word::TanDelta),
    ("humidity", Word::Humidity),
    ("dampness", Word::Dampness),
    ("dielectric", Word::Dielectric),
    ("temperature", Word::Temperature),
    ("IEC", Word::Iec),
    ("ASTM", Word::Astm),
    ("standard", Word::Standard),
    ("joining", Word::Joining),
    ("filler", Word::Filler),
    ("gas", Word::Gas),
    ("number", Word::Number),
    ("type", Word::Type),
    ("sample", Word::Sample),
    ("laboratory", Word::Laboratory),
    ("rated", Word::Rated),
    ("other", Word::Other),
    ("ambient", Word::Ambient),
    ("known", Word::Known),
    ("instrument", Word::Instrument),
    ("location", Word::Location),
    ("year", Word::Year),
];

fn word_of(key: &str, place: usize) -> Option<Word> {
    let meant = || {
        Meaning::all().find(|meaning| meaning.name() == key).map(|meaning| match meaning {
            Meaning::Test(test) => Word::Name(test),
            _ => Word::Describes(meaning, place),
        })
    };
    KEYS.iter().find(|entry| entry.0 == key).map(|entry| entry.1).or_else(meant)
}

static PHRASES: LazyLock<Vec<(&str, String)>> = LazyLock::new(|| phrases(FILE).collect());

pub(super) static WORDS: LazyLock<Lexicon<Word>> = LazyLock::new(|| {
    let listed = PHRASES.iter().enumerate();
    let words =
        listed.filter_map(|(place, (key, text))| Some((text.clone(), word_of(key, place)?)));
    words.chain(UNIT_SPELLINGS.iter().map(|&unit| (squash(unit), Word::Unit(unit)))).collect()
});

/// The lists of whole cells.
#[derive(Clone, Copy)]
pub(super) enum List {
    Tests,
    Results,
    Units,
    Aside,
}

impl List {
    const KEYS: [&'static str; 4] = ["list of tests", "list of results", "list of units", "aside"];

    /// Whether `text`, less what it has in brackets, is on the list.
    pub fn has(self, text: &str) -> bool {
        static LISTS: LazyLock<[HashSet<&str>; 4]> = LazyLock::new(|| {
            let list = |wanted| PHRASES.iter().filter(move |(key, _)| *key == wanted);
            List::KEYS.map(|key| list(key).map(|(_, phrase)| phrase.as_str()).collect())
        });
        let name = text.split(['(', '[']).next().unwrap_or(text);
        name.len() < 40 && LISTS[self as usize].contains(squash(name).as_str())
    }
}

/// The words of `text`, with none for each that is not known.
pub(super) fn scan(text: &str) -> Vec<Option<Word>> {
    WORDS.scan(&Squashed::new(text)).into_iter().map(|(_, word)| word).collect()
}

/// `text` as a sequence of known words, or `None` if anything is left over.
///
/// Headers run their words together in every way (`acidnum`, `AcidNumber`, `acid_no`), so the
/// longest word that lets the rest be spelled is taken.
pub(super) fn spell(text: &str) -> Option<Vec<Word>> {
    let text =
        Squashed::new(&text.split_whitespace().map(without_edition).collect::<Vec<_>>().join(" "));
    let mut words = Vec::new();
    spell_from(&text, 0, &mut vec![false; text.text.len()], &mut words).then_some(words)
}

/// `hopeless[n]` remembers that the text from byte `n` cannot be spelled.
fn spell_from(text: &Squashed, start: usize, hopeless: &mut [bool], words: &mut Vec<Word>) -> bool {
    if hopeless.get(start) != Some(&false) {
        return start == hopeless.len();
    }
    let bytes = text.text.as_bytes();
    let fits = |&(end, word): &(usize, Word)| {
        // Short words hide in every long one: `code` has no CO in it, and `CO28` no CO2.
        let shortest_inside = match word {
            Word::Name(_) | Word::TanDelta => 4,
            Word::Number | Word::Unit(_) => 2,
            _ => 3,
        };
        (text.breaks_at(start) && text.breaks_at(end))
            || (end - start >= shortest_inside
                && (text.breaks_at(end) || !bytes[end].is_ascii_digit()))
    };
    // Any number may follow the name of a standard.
    let digits = bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let is_cited =
        matches!(words.last(), Some(Word::Iec | Word::Astm | Word::Standard | Word::Joining));
    let number = (is_cited && digits >= 4).then_some((start + digits, Word::Filler));
    for (end, word) in WORDS.starting(text, start).filter(fits).chain(number) {
        words.push(word);
        if spell_from(text, end, hopeless, words) {
            return true;
        }
        words.pop();
    }
    hopeless[start] = true;
    false
}

/// Drops the year or part from a standard's number, as in `D971-20`. `D1816-2` names a gap.
fn without_edition(word: &str) -> &str {
    let Some((number, edition)) = word.rsplit_once(['-', ':']) else { return word };
    let edition = edition.trim_end_matches([',', 'a', 'b']);
    let is_standard = number.bytes().rev().take_while(u8::is_ascii_digit).count() >= 3;
    let is_gap = number.ends_with("1816") && edition.len() == 1;
    let is_temperature = number.ends_with("924") && matches!(edition, "25" | "90" | "100");
    let is_edition = edition.bytes().all(|byte| byte.is_ascii_digit());
    if is_standard && is_edition && !is_gap && !is_temperature { number } else { word }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_is_known_and_no_phrase_has_two_senses() {
        let mut senses = std::collections::HashMap::new();
        let units = UNIT_SPELLINGS.iter().map(|unit| ("a unit", squash(unit)));
        for (key, phrase) in phrases(FILE).filter(|(key, _)| !List::KEYS.contains(key)).chain(units)
        {
            assert!(key == "a unit" || word_of(key, 0).is_some(), "{key}");
            assert_eq!(*senses.entry(phrase.clone()).or_insert(key), key, "{phrase}");
        }
    }
}
