//! An assessment as tables for an asset system. Columns that the JSON has too go by its names.

use rust_xlsxwriter::Workbook;
use trafodiag_diagnosis::{Basis, Date, Indication, Nameplate, Result};
use trafodiag_fleet::report_mark::LAST_COLUMN;
use trafodiag_fleet::{Assessment, Finding, Overdue, Unused};

use crate::deadline::Deadline;
use crate::ranking::{Ranked, ranking};
use crate::sheet::{Cell, Column, add_sheet, csv, signed};

impl<'a> Ranked<'a> {
    fn plate<T>(&self, field: impl FnOnce(&'a Nameplate) -> Option<T>) -> Option<T> {
        self.unit.nameplate.as_ref().and_then(field)
    }

    fn as_of(&self) -> Date {
        self.assessment.as_of
    }
}

fn yes_or_no<'a>(holds: bool) -> Cell<'a> {
    if holds { "yes" } else { "no" }.into()
}

fn ranking_columns<'a>() -> [Column<'a, Ranked<'a>>; 26] {
    [
        ("rank", 7, |row| (row.rank as f64).into()),
        ("transformer", 24, |row| row.unit.name.as_str().into()),
        ("site", 16, |row| row.unit.site.as_deref().into()),
        ("severity", 11, |row| row.unit.severity.to_string().into()),
        ("within_days", 14, |row| row.unit.within_days.map(f64::from).into()),
        ("due", 12, |row| row.deadline.map(|due| due.day).into()),
        ("summary", 70, |row| row.unit.summary().into()),
        ("action", 50, |row| {
            row.unit.concerns().next().map(|worst| &*worst.diagnosis.action).into()
        }),
        ("previous_severity", 19, |row| {
            row.unit.previous_severity.map(|was| was.to_string()).into()
        }),
        ("last_measured", 16, |row| row.unit.last_measured.into()),
        ("overdue", 12, |row| row.unit.overdue.join(", ").into()),
        ("not_measured", 26, |row| row.unit.not_measured.join(", ").into()),
        ("equipment", 13, |row| if row.unit.breaker { "breaker" } else { "transformer" }.into()),
        ("in_service", 12, |row| yes_or_no(row.unit.in_service)),
        ("serial", 14, |row| row.plate(|plate| plate.serial.as_deref()).into()),
        ("voltage_kv", 13, |row| row.plate(|plate| plate.voltage_kv).into()),
        ("rating_mva", 13, |row| row.plate(|plate| plate.rating_mva).into()),
        ("year", 8, |row| row.plate(|plate| plate.year).map(f64::from).into()),
        ("manufacturer", 16, |row| row.plate(|plate| plate.manufacturer.as_deref()).into()),
        ("fluid", 14, |row| row.plate(|plate| plate.fluid.as_deref()).into()),
        ("preservation", 15, |row| row.plate(|plate| plate.preservation.as_deref()).into()),
        ("as_of", 12, |row| row.as_of().into()),
        ("since", 12, |row| row.assessment.since.into()),
        ("simulated", 12, |row| yes_or_no(row.assessment.simulated)),
        ("simulated_models", 19, |row| {
            let mut kinds = Vec::from_iter(
                row.unit.findings.iter().filter(|one| is_simulated(one)).map(|one| &*one.kind),
            );
            kinds.sort_unstable();
            kinds.dedup();
            kinds.join(", ").into()
        }),
        (LAST_COLUMN, 19, |_| env!("CARGO_PKG_VERSION").into()),
    ]
}

/// Whether a model that has seen no real measurement has a say in the finding.
fn is_simulated(finding: &Finding) -> bool {
    finding.model.as_ref().is_some_and(|card| card.simulated)
        && finding.diagnosis.indications.iter().any(|one| one.basis == Basis::Model)
}

/// Something of a finding, such as one indication.
type Detail<'a, T> = (Ranked<'a>, &'a Finding, &'a T);

fn details<'a, T>(units: &[Ranked<'a>], list: fn(&Finding) -> &[T]) -> Vec<Detail<'a, T>> {
    let findings =
        units.iter().flat_map(|&row| row.unit.findings.iter().map(move |one| (row, one)));
    findings
        .flat_map(|(row, finding)| list(finding).iter().map(move |one| (row, finding, one)))
        .collect()
}

/// The columns that say whose a detail is, and then its `own`.
fn detail_columns<'a, T>(own: &[Column<'a, Detail<'a, T>>]) -> Vec<Column<'a, Detail<'a, T>>> {
    let whose: [Column<'a, Detail<'a, T>>; 6] = [
        ("rank", 7, |(row, ..)| (row.rank as f64).into()),
        ("transformer", 24, |(row, ..)| row.unit.name.as_str().into()),
        ("site", 16, |(row, ..)| row.unit.site.as_deref().into()),
        ("in_service", 12, |(row, ..)| yes_or_no(row.unit.in_service)),
        ("kind", 11, |(_, finding, _)| finding.kind.as_str().into()),
        ("part", 14, |(_, finding, _)| finding.part.as_deref().into()),
    ];
    [&whose, own].concat()
}

pub(crate) fn ranking_csv(assessment: &Assessment) -> Result<Vec<u8>> {
    csv(&ranking_columns(), &ranking(assessment))
}

pub(crate) fn workbook(assessment: &Assessment) -> Result<Vec<u8>> {
    let (mut workbook, units) = (Workbook::new(), ranking(assessment));
    add_sheet(&mut workbook, "Ranking", &ranking_columns(), &units)?;

    let columns = detail_columns::<Indication>(&[
        ("aspect", 12, |&(.., one)| (*one.aspect).into()),
        ("severity", 11, |(.., one)| one.severity.to_string().into()),
        ("fault", 17, |&(.., one)| one.fault.as_ref().map(|fault| fault.name()).into()),
        ("code", 8, |&(.., one)| one.code.as_deref().into()),
        ("basis", 9, |(.., one)| format!("{:?}", one.basis).to_lowercase().into()),
        ("date", 12, |(_, finding, one)| one.date.or(finding.date).into()),
        ("within_days", 14, |(.., one)| one.within_days.map(f64::from).into()),
        ("due", 12, |(row, finding, one)| {
            Deadline::of(one, finding, row.as_of()).map(|due| due.day).into()
        }),
        ("summary", 70, |&(.., one)| one.summary.as_str().into()),
        ("action", 50, |&(.., one)| (*one.action).into()),
        ("input", 40, |&(_, finding, _)| finding.input.as_str().into()),
    ]);
    add_sheet(
        &mut workbook,
        "Findings",
        &columns,
        &details(&units, |one| &one.diagnosis.indications),
    )?;

    let columns = detail_columns::<Overdue>(&[
        ("aspect", 12, |&(.., one)| one.aspect.as_str().into()),
        ("last", 12, |(.., one)| one.last.into()),
        ("due", 12, |(.., one)| one.due.into()),
        ("days_overdue", 15, |(row, _, one)| f64::from((row.as_of() - one.due).get_days()).into()),
    ]);
    add_sheet(&mut workbook, "Overdue", &columns, &details(&units, |one| &one.overdue))?;

    let columns: [Column<'_, &Unused>; 4] = [
        ("input", 50, |one| one.input.as_str().into()),
        ("reason", 80, |one| one.reason.as_str().into()),
        ("transformer", 24, |one| one.transformer.as_deref().into()),
        ("could_be_measurement", 24, |one| yes_or_no(one.could_be_measurement)),
    ];
    add_sheet(&mut workbook, "Unused", &columns, &Vec::from_iter(&assessment.unused))?;
    signed(workbook)
}
