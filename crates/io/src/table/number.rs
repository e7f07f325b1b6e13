//! Numbers as people and spreadsheets write them.

use super::separator::Separator;
use crate::names::plain;
use crate::options::Decimal;

/// Longer than any number that is written with marks.
const LONGEST: usize = 64;

/// What a number's text says by itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Number {
    /// One value, and the decimal mark that the text shows to be in use, if it shows one.
    Certain(f64, Option<Decimal>),
    /// Like `1,234`: a fraction if `mark` is the decimal mark, and otherwise a whole number.
    Either { mark: Decimal, fraction: f64, whole: f64 },
}

/// The value of a finite number in a program's notation, which is nearly every number.
pub(super) fn parse_plain(text: &str) -> Option<f64> {
    fast_float2::parse::<f64, _>(text).ok().filter(|value| value.is_finite())
}

/// Whether a plain number ends like `1.234`, where the point could group thousands.
#[inline]
pub(super) fn may_be_grouped(text: &str) -> bool {
    text.len() <= "-123.456".len() && matches!(text.as_bytes(), [.., b'.', _, _, _])
}

#[inline]
pub(super) fn is_number(text: &str) -> bool {
    parse_plain(text).is_some() || parse(text).is_some()
}

pub(super) fn parse(text: &str) -> Option<Number> {
    if let Some(value) = parse_decimal_comma(text) {
        return Some(Number::Certain(value, Some(Decimal::Comma)));
    }
    // Of several marks the first groups thousands, so the next comes three digits after it.
    let mut marks = memchr::memchr2_iter(b'.', b',', text.as_bytes());
    if marks.next().zip(marks.next()).is_some_and(|(a, b)| b - a != 4 && text.is_ascii()) {
        return None;
    }
    let mut buffer = [0; LONGEST];
    let mut length = 0;
    for c in text.chars().map(plain) {
        if !matches!(c, '0'..='9' | '.' | ',' | '-' | '+' | 'e' | 'E' | ' ' | '\'' | '(' | ')') {
            return None;
        }
        *buffer.get_mut(length)? = c as u8;
        length += 1;
    }
    let (sign, unsigned) = match &buffer[..length] {
        [b'-', rest @ ..] | [rest @ .., b'-'] | [b'(', rest @ .., b')'] => (-1.0, rest),
        [b'+', rest @ ..] | rest => (1.0, rest),
    };
    let exponent_at = unsigned.iter().position(|byte| matches!(byte, b'e' | b'E'));
    let (digits, exponent) = unsigned.split_at(exponent_at.unwrap_or(unsigned.len()));
    let value = |mark| read_with(mark, digits, exponent).map(|value| sign * value);
    let has = |byte| digits.contains(&byte);
    Some(match (value(b'.'), value(b',')) {
        (None, None) => return None,
        (Some(value), None) => Number::Certain(value, Some(Decimal::Point)),
        (None, Some(value)) => Number::Certain(value, Some(Decimal::Comma)),
        (Some(fraction), Some(whole)) if has(b'.') => {
            Number::Either { mark: Decimal::Point, fraction, whole }
        }
        (Some(whole), Some(fraction)) if has(b',') => {
            Number::Either { mark: Decimal::Comma, fraction, whole }
        }
        (Some(value), Some(_)) => Number::Certain(value, None),
    })
}

/// The short way for a whole file of numbers like `-12,3456`, whose comma cannot group thousands.
fn parse_decimal_comma(text: &str) -> Option<f64> {
    let comma = text.bytes().position(|byte| byte == b',')?;
    if matches!(text.len() - comma - 1, 0 | 3) {
        return None;
    }
    let mut buffer = [0; LONGEST];
    let copy = buffer.get_mut(..text.len())?;
    copy.copy_from_slice(text.as_bytes());
    copy[comma] = b'.';
    fast_float2::parse::<f64, _>(copy).ok().filter(|value| value.is_finite())
}

