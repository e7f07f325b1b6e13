//! The verdict on one transformer, and its place in the ranking.

use std::cmp::{Ordering, Reverse};

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use trafodiag_diagnosis::{Fault, Indication, Nameplate, Severity};

use crate::finding::Finding;

/// How many concerns a summary names.
const CONCERNS_NAMED: usize = 3;

/// Two kinds of measurement that point to one fault.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Agreement {
    /// The two kinds.
    pub kinds: [String; 2],
    /// What each of them found.
    pub faults: [Fault; 2],
}

impl std::fmt::Display for Agreement {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { kinds: [first, second], faults: [one, other] } = self;
        write!(f, "{first} ({one}) and {second} ({other}) agree")
    }
}

/// All that is known of one transformer, or of a breaker.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Transformer {
    /// Its name, after that of its site where its folders or results give one.
    pub name: String,
    /// Its substation or location.
    pub site: Option<String>,
    /// The worst severity among the findings that have not expired, and unknown when nothing is
    /// current. It says nothing of what was not measured.
    pub severity: Severity,
    /// The reason for the severity, in a line.
    pub summary: String,
    /// The days within which the worst finding needs something done.
    pub within_days: Option<u32>,
    /// The severity as of [`Assessment::since`](crate::Assessment::since).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub previous_severity: Option<Severity>,
    /// The day of its newest dated measurement.
    pub last_measured: Option<Date>,
    /// The kinds of measurement that should have been repeated by now.
    pub overdue: Vec<String>,
    /// The kinds of measurement that there is no finding for.
    pub not_measured: Vec<String>,
    /// What the register says of it.
    pub nameplate: Option<Nameplate>,
    /// Whether it is in service, as it is taken to be unless the register says otherwise.
    pub in_service: bool,
    /// Whether it is a circuit breaker.
    pub breaker: bool,
    /// Where findings of different kinds point to one fault.
    pub agreements: Vec<Agreement>,
    /// The findings, worst first, and expired ones last.
    pub findings: Vec<Finding>,
}

/// What ranks an indication, the worst being the greatest.
type Urgency = (Severity, bool, Reverse<u32>, bool, f64);

impl Transformer {
    /// Sums up the findings. `kinds` are all that could have been measured.
    ///
    /// ```
    /// use trafodiag_diagnosis::{Basis, Diagnosis, Indication, Severity};
    /// use trafodiag_fleet::{Finding, Transformer};
    ///
    /// let finding = |kind: &'static str, severity, summary| {
    ///     Finding::new(kind, "today", Diagnosis::of(vec![Indication::new(kind, severity, Basis::Limit, summary)]))
    /// };
    /// let findings = vec![finding("oil", Severity::Good, "dry"), finding("fra", Severity::Act, "shifted by 9 dB")];
    /// let transformer = Transformer::new("T1", findings, &["fra", "oil", "fan"]);
    /// assert_eq!((transformer.severity, transformer.summary()), (Severity::Act, "fra: shifted by 9 dB"));
    /// assert_eq!(transformer.not_measured, ["fan"]);
    /// ```
    pub fn new(name: impl Into<String>, mut findings: Vec<Finding>, kinds: &[&str]) -> Self {
        let agreements = if findings.len() > 1 { agreements(&findings) } else { Vec::new() };
        findings.sort_by(|a, b| {
            let by_urgency = || compare(urgency(b, &agreements), urgency(a, &agreements));
            a.expired.cmp(&b.expired).then_with(by_urgency)
        });
        let kinds_where = |holds: &dyn Fn(&str) -> bool| -> Vec<String> {
            kinds.iter().filter(|kind| holds(kind)).map(|&kind| kind.to_owned()).collect()
        };
        let days =
            findings.iter().flat_map(|one| one.visits.last().map(|visit| visit.date).or(one.date));
        let worst = findings.first().filter(|worst| !worst.expired).map(|worst| &worst.diagnosis);
        let is_measured = findings.iter().any(|one| !one.expired && !one.accessory);
        let least = if is_measured { Severity::Good } else { Severity::Unknown };
        let mut transformer = Self {
            name: name.into(),
            site: None,
            severity: worst.map_or(least, |worst| worst.severity.max(least)),
            summary: String::new(),
            within_days: worst.and_then(|worst| worst.within_days),
            previous_severity: None,
            last_measured: days.max(),
            overdue: kinds_where(&|kind| {
                findings.iter().any(|one| one.kind == kind && !one.overdue.is_empty())
            }),
            not_measured: kinds_where(&|kind| findings.iter().all(|one| one.kind != kind)),
            nameplate: None,
            in_service: true,
            breaker: false,
            agreements,
            findings,
        };
        transformer.summary = transformer.summarise();
        transformer
    }

