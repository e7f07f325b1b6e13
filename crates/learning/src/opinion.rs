//! What a model says of one measurement, as indications.

use trafodiag_diagnosis::{
    Basis, Class, Classification, Diagnosis, Evidence, Fault, Indication, ModelCard, Setting,
    Severity, rounded,
};

use crate::classes::{ANOMALY, all_good};
use crate::observation::AnyObservation;
use crate::verdict::Verdict;

/// A fault is only `watch` when the classes that call for action have less probability than this.
const STRONG_EVIDENCE: f64 = 0.6;
/// What settles a measurement that lies between the healthy ones' own spread and the alarm.
const BEYOND_SPREAD: &str = "This may be a faint fault, or a condition that the healthy measurements do not cover. Inspect the part. If it is sound, add this measurement and some from other days to the healthy ones.";

/// What a model says of one measurement. A pipeline may reword it, add to it, or leave it out
/// where a measured value says more.
#[derive(Clone, Debug)]
pub struct Opinion {
    /// The chosen class.
    pub classification: Classification,
    /// What that class means. Its aspect is the kind's name, and its fault the class's. For
    /// unusable input it is the doubt that says so.
    pub indication: Indication,
    /// Why the model might not have seen a fault: unfamiliar or doubtful input, or a validation
    /// that is no better than chance.
    pub doubts: Vec<Indication>,
}

impl Opinion {
    /// `severities` are those of the card's classes.
    pub(crate) fn new(
        aspect: &'static str,
        verdict: &Verdict,
        card: &ModelCard,
        severities: &[Severity],
        observation: &AnyObservation<'_>,
    ) -> Self {
        if let Some(reason) = observation.why_unusable() {
            let indication = Indication::doubt(aspect, format!("unusable: {reason}"))
                .shown_by([Evidence::stated("unusable", reason)]);
            return Self {
                classification: Classification::unknown(),
                indication,
                doubts: Vec::new(),
            };
        }
        let classes = &card.classes;
        let (label, probability, indication) = match all_good(classes) {
            true => against_healthy(aspect, verdict, classes),
            false => by_class(aspect, verdict, classes, severities),
        };
        let (facts, familiar) = (doubtful_facts(verdict, observation), verdict.familiar);
        let classification = Classification { label: label.to_owned(), probability, familiar };
        // An anomaly already says that the measurement is unfamiliar.
        let is_doubted = !(familiar || (all_good(classes) && verdict.is_anomaly()));
        let mut opinion = match facts.first().filter(|_| is_doubted) {
            Some(first) => {
                let doubt = Indication::doubt(aspect, first.to_string()).shown_by(facts);
                Self { classification, indication, doubts: vec![doubt] }
            }
            None => {
                Self { classification, indication: indication.shown_by(facts), doubts: Vec::new() }
            }
        };
        if card.is_no_better_than_chance() {
            let doubt = Indication::doubt(
                aspect,
                "the model's own validation is no better than chance",
            )
            .settled_by(Setting::Model)
            .advising(
                "Check the labels of the training set, or train on healthy measurements alone.",
            );
            opinion.doubts.push(doubt);
        }
        opinion
    }

    /// The severity of the opinion alone.
    pub fn severity(&self) -> Severity {
        self.doubts.iter().fold(self.indication.severity, |worst, doubt| worst.max(doubt.severity))
    }

    /// Folds the opinion together with what limits, trends and other doubts say.
    pub fn into_diagnosis(self, others: impl IntoIterator<Item = Indication>) -> Diagnosis {
        let all = others.into_iter().chain([self.indication]).chain(self.doubts);
        Diagnosis::new(self.classification, all.collect())
    }
}

