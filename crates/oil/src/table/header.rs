//! What a column holds, from its header.

use trafodiag_io::{Unit, plain_letters, split_header};

use super::meaning::Meaning;
use super::units::{POWER, VOLTAGE, quantity};
use super::vocabulary::{Word, scan, spell};
use crate::test::{Property, Test};

/// Longer text is a sentence, not a header.
const LONGEST_HEADER: usize = 160;
const FORMULAS: [&str; 9] = ["h2", "ch4", "c2h6", "c2h4", "c2h2", "co", "co2", "o2", "n2"];

/// How surely a header names its meaning, the surest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    /// The user said so.
    Stated,
    /// Every word is known. Of two such columns, the one with the lower number is used.
    Exact(usize),
    /// A gas's formula among unknown words, or a test with a number.
    Loose,
    /// A word with two senses, which the rest of the table decides: `humedad`, `year`, `location`, `ID`.
    Open,
}

/// A header, understood.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Header {
    Names {
        meaning: Meaning,
        fit: Fit,
        unit: Option<Unit>,
        /// Whether numbers with no unit are fractions, as those of tan δ are.
        is_fraction: bool,
    },
    /// A test in a unit that cannot be converted.
    UnknownUnit {
        test: Test,
        unit: String,
    },
    /// Something that is understood and not needed.
    Needless,
    Unknown,
}

impl Header {
    pub fn parse(text: &str) -> Self {
        if text.len() > LONGEST_HEADER || !text.contains(char::is_alphabetic) {
            return Self::Unknown;
        }
        let (name, brackets) = split_header(text);
        let is_needless = || {
            let words = spell(&name).unwrap_or_else(|| scan(&name).into_iter().flatten().collect());
            let counts = |word| matches!(word, Word::Sample | Word::Laboratory | Word::Number);
            words.iter().any(|word| matches!(word, Word::Known | Word::Ambient))
                || spell(&name).is_some_and(|words| {
                    words.iter().all(|&word| {
                        counts(word) || matches!(word, Word::Joining | Word::Temperature)
                    })
                })
        };
        (measuring(&name, &brackets).or_else(|| describing(&name, &brackets)))
            .or_else(|| formula_among_words(text, &brackets))
            .unwrap_or_else(|| if is_needless() { Self::Needless } else { Self::Unknown })
    }

    /// The test of a column that is numbered, as `DDF1` and `Acidity 2 (mg KOH/g)` are.
    ///
    /// The digit of a gas belongs to its formula, and that of a breakdown voltage may be a gap or
    /// one shot of a series, so neither is read in this way.
    pub fn numbered(text: &str) -> Option<Self> {
        let (name, brackets) = split_header(text);
        let stem = name.strip_suffix(|c: char| c.is_ascii_digit())?;
        let mut header = measuring(stem, &brackets).filter(|header| {
            let property = header.test().map(Test::property);
            !stem.ends_with(char::is_numeric)
                && !matches!(property, None | Some(Property::Gas | Property::Breakdown))
        })?;
        if let Self::Names { fit, .. } = &mut header {
            *fit = Fit::Loose;
        }
        Some(header)
    }

    pub fn of(meaning: Meaning, fit: Fit, unit: Option<Unit>) -> Self {
        Self::Names { meaning, fit, unit, is_fraction: false }
    }

    pub fn meaning(&self) -> Option<Meaning> {
        match *self {
            Self::Names { meaning, .. } => Some(meaning),
            Self::UnknownUnit { test, .. } => Some(Meaning::Test(test)),
            _ => None,
        }
    }

    pub fn fit(&self) -> Option<Fit> {
        match *self {
            Self::Names { fit, .. } => Some(fit),
            _ => None,
        }
    }

    /// The test, unless it is only the oil's temperature, which notes and registers give too.
    pub fn test(&self) -> Option<Test> {
        match self.meaning()? {
            Meaning::Test(test) if test != Test::OilTemperature => Some(test),
            _ => None,
        }
    }
}

fn measuring(name: &str, brackets: &[String]) -> Option<Header> {
    let mut unknown_unit = None;
    let mut words = spell(name).or_else(|| {
        // A unit may also follow without brackets, as in `Water, mg/L`.
        let (start, last) = name.rsplit_once([' ', ',', '_'])?;
        unknown_unit = Some(last).filter(|last| last.contains('/'));
        unknown_unit.and(spell(start))
    })?;
    for bracket in brackets {
        match spell(bracket) {
            Some(more) => words.extend(more),
            None if is_another_quantity(bracket) => return None,
            None => unknown_unit = Some(bracket),
        }
    }
    let (test, fit) = named_test(&words)?;
    let is_aside = |unit: &str| test.is_gas() && !unit.contains(['/', '%']) && unit.len() > 5;
    let fit = if unknown_unit.take_if(|unit| is_aside(unit)).is_some() { Fit::Loose } else { fit };
    words.iter().all(|&word| suits(test, word)).then(|| with_unit(test, fit, &words, unknown_unit))
}

