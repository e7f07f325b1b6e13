//! Lists of phrases, and finding them in text.

use std::ops::Range;

use foldhash::HashMap;
use trafodiag_io::plain_letters;

/// Text as the lists spell it: plain letters, digits and `%`, with the places where words meet.
pub(super) struct Squashed {
    pub text: String,
    /// Whether a word begins or ends at each byte.
    breaks: Vec<bool>,
}

impl Squashed {
    pub fn new(original: &str) -> Self {
        let (mut text, mut breaks, mut last) = (String::new(), Vec::new(), None);
        for letter in plain_letters(&spaced(original)).chars() {
            let counts = letter.is_alphanumeric() || matches!(letter, '%' | '‰' | '\u{fffd}');
            let kind = counts.then_some((letter.is_ascii_digit(), letter.is_alphanumeric()));
            if counts {
                breaks.push(kind != last);
                text.push(if letter == 'μ' { 'u' } else { letter });
                breaks.resize(text.len(), false);
            }
            last = kind;
        }
        breaks.push(true);
        Self { text, breaks }
    }

    pub fn breaks_at(&self, at: usize) -> bool {
        self.breaks[at]
    }
}

/// Parts `COppm` and `OilTemp`, and spells out the signs that are words.
fn spaced(text: &str) -> String {
    let (letters, mut spaced): (Vec<char>, _) = (text.chars().collect(), String::new());
    for (at, &letter) in letters.iter().enumerate() {
        let near = |step: isize| at.checked_add_signed(step).and_then(|at| letters.get(at));
        let is = |step, test: fn(char) -> bool| near(step).is_some_and(|&c| test(c));
        // A byte that did not decode is harmless where only a degree sign can stand: `°C`, `N°`.
        let is_degree = (is(1, |c| "CF".contains(c)) && !is(2, char::is_alphabetic))
            || (is(-1, |c| "Nn".contains(c))
                && !is(-2, char::is_alphabetic)
                && !is(1, char::is_alphabetic));
        match letter {
            'δ' | 'Δ' | '∂' | '∆' => spaced.push_str(" delta "),
            '#' => spaced.push_str(" no "),
            'º' => spaced.push(' '),
            '\u{fffd}' if is_degree => spaced.push(' '),
            _ => {
                let after_capitals = is(-1, char::is_uppercase) && is(-2, char::is_uppercase);
                if (letter.is_uppercase() && is(-1, char::is_lowercase))
                    || (letter.is_lowercase() && after_capitals)
                {
                    spaced.push(' ');
                }
                spaced.push(letter);
            }
        }
    }
    spaced
}

pub(super) fn squash(text: &str) -> String {
    Squashed::new(text).text
}

/// Each phrase of a file of lists, squashed, with its key.
pub(super) fn phrases(file: &'static str) -> impl Iterator<Item = (&'static str, String)> {
    let lines = file.lines().filter(|line| !line.starts_with('#'));
    let lists = lines.filter_map(|line| line.split_once(": "));
    lists.flat_map(|(key, list)| list.split(", ").map(move |phrase| (key, squash(phrase))))
}

/// Phrases with what each says.
pub(super) struct Lexicon<T> {
    entries: HashMap<String, T>,
    longest: usize,
}

/// Of two entries for one phrase, the first stands.
impl<T> FromIterator<(String, T)> for Lexicon<T> {
    fn from_iter<I: IntoIterator<Item = (String, T)>>(phrases: I) -> Self {
        let mut entries = HashMap::default();
        for (phrase, value) in phrases {
            entries.entry(phrase).or_insert(value);
        }
        Self { longest: entries.keys().map(String::len).max().unwrap_or(0), entries }
    }
}

impl<T: Copy> Lexicon<T> {
    pub fn iter(&self) -> impl Iterator<Item = (&str, T)> {
        self.entries.iter().map(|(phrase, value)| (phrase.as_str(), *value))
    }

    /// The phrases that begin at byte `start`, the longest first, each with its end.
    pub fn starting(&self, text: &Squashed, start: usize) -> impl Iterator<Item = (usize, T)> {
        let ends = (start + 1..=text.text.len().min(start + self.longest)).rev();
        ends.filter_map(move |end| Some((end, *self.entries.get(text.text.get(start..end)?)?)))
    }

    /// All of `text` as the longest phrases of whole words. A word that begins none has no value.
    pub fn scan(&self, text: &Squashed) -> Vec<(Range<usize>, Option<T>)> {
        let (mut found, mut start) = (Vec::new(), 0);
        while let Some(word_end) = (start + 1..=text.text.len()).find(|&at| text.breaks_at(at)) {
            let phrase = self.starting(text, start).find(|&(end, _)| text.breaks_at(end));
            let end = phrase.map_or(word_end, |(end, _)| end);
            found.push((start..end, phrase.map(|(_, value)| value)));
            start = end;
        }
        found
    }
}
