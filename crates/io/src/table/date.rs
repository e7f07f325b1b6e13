//! Dates as laboratories and spreadsheets write them.

use jiff::ToSpan;

use crate::{Date, DateOrder};

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
/// A spreadsheet counts days from here, for any date after February 1900.
const SERIAL_ORIGIN: Date = jiff::civil::date(1899, 12, 30);

#[derive(Clone, Copy)]
enum Part {
    /// A number of one or two digits.
    Short(i16),
    Year(i16),
    Month(i16),
}

pub(super) fn parse(text: &str, order: DateOrder) -> Option<Date> {
    use Part::{Month, Short, Year};
    if let Some(number) = super::number::parse_plain(text) {
        return from_number(number);
    }
    let mut parts = parts(without_time(text));
    let mut next = || parts.next().map_or(Some(None), |part| part.map(Some));
    let (year, month, day) = match (next()??, next()??, next()?, next()?) {
        (Year(y), Short(m) | Month(m), Some(Short(d)), None) => (y, m, d),
        (Year(y), Short(m) | Month(m), None, _) | (Short(m) | Month(m), Year(y), None, _) => {
            (y, m, 1)
        }
        (first, second, Some(year), None) => {
            let year = match year {
                Year(year) => year,
                Short(year) => year + if year < 69 { 2000 } else { 1900 },
                Month(_) => return None,
            };
            match (first, second, order) {
                (Short(d), Month(m), _) | (Month(m), Short(d), _) => (year, m, d),
                (Short(d), Short(m), DateOrder::DayFirst) => (year, m, d),
                (Short(m), Short(d), DateOrder::MonthFirst) => (year, m, d),
                _ => return None,
            }
        }
        _ => return None,
    };
    checked(year, month, day)
}

fn checked(year: i16, month: i16, day: i16) -> Option<Date> {
    Date::new(year, month as i8, day as i8).ok().filter(|_| (1900..2200).contains(&year))
}

/// A year alone, a spreadsheet's serial number, or `20240131`.
fn from_number(number: f64) -> Option<Date> {
    match number as i64 {
        year @ 1900..2200 if number.fract() == 0.0 => checked(year as i16, 1, 1),
        serial @ 10_000..100_000 => SERIAL_ORIGIN.checked_add(serial.days()).ok(),
        n @ 19_000_000..22_000_000 => {
            checked((n / 10_000) as i16, (n / 100 % 100) as i16, (n % 100) as i16)
        }
        _ => None,
    }
}

fn without_time(text: &str) -> &str {
    match text.split_once(':') {
        Some((before, _)) => {
            before.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches('T')
        }
        None => text,
    }
}

/// The numbers and month names in a date; none for a word that is neither.
fn parts(text: &str) -> impl Iterator<Item = Option<Part>> {
    let alike = |a: &u8, b: &u8| {
        a.is_ascii_digit() == b.is_ascii_digit()
            && a.is_ascii_alphabetic() == b.is_ascii_alphabetic()
    };
    let is_ordinal =
        |run: &[u8]| [b"st", b"nd", b"rd", b"th"].iter().any(|end| run.eq_ignore_ascii_case(*end));
    let runs = text.as_bytes().chunk_by(alike);
    runs.filter(move |run| run[0].is_ascii_alphanumeric() && !is_ordinal(run)).map(|run| {
        let number = || run.iter().fold(0, |sum, digit| 10 * sum + i16::from(digit - b'0'));
        match (run[0].is_ascii_digit(), run.len()) {
            (true, 1 | 2) => Some(Part::Short(number())),
            (true, 4) => Some(Part::Year(number())),
            (false, length @ 3..) => {
                let begins = |name: &&str| {
                    name.as_bytes().get(..length).is_some_and(|n| n.eq_ignore_ascii_case(run))
                };
                MONTHS.iter().position(begins).map(|index| Part::Month(index as i16 + 1))
            }
            _ => None,
        }
    })
}
