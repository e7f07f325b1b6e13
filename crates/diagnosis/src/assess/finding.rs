//! One finding per part, from all of its measurements.

use std::fmt;

use serde::Serialize;

use crate::diagnosis::UNKNOWN;
use crate::{Chart, Diagnosis, Error, Evidence, ModelCard, Severity};

/// Among repeats, a severity decides when this share of them is at least that bad.
const DECIDING_SHARE: f64 = 0.25;
/// Calls to act in more than this share of the repeats are no strays, and are watched.
const STRAY_SHARE: f64 = 0.05;

/// How many measurements had each severity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Counts {
    /// [`Severity::Act`].
    pub act: usize,
    /// [`Severity::Watch`].
    pub watch: usize,
    /// [`Severity::Unknown`].
    pub unknown: usize,
    /// [`Severity::Good`].
    pub good: usize,
}

impl Counts {
    /// Counts severities.
    pub fn of(severities: impl IntoIterator<Item = Severity>) -> Self {
        let mut counts = Self::default();
        for severity in severities {
            *match severity {
                Severity::Act => &mut counts.act,
                Severity::Watch => &mut counts.watch,
                Severity::Unknown => &mut counts.unknown,
                Severity::Good => &mut counts.good,
            } += 1;
        }
        counts
    }

    /// The number of measurements.
    pub fn total(&self) -> usize {
        self.act + self.watch + self.unknown + self.good
    }

    /// The severity of a part whose measurements are repeats of one thing.
    ///
    /// A severity decides when a quarter of the repeats are at least that bad. Calls to act in
    /// more than one of twenty are watched, so that a fault that comes and goes is not lost.
    pub fn decide(&self) -> Severity {
        let share = |count: usize| count as f64 / self.total() as f64;
        if share(self.act) >= DECIDING_SHARE {
            Severity::Act
        } else if share(self.act + self.watch) >= DECIDING_SHARE || share(self.act) > STRAY_SHARE {
            Severity::Watch
        } else if share(self.good) > 1.0 - DECIDING_SHARE {
            Severity::Good
        } else {
            Severity::Unknown
        }
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts =
            [self.act, self.watch, self.unknown, self.good].into_iter().zip(Severity::WORST_FIRST);
        let parts: Vec<String> = counts
            .filter(|(count, _)| *count > 0)
            .map(|(count, severity)| format!("{count} {severity}"))
            .collect();
        f.write_str(&parts.join(", "))
    }
}

/// What one kind of measurement says about one part of a transformer.
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    /// The kind of measurement.
    pub kind: String,
    /// The part, when the transformer has several.
    pub part: Option<String>,
    /// The measurement that speaks for the part.
    pub input: String,
    /// That measurement's diagnosis, with the severity of the part.
    #[serde(flatten)]
    pub diagnosis: Diagnosis,
    /// Whether it is a call to act on one of the kind's [`URGENT`](crate::Pipeline::URGENT) faults.
    pub urgent: bool,
    /// The severities of all the part's measurements.
    pub counts: Counts,
    /// Why there is no diagnosis: a missing model, an unreadable file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// The model behind the diagnosis.
    pub model: Option<ModelCard>,
    /// The measurement's pictures.
    #[serde(skip)]
    pub charts: Vec<Chart>,
}

impl Finding {
    /// The finding from one diagnosis.
    pub fn new(kind: impl Into<String>, input: impl Into<String>, diagnosis: Diagnosis) -> Self {
        let counts = Counts::of([diagnosis.severity]);
        Self {
            kind: kind.into(),
            part: None,
            input: input.into(),
            diagnosis,
            urgent: false,
            counts,
            error: None,
            model: None,
            charts: Vec::new(),
        }
    }

    /// The unknown finding for what could not be diagnosed.
    pub fn failed(kind: &str, input: impl Into<String>, error: &Error) -> Self {
        let action = match error {
            Error::NoModel { .. } => format!(
                "Provide {kind}.model, or healthy references where the kind takes them, and assess again."
            ),
            _ => "Mend the cause or repeat the measurement, and assess again.".to_owned(),
        };
        let diagnosis = Diagnosis {
            action,
            ..Diagnosis::unknown(Evidence::stated("cause", error.to_string()))
        };
        Self { error: Some(error.to_string()), ..Self::new(kind, input, diagnosis) }
    }

    /// The kind, and the part if there is one.
    pub fn subject(&self) -> String {
        self.part
            .as_ref()
            .map_or_else(|| self.kind.clone(), |part| format!("{} ({part})", self.kind))
    }

    /// The finding in a few words. A healthy label is not shown where something overruled it.
    pub fn headline(&self) -> &str {
        let Diagnosis { label, severity, familiar, .. } = &self.diagnosis;
        let mut classes = self.model.iter().flat_map(|card| &card.classes);
        let names_no_fault =
            label == UNKNOWN || classes.any(|class| class.good && class.label == *label);
        match severity {
            _ if self.error.is_some() => "not diagnosed",
            Severity::Act | Severity::Watch if names_no_fault => "outside limits",
            Severity::Unknown if names_no_fault && label != UNKNOWN && !familiar => {
                "unlike the training data"
            }
            Severity::Unknown if names_no_fault => "cannot tell",
            _ => label,
        }
    }
}
