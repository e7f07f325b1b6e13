//! Traces from files.

mod columns;
mod frax;
mod points;
mod resistance;
mod sections;
mod sfra;
mod table;
mod touchstone;
mod wide;
mod xml;

use std::collections::HashMap;
use std::path::Path;

use points::{MOST_TRACES, Points, RawTrace};
use trafodiag_diagnosis::{Contents, Error, Record, Result, Skipped, Source};
use trafodiag_io::{
    self as io, DatePrecision, Limits, ReadOptions, Table, date_in_name, has_extension,
};

use crate::name::TraceName;
use crate::sweep::Sweep;
use crate::trace::Trace;

/// Every trace of a file, as a record or as something that was left out.
pub(crate) fn contents(path: &Path, options: &ReadOptions) -> Result<Contents<Trace>> {
    let (traces, mut contents) = raw_traces(path, options)?;
    let (file, is_alone, mut seen) = (Source::file(path), traces.len() == 1, HashMap::new());
    for (number, RawTrace { name: own, taken, points }) in (1..).zip(traces) {
        let own = format!("{:.200}", own.trim());
        let repeats = *seen.entry(own.clone()).and_modify(|count| *count += 1).or_insert(1);
        let shown = match repeats {
            _ if own.is_empty() => format!("trace {number}"),
            1 => own.clone(),
            _ => format!("{own} ({repeats})"),
        };
        let source = if is_alone { file.clone() } else { file.within(&*shown) };
        let name =
            TraceName::of(path, if is_alone || !own.is_empty() { &own } else { &shown }, is_alone);
        if name.is_lead_check() {
            contents
                .skipped
                .push(Skipped::harmless(source, "a check of the leads, and no winding"));
        } else if !is_alone && points.as_ref().is_ok_and(|points| points.hz.is_empty()) {
            contents.skipped.push(Skipped::harmless(source, "a planned sweep without any points"));
        } else {
            let test = Some(name.to_string().into());
            let named = date_in_name(&own, options.date_order);
            let named = named.filter(|named| named.precision == DatePrecision::Day);
            let taken = taken.or(named.map(|named| named.date));
            let sweep = points.map_err(Error::from).and_then(|points| checked(path, points));
            // A file of one trace that cannot be read is refused as a whole.
            let sweep = if is_alone { Ok(sweep?) } else { sweep };
            let trace = sweep.map(|sweep| Trace { name, sweep });
            contents.records.push(Record { test, taken, ..Record::new(source, trace) });
        }
    }
    let is_only_a_plan = contents.records.is_empty() && !is_alone;
    if is_only_a_plan {
        return Err(io::Error::content(path, None, "no sweep of a winding has any points").into());
    }
    Ok(contents)
}

/// The one trace of a file.
pub(crate) fn only_record(path: &Path, options: &ReadOptions) -> Result<Record<Trace>> {
    let mut records = contents(path, options)?.records;
    let found = match records.len() {
        1 => return Ok(records.swap_remove(0)),
        0 => "only a check of the leads".to_owned(),
        count => format!("{count} traces"),
    };
    Err(Error::unsuitable(found, "one sweep of a winding").about(path.display()))
}

fn checked(path: &Path, Points { hz, db, degrees, ohm }: Points) -> Result<Sweep> {
    let in_file = |cause: Error| io::Error::content(path, None, cause.to_string());
    Ok(Sweep::new(hz, db, degrees).map_err(in_file)?.measured_across(ohm))
}

/// The traces, and the contents so far: the sheets that were left out.
fn raw_traces(path: &Path, options: &ReadOptions) -> io::Result<(Vec<RawTrace>, Contents<Trace>)> {
    let (limits, mut contents) = (&options.limits, Contents::default());
    let text = || io::read_text(path, limits);
    let traces = if touchstone::is_touchstone(path) {
        vec![RawTrace::nameless(touchstone::parse(path, &text()?, limits)?)]
    } else if has_extension(path, &["frax"]) {
        frax::parse(path, &text()?, limits)?
    } else if has_extension(path, &["sfra"]) {
        vec![sfra::parse(path, &text()?, limits)?]
    } else {
        of_sheets(&Table::read_sheets(path, options)?, limits, &mut contents.skipped)?
    };
    Limits::check(path, "traces", traces.len() as u64, MOST_TRACES)?;
    Ok((traces, contents))
}

/// Where several sheets hold sweeps, each sheet's name is part of its traces' names.
fn of_sheets(
    sheets: &[Table],
    limits: &Limits,
    skipped: &mut Vec<Skipped>,
) -> io::Result<Vec<RawTrace>> {
    /// A sheet with fewer rows of numbers than this holds notes.
    const FEWEST_ROWS: usize = 10;
    let has_data = |sheet: &&Table| {
        let mut rows =
            sheet.rows().filter(|row| row.cells().filter(|cell| cell.is_number()).count() > 1);
        rows.nth(FEWEST_ROWS - 1).is_some()
    };
    let (mut data, mut notes): (Vec<_>, Vec<_>) = sheets.iter().partition(has_data);
    if data.is_empty() {
        let longest = (0..notes.len()).rev().max_by_key(|&at| notes[at].rows().len());
        data.extend(longest.map(|at| notes.remove(at)));
    }
    let source =
        |sheet: &Table| Source::file(sheet.path()).within(sheet.sheet().unwrap_or_default());
    skipped.extend(
        notes.into_iter().map(|sheet| Skipped::harmless(source(sheet), "a sheet of notes")),
    );
    let mut traces = Vec::new();
    for sheet in &data {
        let title = sheet.sheet().unwrap_or_default();
        let found = match of_table(sheet, limits) {
            Err(error) if data.len() > 1 => {
                vec![RawTrace { name: String::new(), taken: None, points: Err(error) }]
            }
            found => found?,
        };
        let is_titled = data.len() > 1 || found.len() == 1;
        traces.extend(found.into_iter().map(|trace| match is_titled {
            true => RawTrace { name: format!("{} {title}", trace.name), ..trace },
            false => trace,
        }));
    }
    Ok(traces)
}

fn of_table(table: &Table, limits: &Limits) -> io::Result<Vec<RawTrace>> {
    if sections::has_sections(table) {
        sections::parse(table, limits)
    } else if let Some(records) = wide::find(table) {
        wide::parse(table, &records, limits)
    } else {
        Ok(vec![RawTrace::nameless(table::parse(table, limits)?)])
    }
}
