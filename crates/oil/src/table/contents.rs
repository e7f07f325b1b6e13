//! All that a file of tables holds: records, rows of the register, and what was left out.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use trafodiag_diagnosis::{Contents, Record, RegisterRow, Result, Skipped, Source};
use trafodiag_io::{ReadOptions, Row, Table, quoted};

use super::columns::{listed, name_of};
use super::columns_file::StatedColumns;
use super::heading::Headers;
use super::meaning::Meaning;
use super::measurer::Scale;
use super::owners::Owned;
use super::sections;
use super::sheet::{self, Plan};
use crate::sample::Sample;
use crate::test::Test;

/// How many rows are read before their cells are given back.
const BATCH: usize = 1 << 15;

/// A column of a laboratory's table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LabColumn {
    /// The header as it is written, on one line.
    pub header: String,
    /// What it holds, or `None` if it was not used.
    pub meaning: Option<Meaning>,
    /// The unit in which its numbers were read, if it has one and that is known.
    pub unit: Option<&'static str>,
}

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
        let hidden: Vec<Row> =
            sheet.rows().filter(|row| !sheet.is_hidden() && row.is_hidden()).collect();
        let about = |rows: &[Row], what: &str| {
            let lines = listed(rows.iter().map(|row| row.line().to_string()), ", ");
            (!rows.is_empty()).then(|| format!("{what}: row {lines}"))
        };
        let harmless = [
            about(&planned.remarks, "titles and remarks"),
            about(&layout.asides, "totals, averages and limits"),
        ];
        let limits = (!planned.unused.is_empty()).then(|| {
            format!(
                "columns not used: {}",
                listed(planned.unused.iter().map(|text| quoted(text)), ", ")
            )
        });
        skipped.extend(
            harmless
                .into_iter()
                .chain([limits])
                .flatten()
                .map(|reason| Skipped::harmless(source.clone(), reason)),
        );
        skipped.extend(
            about(&planned.strays, "numbers that fit under no header")
                .map(|reason| Skipped::unread(source.clone(), reason)),
        );
        let name = quoted(sheet.sheet().unwrap_or_default());
        let notes = &mut read.contents.notes;
        notes.extend(sheet.is_hidden().then(|| {
            format!("the sheet {name} is hidden; its results can raise a failure, but clear none")
        }));
        notes.extend(about(
            &hidden,
            &format!("hidden rows of the sheet {name} can raise a failure, but clear none"),
        ));
        notes.extend(planned.notes);
        plans.push(planned.plans);
    }
    drop(layouts);
    for (sheet, plans) in sheets.iter_mut().zip(plans) {
        let is_only = plans.len() == 1;
        plans.into_iter().for_each(|plan| read.add(sheet, plan, is_only));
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
    let mut seen = HashSet::new();
    notes.retain(|note| seen.insert(note.clone()));
    Ok(read)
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

impl Read {
    /// `is_only` says that no other table needs the sheet, so that it may be given back row by row.
    fn add(&mut self, sheet: &mut Table, mut plan: Plan, is_only: bool) {
        self.describe_columns(&plan);
        let mut turned = plan.turned.take();
        let table = turned.as_mut().unwrap_or(sheet);
        let Contents { records, register, skipped, .. } = &mut self.contents;
        let mut rows = std::mem::take(&mut plan.owners.rows);
        let identity = |owned: &Owned| &plan.owners.identities[owned.identity as usize];
        let source =
            |table: &Table, owned: &Owned| plan.source.at_row(table.row(owned.row as usize).line());
        let left_out = |table: &Table, owned: &Owned, reason: String| Skipped {
            subject: Some(Arc::clone(&identity(owned).subject)),
            taken: owned.date,
            ..Skipped::harmless(source(table, owned), reason)
        };
        let register_row = |table: &Table, owned: &Owned| RegisterRow {
            source: source(table, owned),
            subject: Arc::clone(&identity(owned).subject),
            nameplate: identity(owned).nameplate(),
        };
        if plan.columns.is_register() {
            for owned in &rows {
                match (plan.misfits.get(&owned.row), &identity(owned).subject.unit) {
                    // Without its voltage, a transformer would be held to the mildest limits.
                    (Some(error), _) => skipped.push(Skipped {
                        could_be_measurement: true,
                        ..left_out(table, owned, error.to_string())
                    }),
                    (None, None) => {
                        skipped.push(left_out(table, owned, "the row names no unit".to_owned()))
                    }
                    (None, Some(_)) => register.push(register_row(table, owned)),
                }
            }
            return;
        }
        let excluded = rows.extract_if(.., |owned| identity(owned).sample.excluded);
        skipped.extend(excluded.map(|owned| {
            left_out(table, &owned, "the laboratory marked this row as excluded".to_owned())
        }));
        // Results may come with what only a register would say otherwise.
        let mut described = HashSet::new();
        let has_nameplate = |owned: &&Owned| {
            let identity = identity(owned);
            (identity.rating_mva.is_some()
                || identity.in_service.is_some()
                || identity.manufacturer.is_some())
                && described.insert(owned.identity)
        };
        register.extend(
            rows.iter().rev().filter(has_nameplate).map(|owned| register_row(table, owned)),
        );

        let record = |table: &Table, owned: &Owned| {
            let row = table.row(owned.row as usize);
            let sample = || {
                let sample = Sample {
                    date: owned.date,
                    hidden: row.is_hidden(),
                    ..identity(owned).sample.clone()
                };
                let reservations =
                    plan.owners.reservations.get(&owned.row).into_iter().flatten().cloned();
                reservations.fold(plan.measurer.measure(row, sample), Sample::with_reservation)
            };
            let value = plan
                .misfits
                .get(&owned.row)
                .map_or_else(|| Ok(sample()), |error| Err(error.clone()));
            let subject = Arc::clone(&identity(owned).subject);
            Record {
                source: source(table, owned),
                subject,
                test: None,
                taken: owned.date,
                is_reference: false,
                value,
            }
        };
        let start = records.len();
        records.reserve_exact(rows.len());
        for batch in rows.rchunks(BATCH) {
            records.par_extend(
                batch.par_iter().rev().with_min_len(1 << 10).map(|owned| record(table, owned)),
            );
            if is_only {
                table.truncate(batch[0].row as usize);
            }
        }
        records[start..].reverse();
    }

    fn describe_columns(&mut self, Plan { columns, measurer, source, .. }: &Plan) {
        let unit_of = |index| {
            let column = measurer.columns.iter().find(|column| column.index == index)?;
            match column.unit {
                Scale::Known(Some(unit)) => Some(unit.name()),
                Scale::Known(None) => Some(column.test.unit()).filter(|unit| !unit.is_empty()),
                _ => None,
            }
        };
        let used = columns.used.iter().map(|claim| {
            (
                &claim.heading,
                Some(claim.meaning).filter(|&meaning| meaning != Meaning::Remarks),
                claim.unit,
            )
        });
        let unconverted = columns.unconverted.iter().map(|entry| &entry.0);
        let harmless = columns.harmless.iter().filter(|heading| !heading.text.is_empty());
        let unused = columns
            .puzzling
            .iter()
            .chain(harmless)
            .chain(unconverted)
            .map(|heading| (heading, None, None));
        let mut all: Vec<_> = used.chain(unused).collect();
        all.sort_by_key(|entry| entry.0.index);
        let names: Vec<String> =
            all.iter().filter(|entry| entry.1.is_none()).map(|entry| name_of(entry.0)).collect();
        let reason = format!("columns not used: {}", names.join(", "));
        if !names.is_empty()
            && self
                .contents
                .skipped
                .last()
                .is_none_or(|last| last.reason != reason || last.source != *source)
        {
            self.contents.skipped.push(Skipped::harmless(source.clone(), reason));
        }
        self.columns.extend(all.into_iter().map(|(heading, meaning, unit)| LabColumn {
            header: heading.text.clone(),
            meaning,
            unit: unit_of(heading.index).or(unit.map(|unit| unit.name())),
        }));
    }
}

fn impossible_values(records: &[Record<Sample>]) -> Option<String> {
    let mut places: BTreeMap<(Test, String), Vec<&Source>> = BTreeMap::new();
    let has_any = |record: &&Record<Sample>| {
        record.value.iter().flat_map(Sample::impossible).next().is_some()
    };
    for record in records.par_iter().with_min_len(1 << 12).filter(has_any).collect::<Vec<_>>() {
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
