//! Findings of a kind whose measurements are judged one by one: sound, pictures and sweeps.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use jiff::civil::Date;
use trafodiag_diagnosis::{
    Diagnosis, Evidence, History, Measured, Pipeline, Record, ReferenceUse, Severity, Skipped,
    Source,
};

use crate::calendar::Timing;
use crate::finding::{Finding, Visit};
use crate::judges::{Judges, Ruling, paired_history};
use crate::names::{Folded, folded};
use crate::pairing::{ReferenceIndex, address};
use crate::parts::{Part, parts_of};
use crate::standing::{Outcome, Standing, forget_remarks, standings};
use crate::summing::{Counted, Terms, failure, of_part, short_name, sum_up};
use crate::unit::Unit;

/// One transformer's findings of kind `P`, and the references that serve nothing. `notes` are the
/// readers' remarks on each file.
pub(crate) fn findings<P: Pipeline>(
    pipeline: &P,
    records: &[&Record<P::Measurement>],
    notes: &HashMap<Source, Vec<String>>,
    unit: &Unit<'_>,
    judges: &Judges<'_, P>,
    terms: &Terms<'_>,
) -> (Vec<Finding>, Vec<Skipped>) {
    let (references, records): (Vec<_>, Vec<_>) =
        records.iter().copied().partition(|record| record.is_reference);
    let (reference_index, parts) = (
        ReferenceIndex::new(pipeline, &references, None),
        parts_of(&records, unit, &terms.calendar),
    );
    let mut rounds: HashMap<Option<Date>, Vec<_>> = HashMap::new();
    parts
        .iter()
        .flat_map(|part| &part.measured)
        .for_each(|&one| rounds.entry(one.taken()).or_default().push(one));

    let (mut findings, mut serving) = (Vec::new(), HashSet::new());
    for part in &parts {
        let firsts = earliest::<P>(part);
        let pairings = reference_index.pair(&part.measured, |index| {
            let one = part.measured[index];
            let first = firsts
                .get(one.test())
                .filter(|first| one.taken().is_none() || first[0].taken() < one.taken());
            first.cloned().unwrap_or_default()
        });
        let history = |(&one, pairing)| History {
            nameplate: part.description.nameplate.as_ref(),
            ..paired_history(one, pairing, &rounds[&Measured::taken(&one)])
        };
        let histories: Vec<_> = part.measured.iter().zip(&pairings).map(history).collect();
        let mut used = BTreeMap::new();
        for shared in histories.chunk_by(|a, b| std::ptr::eq(a.references, b.references)) {
            used.extend(shared[0].references.iter().map(|one| (address(one), one.record)));
        }
        serving.extend(used.values().map(|record| purpose::<P>(record)));
        let rulings = judges.rule_paired(&histories, &pairings);
        findings.extend(of_part(
            &part.description,
            part_findings(part, &histories, rulings, &used, notes, terms),
        ));
    }
    // Where all that they would serve lies after the day of the assessment, references are just early.
    let are_early = parts.is_empty() && !records.is_empty();
    let listed: HashSet<&String> = findings.iter().flat_map(|finding| &finding.inputs).collect();
    let unused = |record: &Record<P::Measurement>| {
        let source = record.source.clone();
        match &record.value {
            Err(error) => Some(Skipped::unread(
                source,
                format!("a reference that could not be read: {error}"),
            )),
            Ok(_) if listed.contains(&record.input()) => None,
            Ok(_) if are_early || terms.calendar.timing(record.taken) == Timing::Later => {
                Some(Skipped::harmless(source, "a reference for later measurements"))
            }
            Ok(_) if serving.contains(&purpose::<P>(record)) => {
                Some(Skipped::harmless(source, "another reference serves in its place"))
            }
            Ok(_) => Some(Skipped::unread(
                source,
                "a reference that serves no measurement: the test was not repeated, or is named otherwise",
            )),
        }
    };
    let unused = references.iter().copied().filter_map(unused).collect();
    (findings, unused)
}

/// What a reference is for. Those of one purpose can stand in for one another, unless both are
/// nameless: then one may be a measurement that was named as a reference by mistake.
fn purpose<P: Pipeline>(reference: &Record<P::Measurement>) -> (Folded, String) {
    let test = match reference.test.as_deref().unwrap_or_default() {
        _ if P::REFERENCE == ReferenceUse::Healthy => String::new(),
        "" => reference.input(),
        test => test.to_owned(),
    };
    (folded(&reference.subject.part), test)
}

