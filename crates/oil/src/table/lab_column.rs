//! How the columns of a table were understood, for its user.

use std::collections::BTreeMap;

use trafodiag_diagnosis::Skipped;

use super::columns::name_of;
use super::meaning::Meaning;
use super::measurer::Scale;
use super::sheet::Plan;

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

/// Every column of a table, from left to right. Those that are not used are also added to `skipped`.
pub(super) fn describe_columns(
    Plan { columns, measurer, source, .. }: &Plan,
    skipped: &mut Vec<Skipped>,
) -> Vec<LabColumn> {
    let unit_of = |index| {
        let column = measurer.columns.iter().find(|column| column.index == index)?;
        match column.unit {
            Scale::Known(Some(unit)) => Some(unit.name()),
            Scale::Known(None) => Some(column.test.unit()).filter(|unit| !unit.is_empty()),
            _ => None,
        }
    };
    let mut all = BTreeMap::new();
    for claim in &columns.used {
        let meaning = Some(claim.meaning).filter(|&meaning| meaning != Meaning::Remarks);
        all.insert(claim.heading.index, (&claim.heading, meaning, claim.unit));
    }
    let unconverted = columns.unconverted.iter().map(|entry| &entry.0);
    let harmless = columns.harmless.iter().filter(|heading| !heading.text.is_empty());
    for heading in columns.puzzling.iter().chain(harmless).chain(unconverted) {
        all.insert(heading.index, (heading, None, None));
    }
    let unused = all.values().filter(|(_, meaning, _)| meaning.is_none());
    let names: Vec<String> = unused.map(|(heading, ..)| name_of(heading)).collect();
    let reason = format!("columns not used: {}", names.join(", "));
    let is_new = skipped.last().is_none_or(|last| last.reason != reason || last.source != *source);
    if !names.is_empty() && is_new {
        skipped.push(Skipped::harmless(source.clone(), reason));
    }
    let described = all.into_iter().map(|(index, (heading, meaning, unit))| LabColumn {
        header: heading.text.clone(),
        meaning,
        unit: unit_of(index).or(unit.map(|unit| unit.name())),
    });
    described.collect()
}
