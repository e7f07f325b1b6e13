//! The names of the months.

use crate::names::plain_letters;

/// In English, Spanish, Portuguese, French and German, with the short forms that begin none.
const MONTHS: [&str; 12] = [
    "january enero janeiro janvier januar janner",
    "february febrero fevereiro fevrier februar",
    "march marzo marco mars marz maerz mrz",
    "april abril avril",
    "may mayo maio mai",
    "june junio junho juin juni",
    "july julio julho juillet juli",
    "august agosto aout",
    "september septiembre setiembre setembro septembre",
    "october octubre outubro octobre oktober",
    "november noviembre novembro novembre",
    "december diciembre dezembro decembre dezember",
];

/// The month, from 1, whose name begins with `word`, if that has three letters or more.
pub(crate) fn month(word: &str) -> Option<i8> {
    if !(3..=12).contains(&word.len()) {
        return None;
    }
    let word = plain_letters(word);
    let begins = |names: &str| names.split(' ').any(|name| name.starts_with(&word));
    let mut found = (1..).zip(MONTHS).filter(|(_, names)| begins(names));
    found.next().filter(|_| found.next().is_none()).map(|(month, _)| month)
}
