//! Indications folded into one result.

use std::fmt;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::evidence::Evidence;
use crate::indication::Indication;
use crate::severity::Severity;

/// The label when no class could be chosen.
const UNKNOWN: &str = "unknown";

/// The class that a measurement was given.
#[derive(Clone, Debug, PartialEq)]
pub struct Classification {
    /// The class, `anomaly`, or `unknown` when nothing could be chosen.
    pub label: String,
    /// The label's probability, from 0 to 1.
    pub probability: f64,
    /// Whether the measurement is like the training data.
    pub familiar: bool,
}

impl Classification {
    /// A label that follows from measured values, with no model's uncertainty in it.
    pub fn measured(label: impl Into<String>) -> Self {
        Self { label: label.into(), probability: 1.0, familiar: true }
    }

    /// No class could be chosen.
    pub fn unknown() -> Self {
        Self { label: UNKNOWN.to_owned(), probability: 0.0, familiar: false }
    }
}

/// The result for one measurement.
///
/// ```
/// use trafodiag_diagnosis::{Basis, Diagnosis, Indication, Severity};
///
/// let dry = Indication::new("quality", Severity::Good, Basis::Limit, "water 8 mg/kg");
/// let unread = Indication::doubt("gases", "the acetylene cell was not understood");
/// assert_eq!(Diagnosis::of(vec![dry.clone()]).severity, Severity::Good);
/// assert_eq!(Diagnosis::of(vec![dry, unread]).severity, Severity::Unknown);
/// assert_eq!(Diagnosis::of(Vec::new()).severity, Severity::Unknown, "good has to be earned");
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Diagnosis {
    /// The chosen class, `anomaly`, or `unknown` when nothing could be chosen.
    pub label: String,
    /// The label's probability, from 0 to 1. From a healthy-only model it is only a score, which
    /// is 0.5 at the alarm threshold.
    pub probability: f64,
    /// Whether the measurement is like the training data.
    pub familiar: bool,
    /// The severity of the worst indication.
    pub severity: Severity,
    /// The summary of the worst indication.
    pub summary: String,
    /// The days within which the worst indication needs something done.
    pub within_days: Option<u32>,
    /// All that was found, worst first. There is at least one.
    pub indications: Vec<Indication>,
    /// The facts behind the indications.
    pub evidence: Vec<Evidence>,
    /// What to do next.
    pub action: String,
}

impl Diagnosis {
    /// Folds indications into a severity: the worst one decides, and without any the result is
    /// unknown. Every diagnosis is made here.
    pub fn new(classification: Classification, mut indications: Vec<Indication>) -> Self {
        if indications.is_empty() {
            indications.push(
                Indication::doubt("measurement", "nothing in it could be judged")
                    .advising("Repeat the measurement."),
            );
        }
        indications.sort_by(Indication::worst_first);
        let mut evidence = std::mem::take(&mut indications[0].evidence);
        evidence.reserve_exact(indications.iter().map(|one| one.evidence.len()).sum());
        indications.iter_mut().for_each(|one| evidence.extend(std::mem::take(&mut one.evidence)));
        let (Classification { label, probability, familiar }, worst) =
            (classification, &indications[0]);
        Self {
            label,
            probability,
            familiar,
            severity: worst.severity,
            summary: worst.summary.clone(),
            within_days: worst.within_days,
            action: next_action(&indications),
            indications,
            evidence,
        }
    }

    /// The diagnosis where no classifier took part. Its label is the worst fault, `outside-limits`
    /// if none is named, `good` or `unknown`.
    pub fn of(indications: Vec<Indication>) -> Self {
        let classification = match indications.iter().min_by(|a, b| a.worst_first(b)) {
            None | Some(Indication { severity: Severity::Unknown, .. }) => {
                Classification::unknown()
            }
            Some(Indication { severity: Severity::Good, .. }) => Classification::measured("good"),
            Some(Indication { fault: Some(fault), .. }) => Classification::measured(fault.name()),
            Some(_) => Classification::measured("outside-limits"),
        };
        Self::new(classification, indications)
    }

    /// The diagnosis of what `change` makes of the indications. The label and the evidence stay.
    #[must_use]
    pub fn revised(self, change: impl FnOnce(&mut Vec<Indication>)) -> Self {
        let Self { label, probability, familiar, mut indications, mut evidence, .. } = self;
        change(&mut indications);
        let mut revised = Self::new(Classification { label, probability, familiar }, indications);
        evidence.append(&mut revised.evidence);
        Self { evidence, ..revised }
    }

    /// Adds facts that bear on no severity.
    #[must_use]
    pub fn noting(mut self, evidence: impl IntoIterator<Item = Evidence>) -> Self {
        self.evidence.extend(evidence);
        self
    }

    /// Gives the day of the measurement to each indication that has none, and puts each
    /// indication's day in its summary.
    #[must_use]
    pub fn dated(mut self, taken: Option<Date>) -> Self {
        // Most indications are of one day, which is spelt once.
        let mut spelt: Option<(Date, String)> = None;
        for Indication { date, summary, .. } in &mut self.indications {
            *date = date.or(taken);
            let Some(day) = *date else { continue };
            spelt.take_if(|(known, _)| *known != day);
            let (_, day) = spelt.get_or_insert_with(|| (day, day.to_string()));
            if !summary.contains(day.as_str()) {
                summary.reserve_exact(day.len() + " ()".len());
                summary.extend([" (", day, ")"]);
            }
        }
        if let Some(worst) = self.indications.first() {
            self.summary.clone_from(&worst.summary);
        }
        self
    }
}

/// The different actions of all that is not good, worst first. `indications` are sorted.
fn next_action(indications: &[Indication]) -> String {
    let all_good = indications[0].severity == Severity::Good;
    let mut action = String::new();
    for one in indications.iter().filter(|one| all_good || one.severity > Severity::Good) {
        if !action.contains(&*one.action) {
            action.push_str(if action.is_empty() { "" } else { " " });
            action.push_str(&one.action);
        }
    }
    if action.is_empty() {
        action.push_str(match indications[0].severity {
            Severity::Good => "Keep to the usual inspections.",
            Severity::Unknown => "Remove the cause of the doubt, or repeat the measurement.",
            Severity::Watch => "Repeat the measurement sooner than usual.",
            Severity::Act => "Confirm the result and find its cause.",
        });
    }
    action
}

impl fmt::Display for Diagnosis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { severity, label, probability, .. } = self;
        let unfamiliar = if self.familiar { "" } else { ", unfamiliar" };
        writeln!(f, "{severity}: {label} (probability {probability:.2}{unfamiliar})")?;
        for indication in &self.indications {
            writeln!(
                f,
                "  {}, {}: {}",
                indication.aspect, indication.severity, indication.summary
            )?;
        }
        for evidence in &self.evidence {
            writeln!(f, "  {evidence}")?;
        }
        write!(f, "  next: {}", self.action)
    }
}
