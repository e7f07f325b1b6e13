//! Dates as laboratories and spreadsheets write them.

use jiff::ToSpan;

use jiff::civil::Date;

use crate::months::month;
use crate::options::DateOrder;

const YEARS: std::ops::Range<i16> = 1900..2200;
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
    if let &[y1, y2, y3, y4, b'-', m1, m2, b'-', d1, d2] = text.as_bytes()
        && let digits = [y1, y2, y3, y4, m1, m2, d1, d2].map(|byte| byte.wrapping_sub(b'0'))
        && digits.iter().all(|&digit| digit < 10)
    {
        let pair = |at: usize| i16::from(10 * digits[at] + digits[at + 1]);
        return checked(100 * pair(0) + pair(2), pair(4), pair(6));
    }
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

/// Whether the text begins like `2024-`, so that it has one order only.
#[inline]
pub(super) fn has_year_first(text: &str) -> bool {
    matches!(text.as_bytes(), [b'1' | b'2', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', b'-', ..])
}

fn checked(year: i16, month: i16, day: i16) -> Option<Date> {
    Date::new(year, month as i8, day as i8).ok().filter(|_| YEARS.contains(&year))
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
fn parts(mut text: &str) -> impl Iterator<Item = Option<Part>> {
    const BETWEEN: [&str; 9] = ["st", "nd", "rd", "th", "of", "de", "del", "er", "T"];
    // The signs for year, month and day in Chinese, Japanese and Korean only separate.
    let is_letter = |c: char| c.is_alphabetic() && c < '\u{1100}' && c != 'º';
    let runs = std::iter::from_fn(move || {
        text = &text[text.find(|c: char| c.is_ascii_digit() || is_letter(c))?..];
        let is_number = text.starts_with(|c: char| c.is_ascii_digit());
        let end = text.find(|c: char| if is_number { !c.is_ascii_digit() } else { !is_letter(c) });
        let run;
        (run, text) = text.split_at(end.unwrap_or(text.len()));
        Some(run)
    });
    runs.filter(|run| !BETWEEN.iter().any(|word| run.eq_ignore_ascii_case(word))).map(|run| match (
        run.parse(),
        run.len(),
    ) {
        (Ok(number), 1 | 2) => Some(Part::Short(number)),
        (Ok(number), 4) => Some(Part::Year(number)),
        _ => month(run).map(|month| Part::Month(month.into())),
    })
}
