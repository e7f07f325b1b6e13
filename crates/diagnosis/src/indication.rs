//! One thing that a limit, a trend, a model or a doubt says.

use std::borrow::Cow;
use std::cmp::Ordering;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use trafodiag_io::Setting;

use crate::evidence::Evidence;
use crate::fault::Fault;
use crate::severity::Severity;

/// The days within which to act, and within which to look again, unless an indication says otherwise.
const ACT_WITHIN_DAYS: u32 = 30;
const WATCH_WITHIN_DAYS: u32 = 180;
/// How long a result is current, in years, unless an indication says otherwise.
const VALID_YEARS: f64 = 5.0;

/// What an indication rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Basis {
    /// A measured value, held to a limit.
    Limit,
    /// A change over time.
    Trend,
    /// A classifier, an estimate, or the distance to healthy measurements.
    Model,
    /// A reason why the measurement could not have shown a fault.
    Doubt,
}

/// One statement about one aspect of a part. [`Diagnosis::new`](crate::Diagnosis::new) folds a
/// list of them into a severity.
///
/// A `good` indication says that its aspect is sound, so give one only where a fault would have shown.
/// An aspect that was not measured gets none.
///
/// ```
/// use trafodiag_diagnosis::{Basis, Fault, Indication, Severity};
///
/// let arcing = Indication::new("gases", Severity::Act, Basis::Trend, "arcing: acetylene 0 → 19 ppm in 3 days")
///     .of_fault(Fault::ARCING)
///     .within_days(0)
///     .advising("Take the transformer out of service.");
/// assert_eq!(arcing.within_days, Some(0));
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Indication {
    /// What it is about, such as `gases` or `winding`.
    pub aspect: Cow<'static, str>,
    /// The fault, if one can be named.
    pub fault: Option<Fault>,
    /// The fault more closely, such as the zone `D2`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code: Option<Cow<'static, str>>,
    /// How urgent it is.
    pub severity: Severity,
    /// What it rests on.
    pub basis: Basis,
    /// The days within which something must be done: 0 means "take out of service" or "do not
    /// energise". Every `act` and `watch` has one.
    pub within_days: Option<u32>,
    /// The statement in a line, with its number. The date is added when the record has one.
    pub summary: String,
    /// The value over its limit, or the inverse where low is bad, so that 1 is at the limit. It
    /// ranks indications that are otherwise equal.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub excess: Option<f64>,
    /// The day of the measurement that it rests on. Set it only where that is an earlier one than
    /// the measurement being examined.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub date: Option<Date>,
    /// For how many years after that day it is current.
    pub valid_years: f64,
    /// What the caller can supply to settle a doubt.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub setting: Option<Setting>,
    /// What to do next, in full sentences.
    #[serde(default, skip_serializing_if = "str::is_empty")]
    pub action: Cow<'static, str>,
    /// The facts behind it. A [`Diagnosis`](crate::Diagnosis) moves them into its own list.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub evidence: Vec<Evidence>,
}

impl Indication {
    /// An indication that is valid for five years. An `act` is due within 30 days and a `watch`
    /// within 180, until [`Indication::within_days`] says otherwise.
    pub fn new(
        aspect: impl Into<Cow<'static, str>>,
        severity: Severity,
        basis: Basis,
        summary: impl Into<String>,
    ) -> Self {
        Self {
            aspect: aspect.into(),
            fault: None,
            code: None,
            severity,
            basis,
            within_days: usual_days(severity),
            summary: summary.into(),
            excess: None,
            date: None,
            valid_years: VALID_YEARS,
            setting: None,
            action: Cow::Borrowed(""),
            evidence: Vec::new(),
        }
    }

    /// A reason why the aspect cannot be called good. It hides no fault that something else finds.
    pub fn doubt(aspect: impl Into<Cow<'static, str>>, summary: impl Into<String>) -> Self {
        Self::new(aspect, Severity::Unknown, Basis::Doubt, summary)
    }

    /// The same statement at another severity, with that severity's usual deadline.
    #[must_use]
    pub fn graded(self, severity: Severity) -> Self {
        Self { severity, within_days: usual_days(severity), ..self }
    }

    /// Names the fault.
    #[must_use]
    pub fn of_fault(self, fault: Fault) -> Self {
        Self { fault: Some(fault), ..self }
    }

    /// Sets the deadline, in days.
    #[must_use]
    pub fn within_days(self, days: u32) -> Self {
        Self { within_days: Some(days), ..self }
    }

    /// Sets [`Indication::excess`]. A ratio that is not finite is left out.
    #[must_use]
    pub fn exceeding(self, ratio: f64) -> Self {
        Self { excess: ratio.is_finite().then_some(ratio), ..self }
    }

    /// Says what the caller can supply to settle it.
    #[must_use]
    pub fn settled_by(self, setting: Setting) -> Self {
        Self { setting: Some(setting), ..self }
    }

    /// Says what to do next.
    #[must_use]
    pub fn advising(self, action: impl Into<Cow<'static, str>>) -> Self {
        Self { action: action.into(), ..self }
    }

    /// Adds facts.
    #[must_use]
    pub fn shown_by(mut self, evidence: impl IntoIterator<Item = Evidence>) -> Self {
        self.evidence.extend(evidence);
        self
    }

    /// Orders the worse one first: by severity, then the deadline, then the excess.
    pub fn worst_first(&self, other: &Self) -> Ordering {
        let days = |one: &Self| one.within_days.unwrap_or(u32::MAX);
        let excess =
            |one: &Self| one.excess.filter(|_| one.severity > Severity::Good).unwrap_or(0.0);
        (other.severity.cmp(&self.severity))
            .then(days(self).cmp(&days(other)))
            .then(excess(other).total_cmp(&excess(self)))
    }
}

fn usual_days(severity: Severity) -> Option<u32> {
    match severity {
        Severity::Act => Some(ACT_WITHIN_DAYS),
        Severity::Watch => Some(WATCH_WITHIN_DAYS),
        Severity::Unknown | Severity::Good => None,
    }
}
