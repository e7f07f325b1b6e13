//! The facts behind a result.

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize};

/// One fact behind a diagnosis, in the engineer's units.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    /// What it is about.
    pub name: Cow<'static, str>,
    /// The figure, if there is one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value: Option<f64>,
    /// The figure's unit; empty for a pure number.
    #[serde(default, skip_serializing_if = "str::is_empty")]
    pub unit: Cow<'static, str>,
    /// What it means, or the fact itself when there is no figure.
    #[serde(default, skip_serializing_if = "String::is_empty")]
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

    /// A piece of evidence called "note" for each remark.
    pub fn notes(notes: &[String]) -> impl Iterator<Item = Self> {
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
