//! What the names of files and folders say.

use std::path::Path;

use jiff::civil::Date;
use trafodiag_io::{DateOrder, DatePrecision, DatedName, date_in_name, fold_name, name_words};

use crate::calendar::today;

const REFERENCE_WORDS: [&str; 3] = ["reference", "baseline", "factory"];
/// Words that say that a file is a measurement, or when it was taken, but not of what.
const EMPTY_WORDS: &str = "today now new newest latest old earlier later before after repair repaired \
    repeat retest test tests take run measurement result results data export clip rec record recording \
    audio sound sweep trace picture image img dsc flir ir irx zoom file sample survey final copy of lab";
const POSITIONS: &str = "left right top bottom upper lower middle centre center front back rear side north south east west inlet outlet hv lv tv";
/// An instrument's counter has at least so many digits, and the number of a fan or a phase fewer.
const COUNTER_DIGITS: usize = 3;

/// A name in the form in which its spellings are equal, or None if it has no letter or digit.
pub(crate) type Folded = Option<String>;

pub(crate) fn folded(name: &Option<String>) -> Folded {
    name.as_deref().map(fold_name).filter(|name| !name.is_empty())
}

/// The last part of a path.
pub(crate) fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// A file's name without its extension.
pub(crate) fn stem_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn is_reference_word(word: &str) -> bool {
    REFERENCE_WORDS.iter().any(|mark| word.starts_with(mark))
}

/// Whether a word of the name begins with `reference`, `baseline` or `factory`.
pub(crate) fn marks_reference(name: &str) -> bool {
    name_words(name).iter().any(|word| is_reference_word(word))
}

/// The name without its date.
pub(crate) fn undated(name: &str) -> String {
    date_in_name(name, None).map_or_else(|| name.to_owned(), |found| found.rest)
}

/// What a name says was measured: its words less dates, counters and words that say nothing. It
/// is empty for `2026-05-02`, `today` and `IR_0093`, and `fan 6` for `Fan 06 2026`.
pub(crate) fn measured_thing(name: &str) -> String {
    let is_number = |word: &str| word.starts_with(|c: char| c.is_ascii_digit());
    let (mut kept, mut after_empty_word) = (Vec::new(), false);
    for word in name_words(&undated(name)) {
        let is_empty =
            is_reference_word(&word) || EMPTY_WORDS.split_whitespace().any(|empty| empty == word);
        let is_counter = is_number(&word) && (after_empty_word || word.len() >= COUNTER_DIGITS);
        if !is_empty && !is_counter {
            kept.push(fold_name(&word));
        }
        after_empty_word = is_empty;
    }
    kept.join(" ")
}

/// Whether a [`measured_thing`] says which of several it is: `fan 6`, `sensor b`, `left`.
pub(crate) fn states_position(thing: &str) -> bool {
    thing.split(' ').any(|word| {
        let is_letter = word.len() == 1 && thing.len() > 1;
        is_letter
            || word.starts_with(|c: char| c.is_ascii_digit())
            || POSITIONS.split(' ').any(|position| position == word)
    })
}

/// The date in a file's name, or else the nearest among those of its folders, outermost first. A
/// fuller date of the same year wins.
pub(crate) fn date_of(
    file: &Path,
    folders: &[DatedName],
    order: Option<DateOrder>,
) -> Option<Date> {
    // A file called 2040 is more likely the 2040th than a measurement from the future.
    let is_counter =
        |found: &DatedName| found.precision == DatePrecision::Year && found.date > today();
    let own = date_in_name(&stem_of(file), order).filter(|found| !is_counter(found));
    let fuller = |near: &DatedName, far: &DatedName| {
        far.precision > near.precision && far.date.year() == near.date.year()
    };
    let all = own.iter().chain(folders.iter().rev());
    Some(all.reduce(|near, far| if fuller(near, far) { far } else { near })?.date)
}
