//! What is said about one measurement.

use std::borrow::Cow;
use std::fmt;

use serde::Serialize;

/// The label when no class could be chosen.
pub(crate) const UNKNOWN: &str = "unknown";

/// How urgent a result is. The order is from best to worst, so `max` gives the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Nothing is wrong, as far as this measurement shows.
    Good,
    /// The measurement cannot say.
    Unknown,
    /// Look again soon.
    Watch,
    /// Act now.
    Act,
}

impl Severity {
    /// All severities, worst first.
    pub const WORST_FIRST: [Self; 4] = [Self::Act, Self::Watch, Self::Unknown, Self::Good];
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Good => "good",
            Self::Unknown => "unknown",
            Self::Watch => "watch",
            Self::Act => "act",
        })
    }
}

/// One fact behind a diagnosis, in the engineer's units.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Evidence {
    /// What it is about.
    pub name: Cow<'static, str>,
    /// The figure, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<f64>,
    /// The figure's unit; empty for a pure number.
    #[serde(skip_serializing_if = "str::is_empty")]
    pub unit: Cow<'static, str>,
    /// What it means, or the fact itself when there is no figure.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub note: String,
}

impl Evidence {
    /// A figure with its unit.
    pub fn measured(
        name: impl Into<Cow<'static, str>>,
        value: f64,
        unit: impl Into<Cow<'static, str>>,
    ) -> Self {
        Self { name: name.into(), value: Some(value), unit: unit.into(), note: String::new() }
    }

    /// A fact in words.
    pub fn stated(name: impl Into<Cow<'static, str>>, note: impl Into<String>) -> Self {
        Self { name: name.into(), value: None, unit: "".into(), note: note.into() }
    }

    pub(crate) fn notes(notes: &[String]) -> impl Iterator<Item = Self> {
        notes.iter().map(|note| Self::stated("note", note))
    }

    /// Says what the figure means.
    pub fn noting(self, note: impl Into<String>) -> Self {
        Self { note: note.into(), ..self }
    }

    /// The figure, to four significant digits, and its unit. Empty when there is no figure.
    pub fn quantity(&self) -> String {
        self.value
            .map(|value| format!("{} {}", rounded(value), self.unit).trim_end().to_owned())
            .unwrap_or_default()
    }
}

impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.value, self.note.is_empty()) {
            (None, _) => write!(f, "{}: {}", self.name, self.note),
            (Some(_), true) => write!(f, "{}: {}", self.name, self.quantity()),
            (Some(_), false) => write!(f, "{}: {} ({})", self.name, self.quantity(), self.note),
        }
    }
}

/// A number for people to read: four significant digits, and whole numbers in full.
///
/// ```
/// use trafodiag_diagnosis::rounded;
/// assert_eq!([rounded(0.123456), rounded(16684.2), rounded(2.5), rounded(3e-9)], ["0.1235", "16684", "2.5", "3.00e-9"]);
/// ```
pub fn rounded(value: f64) -> String {
    if value == 0.0 {
        return "0".to_owned();
    }
    if !(1e-4..1e10).contains(&value.abs()) {
        return format!("{value:.2e}");
    }
    let scale = 10f64.powi((3 - value.abs().log10().floor() as i32).max(0));
    ((value * scale).round() / scale).to_string()
}

/// The result for one measurement.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Diagnosis {
    /// The chosen class, [`ANOMALY`](crate::ANOMALY), or `unknown` when nothing could be chosen.
    pub label: String,
    /// The label's probability, from 0 to 1. From a healthy-only model it is only a score, which
    /// is 0.5 at the alarm threshold.
    pub probability: f64,
    /// Whether the measurement is like the training data.
    pub familiar: bool,
    /// How urgent it is.
    pub severity: Severity,
    /// Why.
    pub evidence: Vec<Evidence>,
    /// What to do next.
    pub action: String,
}

impl Diagnosis {
    /// The result when nothing can be said, with the cause and no action yet.
    pub fn unknown(cause: Evidence) -> Self {
        Self {
            label: UNKNOWN.to_owned(),
            probability: 0.0,
            familiar: false,
            severity: Severity::Unknown,
            evidence: vec![cause],
            action: String::new(),
        }
    }

    /// Whether there is neither a label nor a cause for concern.
    pub(crate) fn says_nothing(&self) -> bool {
        self.label == UNKNOWN && self.severity == Severity::Unknown
    }

    /// Makes the severity at least this bad.
    pub fn raise(&mut self, severity: Severity) {
        self.severity = self.severity.max(severity);
    }
}

impl fmt::Display for Diagnosis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unfamiliar = if self.familiar { "" } else { ", unfamiliar" };
        writeln!(
            f,
            "{}: {} (probability {:.2}{unfamiliar})",
            self.severity, self.label, self.probability
        )?;
        for evidence in &self.evidence {
            writeln!(f, "  {evidence}")?;
        }
        write!(f, "  next: {}", self.action)
    }
}
