//! Naming a fault from dissolved gases.

use std::fmt;

/// A fault as Duval's triangle 1 names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GasFault {
    /// PD: partial discharges.
    PartialDischarge,
    /// D1: discharges of low energy.
    LowEnergyDischarge,
    /// D2: discharges of high energy.
    HighEnergyDischarge,
    /// T1: a thermal fault below 300 °C.
    LowThermal,
    /// T2: a thermal fault of 300 to 700 °C.
    MediumThermal,
    /// T3: a thermal fault above 700 °C.
    HighThermal,
    /// DT: discharges and a thermal fault together.
    Mixed,
}

impl GasFault {
    /// The zone of Duval's triangle 1 for these concentrations in ppm; `None` if all are zero.
    ///
    /// The triangle has no zone for a healthy transformer, so ask only when a gas is high.
    pub fn from_duval_triangle(methane: f64, ethylene: f64, acetylene: f64) -> Option<Self> {
        let sum = methane + ethylene + acetylene;
        if !(sum > 0.0 && sum.is_finite()) {
            return None;
        }
        let [ch4, c2h4, c2h2] = [methane, ethylene, acetylene].map(|ppm| 100.0 * ppm / sum);
        Some(if ch4 >= 98.0 {
            Self::PartialDischarge
        } else if c2h2 < 4.0 && c2h4 < 20.0 {
            Self::LowThermal
        } else if c2h2 < 4.0 && c2h4 < 50.0 {
            Self::MediumThermal
        } else if c2h2 < 15.0 && c2h4 >= 50.0 {
            Self::HighThermal
        } else if c2h2 >= 13.0 && c2h4 < 23.0 {
            Self::LowEnergyDischarge
        } else if c2h2 >= 29.0 || (c2h2 >= 13.0 && c2h4 < 40.0) {
            Self::HighEnergyDischarge
        } else {
            Self::Mixed
        })
    }

    /// The zone's usual code, such as `T3`.
    pub fn code(self) -> &'static str {
        self.words().0
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::PartialDischarge => ("PD", "partial discharges"),
            Self::LowEnergyDischarge => ("D1", "discharges of low energy"),
            Self::HighEnergyDischarge => ("D2", "discharges of high energy"),
            Self::LowThermal => ("T1", "thermal fault below 300 °C"),
            Self::MediumThermal => ("T2", "thermal fault of 300 to 700 °C"),
            Self::HighThermal => ("T3", "thermal fault above 700 °C"),
            Self::Mixed => ("DT", "discharges with a thermal fault"),
        }
    }
}

impl fmt::Display for GasFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (code, meaning) = self.words();
        write!(f, "{code}, {meaning}")
    }
}
