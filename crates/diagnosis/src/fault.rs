//! Faults by name, and which of them point to one cause.

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize};

/// What is wrong. The constants are the faults that more than one kind of measurement can see.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Fault(Cow<'static, str>);

/// Different faults that are often two views of one event.
const RELATED: [[Fault; 2]; 8] = [
    [Fault::ARCING, Fault::SHORT_CIRCUIT],
    [Fault::ARCING, Fault::OPEN_CIRCUIT],
    [Fault::ARCING, Fault::DEFORMATION],
    [Fault::ARCING, Fault::PARTIAL_DISCHARGE],
    [Fault::OVERHEATING, Fault::SHORT_CIRCUIT],
    [Fault::OVERHEATING, Fault::OPEN_CIRCUIT],
    [Fault::OVERHEATING, Fault::COOLING],
    [Fault::PARTIAL_DISCHARGE, Fault::MOISTURE],
];

impl Fault {
    /// Discharges that do not bridge the insulation.
    pub const PARTIAL_DISCHARGE: Self = Self(Cow::Borrowed("partial-discharge"));
    /// Sparks or arcs.
    pub const ARCING: Self = Self(Cow::Borrowed("arcing"));
    /// A place that is too hot, inside or outside.
    pub const OVERHEATING: Self = Self(Cow::Borrowed("overheating"));
    /// Shorted turns.
    pub const SHORT_CIRCUIT: Self = Self(Cow::Borrowed("short-circuit"));
    /// A broken conductor or joint.
    pub const OPEN_CIRCUIT: Self = Self(Cow::Borrowed("open-circuit"));
    /// A winding that has moved or buckled.
    pub const DEFORMATION: Self = Self(Cow::Borrowed("deformation"));
    /// A fan, pump or radiator that does not do its work.
    pub const COOLING: Self = Self(Cow::Borrowed("cooling"));
    /// Wet insulation.
    pub const MOISTURE: Self = Self(Cow::Borrowed("moisture"));

    /// A fault of any other name, in lower case with hyphens.
    pub fn named(name: impl Into<Cow<'static, str>>) -> Self {
        Self(name.into())
    }

    /// Its name, as the JSON gives it.
    pub fn name(&self) -> &str {
        &self.0
    }

    /// Whether the two, seen by different kinds of measurement, point to one cause.
    ///
    /// ```
    /// use trafodiag_diagnosis::Fault;
    /// assert!(Fault::SHORT_CIRCUIT.agrees_with(&Fault::ARCING));
    /// assert!(!Fault::COOLING.agrees_with(&Fault::ARCING));
    /// ```
    pub fn agrees_with(&self, other: &Self) -> bool {
        self == other || RELATED.iter().any(|pair| pair.contains(self) && pair.contains(other))
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
