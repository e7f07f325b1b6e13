//! What one kind of measurement says about one part.

use std::fmt;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use trafodiag_diagnosis::{Chart, Diagnosis, Error, ErrorKind, Indication, ModelCard, Severity};

/// How many results had each severity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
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

    /// The number of results.
    pub fn total(&self) -> usize {
        self.act + self.watch + self.unknown + self.good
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

/// An aspect whose last result is older than it may be.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Overdue {
    /// The aspect, such as `gases`.
    pub aspect: String,
    /// The day of its last result.
    pub last: Date,
    /// The day by which it should have been measured again.
    pub due: Date,
}

/// A day on which a part was measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Visit {
    /// The day.
    pub date: Date,
    /// The worst result of that day. Oil has none, since its history is judged as a whole.
    pub severity: Option<Severity>,
}

/// What one kind of measurement says about one part of a transformer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    /// The kind of measurement, or [`Finding::UNREAD`].
    pub kind: String,
    /// The part, when it is not the transformer as a whole.
    pub part: Option<String>,
    /// Whether the part is a tap changer or a bushing, which cannot make its transformer good alone.
    pub accessory: bool,
    /// The measurement that decides.
    pub input: String,
    /// The day of that measurement. One without a date counts as current.
    pub date: Option<Date>,
    /// That measurement's diagnosis, with what the part's other results add to it.
    #[serde(flatten)]
    pub diagnosis: Diagnosis,
    /// The severities of the results that count today.
    pub counts: Counts,
    /// What should have been measured again by now.
    pub overdue: Vec<Overdue>,
    /// Whether all its results have expired. It is then unknown, and does not count in the
    /// transformer's severity.
    pub expired: bool,
    /// Why there is no diagnosis: a missing model, an unreadable file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// The model behind the diagnosis.
    pub model: Option<ModelCard>,
    /// The days on which the part was measured, oldest first.
    pub visits: Vec<Visit>,
    /// Every file, row, channel and trace behind it, with earlier results and references.
    pub inputs: Vec<String>,
    /// The measurement's pictures.
    #[serde(skip)]
    pub charts: Vec<Chart>,
}

impl Finding {
    /// The kind of the finding that says that a transformer has files or rows that were not read.
    pub const UNREAD: &str = "unread";

    /// The finding from one undated diagnosis.
    pub fn new(kind: impl Into<String>, input: impl Into<String>, diagnosis: Diagnosis) -> Self {
        let input = input.into();
        Self {
            kind: kind.into(),
            part: None,
            accessory: false,
            inputs: vec![input.clone()],
            input,
            date: None,
            counts: Counts::of([diagnosis.severity]),
            diagnosis,
            overdue: Vec::new(),
            expired: false,
            error: None,
            model: None,
            visits: Vec::new(),
            charts: Vec::new(),
        }
    }

    /// The unknown finding for what could not be diagnosed.
    pub fn failed(kind: &str, input: impl Into<String>, error: &Error) -> Self {
        let action = match error.kind() {
            ErrorKind::NoModel => format!(
                "Provide {kind}.model, or healthy references where the kind takes them, and assess again."
            ),
            _ => "Mend the cause or repeat the measurement, and assess again.".to_owned(),
        };
        let doubt =
            Indication::doubt(kind.to_owned(), format!("not diagnosed: {error}")).advising(action);
        let diagnosis = Diagnosis::of(vec![Indication { setting: error.setting(), ..doubt }]);
        Self { error: Some(error.to_string()), ..Self::new(kind, input, diagnosis) }
    }

    /// The kind, and the part if there is one.
    pub fn subject(&self) -> String {
        self.part
            .as_ref()
            .map_or_else(|| self.kind.clone(), |part| format!("{} ({part})", self.kind))
    }

    /// Whether one of its indications is older than it may be.
    pub fn is_stale(&self, indication: &Indication) -> bool {
        let is_its =
            |one: &Overdue| one.aspect == indication.aspect && Some(one.last) == indication.date;
        self.overdue.iter().any(is_its)
    }
}
