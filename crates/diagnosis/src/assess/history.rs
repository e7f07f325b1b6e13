//! Findings from dated results, where the newest counts and one table may serve a whole fleet.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use trafodiag_io::{list_files, list_own_files};

use super::assessor::Run;
use super::layout::name_of;
use super::parts::part_of;
use super::{Counts, Finding, Site};
use crate::{Diagnosis, Evidence, Pipeline, Reading, Result, Severity};

type Readings<P> = Vec<Reading<<P as Pipeline>::Measurement>>;

/// The form in which a table's unit is matched to a folder: `T 01`, `t-01` and `T01` are one.
/// A mark between digits stays, so that `T1-1` is not `T11`.
fn unit_key(name: &str) -> String {
    let mut key = String::new();
    for word in
        name.to_lowercase().split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
    {
        if key.ends_with(|c: char| c.is_numeric()) && word.starts_with(char::is_numeric) {
            key.push('-');
        }
        key.push_str(word);
    }
    key
}

fn read_file<P: Pipeline>(pipeline: &P, file: &Path) -> Readings<P> {
    let mut readings = pipeline
        .read(file, &[])
        .unwrap_or_else(|error| vec![Reading::new(file.display().to_string(), Err(error))]);
    // Any row may be the one that a finding shows.
    if let [first, rest @ ..] = readings.as_mut_slice() {
        rest.iter_mut().for_each(|reading| reading.notes.clone_from(&first.notes));
    }
    readings
}

/// All results in a site's folder for the kind, with the parts that its subfolders name.
fn read_site<P: Pipeline>(pipeline: &P, site: &Site) -> Readings<P> {
    let mut readings = Vec::new();
    for folder in site.folders_of(P::KIND) {
        match list_files(folder, P::EXTENSIONS) {
            Ok(files) => readings.extend(files.iter().flat_map(|file| {
                let in_part = |reading: Reading<_>| Reading {
                    part: part_of(file, folder).or(reading.part),
                    ..reading
                };
                read_file(pipeline, file).into_iter().map(in_part)
            })),
            Err(error) => {
                readings.push(Reading::new(folder.display().to_string(), Err(error.into())))
            }
        }
    }
    readings
}

/// The results of each table that lies in the assessed folder itself.
fn loose_tables<P: Pipeline>(pipeline: &P, root: &Site) -> Vec<(PathBuf, Readings<P>)> {
    match list_own_files(&root.folder, P::EXTENSIONS) {
        Ok(files) => files.iter().map(|file| (file.clone(), read_file(pipeline, file))).collect(),
        Err(error) => {
            vec![(root.folder.clone(), vec![Reading::new(&root.name, Err(error.into()))])]
        }
    }
}

fn units_of<M>(readings: &[Reading<M>]) -> BTreeSet<String> {
    readings.iter().filter_map(|reading| reading.unit.as_deref().map(unit_key)).collect()
}

/// Keeps the rows of one transformer's folder that are about it. Where a table has several units
/// and none has its name, each counts as a part of it, so that none is lost.
fn own_rows<M>(name: &str, mut readings: Vec<Reading<M>>) -> Vec<Reading<M>> {
    let (units, key) = (units_of(&readings), unit_key(name));
    if units.contains(&key) {
        readings.retain(|reading| reading.unit.as_deref().is_none_or(|unit| unit_key(unit) == key));
    } else if units.len() > 1 {
        for reading in &mut readings {
            let words: Vec<String> =
                reading.unit.iter().cloned().chain(reading.part.take()).collect();
            reading.part = (!words.is_empty()).then(|| words.join(", "));
        }
    }
    readings
}

/// Each transformer's name, folder and results.
fn gather<'a, P: Pipeline>(run: &Run<'a, P>) -> Vec<(String, Option<&'a Site>, Readings<P>)> {
    let (root, sites) = (&run.fleet.root, &run.fleet.sites);
    let of_site = |site: &'a Site| {
        (site.name.clone(), Some(site), own_rows(&site.name, read_site(run.pipeline, site)))
    };
    let mut units: Vec<_> = sites.par_iter().map(of_site).collect();
    let mut common = read_site(run.pipeline, root);
    for (table, readings) in loose_tables(run.pipeline, root) {
        // Nothing says that a loose file is a result at all, except that it names units.
        if readings.iter().any(|reading| reading.unit.is_some()) {
            common.extend(readings);
        } else if let Some(error) =
            readings.into_iter().find_map(|reading| reading.measurement.err())
        {
            let name = if sites.is_empty() { root.name.clone() } else { name_of(&table) };
            units.push((name, None, vec![Reading::new(table.display().to_string(), Err(error))]));
        }
    }
    let has_other_kinds = root.kinds.keys().any(|kind| kind != P::KIND);
    let named = units_of(&common);
    if sites.is_empty()
        && (has_other_kinds || named.len() < 2 || named.contains(&unit_key(&root.name)))
    {
        units.push((root.name.clone(), Some(root), own_rows(&root.name, common)));
        return units;
    }
    let mut places: BTreeMap<String, usize> =
        sites.iter().enumerate().map(|(place, site)| (unit_key(&site.name), place)).collect();
    for reading in common {
        let name = reading.unit.as_deref().unwrap_or(&root.name);
        let place = *places.entry(unit_key(name)).or_insert_with(|| {
            units.push((name.to_owned(), None, Vec::new()));
            units.len() - 1
        });
        units[place].2.push(reading);
    }
    units
}

