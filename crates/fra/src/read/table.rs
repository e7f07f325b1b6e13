//! A sweep from the columns of a table.

use trafodiag_io::{Block, Column, Limits, Quantity, Result, Table, Unit};

use super::Points;
use crate::statistics::{highest, lowest};
use crate::sweep::{decibels, polar};

const DECIBELS: Unit = Unit::new(&["dB", "decibel", "decibels"], 1.0);
const MAGNITUDE: Quantity =
    Quantity::new("magnitude", &[DECIBELS, Unit::new(&["V/V", "linear", "lin", "pu"], 1.0)]);
/// A sweep that ends below this was more likely written in kHz or MHz than in Hz.
const LEAST_TOP_HZ: f64 = 20e3;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Frequency,
    Magnitude,
    Phase,
    Real,
    Imaginary,
}

pub(super) fn parse(table: &Table, limits: &Limits) -> Result<Points> {
    let block = table.block()?;
    Limits::check(table.path(), "points", block.rows().count() as u64, limits.sweep_points)?;
    let columns = block.columns();
    let find = |role| find(table, columns, role);
    let missing = || {
        let headers: Vec<_> = columns.iter().take(12).map(Column::header).collect();
        table.error(format!(
            "found {} columns of numbers, headed {headers:?}, but need a frequency and a \
             magnitude; head them `Frequency (Hz)`, `Magnitude (dB)` and `Phase (deg)`",
            columns.len()
        ))
    };
    let hz = frequencies(&block, find(Role::Frequency)?.ok_or_else(missing)?)?;
    if let Some(magnitude) = find(Role::Magnitude)? {
        let degrees = find(Role::Phase)?.map(|phase| block.values(phase, &Quantity::ANGLE));
        return Ok(Points {
            hz,
            db: magnitudes(&block, magnitude)?,
            degrees: degrees.transpose()?,
        });
    }
    let (real, imaginary) = find(Role::Real)?.zip(find(Role::Imaginary)?).ok_or_else(missing)?;
    let parts = block.numbers(real)?.into_iter().zip(block.numbers(imaginary)?);
    let (db, degrees) = parts.map(|(re, im)| polar(re, im)).unzip();
    Ok(Points { hz, db, degrees: Some(degrees) })
}

/// The one column with this role. Among a network analyser's several, that is the one for S21.
fn find<'a>(table: &Table, columns: &'a [Column], role: Role) -> Result<Option<&'a Column>> {
    if columns.len() <= 3 && columns.iter().all(|column| column.header().is_empty()) {
        return Ok(columns.get(role as usize));
    }
    let candidates: Vec<_> =
        columns.iter().filter(|column| role_of(column) == Some(role)).collect();
    let narrowed = |keep: &dyn Fn(&Column) -> bool| {
        let mut kept = candidates.iter().copied().filter(|column| keep(column));
        kept.next().filter(|_| kept.next().is_none())
    };
    let chosen = narrowed(&|_| true)
        .or_else(|| narrowed(&|column| column.header().to_lowercase().contains("s21")));
    match candidates[..] {
        [first, second, ..] if chosen.is_none() => Err(table.error(format!(
            "the columns {:?} and {:?} look like two traces; save each trace as its own file",
            first.header(),
            second.header()
        ))),
        _ => Ok(chosen),
    }
}

fn role_of(column: &Column) -> Option<Role> {
    let header = column.header().to_lowercase();
    let words: Vec<&str> = header.split(|c: char| !c.is_alphanumeric()).collect();
    let has = |names: &[&str]| words.iter().any(|word| names.contains(word));
    let mentions = |stems: &[&str]| stems.iter().any(|stem| header.contains(stem));
    let in_units_of = |quantity| matches!(column.unit(quantity), Ok(Some(_)));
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

fn frequencies(block: &Block<'_>, column: &Column) -> Result<Vec<f64>> {
    let hz = block.values(column, &Quantity::FREQUENCY)?;
    if column.unit(&Quantity::FREQUENCY)?.is_none() && highest(&hz) <= LEAST_TOP_HZ {
        return Err(column.error(format!(
            "the frequencies have no unit and end at {}, which may be Hz, kHz or MHz; put the unit \
             in the header, as in `Frequency (kHz)`",
            highest(&hz)
        )));
    }
    Ok(hz)
}

fn magnitudes(block: &Block<'_>, column: &Column) -> Result<Vec<f64>> {
    let values = block.values(column, &MAGNITUDE)?;
    let (low, high) = (lowest(&values), highest(&values));
    let named_db = column.key().starts_with("db") || column.key().ends_with("db");
    match column.unit(&MAGNITUDE)?.or(named_db.then_some(DECIBELS)) {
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