fn with_unit(test: Test, fit: Fit, words: &[Word], unknown: Option<&str>) -> Header {
    let stated = words.iter().filter_map(|word| match word {
        Word::Unit(spelling) => Some(*spelling),
        _ => None,
    });
    match unknown.or_else(|| stated.clone().find(|unit| quantity(test).unit(unit).is_none())) {
        Some(unit) => Header::UnknownUnit { test, unit: unit.to_owned() },
        None => Header::Names {
            meaning: Meaning::Test(test),
            fit,
            unit: stated.filter_map(|unit| quantity(test).unit(unit)).next_back(),
            is_fraction: words.contains(&Word::TanDelta),
        },
    }
}

/// Whether a word may stand in the header of `test` and leave it that test.
fn suits(test: Test, word: Word) -> bool {
    use Property::{Acidity, Breakdown, Colour, Dissipation, Temperature, Tension, Water};
    let property = test.property();
    match word {
        Word::Describes(Meaning::Voltage, _) => matches!(property, Breakdown | Tension),
        Word::Describes(meaning, _) => matches!(meaning, Meaning::Fluid | Meaning::Unit),
        Word::Number => matches!(property, Acidity | Colour),
        Word::Celsius(_) => matches!(property, Dissipation | Tension),
        Word::Gap(_) => property == Breakdown,
        Word::Humidity | Word::Dampness => property == Water,
        Word::Temperature => property == Temperature,
        Word::Laboratory => property != Temperature,
        Word::Other | Word::Known | Word::Ambient | Word::Instrument => false,
        Word::Type | Word::Rated | Word::Location | Word::Year => false,
        _ => true,
    }
}

/// The one test that the words name. A ratio of two gases names none.
fn named_test(words: &[Word]) -> Option<(Test, Fit)> {
    let names = words.iter().filter_map(|word| match word {
        Word::Name(test) => Some(*test),
        Word::TanDelta => Some(Test::Dissipation),
        _ => None,
    });
    // A method's number says more than the plain name beside it.
    let Some(test) = names.clone().max_by_key(|&test| (test != Test::Breakdown, test)) else {
        return implied_test(words);
    };
    let agrees =
        |other: Test| other == test || (other.property() == test.property() && !test.is_gas());
    let refined = words.iter().find_map(|word| match (test, word) {
        (Test::Breakdown | Test::BreakdownAstm, Word::Gap(1)) => Some(Test::BreakdownD1816Gap1),
        (Test::Breakdown | Test::BreakdownAstm, Word::Gap(2)) => Some(Test::BreakdownD1816Gap2),
        (Test::Dissipation, Word::Celsius(25)) => Some(Test::Dissipation25),
        (Test::Dissipation, Word::Celsius(90)) => Some(Test::Dissipation90),
        (Test::Dissipation, Word::Celsius(100)) => Some(Test::Dissipation100),
        (Test::TotalFurans, Word::Name(Test::Furfural)) => Some(Test::Furfural),
        _ => None,
    });
    let by_standard = words.iter().find_map(|word| match (test, word) {
        (Test::Breakdown, Word::Iec) => Some(Test::BreakdownIec),
        (Test::Breakdown, Word::Astm) => Some(Test::BreakdownAstm),
        _ => None,
    });
    names.clone().all(agrees).then_some((refined.or(by_standard).unwrap_or(test), Fit::Exact(0)))
}

/// The test of words that name none by themselves, such as `oil temp` and `humidity (ppm)`.
fn implied_test(words: &[Word]) -> Option<(Test, Fit)> {
    let has = |wanted: Word| words.contains(&wanted);
    let in_unit_of = |test| {
        words.iter().any(|word| matches!(word, Word::Unit(u) if quantity(test).unit(u).is_some()))
    };
    let of_oil =
        words.iter().any(|word| matches!(word, Word::Describes(Meaning::Fluid, _) | Word::Sample));
    let exact = |test| Some((test, Fit::Exact(0)));
    if has(Word::Humidity) || has(Word::Dampness) {
        let is_percent = words.iter().any(|word| matches!(word, Word::Unit(_)));
        match in_unit_of(Test::Water) || (!is_percent && (of_oil || has(Word::Filler))) {
            true => exact(Test::Water),
            false => (has(Word::Dampness) && !is_percent).then_some((Test::Water, Fit::Open)),
        }
    } else if has(Word::Temperature) {
        exact(Test::OilTemperature).filter(|_| of_oil)
    } else if has(Word::Dielectric) && !of_oil {
        // American reports head the breakdown voltage with this word alone.
        named_test(&[words, &[Word::Name(Test::Breakdown)]].concat())
    } else {
        exact(Test::Tension).filter(|_| in_unit_of(Test::Tension) && words.len() > 1)
    }
}

/// Whether a word of `text` makes it a rate, a limit or the like.
fn is_another_quantity(text: &str) -> bool {
    use Word::{Ambient, Instrument, Known, Other, Temperature, Year};
    let is_other = |word| matches!(word, Other | Known | Ambient | Instrument | Temperature | Year);
    scan(text).into_iter().flatten().any(is_other)
}