    /// The findings that keep it from being good, worst first.
    pub fn concerns(&self) -> impl Iterator<Item = &Finding> + Clone {
        self.findings.iter().filter(|one| !one.expired && one.diagnosis.severity > Severity::Good)
    }

    /// The reason for the severity, in a line.
    pub fn summary(&self) -> &str {
        &self.summary
    }

    /// Whether it is a transformer in service. Breakers and units out of service are listed and
    /// counted apart.
    pub fn is_working_transformer(&self) -> bool {
        self.in_service && !self.breaker
    }

    fn summarise(&self) -> String {
        let said = |one: &Finding| format!("{}: {}", one.subject(), one.diagnosis.summary);
        let mut lines: Vec<String> = self.concerns().take(CONCERNS_NAMED).map(said).collect();
        lines.extend(match self.concerns().count().saturating_sub(CONCERNS_NAMED) {
            0 => None,
            more => Some(format!("and {more} more")),
        });
        lines.extend(self.agreements.first().map(Agreement::to_string));
        if !lines.is_empty() {
            return lines.join("; ");
        }
        let listed = |heading: &str, expired| {
            let mut line = String::with_capacity(heading.len() + 32 * self.findings.len());
            let separators = [heading].into_iter().chain(std::iter::repeat(", "));
            for (one, before) in
                self.findings.iter().filter(|one| one.expired == expired).zip(separators)
            {
                line.extend([before, &one.kind, " ("]);
                line.extend(one.part.iter().flat_map(|part| [part, ", "]));
                line.push_str(
                    &one.date.map_or_else(|| "undated".to_owned(), |day| day.to_string()),
                );
                line.push(')');
            }
            line
        };
        match (self.severity, self.findings.first()) {
            (_, None) => "nothing was measured".to_owned(),
            (Severity::Good, _) => listed("nothing wrong in ", false),
            (_, Some(first)) if first.expired => listed("nothing is current: ", true),
            _ => listed("nothing is current for the transformer itself, only ", false),
        }
    }

    /// The indices of the transformers, the most urgent first.
    pub(crate) fn ranking(all: &[Self]) -> Vec<usize> {
        let leading =
            |one: &Self| one.concerns().next().and_then(|worst| urgency(worst, &one.agreements));
        let keys: Vec<_> =
            all.iter().map(|one| (one.severity, leading(one), one.name.as_str())).collect();
        let mut order: Vec<usize> = (0..all.len()).collect();
        order.sort_by(|&a, &b| {
            let (a, b) = (&keys[a], &keys[b]);
            (b.0.cmp(&a.0))
                .then_with(|| compare(b.1, a.1))
                .then_with(|| trafodiag_io::natural_order(a.2, b.2))
        });
        order
    }
}

fn compare(a: Option<Urgency>, b: Option<Urgency>) -> Ordering {
    a.partial_cmp(&b).unwrap_or(Ordering::Equal)
}

/// The severity; then whether it is current; the deadline; whether another kind agrees; and the excess.
fn urgency(finding: &Finding, agreements: &[Agreement]) -> Option<Urgency> {
    let of = |one: &Indication| {
        let mut agreed = agreements.iter().flat_map(|pair| pair.kinds.iter().zip(&pair.faults));
        let agrees =
            agreed.any(|(kind, fault)| *kind == finding.kind && Some(fault) == one.fault.as_ref());
        let days = Reverse(one.within_days.unwrap_or(u32::MAX));
        (one.severity, !finding.is_stale(one), days, agrees, one.excess.unwrap_or(0.0))
    };
    let concerns = finding.diagnosis.indications.iter().filter(|one| one.severity > Severity::Good);
    concerns.map(|one| Some(of(one))).max_by(|a, b| compare(*a, *b)).flatten()
}

fn agreements(findings: &[Finding]) -> Vec<Agreement> {
    let mut faults: Vec<(&String, &Fault)> = Vec::new();
    for finding in findings {
        let flagged =
            finding.diagnosis.indications.iter().filter(|one| one.severity >= Severity::Watch);
        faults.extend(flagged.filter_map(|one| Some((&finding.kind, one.fault.as_ref()?))));
    }
    faults.sort_by_key(|&(kind, fault)| (kind, fault.name()));
    faults.dedup();
    let pairs = faults.iter().flat_map(|first| faults.iter().map(move |second| (first, second)));
    pairs
        .filter(|(first, second)| first.0 < second.0 && first.1.agrees_with(second.1))
        .map(|(first, second)| Agreement {
            kinds: [first.0.clone(), second.0.clone()],
            faults: [first.1.clone(), second.1.clone()],
        })
        .collect()
}
