//! One finding from the results of a part that count today.

use std::path::Path;

use trafodiag_diagnosis::{
    Diagnosis, Evidence, History, Indication, Pipeline, Role, Severity, SharedJudge, Source,
};

use crate::calendar::{Aged, Calendar};
use crate::finding::{Counts, Finding};
use crate::names::name_of;
use crate::options::AssessOptions;
use crate::parts::Part;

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

/// The file's name, with its channel or trace.
pub(crate) fn short_name<M>(history: &History<'_, M>) -> String {
    let source = &history.latest.record.source;
    Source { file: Path::new(&name_of(&source.file)).into(), ..source.clone() }.to_string()
}

/// The worst result decides, and the others that are not good are named beside it.
pub(crate) fn sum_up<P: Pipeline>(
    counted: Vec<Counted<'_, P>>,
    terms: &Terms<'_>,
) -> Option<Finding> {
    let (mut overdue, mut results) = (Vec::new(), Vec::new());
    for Counted { history, diagnosis, judge } in counted {
        let Aged { diagnosis, overdue: lapsed, expired } =
            terms.calendar.age(diagnosis, P::KIND, &terms.options.valid_years);
        overdue.extend(lapsed);
        results.push((expired, Counted::<P> { history, diagnosis, judge }));
    }
    overdue.sort_by(|a, b| (a.last, &a.aspect).cmp(&(b.last, &b.aspect)));
    overdue.dedup();
    let expired = results.iter().all(|(expired, _)| *expired);
    let mut results: Vec<_> =
        results.into_iter().filter(|one| one.0 == expired).map(|one| one.1).collect();
    results.sort_by(|a, b| {
        let by_date = || b.history.latest.taken().cmp(&a.history.latest.taken());
        a.diagnosis.indications[0].worst_first(&b.diagnosis.indications[0]).then_with(by_date)
    });
    let counts = Counts::of(results.iter().map(|one| one.diagnosis.severity));
    let mut results = results.into_iter();
    let Counted { history, mut diagnosis, judge } = results.next()?;
    if counts.total() > 1 && !expired {
        // Rows of one history say the same of it, and need no names.
        let named = |history: &History<'_, _>, one: &Indication| match P::CUMULATIVE {
            true => one.clone(),
            false => Indication {
                summary: format!("{}: {}", short_name(history), one.summary),
                ..one.clone()
            },
        };
        diagnosis = diagnosis.revised(|all| {
            all.iter_mut()
                .filter(|one| one.severity > Severity::Good)
                .for_each(|one| *one = named(&history, one));
            for other in results.take(OTHERS_NAMED) {
                for one in
                    other.diagnosis.indications.iter().filter(|one| one.severity > Severity::Good)
                {
                    let one = named(&other.history, one);
                    if all.iter().all(|known| known.summary != one.summary) {
                        all.push(one);
                    }
                }
            }
        });
        diagnosis =
            diagnosis.noting([Evidence::measured("results that count", counts.total() as f64, "")
                .noting(counts.to_string())]);
    }
    let model = judge.as_ref().and_then(|judge| judge.model());
    diagnosis = diagnosis.noting(model.iter().flat_map(|(_, notes)| Evidence::notes(notes)));
    let is_drawn = terms
        .drawn_from
        .is_some_and(|least| diagnosis.severity >= least && (!expired || least == Severity::Good));
    let charts = match judge.as_ref().filter(|_| is_drawn).map(|judge| judge.draw(&history)) {
        Some(Err(error)) => {
            diagnosis = diagnosis.noting([Evidence::stated("no picture", error.to_string())]);
            Vec::new()
        }
        drawn => drawn.and_then(Result::ok).unwrap_or_default(),
    };
    Some(Finding {
        date: terms.calendar.day_of(history.latest.taken()),
        counts,
        overdue,
        expired,
        model: model.map(|(card, _)| card.clone()),
        charts,
        ..Finding::new(P::KIND, history.latest.record.input(), diagnosis)
    })
}

/// Says which part the findings are about. Those that failed for one cause become one.
pub(crate) fn of_part<M>(
    part: &Part<'_, M>,
    findings: impl IntoIterator<Item = Finding>,
) -> Vec<Finding> {
    let mut merged: Vec<Finding> = Vec::new();
    for mut finding in findings {
        match merged.last_mut().filter(|last| last.error.is_some() && last.error == finding.error) {
            Some(last) => last.inputs.append(&mut finding.inputs),
            None => merged.push(Finding {
                part: part.label.clone(),
                accessory: part.role == Role::Accessory,
                ..finding
            }),
        }
    }
    merged
}
