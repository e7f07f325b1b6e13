//! The names that the methods give to faults.

use std::fmt;
use std::hint::select_unpredictable;

/// The kind of a fault. The methods agree on it far more often than on the [`Zone`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FaultFamily {
    /// Discharges in voids or bubbles, which do not bridge the insulation.
    PartialDischarge,
    /// Sparks or arcs.
    Arcing,
    /// A hot spot.
    Overheating,
}

impl fmt::Display for FaultFamily {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::PartialDischarge => "partial discharge",
            Self::Arcing => "arcing",
            Self::Overheating => "overheating",
        })
    }
}

/// A zone of Duval's figures or of IEC 60599's table, under its usual code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Zone {
    /// Partial discharges.
    PD,
    /// Discharges of low energy.
    D1,
    /// Discharges of high energy.
    D2,
    /// A thermal fault with discharges.
    DT,
    /// A thermal fault below 300 °C.
    T1,
    /// A thermal fault of 300 to 700 °C.
    T2,
    /// A thermal fault above 700 °C.
    T3,
    /// Stray gassing of the oil.
    S,
    /// Overheating below 250 °C.
    O,
    /// A hot spot that may be carbonising paper.
    C,
    /// The normal arcing of a tap changer.
    N,
    /// Overheating in a tap changer.
    X1,
    /// Coking contacts or abnormal arcing in a tap changer. Some designs run here normally.
    X3,
}

impl Zone {
    /// The code, such as `T3`.
    pub fn code(self) -> &'static str {
        self.words().0
    }

    /// The kind of fault. Stray gassing and a tap changer's normal arcing are none.
    ///
    /// `DT` counts as overheating: the hottest spots make a little acetylene too.
    pub fn family(self) -> Option<FaultFamily> {
        match self {
            Self::S | Self::N => None,
            Self::PD => Some(FaultFamily::PartialDischarge),
            Self::D1 | Self::D2 => Some(FaultFamily::Arcing),
            _ => Some(FaultFamily::Overheating),
        }
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::PD => ("PD", "partial discharges"),
            Self::D1 => ("D1", "discharges of low energy"),
            Self::D2 => ("D2", "discharges of high energy"),
            Self::DT => ("DT", "thermal fault with discharges"),
            Self::T1 => ("T1", "thermal fault below 300 °C"),
            Self::T2 => ("T2", "thermal fault of 300 to 700 °C"),
            Self::T3 => ("T3", "thermal fault above 700 °C"),
            Self::S => ("S", "stray gassing of the oil"),
            Self::O => ("O", "overheating below 250 °C"),
            Self::C => ("C", "hot spot that may be carbonising paper"),
            Self::N => ("N", "normal arcing of a tap changer"),
            Self::X1 => ("X1", "overheating in a tap changer"),
            Self::X3 => ("X3", "coking contacts or abnormal arcing"),
        }
    }
}

impl fmt::Display for Zone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (code, meaning) = self.words();
        write!(f, "{code}, {meaning}")
    }
}

/// The zone of the first row that fits. Analyses fall into zones at random, so a branch for each row
/// would often be guessed wrongly.
#[inline(always)]
pub(crate) fn first_fitting<const N: usize>(rows: [(Zone, bool); N]) -> Option<Zone> {
    let mut first = None;
    for row in (0..N).rev() {
        first = select_unpredictable(rows[row].1, Some(rows[row].0), first);
    }
    first
}