/// The measurements of each test's first day.
fn earliest<'a, P: Pipeline>(
    part: &Part<'a, P::Measurement>,
) -> HashMap<&'a str, Vec<Measured<'a, P::Measurement>>> {
    let mut firsts: HashMap<_, Vec<Measured<'_, _>>> = HashMap::new();
    for &one in
        part.measured[part.undated..].iter().filter(|_| P::REFERENCE == ReferenceUse::Paired)
    {
        let first = firsts.entry(one.test()).or_default();
        if first.first().is_none_or(|first| first.taken() == one.taken()) {
            first.push(one);
        }
    }
    firsts
}

/// One finding from all that counts and was diagnosed, and one for each that counts and was not.
fn part_findings<P: Pipeline>(
    part: &Part<'_, P::Measurement>,
    histories: &[History<'_, P::Measurement>],
    rulings: Vec<Ruling<P>>,
    references: &BTreeMap<usize, &Record<P::Measurement>>,
    notes: &HashMap<Source, Vec<String>>,
    terms: &Terms<'_>,
) -> Vec<Finding> {
    let records: Vec<_> =
        part.measured.iter().map(|one| one.record).chain(part.failed.iter().copied()).collect();
    let unread = part.failed.iter().filter_map(|record| record.value.as_ref().err().cloned());
    let rulings: Vec<_> = rulings
        .into_iter()
        .chain(unread.map(|error| Ruling { diagnosis: Err(error), judge: None }))
        .collect();
    let mut outcomes: Vec<Outcome<'_>> = (records.iter().zip(&rulings))
        .map(|(record, ruling)| {
            let (day, test) =
                (terms.calendar.day_of(record.taken), record.test.as_deref().unwrap_or_default());
            Outcome::new(day, test, ruling.diagnosis.as_ref().ok())
        })
        .collect();
    if P::REFERENCE == ReferenceUse::Healthy {
        forget_remarks(&mut outcomes);
    }
    let mut visits: BTreeMap<Date, Option<Severity>> = BTreeMap::new();
    for (day, severity) in outcomes.iter().filter_map(|one| Some((one.day?, one.severity))) {
        visits.entry(day).and_modify(|worst| *worst = severity.max(*worst)).or_insert(severity);
    }
    let passed: BTreeSet<_> = outcomes
        .iter()
        .filter(|one| one.severity == Some(Severity::Good))
        .map(|one| one.day)
        .collect();

    let (mut counted, mut failures, mut strays) = (Vec::new(), Vec::new(), Vec::new());
    for (index, (standing, Ruling { diagnosis, judge })) in
        standings(&outcomes).into_iter().zip(rulings).enumerate()
    {
        let (record, day) = (records[index], outcomes[index].day);
        match (standing, diagnosis) {
            (Standing::Superseded, _) => {}
            // A first sweep has nothing to be compared with, and needs nothing once it serves as a reference.
            (_, Err(_)) if references.contains_key(&std::ptr::from_ref(record).addr()) => {}
            (_, Err(error)) => failures.push(failure::<P>(record, &error, terms)),
            (Standing::Stray, Ok(stray)) => strays.push(Evidence::stated(
                "forgiven as a stray",
                format!("{}: {}", short_name(&record.source), stray.summary),
            )),
            (Standing::Counts, Ok(diagnosis)) => {
                let remarks =
                    notes.get(&Source::file(&record.source.file)).map_or(&[][..], Vec::as_slice);
                let is_odd_one_out = P::REFERENCE == ReferenceUse::Healthy && passed.contains(&day);
                let diagnosis = if is_odd_one_out { watched(diagnosis) } else { diagnosis };
                counted.push(Counted::<P> {
                    history: histories[index],
                    diagnosis: diagnosis.noting(Evidence::notes(remarks)),
                    judge,
                });
            }
        }
    }
    let summed = sum_up(counted, terms)
        .map(|finding| Finding { diagnosis: finding.diagnosis.noting(strays), ..finding });
    let mut findings: Vec<Finding> = summed.into_iter().chain(failures).collect();
    let elsewhere: HashSet<String> =
        findings.iter().skip(1).map(|finding| finding.input.clone()).collect();
    if let Some(first) = findings.first_mut() {
        let all: BTreeSet<String> =
            records.iter().chain(references.values()).map(|record| record.input()).collect();
        first.inputs = all.into_iter().filter(|input| !elsewhere.contains(input)).collect();
        first.visits =
            visits.into_iter().map(|(date, severity)| Visit { date, severity }).collect();
    }
    findings
}

/// The files of one day may be different fans or sensor positions, so one that differs from its
/// good neighbours needs a look, even if it names no fault.
fn watched(diagnosis: Diagnosis) -> Diagnosis {
    if diagnosis.severity != Severity::Unknown {
        return diagnosis;
    }
    diagnosis.revised(|all| all[0] = all[0].clone().graded(Severity::Watch))
}
