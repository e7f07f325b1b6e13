//! A laboratory's results, which may be bounds, words or nothing.

use super::number::{self, Number};
use super::{Cell, date};
use crate::error::Result;
use crate::options::{DateOrder, Decimal};
use crate::units::{Quantity, Unit};

/// In English, Spanish, Portuguese, French and German, and in lower case.
const MISSING: &str = "-|--|---|–|—|/|?|na|n/a|n.a.|n.a|#n/a|#n/v|#n/d|nan|null|none|nt|n/t|nm|n.m.|\
    not tested|not measured|not determined|not analysed|not analyzed|pending|\
    s/d|sd|sin dato|sin datos|sin data|no aplica|no realizado|pendiente|sem dados|pendente|\
    n/r|nr|n.r.|non mesuré|non réalisé|n.b.|n. b.|nb|k.a.|nicht bestimmt|nicht gemessen";
const NOT_DETECTED: &str = "nd|n.d.|n.d|n/d|bdl|nil|<lod|<dl|<mdl|<loq|<ld|<lq|<bg|<nwg|not detected|\
    no detectado|não detectado|nao detectado|non détecté|n.n.|n. n.|nicht nachweisbar";
const BELOW: [char; 5] = ['<', '≤', '＜', 'L', 'l'];
const ABOVE: [char; 5] = ['>', '≥', '＞', 'D', 'd'];

/// Which result a number gives: a value or a bound.
type Kind = fn(f64) -> LabValue;

fn is_among(text: &str, words: &str) -> bool {
    // No word of the lists has a digit, which spares the search for numbers, dates and most names.
    !text.bytes().any(|byte| byte.is_ascii_digit()) && {
        let text = text.to_lowercase().replace("< ", "<");
        words.split('|').any(|word| word == text)
    }
}

/// A laboratory's result, which may be a bound or nothing at all.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LabValue {
    /// Empty, `-`, `n/a` and the like.
    Missing,
    /// `ND`: tested for, and below a detection limit that is not stated.
    NotDetected,
    /// A number.
    Value(f64),
    /// `<0,5`, or `L1.5` on the ASTM colour scale.
    Below(f64),
    /// `>60` or `60+`, or `D8` on the ASTM colour scale.
    Above(f64),
}

/// How a number is typed, from [`Cell::notation`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// With no mark: `250`.
    Whole,
    /// In a way that shows this to be the decimal mark: `0.125`, `12.5` or `1,250.5`.
    Shows(Decimal),
    /// With this mark, which may be decimal or group thousands: `1.250`.
    Either(Decimal),
}

impl<'a> Cell<'a> {
    /// As [`Cell::value`], for a cell that may also hold a bound, `ND` or nothing.
    pub fn reading(&self, quantity: &Quantity, unit: Option<Unit>) -> Result<LabValue> {
        match self.bound() {
            Some((digits, kind)) => self.value_in(digits, quantity, unit).map(kind),
            None if self.is_missing() || self.text().eq_ignore_ascii_case("x") => {
                Ok(LabValue::Missing)
            }
            None if is_among(self.text(), NOT_DETECTED) => Ok(LabValue::NotDetected),
            None => self.value(quantity, unit).map(LabValue::Value),
        }
    }

    /// Whether the cell is empty or says that there is nothing, as `-` and `n/a` do.
    pub fn is_missing(&self) -> bool {
        self.is_empty() || (self.text().len() < 20 && is_among(self.text(), MISSING))
    }

    /// Whether the text has the form of a result: a number, perhaps with a unit or as a bound, `ND`,
    /// or a formula that has no value.
    #[inline]
    pub fn is_result(&self) -> bool {
        number::parse_plain(self.text()).is_some() || self.is_worded_result()
    }

    fn is_worded_result(&self) -> bool {
        match self.bound() {
            Some((digits, _)) => self.part(digits).is_value(),
            None => self.text().starts_with("=f") || is_among(self.text(), NOT_DETECTED),
        }
    }

    /// Whether the text is a date, and no bare number.
    pub fn is_date(&self) -> bool {
        let orders = [DateOrder::DayFirst, DateOrder::MonthFirst];
        !self.is_number() && orders.iter().any(|&order| date::parse(self.text(), order).is_some())
    }

    /// How the cell's number is typed. None if it has none, or if a sheet stores it as a number or
    /// the options give the decimal mark, so that there is nothing to work out.
    pub fn notation(&self) -> Option<Notation> {
        if self.is_stored_number() || self.row().table().options.decimal.is_some() {
            return None;
        }
        Some(match number::parse(number::split_unit(self.bound()?.0).0)? {
            Number::Certain(_, None) => Notation::Whole,
            Number::Certain(_, Some(mark)) => Notation::Shows(mark),
            Number::Either { mark, .. } => Notation::Either(mark),
        })
    }

    /// The value of a number in a program's notation that can be read in one way only, which is
    /// nearly every cell. It is the quick way to what [`Cell::number`] gives.
    #[inline]
    pub fn plain_number(&self) -> Option<f64> {
        let text = self.text();
        number::parse_plain(text).filter(|_| {
            self.decimal.or(self.row().table().options.decimal) == Some(Decimal::Point)
                || !number::may_be_grouped(text)
                || text.starts_with('0')
                || self.is_stored_number()
        })
    }

    /// The text of the number, and what kind of result it gives.
    fn bound(&self) -> Option<(&'a str, Kind)> {
        // Laboratories star the values that are past a limit.
        let text = self.text().trim_end_matches(['*', ' ']);
        let signed = text.strip_prefix("ND").unwrap_or(text).trim_start();
        let (digits, kind): (_, Kind) = match text.strip_suffix('+') {
            Some(rest) => (rest, LabValue::Above),
            None => (signed.strip_prefix(BELOW).map(|rest| (rest, LabValue::Below as _)))
                .or_else(|| signed.strip_prefix(ABOVE).map(|rest| (rest, LabValue::Above as _)))
                .unwrap_or((text, LabValue::Value)),
        };
        let digits = digits.trim_start_matches(['=', ' ']);
        let unsigned = digits.trim_start_matches(['+', '-', '−', '.', ',']);
        // `L` and `D` belong to the colour scale, which has one digit. `D877` is a method.
        let is_method = signed.starts_with(char::is_alphabetic)
            && unsigned.as_bytes().get(1).is_some_and(u8::is_ascii_digit);
        (unsigned.starts_with(char::is_numeric) && !is_method).then_some((digits, kind))
    }
}
