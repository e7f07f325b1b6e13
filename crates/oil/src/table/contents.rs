//! All that a file of tables holds: records, rows of the register, and what was left out.

use std::collections::BTreeMap;
use std::path::Path;

use foldhash::HashSet;
use trafodiag_diagnosis::{Contents, Record, Result, Skipped, Source};
use trafodiag_io::{ReadOptions, Row, Table, quoted};

use super::columns::listed;
use super::columns_file::StatedColumns;
use super::heading::Headers;
use super::lab_column::{LabColumn, describe_columns};
use super::{records, sections, sheet};
use crate::sample::Sample;
use crate::test::Test;

/// A file's contents, and how its columns were understood.
#[derive(Default)]
pub(super) struct Read {
    pub contents: Contents<Sample>,
    pub columns: Vec<LabColumn>,
}

pub(super) fn read(path: &Path, options: &ReadOptions) -> Result<Read> {
    let sheets = Table::read_all_sheets(path, options)?;
    read_sheets(sheets, StatedColumns::read(Some(path), options)?)
}

pub(super) fn read_sheets(mut sheets: Vec<Table>, stated: StatedColumns) -> Result<Read> {
    let (headers, file) = (Headers::new(stated), Source::file(sheets[0].path()));
    let layouts: Vec<_> = sheets.iter().map(|sheet| sections::find(sheet, &headers)).collect();
    let has_results = |layout: &&sections::Layout| {
        layout
            .sections
            .iter()
            .any(|s| s.is_certificate() || s.headings.iter().any(|h| h.header.test().is_some()))
    };
    let with_results = layouts.iter().filter(has_results).count();
    if layouts.iter().all(|layout| layout.sections.is_empty()) {
        return Err(no_header(&sheets[0]).into());
    }
    let (mut read, mut plans) = (Read::default(), Vec::new());
    for (sheet, layout) in sheets.iter().zip(&layouts) {
        let named = sheet.sheet().map_or_else(|| file.clone(), |name| file.within(name));
        let source =
            if with_results > 1 || !has_results(&layout) { named.clone() } else { file.clone() };
        let skipped = &mut read.contents.skipped;
        if layout.sections.is_empty() {
            let reason = format!(
                "the sheet {} names no test and was not used",
                quoted(sheet.sheet().unwrap_or_default())
            );
            skipped.push(Skipped {
                could_be_measurement: sheet.holds_numbers(),
                ..Skipped::harmless(named, reason)
            });
            plans.push(Vec::new());
            continue;
        }
        let planned = sheet::plan(sheet, layout, &headers, source.clone(), with_results > 1)?;
        report_leftovers(&mut read.contents, sheet, layout, &planned, &source);
        plans.push(planned.plans);
    }
    drop(layouts);
    for (sheet, plans) in sheets.iter_mut().zip(plans) {
        let is_only = plans.len() == 1;
        for plan in plans {
            read.columns.extend(describe_columns(&plan, &mut read.contents.skipped));
            records::add(&mut read.contents, sheet, plan, is_only);
        }
    }
    let Contents { records, register, skipped, notes } = &mut read.contents;
    if records.is_empty()
        && register.is_empty()
        && skipped.iter().all(|skipped| skipped.subject.is_none())
    {
        return Err(trafodiag_io::Error::content(
            &file.file,
            None,
            "found a header, but no results under it",
        )
        .into());
    }
    notes.extend(impossible_values(records));
    let mut seen = HashSet::default();
    notes.retain(|note| seen.insert(note.clone()));
    Ok(read)
}

/// Lists the rows and columns of a sheet that belong to no sample, and notes those that are hidden.
fn report_leftovers(
    Contents { skipped, notes, .. }: &mut Contents<Sample>,
    sheet: &Table,
    layout: &sections::Layout,
    planned: &sheet::Planned,
    source: &Source,
) {
    let about = |rows: &[Row], what: &str| {
        let lines = listed(rows.iter().map(|row| row.line().to_string()), ", ");
        (!rows.is_empty()).then(|| format!("{what}: row {lines}"))
    };
    let columns = listed(planned.unused.iter().map(|text| quoted(text)), ", ");
    let harmless = [
        about(&planned.remarks, "titles and remarks"),
        about(&layout.asides, "totals, averages and limits"),
        (!columns.is_empty()).then(|| format!("columns not used: {columns}")),
    ];
    for reason in harmless.into_iter().flatten() {
        skipped.push(Skipped::harmless(source.clone(), reason));
    }
    if let Some(reason) = about(&planned.strays, "numbers that fit under no header") {
        skipped.push(Skipped::unread(source.clone(), reason));
    }
    let name = quoted(sheet.sheet().unwrap_or_default());
    notes.extend(if sheet.is_hidden() {
        Some(format!("the sheet {name} is hidden; its results can raise a failure, but clear none"))
    } else {
        let hidden: Vec<Row> = sheet.rows().filter(|row| row.is_hidden()).collect();
        about(
            &hidden,
            &format!("hidden rows of the sheet {name} can raise a failure, but clear none"),
        )
    });
    notes.extend_from_slice(&planned.notes);
}

fn no_header(sheet: &Table) -> trafodiag_io::Error {
    let first: Vec<_> = sheet.row(0).cells().take(12).map(|cell| cell.text()).collect();
    let error = sheet.error(format!(
        "found no header with an oil test, such as acidity, water, colour, IFT, BDV or a dissolved gas; the first row is {}",
        quoted(&first.join(", "))
    ));
    let setting = error.setting().unwrap_or(trafodiag_io::Setting::Columns);
    error.settled_by(setting)
}

fn impossible_values(records: &[Record<Sample>]) -> Option<String> {
    let mut places: BTreeMap<(Test, String), Vec<&Source>> = BTreeMap::new();
    for record in records {
        for (test, reading) in record.value.iter().flat_map(Sample::impossible) {
            places.entry((test, reading.to_string())).or_default().push(&record.source);
        }
    }
    let place = |source: &&Source| {
        let row = source.row.unwrap_or_default();
        source
            .within
            .as_ref()
            .map_or_else(|| row.to_string(), |sheet| format!("{row} of {}", quoted(sheet)))
    };
    let values = places.iter().map(|((test, value), rows)| {
        format!("{test} {value} in row {}", listed(rows.iter().map(place), ", "))
    });
    (!places.is_empty())
        .then(|| format!("impossible values, treated as missing: {}", listed(values, "; ")))
}
