//! One finding from the results of a part that count today.

use std::path::Path;

use jiff::civil::Date;
use trafodiag_diagnosis::{
    Chart, Diagnosis, Error, Evidence, History, Indication, ModelCard, Pipeline, Record, Result,
    Role, Severity, SharedJudge, Source,
};

use crate::calendar::{Aged, Calendar};
use crate::finding::{Counts, Finding};
use crate::names::name_of;
use crate::options::AssessOptions;
use crate::parts::Description;

/// How many other results that are not good a finding spells out.
const OTHERS_NAMED: usize = 15;

/// What holds for a whole assessment.
pub(crate) struct Terms<'a> {
    pub options: &'a AssessOptions,
    pub calendar: Calendar,
    /// The least severity of a finding that gets pictures, if any does.
    pub drawn_from: Option<Severity>,
}

/// A result that counts.
pub(crate) struct Counted<'a, P: Pipeline> {
    pub history: History<'a, P::Measurement>,
    pub diagnosis: Diagnosis,
    pub judge: Option<SharedJudge<P>>,
}

/// A diagnosis with the record that it is of, whatever the kind.
struct Candidate<'a> {
    /// Its index among the results that count.
    index: usize,
    source: &'a Source,
    taken: Option<Date>,
    aged: Aged,
}

/// The file's name, with its channel or trace.
pub(crate) fn short_name(source: &Source) -> String {
    Source { file: Path::new(&name_of(&source.file)).into(), ..source.clone() }.to_string()
}

/// The finding for a record that could not be read or judged.
pub(crate) fn failure<P: Pipeline>(
    record: &Record<P::Measurement>,
    error: &Error,
    terms: &Terms<'_>,
) -> Finding {
    Finding {
        date: terms.calendar.day_of(record.taken),
        ..Finding::failed(P::KIND, record.input(), error)
    }
}

/// The worst result decides, and the others that are not good are named beside it.
pub(crate) fn sum_up<P: Pipeline>(
    counted: Vec<Counted<'_, P>>,
    terms: &Terms<'_>,
) -> Option<Finding> {
    let mut judged = Vec::with_capacity(counted.len());
    let candidate = |(index, Counted { history, diagnosis, judge })| {
        judged.push((history, judge));
        let Record { source, taken, .. }: &Record<P::Measurement> = history.latest.record;
        let aged = terms.calendar.age(diagnosis, P::KIND, &terms.options.valid_years);
        Candidate { index, source, taken: *taken, aged }
    };
    let candidates = counted.into_iter().enumerate().map(candidate).collect();
    let input = |index: usize| judged[index].0.latest.record.input();
    // Rows of one history say the same of it, and need no names.
    let (index, mut finding) = decide(P::KIND, candidates, !P::CUMULATIVE, &input, terms)?;
    if let (history, Some(judge)) = &judged[index] {
        finding = with_support(finding, judge.model(), &|| judge.draw(history), terms);
    }
    Some(finding)
}

/// The index of the result that decides, and the finding without its model and pictures.
fn decide(
    kind: &str,
    mut candidates: Vec<Candidate<'_>>,
    names_files: bool,
    input: &dyn Fn(usize) -> String,
    terms: &Terms<'_>,
) -> Option<(usize, Finding)> {
    let mut overdue: Vec<_> =
        candidates.iter_mut().flat_map(|one| std::mem::take(&mut one.aged.overdue)).collect();
    overdue.sort_unstable_by(|a, b| (a.last, &a.aspect, a.due).cmp(&(b.last, &b.aspect, b.due)));
    overdue.dedup();
    let expired = candidates.iter().all(|one| one.aged.expired);
    candidates.retain(|one| one.aged.expired == expired);
    candidates.sort_unstable_by(|a, b| {
        let [first, second] = [a, b].map(|one| &one.aged.diagnosis.indications[0]);
        first.worst_first(second).then((b.taken, a.index).cmp(&(a.taken, b.index)))
    });
    let counts = Counts::of(candidates.iter().map(|one| one.aged.diagnosis.severity));
    let mut candidates = candidates.into_iter();
    let Candidate { index, source, taken, aged: Aged { mut diagnosis, .. } } = candidates.next()?;
    if counts.total() > 1 && !expired {
        let named = |source, one: &Indication| match names_files {
            true => Indication {
                summary: format!("{}: {}", short_name(source), one.summary),
                ..one.clone()
            },
            false => one.clone(),
        };
        let is_concern = |one: &Indication| one.severity > Severity::Good;
        diagnosis = diagnosis.revised(|all| {
            all.iter_mut().filter(|one| is_concern(one)).for_each(|one| *one = named(source, one));
            for other in candidates.take(OTHERS_NAMED) {
                for one in other.aged.diagnosis.indications.iter().filter(|one| is_concern(one)) {
                    let one = named(other.source, one);
                    if all.iter().all(|known| known.summary != one.summary) {
                        all.push(one);
                    }
                }
            }
        });
        let total = Evidence::measured("results that count", counts.total() as f64, "");
        diagnosis = diagnosis.noting([total.noting(counts.to_string())]);
    }
    let date = terms.calendar.day_of(taken);
    Some((
        index,
        Finding { date, counts, overdue, expired, ..Finding::new(kind, input(index), diagnosis) },
    ))
}

/// Adds the model behind a finding, and its pictures if it is to have any.
fn with_support(
    mut finding: Finding,
    model: Option<(&ModelCard, &[String])>,
    draw: &dyn Fn() -> Result<Vec<Chart>>,
    terms: &Terms<'_>,
) -> Finding {
    if let Some((card, notes)) = model {
        finding.model = Some(card.clone());
        finding.diagnosis.evidence.extend(Evidence::notes(notes));
    }
    let is_drawn = terms.drawn_from.is_some_and(|least| {
        finding.diagnosis.severity >= least && (!finding.expired || least == Severity::Good)
    });
    match is_drawn.then(draw) {
        Some(Ok(charts)) => finding.charts = charts,
        Some(Err(error)) => {
            finding.diagnosis.evidence.push(Evidence::stated("no picture", error.to_string()))
        }
        None => {}
    }
    finding
}

/// Says which part the findings are about. Those that failed for one cause become one.
pub(crate) fn of_part(part: &Description, mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.dedup_by(|next, kept| {
        let is_same = kept.error.is_some() && kept.error == next.error;
        if is_same {
            kept.inputs.append(&mut next.inputs);
        }
        is_same
    });
    for finding in &mut findings {
        finding.part.clone_from(&part.label);
        finding.accessory = part.role == Role::Accessory;
    }
    findings
}
