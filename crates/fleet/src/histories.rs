//! Findings of a kind that judges a part by its whole history, as oil does.

use trafodiag_diagnosis::{Pipeline, Record};

use crate::bench::{Bench, Ruling};
use crate::finding::{Finding, Visit};
use crate::parts::Part;
use crate::summing::{Counted, Terms, of_part, sum_up};

/// The newest day's results sum up all before them, and what has no date stands alone.
pub(crate) fn findings<P: Pipeline>(
    part: &Part<'_, P::Measurement>,
    bench: &Bench<'_, P>,
    terms: &Terms<'_>,
) -> Vec<Finding> {
    let (undated, dated) = part.measured.split_at(part.undated);
    let newest = dated.chunk_by(|a, b| a.taken() == b.taken()).next_back().unwrap_or_default();
    let histories: Vec<_> =
        undated.iter().chain(newest).map(|&latest| part.history(latest, &terms.calendar)).collect();
    let failure = |record: &Record<_>, error| Finding {
        date: record.taken,
        ..Finding::failed(P::KIND, record.input(), error)
    };
    let mut failures: Vec<Finding> = part
        .failed
        .iter()
        .filter_map(|record| Some(failure(record, record.value.as_ref().err()?)))
        .collect();
    let mut counted = Vec::new();
    for (&history, Ruling { diagnosis, judge }) in histories.iter().zip(bench.rule(&histories)) {
        match diagnosis {
            Ok(diagnosis) => counted.push(Counted::<P> { history, diagnosis, judge }),
            Err(error) => failures.push(Finding {
                date: history.latest.taken(),
                ..Finding::failed(P::KIND, history.latest.record.input(), &error)
            }),
        }
    }
    let mut findings = of_part(part, sum_up(counted, terms).into_iter().chain(failures));
    if let Some(first) = findings.first_mut().filter(|_| !part.measured.is_empty()) {
        let earlier =
            std::mem::take(&mut first.inputs).into_iter().filter(|_| first.error.is_some());
        first.inputs =
            part.measured.iter().map(|one| one.record.source.to_string()).chain(earlier).collect();
        first.visits = dated
            .iter()
            .filter_map(|one| Some(Visit { date: one.taken()?, severity: None }))
            .collect();
        first.visits.dedup();
    }
    findings
}
