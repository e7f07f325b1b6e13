//! Megger's CSV in sections: `[Traces]` names the sweeps, and `[Data]` holds all their points.

use std::collections::HashMap;

use trafodiag_io::{Error, Limits, Result, Row, Table};

use super::columns::{is_missing, number_or_nan};
use super::points::{MOST_TRACES, Points, RawTrace, stamped_date};

/// How far down the first of the two sections is looked for, in rows.
const HEAD_ROWS: usize = 256;

pub(super) fn has_sections(table: &Table) -> bool {
    table.rows().take(HEAD_ROWS).any(|row| row.cell(0).text().eq_ignore_ascii_case("[Traces]"))
}

pub(super) fn parse(table: &Table, limits: &Limits) -> Result<Vec<RawTrace>> {
    let (mut traces, mut places) = (Vec::new(), HashMap::new());
    let (header, rows) = section(table, "[Traces]")?;
    let [index, name] = columns(header, ["Index", "SweepName"])?;
    let date = columns(header, ["Date"]).ok();
    for row in rows {
        if places.insert(index_of(row.cell(index).text()), traces.len()).is_some() {
            return Err(row.error("an earlier trace has the same Index"));
        }
        let name = Some(row.cell(name)).filter(|cell| !is_missing(cell));
        traces.push(RawTrace {
            name: name.map_or("", |cell| cell.text()).to_owned(),
            taken: date.and_then(|[date]| stamped_date(row.cell(date).text())),
            points: Ok(Points::default()),
        });
        Limits::check(table.path(), "traces", traces.len() as u64, MOST_TRACES)?;
    }

    let (header, rows) = section(table, "[Data]")?;
    let [index, hz, db] = columns(header, ["Index", "Frequency", "Magnitude"])?;
    let phase = columns(header, ["Phase"]).ok();
    // A row of units or a remark holds no number.
    for row in rows.filter(|row| row.cells().any(|cell| cell.is_number())) {
        let Some(&place) = places.get(index_of(row.cell(index).text())) else {
            return Err(row.error("no row of [Traces] has the Index of this point"));
        };
        let add = |points: &mut Points| {
            if !is_missing(&row.cell(db)) {
                let degrees = phase.map_or(Ok(f64::NAN), |[at]| number_or_nan(row.cell(at)))?;
                points.push(row.cell(hz).number()?, row.cell(db).number()?, degrees);
            }
            Limits::check(table.path(), "points", points.hz.len() as u64, limits.sweep_points)
        };
        let points = &mut traces[place].points;
        if let Ok(Err(error)) = points.as_mut().map(add) {
            *points = Err(error);
        }
    }
    Ok(traces)
}

/// A spreadsheet may have saved the index 1 as `1.0`.
fn index_of(text: &str) -> &str {
    text.split(['.', ',']).next().unwrap_or(text)
}

/// The header of a section, and its rows.
fn section<'a>(table: &'a Table, title: &str) -> Result<(Row<'a>, impl Iterator<Item = Row<'a>>)> {
    let is_title = |row: &Row<'_>| row.cell(0).text().starts_with('[');
    let mut rows = table.rows();
    let is_header =
        |row: &Row<'_>| row.cells().any(|cell| cell.text().eq_ignore_ascii_case("Index"));
    let header = (rows.find(|row| row.cell(0).text().eq_ignore_ascii_case(title)))
        .and_then(|_| rows.find(|row| is_header(row) || is_title(row)));
    let header = header.ok_or_else(|| misfit(table.error(format!("found no section {title}"))))?;
    Ok((header, rows.take_while(move |row| !is_title(row))))
}

fn columns<const N: usize>(header: Row<'_>, names: [&str; N]) -> Result<[usize; N]> {
    let mut found = [0; N];
    for (place, name) in found.iter_mut().zip(names) {
        *place = (header.cells().position(|cell| cell.text().eq_ignore_ascii_case(name)))
            .ok_or_else(|| misfit(header.error(format!("found no column {name}"))))?;
    }
    Ok(found)
}

fn misfit(mut error: Error) -> Error {
    if let Error::Content { problem, .. } = &mut error {
        problem.push_str(", which a Megger FRAX export in sections has");
    }
    error
}
