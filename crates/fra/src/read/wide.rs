//! Several traces side by side in a table, as in Megger's wide CSV.

use trafodiag_io::{Column, Limits, Quantity, Records, Result, Row, Table};

use super::columns::{
    MAGNITUDE, Role, Roles, checked_frequencies, in_decibels, is_missing, nested_unit, role_of,
    unit_of,
};
use super::points::{MOST_TRACES, Points, RawTrace};
use super::table::stated_ohm;
use crate::sweep::USUAL_OHM;

/// The words of a header that name its quantity, and so are no part of its trace's name.
const QUANTITIES: &[&str] = &["magnitude", "mag", "amplitude", "gain", "db", "deg", "angle"];

/// The table's rows, if its header has a frequency and names its traces or has several.
pub(super) fn find(table: &Table) -> Option<Records<'_>> {
    let records = table.records("a frequency", |column| role_of(column).is_some()).ok()?;
    let roles = Roles::of(records.columns());
    let is_wide = match roles.columns(Role::Magnitude)[..] {
        [] => false,
        [only] => nested_unit(only).is_some(),
        _ => true,
    };
    (is_wide && !roles.columns(Role::Frequency).is_empty()).then_some(records)
}

pub(super) fn parse(table: &Table, records: &Records, limits: &Limits) -> Result<Vec<RawTrace>> {
    let roles = Roles::of(records.columns());
    let magnitudes = roles.columns(Role::Magnitude);
    Limits::check(table.path(), "traces", magnitudes.len() as u64, MOST_TRACES)?;
    let frequencies = roles.columns(Role::Frequency);
    let mut rows = records.rows().collect::<Result<Vec<_>>>()?;
    // Notes may follow the data.
    let is_data = |row: &Row<'_>| {
        frequencies.iter().any(|at| row.cell(at.index()).text().starts_with(char::is_numeric))
    };
    rows.truncate(rows.iter().rposition(is_data).map_or(0, |last| last + 1));
    Limits::check(table.path(), "points", rows.len() as u64, limits.sweep_points)?;

    let names: Vec<String> = magnitudes.iter().map(|column| trace_name(column)).collect();
    let phases = roles.columns(Role::Phase);
    let phase_names: Vec<String> = phases.iter().map(|column| trace_name(column)).collect();
    let ohm = stated_ohm(table).unwrap_or(USUAL_OHM);
    let trace = |(place, name): (usize, &String)| {
        let magnitude = magnitudes[place];
        let to_the_left = frequencies.iter().rfind(|column| column.index() < magnitude.index());
        // A phase bears its trace's name, or has none and stands right after the magnitude.
        let is_unique = names.iter().filter(|other| *other == name).count() == 1;
        let belongs = |(column, its_name): &(&&Column, &String)| {
            let follows = column.index() == magnitude.index() + 1;
            (*its_name == name && (is_unique || follows)) || (its_name.is_empty() && follows)
        };
        let phase = phases.iter().zip(&phase_names).find(belongs).map(|(column, _)| *column);
        let points = points(&rows, to_the_left.unwrap_or(&frequencies[0]), magnitude, phase);
        let points = points.map(|points| Points { ohm, ..points });
        RawTrace { name: name.clone(), taken: None, points }
    };
    Ok(names.iter().enumerate().map(trace).collect())
}

/// The header without its quantity and unit: `H1-H0 [open]` of `H1-H0 [open] (Magnitude (dB))`.
fn trace_name(column: &Column) -> String {
    let mut header = column.header();
    let is_unit = |text: &String| MAGNITUDE.unit(text).or(Quantity::ANGLE.unit(text)).is_some();
    let brackets = if nested_unit(column).is_some() {
        2
    } else {
        usize::from(
            header.ends_with([')', ']', '）', '］']) && column.stated_units().iter().any(is_unit),
        )
    };
    for _ in 0..brackets {
        header = header.rsplit_once(['(', '[', '（', '［']).map_or(header, |(before, _)| before);
    }
    let mut words: Vec<&str> = header.split([' ', '_']).filter(|word| !word.is_empty()).collect();
    words.retain(|word| !QUANTITIES.iter().any(|quantity| word.eq_ignore_ascii_case(quantity)));
    // `Phase A` is a name, unless that is the only mention of phase in a column of phases.
    if role_of(column) == Some(Role::Phase) && nested_unit(column).is_none() {
        let is_quantity = |at: &usize| {
            let names_a_phase = words.get(at + 1).is_some_and(|next| next.len() == 1);
            words[*at].eq_ignore_ascii_case("phase") && !names_a_phase
        };
        if let Some(at) = (0..words.len()).find(is_quantity) {
            words.remove(at);
        }
    }
    words.join(" ")
}

/// A trace has a point in each row where its magnitude has a value.
fn points(
    rows: &[Row<'_>],
    frequency: &Column,
    magnitude: &Column,
    phase: Option<&Column>,
) -> Result<Points> {
    let filled = || rows.iter().filter(|row| !is_missing(&row.cell(magnitude.index())));
    if filled().next().is_none() {
        return Ok(Points::default());
    }
    let values = |column: &Column, quantity: &Quantity| -> Result<Vec<f64>> {
        let unit = unit_of(column, quantity)?;
        filled().map(|row| row.cell(column.index()).value(quantity, unit)).collect()
    };
    let phase = phase.filter(|phase| filled().all(|row| !is_missing(&row.cell(phase.index()))));
    Ok(Points {
        hz: checked_frequencies(frequency, values(frequency, &Quantity::FREQUENCY)?)?,
        db: in_decibels(magnitude, values(magnitude, &MAGNITUDE)?)?,
        degrees: phase.map(|phase| values(phase, &Quantity::ANGLE)).transpose()?,
        ohm: USUAL_OHM,
    })
}
