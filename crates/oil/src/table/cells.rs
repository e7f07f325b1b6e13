//! Results, voltages, ratings and years from cells.

use trafodiag_io::{self as io, Cell, Quantity, Unit};

use super::units::{POWER, VOLTAGE, quantity};
use crate::reading::Reading;
use crate::test::Test;

/// Rounds to nine decimals, so that 0.03 N/m is 30 mN/m and not a hair under the limit.
#[inline(never)]
fn tidy(value: f64) -> f64 {
    match value.abs() < 1e6 {
        true => (value * 1e9 + 0.5f64.copysign(value)) as i64 as f64 / 1e9,
        false => value,
    }
}

/// The value of a cell that is a plain number, as nearly all are. `unit` is the column's.
#[inline]
pub(super) fn plain_value(cell: &Cell, unit: Option<&Unit>) -> Option<f64> {
    let value = cell.plain_number()?;
    let converted = unit.map_or(value, |unit| unit.to_base(value));
    // A short number that stays as it was typed has no tenth decimal to round away.
    Some(if converted == value && cell.text().len() <= 10 { value } else { tidy(converted) })
}

/// The result in `cell`, in the unit of `test`. `unit` is the column's.
pub(super) fn reading(cell: Cell, test: Test, unit: Option<Unit>) -> io::Result<Option<Reading>> {
    if let Some(value) = plain_value(&cell, unit.as_ref()) {
        return Ok(Some(Reading::Exactly(value)));
    }
    Ok(match cell.reading(quantity(test), unit)? {
        io::LabValue::Missing => None,
        // Of other tests, `ND` may as well mean "not determined".
        io::LabValue::NotDetected => test.is_gas().then_some(Reading::Exactly(0.0)),
        io::LabValue::Value(value) => Some(Reading::Exactly(tidy(value))),
        io::LabValue::Below(value) => Some(Reading::Below(tidy(value))),
        io::LabValue::Above(value) => Some(Reading::Above(tidy(value))),
    })
}

/// The voltage in kV of a cell such as `132`, `132 kV`, `>170` or `132/33/11`. Zero is none.
pub(super) fn voltage_kv(cell: Cell, unit: Option<Unit>) -> io::Result<Option<f64>> {
    let kv = match highest(cell.text(), &VOLTAGE, unit) {
        Some(kv) => Some(kv),
        None => reading(cell, Test::Breakdown, unit)?.map(|reading| match reading {
            Reading::Above(kv) => kv.next_up(),
            _ => reading.value(),
        }),
    };
    Ok(kv.filter(|&kv| kv != 0.0))
}

/// Whether `kv` is above zero and no higher than the highest grid.
pub(crate) fn is_transformer_voltage(kv: f64) -> bool {
    kv > 0.0 && kv <= 1500.0
}

/// The highest rating in MVA of a cell such as `40` or `24/32/40`.
pub(super) fn rating_mva(cell: Cell, unit: Option<Unit>) -> Option<f64> {
    highest(cell.text(), &POWER, unit)
        .or_else(|| cell.value(&POWER, unit).ok())
        .filter(|&mva| mva > 0.0)
}

/// The first year in a cell such as `1998`, `2020 (1972)` or `1998-05-01`.
pub(super) fn year(cell: Cell) -> Option<i16> {
    let numbers =
        cell.text().split(|c: char| !c.is_ascii_digit()).filter_map(|run| run.parse().ok());
    numbers.into_iter().find(|year| (1880..2100).contains(year))
}

/// The highest number of a ratio such as `132/33 kV`, or of a class such as `69-230`.
fn highest(text: &str, quantity: &Quantity, unit: Option<Unit>) -> Option<f64> {
    const BETWEEN: [char; 4] = ['/', '-', '–', ':'];
    let digits = text.trim_end_matches(char::is_alphabetic);
    if !digits.trim_start_matches('-').contains(BETWEEN) {
        return None;
    }
    let unit = quantity.unit(&text[digits.len()..]).or(unit);
    let value = |part: &str| {
        let number = part.trim().trim_end_matches(|c: char| c.is_alphabetic() || c == ' ');
        let value: f64 = number.replace(',', ".").parse().ok().filter(|v: &f64| v.is_finite())?;
        Some(unit.map_or(value, |unit| unit.to_base(value)))
    };
    let mut parts = digits.split(BETWEEN).filter(|part| !part.is_empty());
    let first = value(parts.next()?)?;
    // The last part of `69-13.8/7960` is in volts.
    let others = parts.filter_map(value).filter(|&other| is_transformer_voltage(other));
    Some(others.fold(first, f64::max))
}
