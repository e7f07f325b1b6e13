//! Findings from a folder of files: one for each part.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use trafodiag_io::list_files;

use super::assessor::Run;
use super::layout::name_of;
use super::{Counts, Finding, Site};
use crate::{Diagnoser, Diagnosis, Evidence, InputResult, Pipeline, Repeats, Result, Severity};

/// How many other measurements that are not good a finding names.
const OTHERS_NAMED: usize = 15;

/// A part and its references.
type Key = (Option<String>, Vec<PathBuf>);

/// The part that a file under a kind's folder belongs to.
pub(super) fn part_of(file: &Path, kind_folder: &Path) -> Option<String> {
    let inside = file.strip_prefix(kind_folder).ok()?.parent()?;
    inside.iter().next().map(|name| name.to_string_lossy().into_owned())
}

/// Sorts the files of a kind's folder by part, each with the nearest references above it.
fn by_part(kind_folder: &Path, files: Vec<PathBuf>) -> BTreeMap<Key, Vec<PathBuf>> {
    let mut references: BTreeMap<PathBuf, Vec<PathBuf>> = BTreeMap::new();
    let mut measured = Vec::new();
    for file in files {
        let inside = file.ancestors().take_while(|&path| path != kind_folder);
        match inside.filter(|path| name_of(path).to_lowercase().contains("reference")).last() {
            Some(reference) => {
                let beside = references
                    .entry(reference.parent().unwrap_or(kind_folder).to_owned())
                    .or_default();
                if beside.last().is_none_or(|last| last != reference) {
                    beside.push(reference.to_owned());
                }
            }
            None => measured.push(file),
        }
    }
    let mut parts: BTreeMap<Key, Vec<PathBuf>> = BTreeMap::new();
    for file in measured {
        let nearest =
            file.ancestors().find_map(|folder| references.get(folder)).cloned().unwrap_or_default();
        parts.entry((part_of(&file, kind_folder), nearest)).or_default().push(file);
    }
    parts
}

pub(super) fn assess<P: Pipeline>(run: &Run<'_, P>) -> Vec<(String, Finding)> {
    let sites: Vec<&Site> = run.fleet.sites.iter().chain([&run.fleet.root]).collect();
    let of_site = |index: usize| {
        let site = sites[index];
        let findings =
            site.folders_of(P::KIND).iter().flat_map(|folder| of_folder(run, site, folder));
        findings.map(|finding| (site.name.clone(), finding)).collect::<Vec<_>>()
    };
    run.options.progress.map(P::KIND, sites.len(), of_site).into_iter().flatten().collect()
}

fn of_folder<P: Pipeline>(run: &Run<'_, P>, site: &Site, folder: &Path) -> Vec<Finding> {
    let parts = match list_files(folder, P::EXTENSIONS) {
        Ok(files) => by_part(folder, files),
        Err(error) => {
            return vec![Finding::failed(P::KIND, folder.display().to_string(), &error.into())];
        }
    };
    let mut findings = Vec::new();
    for ((part, references), files) in parts {
        let found = match run.diagnoser(Some(site), &references) {
            Ok(diagnoser) => of_part(run, &diagnoser, &files),
            Err(error) => vec![Finding::failed(
                P::KIND,
                folder.join(part.as_deref().unwrap_or_default()).display().to_string(),
                &error,
            )],
        };
        findings.extend(found.into_iter().map(|finding| Finding { part: part.clone(), ..finding }));
    }
    findings
}

/// A diagnosis, and where to read its measurement again for the pictures.
struct Diagnosed<'a> {
    file: &'a Path,
    index: usize,
    input: String,
    diagnosis: Diagnosis,
}

/// One finding for all that could be diagnosed, and one for each input that could not.
fn of_part<P: Pipeline>(
    run: &Run<'_, P>,
    diagnoser: &Diagnoser<P>,
    files: &[PathBuf],
) -> Vec<Finding> {
    let results: Vec<Result<Vec<InputResult<Diagnosis>>>> =
        files.par_iter().map(|file| diagnoser.diagnose_file(file)).collect();
    let (mut diagnosed, mut findings) = (Vec::new(), Vec::new());
    for (file, results) in files.iter().zip(results) {
        let results = results.unwrap_or_else(|error| InputResult::failed(file, error));
        for (index, InputResult { input, result, notes }) in results.into_iter().enumerate() {
            match result {
                Ok(mut diagnosis) => {
                    diagnosis.evidence.extend(Evidence::notes(&notes));
                    diagnosed.push(Diagnosed { file, index, input, diagnosis });
                }
                Err(error) => findings.push(Finding::failed(P::KIND, input, &error)),
            }
        }
    }
    if diagnosed.is_empty() {
        return findings;
    }
    let counts = Counts::of(diagnosed.iter().map(|one| one.diagnosis.severity));
    diagnosed.sort_by(|a, b| {
        b.diagnosis
            .severity
            .cmp(&a.diagnosis.severity)
            .then(b.diagnosis.probability.total_cmp(&a.diagnosis.probability))
    });
    let severity = if P::REPEATS == Repeats::Counted {
        counts.decide()
    } else {
        diagnosed[0].diagnosis.severity
    };
    // Calls to act that come and go are watched, and then one of them speaks.
    let speaker = diagnosed
        .iter()
        .position(|one| one.diagnosis.severity == severity)
        .filter(|_| severity != Severity::Watch || counts.watch >= counts.act);
    let Diagnosed { file, index, input, mut diagnosis } = diagnosed.remove(speaker.unwrap_or(0));
    diagnosis.severity = severity;
    if counts.total() > 1 {
        diagnosis.evidence.insert(
            0,
            Evidence::measured("measurements", counts.total() as f64, "")
                .noting(counts.to_string()),
        );
    }
    let others = diagnosed
        .iter()
        .filter(|other| other.diagnosis.severity > Severity::Good)
        .take(OTHERS_NAMED);
    diagnosis.evidence.extend(others.map(|other| {
        Evidence::stated(
            format!("also {}", name_of(other.file)),
            format!("{}: {}", other.diagnosis.severity, other.diagnosis.label),
        )
    }));
    let draw = || match diagnoser.read(file)?.into_iter().nth(index) {
        Some(reading) => reading
            .measurement
            .and_then(|measurement| run.pipeline.charts(&measurement, &[&measurement])),
        None => Ok(Vec::new()),
    };
    findings.insert(0, Finding { counts, ..run.finding(diagnoser, &input, diagnosis, draw) });
    findings
}
