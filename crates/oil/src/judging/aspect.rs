//! The three things that oil tests tell of.

use jiff::civil::Date;
use trafodiag_diagnosis::{Basis, Indication, Severity};

use crate::test::{Property, Test};

/// What an indication is about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Aspect {
    Quality,
    Gases,
    Paper,
}

impl Aspect {
    /// The aspect that a test bears on, if any.
    pub fn of(test: Test) -> Option<Self> {
        match test {
            _ if !test.is_judged() => None,
            Test::CarbonMonoxide | Test::CarbonDioxide => Some(Self::Paper),
            _ => Some(match test.property() {
                Property::Gas => Self::Gases,
                Property::Furans | Property::Polymerisation => Self::Paper,
                _ => Self::Quality,
            }),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Quality => "quality",
            Self::Gases => "gases",
            Self::Paper => "paper",
        }
    }

    /// For how many years a result is current.
    pub fn valid_years(self) -> f64 {
        if self == Self::Gases { 2.0 } else { 4.0 }
    }

    /// An indication of this aspect that rests on the sample of `date`.
    pub fn says(
        self,
        severity: Severity,
        basis: Basis,
        summary: impl Into<String>,
        date: Option<Date>,
    ) -> Indication {
        let plain = Indication::new(self.name(), severity, basis, summary);
        Indication { date, valid_years: self.valid_years(), ..plain }
    }

    /// A reason why this aspect cannot be called good.
    pub fn doubts(self, summary: impl Into<String>, date: Option<Date>) -> Indication {
        self.says(Severity::Unknown, Basis::Doubt, summary, date)
    }
}
