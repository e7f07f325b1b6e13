//! Results and voltages from cells.

use trafodiag_io::{self as io, Cell, Unit};

use super::units::quantity;
use crate::reading::Reading;
use crate::test::Test;

/// The result in `cell`, in the unit of `test`. `unit` is the column's.
pub(super) fn reading(cell: Cell, test: Test, unit: Option<Unit>) -> io::Result<Option<Reading>> {
    // Rounded, so that 0.03 N/m is 30 mN/m and not a hair under the limit.
    let tidy = |value: f64| if value.abs() < 1e6 { (value * 1e9).round() / 1e9 } else { value };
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
    let kv = match highest_of_windings(cell.text(), unit) {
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

/// The highest voltage of a ratio such as `132/33 kV`, or of a class such as `69-230`.
pub(super) fn highest_of_windings(text: &str, unit: Option<Unit>) -> Option<f64> {
    const BETWEEN: [char; 4] = ['/', '-', '–', ':'];
    let digits = text.trim_end_matches(char::is_alphabetic);
    if !digits.contains(BETWEEN) {
        return None;
    }
    let unit = quantity(Test::Breakdown).unit(&text[digits.len()..]).or(unit);
    digits.split(BETWEEN).try_fold(0.0, |highest: f64, winding| {
        let number = winding.trim().trim_end_matches(['k', 'K', 'v', 'V', 'Y', ' ']);
        let value: f64 = number.replace(',', ".").parse().ok()?;
        Some(highest.max(unit.map_or(value, |unit| unit.to_base(value))))
    })
}