/// The value with `mark` as the decimal mark, if every other mark then groups thousands.
fn read_with(mark: u8, digits: &[u8], exponent: &[u8]) -> Option<f64> {
    let at = digits.iter().position(|&byte| byte == mark).unwrap_or(digits.len());
    let (whole, fraction) = (&digits[..at], digits.get(at + 1..));
    let all_digits = |bytes: &[u8]| bytes.iter().all(u8::is_ascii_digit);
    if fraction.is_some_and(|f| !all_digits(f) || (f.is_empty() && mark == b',')) {
        return None;
    }
    if let Some(&grouping) = whole.iter().find(|byte| !byte.is_ascii_digit()) {
        let mut groups = whole.split(|&byte| byte == grouping);
        let leads = matches!(groups.next()?, [b'1'..=b'9', rest @ ..] if rest.len() < 3);
        let grouped = leads && groups.all(|group| group.len() == 3 && all_digits(group));
        if !grouped || !exponent.is_empty() || !b"., '".contains(&grouping) {
            return None;
        }
    }
    let mut clean = [0; LONGEST + 1];
    let kept = whole.iter().filter(|byte| byte.is_ascii_digit());
    let bytes = kept.chain(b".").chain(fraction.unwrap_or_default()).chain(exponent);
    let length = clean.iter_mut().zip(bytes).map(|(slot, &byte)| *slot = byte).count();
    fast_float2::parse::<f64, _>(&clean[..length]).ok().filter(|value| value.is_finite())
}

/// Splits `12,5 kV` into the number and the unit. Either may be empty.
pub(super) fn split_unit(text: &str) -> (&str, &str) {
    let is_exponent = |rest: &str| {
        rest.strip_prefix(['e', 'E']).is_some_and(|power| {
            power.trim_start_matches(['+', '-']).starts_with(|c: char| c.is_ascii_digit())
        })
    };
    let begins_unit = |&(at, c): &(usize, char)| {
        !matches!(plain(c), '0'..='9' | '.' | ',' | '-' | '+' | ' ' | '\'')
            && !is_exponent(&text[at..])
    };
    let at = text.char_indices().find(begins_unit).map_or(text.len(), |(at, _)| at);
    (text[..at].trim_end(), &text[at..])
}

/// How a table's numbers use points and commas.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Marks {
    points: usize,
    commas: usize,
    whole: usize,
    doubtful: usize,
}

impl Marks {
    /// This many telling numbers settle it, however long the table is.
    const ENOUGH: usize = 400;

    pub fn count<'a>(cells: impl Iterator<Item = &'a str>) -> Self {
        let mut marks = Self::default();
        for cell in cells {
            match parse(split_unit(cell.trim_start_matches(['<', '>', ' '])).0) {
                Some(Number::Certain(_, Some(Decimal::Point))) => marks.points += 1,
                Some(Number::Certain(_, Some(Decimal::Comma))) => marks.commas += 1,
                Some(Number::Certain(_, None)) => marks.whole += 1,
                Some(Number::Either { .. }) => marks.doubtful += 1,
                None => {}
            }
            if marks.points + marks.commas >= Self::ENOUGH {
                break;
            }
        }
        marks
    }

    /// The table's decimal mark, for reading a number whose only mark is `mark`.
    pub fn decimal(&self, mark: Decimal, separator: Separator) -> Option<Decimal> {
        let by_semicolons = separator == Separator::Byte(b';');
        let usual = if by_semicolons { Decimal::Comma } else { Decimal::Point };
        let (same, other, other_mark) = match mark {
            Decimal::Point => (self.points, self.commas, Decimal::Comma),
            Decimal::Comma => (self.commas, self.points, Decimal::Point),
        };
        // Thousands come among smaller whole numbers; an instrument's three decimals do not.
        let all_alike = self.doubtful > 20 * (self.whole + other + 1);
        if same > 4 * other || all_alike || (other == 0 && mark == usual) {
            Some(mark)
        } else if other > 20 * same && other > 2 {
            Some(other_mark)
        } else {
            None
        }
    }
}
