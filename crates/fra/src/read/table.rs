//! One trace from the columns of a table.

use trafodiag_io::{Column, Limits, Quantity, Result, Table};

use super::columns::{MAGNITUDE, Role, Roles, checked_frequencies, in_decibels};
use super::points::Points;
use crate::sweep::{USUAL_OHM, polar};

pub(super) fn parse(table: &Table, limits: &Limits) -> Result<Points> {
    let block = table.block()?;
    Limits::check(table.path(), "points", block.rows().count() as u64, limits.sweep_points)?;
    let columns = block.columns();
    let roles = Roles::of(columns);
    let is_bare = columns.len() <= 3 && columns.iter().all(|column| column.header().is_empty());
    let find = |role| match is_bare {
        true => Ok(columns.get(role as usize)),
        false => only(table, &roles.columns(role)),
    };
    let missing = || {
        let headers: Vec<_> = columns.iter().take(12).map(Column::header).collect();
        table.error(format!(
            "found {} columns of numbers, headed {headers:?}, but need a frequency and a \
             magnitude; head them `Frequency (Hz)`, `Magnitude (dB)` and `Phase (deg)`",
            columns.len()
        ))
    };
    let frequency = find(Role::Frequency)?.ok_or_else(missing)?;
    let hz = checked_frequencies(frequency, block.values(frequency, &Quantity::FREQUENCY)?)?;
    let ohm = stated_ohm(table).unwrap_or(USUAL_OHM);
    if let Some(magnitude) = find(Role::Magnitude)? {
        let degrees = find(Role::Phase)?.map(|phase| block.values(phase, &Quantity::ANGLE));
        let db = in_decibels(magnitude, block.values(magnitude, &MAGNITUDE)?)?;
        return Ok(Points { hz, db, degrees: degrees.transpose()?, ohm });
    }
    let (real, imaginary) = find(Role::Real)?.zip(find(Role::Imaginary)?).ok_or_else(missing)?;
    let parts = block.numbers(real)?.into_iter().zip(block.numbers(imaginary)?);
    let (db, degrees) = parts.map(|(re, im)| polar(re, im)).unzip();
    Ok(Points { hz, db, degrees: Some(degrees), ohm })
}

/// The resistance that the notes say the response was measured across. A plain `Impedance` is
/// left alone, because on a nameplate that is the short-circuit impedance in percent.
pub(super) fn stated_ohm(table: &Table) -> Option<f64> {
    let keys = ["z0", "referenceimpedance", "referenceresistance", "systemimpedance"];
    let text = table.setting(&keys)?.text();
    text.split(|c: char| !c.is_ascii_digit() && c != '.').next()?.parse().ok()
}

/// The one column among the `candidates` for a role.
fn only<'a>(table: &Table, candidates: &[&'a Column]) -> Result<Option<&'a Column>> {
    match candidates {
        [first, second, ..] => Err(table.error(format!(
            "the columns {:?} and {:?} look like two traces; head each magnitude with its trace's \
             name, as in `H1-H0 (dB)`, or save each trace as its own file",
            first.header(),
            second.header()
        ))),
        _ => Ok(candidates.first().copied()),
    }
}