pub(super) fn assess<P: Pipeline>(run: &Run<'_, P>) -> Vec<(String, Finding)> {
    let units = gather(run);
    let of_unit = |index: usize| {
        let (name, site, readings) = &units[index];
        let mut parts: BTreeMap<&Option<String>, Vec<&Reading<P::Measurement>>> = BTreeMap::new();
        readings.iter().for_each(|reading| parts.entry(&reading.part).or_default().push(reading));
        let mut findings = Vec::new();
        for (part, readings) in parts {
            let input = readings[0].name.clone();
            let found = of_part(run, *site, readings)
                .unwrap_or_else(|error| vec![Finding::failed(P::KIND, input, &error)]);
            findings.extend(
                found
                    .into_iter()
                    .map(|finding| (name.clone(), Finding { part: part.clone(), ..finding })),
            );
        }
        findings
    };
    run.options.progress.map(P::KIND, units.len(), of_unit).into_iter().flatten().collect()
}

/// The worst of the results that count: the newest, the undated, and those that still stand.
fn of_part<P: Pipeline>(
    run: &Run<'_, P>,
    site: Option<&Site>,
    mut readings: Vec<&Reading<P::Measurement>>,
) -> Result<Vec<Finding>> {
    readings.sort_by_key(|&reading| &reading.date);
    let newest = readings.last().and_then(|reading| reading.date.clone());
    let is_current =
        |reading: &Reading<P::Measurement>| reading.date.is_none() || reading.date == newest;
    let mut findings = Vec::new();
    let (mut read, mut history) = (Vec::new(), Vec::new());
    for reading in readings {
        match &reading.measurement {
            Ok(measurement) => {
                read.push(reading);
                history.push(measurement);
            }
            Err(error) if is_current(reading) => {
                findings.push(Finding::failed(P::KIND, &reading.name, error))
            }
            Err(_) => {}
        }
    }
    let diagnoser = run.diagnoser(site, &[])?;
    let mut diagnosed: Vec<(usize, Diagnosis)> = Vec::new();
    for (index, result) in diagnoser.diagnose_all(&history)?.into_iter().enumerate() {
        match result {
            Ok(diagnosis) => diagnosed.push((index, diagnosis)),
            Err(error) => findings.push(Finding::failed(P::KIND, &read[index].name, &error)),
        }
    }
    let counts = Counts::of(diagnosed.iter().map(|(_, diagnosis)| diagnosis.severity));
    // If the newest row is unreadable, the one before it counts beside the unknown finding.
    let latest = diagnosed.last().and_then(|(index, _)| read[*index].date.clone());
    // A laboratory may give one sample as two rows, such as gases and oil tests, of which one says nothing.
    let said: BTreeSet<&String> = diagnosed
        .iter()
        .filter(|(_, diagnosis)| !diagnosis.says_nothing())
        .filter_map(|(index, _)| read[*index].date.as_ref())
        .collect();
    diagnosed.retain(|(index, diagnosis)| {
        !diagnosis.says_nothing()
            || read[*index].date.as_ref().is_none_or(|date| !said.contains(date))
    });
    let counts_now = |&(index, ref diagnosis): &(usize, Diagnosis)| {
        let date = &read[index].date;
        let later = &history[read.partition_point(|other| other.date <= *date)..];
        date.is_none()
            || *date == latest
            || (diagnosis.severity > Severity::Unknown
                && run.pipeline.still_stands(history[index], later))
    };
    let Some((index, mut diagnosis)) =
        diagnosed.into_iter().filter(counts_now).max_by_key(|(_, diagnosis)| diagnosis.severity)
    else {
        return Ok(findings);
    };
    if counts.total() > 1 {
        let which = match &read[index].date {
            None => "without dates the worst counts".to_owned(),
            Some(date) if read[index].date == latest => format!("the newest, of {date}, counts"),
            Some(date) => format!(
                "that of {date} counts, since no later one repeated the test that it failed"
            ),
        };
        diagnosis.evidence.insert(
            0,
            Evidence::measured("results", counts.total() as f64, "")
                .noting(format!("{counts}; {which}")),
        );
    }
    diagnosis.evidence.extend(Evidence::notes(&read[index].notes));
    let draw = || run.pipeline.charts(history[index], &history);
    findings.insert(
        0,
        Finding { counts, ..run.finding(&diagnoser, &read[index].name, diagnosis, draw) },
    );
    Ok(findings)
}
