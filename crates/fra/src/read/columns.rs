//! What the columns of a table of sweeps hold, and in which units.

use trafodiag_io::{Cell, Column, Quantity, Result, Unit};

use crate::statistics::{highest, lowest};
use crate::sweep::decibels;

const DECIBELS: Unit = Unit::new(&["dB", "decibel", "decibels"], 1.0);
pub(super) const MAGNITUDE: Quantity =
    Quantity::new("magnitude", &[DECIBELS, Unit::new(&["V/V", "linear", "lin", "pu"], 1.0)]);
/// A sweep that ends below this was more likely written in kHz or MHz than in Hz.
const LEAST_TOP_HZ: f64 = 20e3;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Frequency,
    Magnitude,
    Phase,
    Real,
    Imaginary,
}

pub(super) fn role_of(column: &Column) -> Option<Role> {
    let header = column.header().to_lowercase();
    let words: Vec<&str> = header.split(|c: char| !c.is_alphanumeric()).collect();
    let has = |names: &[&str]| words.iter().any(|word| names.contains(word));
    let mentions = |stems: &[&str]| stems.iter().any(|stem| header.contains(stem));
    let in_units_of = |quantity| matches!(unit_of(column, quantity), Ok(Some(_)));
    // Units come first, since `Phase A (dB)` is a magnitude.
    if mentions(&["imped", "admit", "s11", "s22"]) {
        None
    } else if in_units_of(&Quantity::FREQUENCY) {
        Some(Role::Frequency)
    } else if in_units_of(&Quantity::ANGLE) {
        Some(Role::Phase)
    } else if has(&["re", "real"]) {
        Some(Role::Real)
    } else if has(&["im", "imag", "imaginary"]) {
        Some(Role::Imaginary)
    } else if in_units_of(&MAGNITUDE)
        || mentions(&["mag", "ampl", "gain", "atten", "level", "betrag"])
        || has(&["db"])
    {
        Some(Role::Magnitude)
    } else if mentions(&["phase", "fase", "angle", "angs", "winkel"]) || has(&["ang", "arg", "phi"])
    {
        Some(Role::Phase)
    } else if mentions(&["response", "transfer", "ratio", "s21"]) {
        Some(Role::Magnitude)
    } else {
        (mentions(&["freq", "frec", "fréq"]) || column.key() == "f").then_some(Role::Frequency)
    }
}

/// A column's unit, which Megger puts in brackets within brackets: `H1-H0 (Magnitude (dB))`.
pub(super) fn unit_of(column: &Column, quantity: &Quantity) -> Result<Option<Unit>> {
    let nested = nested_unit(column).and_then(|unit| quantity.unit(unit));
    nested.map_or_else(|| column.unit(quantity), |unit| Ok(Some(unit)))
}

pub(super) fn nested_unit(column: &Column) -> Option<&str> {
    Some(column.stated_units().last()?.strip_suffix(')')?.rsplit_once('(')?.1)
}

/// A table's columns, each with its role.
pub(super) struct Roles<'a>(Vec<(&'a Column, Option<Role>)>);

impl<'a> Roles<'a> {
    pub fn of(columns: &'a [Column]) -> Self {
        Self(columns.iter().map(|column| (column, role_of(column))).collect())
    }

    /// The columns with this role. Among a network analyser's several that is the one for S21, and
    /// beside magnitudes in dB the other magnitudes are voltages or the same trace again.
    pub fn columns(&self, role: Role) -> Vec<&'a Column> {
        let all = self.0.iter().filter(|(_, its)| *its == Some(role)).map(|(column, _)| *column);
        let all = narrowed(all.collect(), |column| column.header().to_lowercase().contains("s21"));
        narrowed(all, |column| {
            role == Role::Magnitude && matches!(magnitude_unit(column), Ok(Some(DECIBELS)))
        })
    }
}

fn narrowed(mut columns: Vec<&Column>, is_preferred: impl Fn(&Column) -> bool) -> Vec<&Column> {
    if columns.len() > 1 && columns.iter().any(|column| is_preferred(column)) {
        columns.retain(|column| is_preferred(column));
    }
    columns
}

fn magnitude_unit(column: &Column) -> Result<Option<Unit>> {
    let named_db = column.key().starts_with("db") || column.key().ends_with("db");
    Ok(unit_of(column, &MAGNITUDE)?.or(named_db.then_some(DECIBELS)))
}

/// Refuses frequencies whose unit is in doubt.
pub(super) fn checked_frequencies(column: &Column, hz: Vec<f64>) -> Result<Vec<f64>> {
    if unit_of(column, &Quantity::FREQUENCY)?.is_none() && highest(&hz) <= LEAST_TOP_HZ {
        return Err(column.error(format!(
            "the frequencies have no unit and end at {}, which may be Hz, kHz or MHz; put the unit \
             in the header, as in `Frequency (kHz)`",
            highest(&hz)
        )));
    }
    Ok(hz)
}

/// A column's magnitudes in dB, whether it holds a gain, a loss or a ratio.
pub(super) fn in_decibels(column: &Column, values: Vec<f64>) -> Result<Vec<f64>> {
    let (low, high) = (lowest(&values), highest(&values));
    match magnitude_unit(column)? {
        Some(DECIBELS) if column.key().contains("atten") && high > -low => {
            Ok(values.iter().map(|loss| -loss).collect())
        }
        Some(DECIBELS) => Ok(values),
        Some(_) if low >= 0.0 => Ok(values.into_iter().map(decibels).collect()),
        // A plain ratio or a real part never falls so low, and a phase would rise higher.
        None if low < -2.0 && high < 40.0 => Ok(values),
        _ => Err(column.error(format!(
            "the magnitudes run from {low} to {high}, which leaves their unit in doubt; head them \
             `Magnitude (dB)`, `Attenuation (dB)` or `Magnitude (V/V)`"
        ))),
    }
}

/// Whether a cell in a file of several traces says that its trace has no value there.
pub(super) fn is_missing(cell: &Cell<'_>) -> bool {
    cell.is_empty() || cell.text().eq_ignore_ascii_case("NaN")
}

pub(super) fn number_or_nan(cell: Cell<'_>) -> Result<f64> {
    if is_missing(&cell) { Ok(f64::NAN) } else { cell.number() }
}