/// A gas's formula as a whole word is enough, unless another word makes it another quantity.
fn formula_among_words(text: &str, brackets: &[String]) -> Option<Header> {
    let plain = plain_letters(text);
    plain.split(|c: char| !c.is_alphanumeric()).find(|word| FORMULAS.contains(word))?;
    let words: Vec<Word> = scan(text).into_iter().flatten().collect();
    let (test, _) = named_test(&words).filter(|(test, _)| test.is_gas())?;
    let describes = |word: &Word| matches!(word, Word::Describes(m, _) if *m != Meaning::Fluid);
    let unknown = brackets.iter().find(|unit| unit.contains(['/', '%']) && spell(unit).is_none());
    (!is_another_quantity(text) && !words.iter().any(describes))
        .then(|| with_unit(test, Fit::Loose, &words, unknown.map(String::as_str)))
}

fn describing(name: &str, brackets: &[String]) -> Option<Header> {
    let mut words = spell(name)?;
    let bracketed = brackets.iter().flat_map(|text| scan(text)).flatten();
    words.extend(bracketed.filter(|word| matches!(word, Word::Unit(_))));
    words.retain(|&word| !matches!(word, Word::Joining | Word::Standard));
    let has = |wanted: Word| words.contains(&wanted);
    let place_of = |wanted: Meaning| {
        words.iter().find_map(|word| match *word {
            Word::Describes(meaning, place) if meaning == wanted => Some(place),
            _ => None,
        })
    };
    let unit_of = |quantity: &trafodiag_io::Quantity| {
        words.iter().find_map(|word| if let Word::Unit(u) = word { quantity.unit(u) } else { None })
    };
    // The transformer and its oil are what most headers are about, so any other noun says more.
    let mut nouns =
        Meaning::DESCRIBING.iter().map(|entry| entry.0).filter(|&m| place_of(m).is_some());
    let telling = nouns.rfind(|meaning| !matches!(meaning, Meaning::Unit | Meaning::Fluid));
    let exact = |meaning| (meaning, Fit::Exact(place_of(meaning).unwrap_or(usize::MAX)));
    let (volts, power) = (unit_of(&VOLTAGE), unit_of(&POWER));
    let is_kv = volts.is_some_and(|unit| unit.to_base(1.0) == 1.0);
    let (meaning, fit) = match telling {
        Some(Meaning::Date) if has(Word::Sample) => (Meaning::Date, Fit::Exact(0)),
        Some(Meaning::Date) => (Meaning::Date, Fit::Exact(1 + usize::from(has(Word::Laboratory)))),
        Some(Meaning::Year) if has(Word::Number) => exact(Meaning::Serial),
        Some(Meaning::Site) if has(Word::Sample) => (Meaning::Site, Fit::Open),
        Some(meaning) => exact(meaning),
        None if has(Word::Year) && has(Word::Sample) => (Meaning::Date, Fit::Exact(3)),
        None if has(Word::Year) => (Meaning::Year, Fit::Open),
        None if has(Word::Location) => (Meaning::Site, Fit::Open),
        None if power.is_some() => exact(Meaning::Rating),
        None if place_of(Meaning::Fluid).is_some() => exact(Meaning::Fluid),
        None if is_kv => exact(Meaning::Voltage),
        None if has(Word::Type) => (Meaning::Compartment, Fit::Open),
        None if place_of(Meaning::Unit).is_some() => exact(Meaning::Unit),
        None if words == [Word::Number] => (Meaning::Unit, Fit::Open),
        None => return None,
    };
    let is_part = |word: &Word| match (word, meaning) {
        (Word::Describes(Meaning::Unit, _), _) => true,
        (Word::Describes(Meaning::Fluid, _), _) => {
            !matches!(meaning, Meaning::Voltage | Meaning::Rating | Meaning::Manufacturer)
        }
        (Word::Describes(Meaning::Date, _), Meaning::Year) => true,
        (Word::Describes(noun, _), _) => Some(*noun) == telling,
        (Word::Unit(_) | Word::Rated, _) => matches!(meaning, Meaning::Voltage | Meaning::Rating),
        (Word::Number, _) => matches!(
            meaning,
            Meaning::Unit | Meaning::Serial | Meaning::Site | Meaning::Compartment | Meaning::Phase
        ),
        (Word::Type, _) => {
            matches!(meaning, Meaning::Fluid | Meaning::Compartment | Meaning::Preservation)
        }
        (Word::Sample, _) => !matches!(meaning, Meaning::Unit | Meaning::Serial | Meaning::Voltage),
        (Word::Laboratory, _) => matches!(meaning, Meaning::Date | Meaning::Remarks),
        (Word::Year, _) => matches!(meaning, Meaning::Year | Meaning::Date),
        (Word::Location, _) => matches!(meaning, Meaning::Site | Meaning::SamplingPoint),
        (Word::Dielectric, _) => meaning == Meaning::Fluid,
        _ => false,
    };
    words.iter().all(is_part).then(|| Header::of(meaning, fit, volts.or(power)))
}