fn against_healthy<'a>(
    aspect: &'static str,
    verdict: &Verdict,
    classes: &'a [Class],
) -> (&'a str, f64, Indication) {
    // What is just past a limit must not read as 1.
    let hundredths = |ratio: f64| {
        rounded(
            if ratio > 1.0 { (ratio * 100.0).round().max(101.0) } else { (ratio * 100.0).round() }
                / 100.0,
        )
    };
    let distance = format!("at {} times the limit", hundredths(verdict.strangeness));
    let said = |severity, summary: String| Indication::new(aspect, severity, Basis::Model, summary);
    let score = verdict.anomaly_score();
    match verdict.veto {
        Some(veto) => {
            (ANOMALY, score, said(Severity::Watch, format!("{veto} (the distance is {distance})")))
        }
        None if verdict.is_anomaly() => {
            let summary = format!("unlike the healthy measurements, {distance}");
            (ANOMALY, score, said(Severity::Watch, summary).exceeding(verdict.strangeness))
        }
        None => {
            let indication = match verdict.beyond_spread {
                None => said(Severity::Good, format!("like the healthy measurements, {distance}")),
                Some(ratio) => {
                    let summary = format!(
                        "{} times as far from the healthy measurements as they are from one another, but below the alarm",
                        hundredths(ratio)
                    );
                    said(Severity::Unknown, summary)
                        .exceeding(ratio)
                        .settled_by(Setting::Reference)
                        .advising(BEYOND_SPREAD)
                }
            };
            (&classes[verdict.class()].label, 1.0 - score, indication)
        }
    }
}

fn by_class<'a>(
    aspect: &'static str,
    verdict: &Verdict,
    classes: &'a [Class],
    severities: &[Severity],
) -> (&'a str, f64, Indication) {
    let share = |wanted| -> f64 {
        let all = verdict.probabilities.iter().zip(severities);
        all.filter(|(_, severity)| **severity == wanted).map(|(probability, _)| probability).sum()
    };
    let (class, probability) = (&classes[verdict.class()], verdict.probabilities[verdict.class()]);
    let severity = severities[verdict.class()];
    let weak = match severity {
        Severity::Act if share(Severity::Act) < STRONG_EVIDENCE => Some("the fault is not certain"),
        Severity::Good if share(Severity::Good) < 0.5 => {
            Some("the faults together are more probable")
        }
        _ => None,
    };
    let caveat = weak.map(|note| format!("; {note}")).unwrap_or_default();
    let summary = format!("{}, with a probability of {probability:.2}{caveat}", class.label);
    let indication = Indication {
        fault: (!class.good).then(|| Fault::named(class.key())),
        ..Indication::new(aspect, weak.map_or(severity, |_| Severity::Watch), Basis::Model, summary)
    };
    // The faults win from a probability of one half.
    let indication = indication.exceeding(2.0 * (1.0 - share(Severity::Good)));
    (
        &class.label,
        probability,
        indication.shown_by(weak.map(|note| Evidence::stated("weak evidence", note))),
    )
}

/// All that makes a measurement unfamiliar or doubtful, and its unusable windows.
fn doubtful_facts(verdict: &Verdict, observation: &AnyObservation<'_>) -> Vec<Evidence> {
    let mut facts = Vec::new();
    if verdict.strangeness.is_infinite() {
        let note = "the model saw too few examples of this class to know what is like them";
        facts.push(Evidence::stated("unfamiliar", note));
    } else if verdict.strangeness > 1.0 {
        let distance = Evidence::measured(
            "distance from the training data",
            verdict.strangeness,
            "× the limit",
        );
        facts.push(distance.noting("unlike what the model was trained on"));
    }
    facts.extend(verdict.veto.map(|veto| Evidence::stated("unfamiliar", veto)));
    facts.extend(observation.doubt.iter().map(|doubt| Evidence::stated("doubtful input", doubt)));
    let mut unusable = observation.unusable.iter().flatten();
    if let Some(reason) = unusable.next() {
        let note =
            format!("{} of {}: {reason}", unusable.count() + 1, observation.features.nrows());
        facts.push(Evidence::stated("unusable windows", note));
    }
    facts
}
