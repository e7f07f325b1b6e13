//! What titles and notes say of the rows under them.

use trafodiag_io::{Cell, Row, Unit, date_in_name};

use super::header::{Fit, Header};
use super::heading::Headers;
use super::lexicon::Squashed;
use super::markers::Marks;
use super::meaning::Meaning;
use super::units::quantity;
use super::vocabulary::{WORDS, Word, spell};
use crate::test::Test;

/// A named value, such as `Rated voltage: 132 kV`.
#[derive(Clone, Copy)]
pub(super) struct Statement<'a> {
    pub meaning: Meaning,
    pub fit: Fit,
    pub unit: Option<Unit>,
    pub value: Cell<'a>,
}

/// The named values in a row: `Name: value` in one cell, or a name with its value in the next
/// cell that is filled. A title alone may be a transformer, a compartment or a date.
pub(super) fn statements<'a>(row: Row<'a>, headers: &Headers) -> Vec<Statement<'a>> {
    let mut cells =
        row.cells().filter(|cell| !cell.is_empty() && cell.text() != ":").take(64).peekable();
    let (mut found, is_alone) = (Vec::new(), cells.clone().count() == 1);
    while let Some(cell) = cells.next() {
        let text = cell.text().trim_start_matches(['#', ' ']);
        let (name, inline) = text.split_once([':', '=']).unwrap_or((text, ""));
        let header = headers.parse(name.trim());
        let Header::Names { meaning, fit, unit, .. } = header else {
            found.extend(
                Some(cell.part(text)).filter(|_| is_alone).and_then(|cell| title(cell, headers)),
            );
            continue;
        };
        let is_value = |next: &Cell| {
            let is_name = matches!(headers.parse(next.text()).fit(), Some(Fit::Exact(_)));
            !next.text().ends_with(':') && (!is_name || Marks::of(next.text()).is_whole)
        };
        let value = match inline.trim() {
            "" => cells.next_if(is_value),
            inline => Some(cell.part(inline)),
        };
        let is_vague = fit == Fit::Open && meaning == Meaning::Unit;
        // `Unit: vol%` names no transformer.
        let is_measure = |value: &Cell| {
            value.text().len() > 2
                && spell(value.text()).is_some_and(|words| matches!(words[..], [Word::Unit(_)]))
        };
        let value =
            value.filter(|value| header.test().is_none() && !is_vague && !is_measure(value));
        found.extend(value.map(|value| Statement { meaning, fit, unit, value }));
    }
    found
}

/// `Transformer T1`, `Tap changer` or `2024-05-02`.
fn title<'a>(cell: Cell<'a>, headers: &Headers) -> Option<Statement<'a>> {
    let stated = |meaning, value| Some(Statement { meaning, fit: Fit::Loose, unit: None, value });
    let (first, rest) = cell.text().split_once(' ').unwrap_or_default();
    let marks = Marks::of(cell.text());
    if marks.is_whole
        && (marks.compartment.is_some() || marks.fluid.is_some())
        && !marks.transformer
    {
        stated(Meaning::Remarks, cell)
    } else if cell.is_date() {
        stated(Meaning::Date, cell)
    } else {
        let names_unit = headers.parse(first).meaning() == Some(Meaning::Unit) && is_name(rest);
        stated(Meaning::Unit, cell.part(rest.trim())).filter(|_| names_unit)
    }
}

/// Whether text by itself looks like a transformer's name, as `T5` and `North TX 2` do.
pub(super) fn is_name(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
        && text.split_whitespace().count() <= 3
        && !text.contains(':')
        && date_in_name(text, None).is_none()
        && !is_general(text)
}

/// Whether a title or a sheet's name is only words such as `Oil quality`, `Table 2` or `Sheet1`.
pub(super) fn is_general(text: &str) -> bool {
    let is_noun = |word: &Word| {
        matches!(
            word,
            Word::Describes(Meaning::Unit | Meaning::Site | Meaning::Phase, _) | Word::Number
        )
    };
    let stem = text.trim_end_matches(|c: char| c.is_ascii_digit() || " ()".contains(c));
    let is_numbered = stem.len() < text.len();
    let is_wordy = |words: Vec<Word>| {
        let is_title = |word: &Word| {
            matches!(word, Word::Filler | Word::Gas | Word::Laboratory | Word::Sample)
        };
        !is_numbered || (words.iter().any(is_title) && !words.iter().any(is_noun))
    };
    stem.len() > 2 && stem.len() < 160 && spell(stem).is_some_and(is_wordy)
}

/// The unit that a title such as `Gases in vol%` gives to `test`, or its spelling if it is given
/// to this test by name and is not one of its units.
pub(super) fn unit_in_title(title: &str, test: Test) -> Option<Result<Unit, &'static str>> {
    title.split([',', ';']).take(16).filter(|clause| clause.len() < 200).find_map(|clause| {
        let text = Squashed::new(clause);
        let words = WORDS.scan(&text);
        let is_about = |word: Word| match word {
            Word::Gas => Some(test.is_gas()),
            Word::Name(named) => Some(named.property() == test.property()),
            Word::TanDelta => Some(Test::Dissipation.property() == test.property()),
            Word::Dampness | Word::Humidity | Word::Known | Word::Ambient | Word::Other => {
                Some(false)
            }
            _ => None,
        };
        let mut topic = None;
        words.iter().enumerate().find_map(|(at, (span, word))| {
            let Some(Word::Unit(spelling)) = *word else {
                topic = topic.max(word.and_then(is_about));
                return None;
            };
            // The unit of `132 kV` is that number's, and a lone letter may be anything.
            let before = at.checked_sub(1).map(|at| &words[at]);
            let follows_number = before.is_some_and(|(span, word)| {
                word.is_none() && text.text[span.clone()].starts_with(char::is_numeric)
            });
            if follows_number || (span.len() == 1 && spelling != "%") {
                return None;
            }
            let later = || words[at..].iter().find_map(|(_, word)| word.and_then(is_about));
            match (topic.take().or_else(later), quantity(test).unit(spelling)) {
                (Some(false), _) => None,
                // Furans in ppb often stand under a title that says "ppm" of the rest.
                (None, _) if test.property() == Test::Furfural.property() && spelling == "ppm" => {
                    None
                }
                (_, Some(unit)) => Some(Ok(unit)),
                (Some(true), None) => {
                    (test.is_gas() && matches!(spelling, "%" | "ppb")).then_some(Err(spelling))
                }
                (None, None) => None,
            }
        })
    })
}
