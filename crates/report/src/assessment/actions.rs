//! What to do for one unit, by when.

use trafodiag_diagnosis::{Date, Severity};
use trafodiag_fleet::{Finding, Transformer};

use crate::deadline::Deadline;

/// All that one finding asks for within one number of days.
pub(super) struct Action<'a> {
    pub finding: &'a Finding,
    pub deadline: Option<Deadline>,
    pub text: String,
}

/// The most urgent comes first.
pub(super) fn actions(unit: &Transformer, as_of: Date) -> Vec<Action<'_>> {
    let days = |action: &Action<'_>| action.deadline.map_or(u32::MAX, |deadline| deadline.days);
    let mut all = Vec::new();
    for finding in unit.concerns() {
        let mut own: Vec<Action<'_>> = Vec::new();
        for one in finding.diagnosis.indications.iter().filter(|one| one.severity > Severity::Good)
        {
            let action = Action {
                finding,
                deadline: Deadline::of(one, finding, as_of),
                text: one.action.to_string(),
            };
            if action.text.is_empty() || own.iter().any(|other| other.text.contains(&action.text)) {
                continue;
            }
            match own.iter_mut().find(|other| days(other) == days(&action)) {
                Some(other) => other.text.extend([" ", &action.text]),
                None => own.push(action),
            }
        }
        if own.is_empty() {
            let (deadline, text) =
                (Deadline::of_finding(finding, as_of), finding.diagnosis.action.clone());
            own.push(Action { finding, deadline, text });
        }
        all.append(&mut own);
    }
    all.sort_by_key(days);
    all
}
