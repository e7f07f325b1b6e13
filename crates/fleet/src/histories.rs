//! Findings of a kind that judges a part by its whole history, as oil does.

use trafodiag_diagnosis::Pipeline;

use crate::finding::{Finding, Visit};
use crate::judges::{Judges, Ruling};
use crate::parts::Part;
use crate::summing::{Counted, Terms, failure, of_part, sum_up};

/// The newest day's results sum up all before them, and what has no date stands alone.
pub(crate) fn findings<P: Pipeline>(
    part: &Part<'_, P::Measurement>,
    judges: &Judges<'_, P>,
    terms: &Terms<'_>,
) -> Vec<Finding> {
    let (undated, dated) = part.measured.split_at(part.undated);
    let newest = dated.chunk_by(|a, b| a.taken() == b.taken()).next_back().unwrap_or_default();
    let histories: Vec<_> =
        undated.iter().chain(newest).map(|&latest| part.history(latest, &terms.calendar)).collect();
    let mut failures: Vec<Finding> = (part.failed.iter())
        .filter_map(|record| Some(failure::<P>(record, record.value.as_ref().err()?, terms)))
        .collect();
    let mut counted = Vec::with_capacity(histories.len());
    for (&history, Ruling { diagnosis, judge }) in histories.iter().zip(judges.rule(&histories)) {
        match diagnosis {
            Ok(diagnosis) => counted.push(Counted::<P> { history, diagnosis, judge }),
            Err(error) => failures.push(failure::<P>(history.latest.record, &error, terms)),
        }
    }
    let mut findings =
        of_part(&part.description, sum_up(counted, terms).into_iter().chain(failures).collect());
    if let Some(first) = findings.first_mut().filter(|_| !part.measured.is_empty()) {
        let earlier =
            std::mem::take(&mut first.inputs).into_iter().filter(|_| first.error.is_some());
        first.inputs =
            part.measured.iter().map(|one| one.record.source.name()).chain(earlier).collect();
        first.visits = Vec::with_capacity(dated.len());
        first.visits.extend(
            dated.iter().filter_map(|one| Some(Visit { date: one.taken()?, severity: None })),
        );
        first.visits.dedup();
    }
    findings
}
