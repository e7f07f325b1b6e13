//! What a temperature rise over a like part means.

use trafodiag_diagnosis::Severity;

/// The grade of a rise over a like part under like load, after the usual inspection practice (NETA).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum HeatGrade {
    /// Below 1 K.
    Healthy,
    /// From 1 K: look again.
    PossibleDefect,
    /// From 4 K.
    ProbableDefect,
    /// Above 15 K: act now.
    MajorDefect,
}

impl HeatGrade {
    /// The grade of a rise over a like part, in kelvin. One that is not a number is the worst.
    ///
    /// ```
    /// use trafodiag_thermal::HeatGrade;
    ///
    /// assert_eq!(HeatGrade::of_rise(15.0), HeatGrade::ProbableDefect);
    /// assert_eq!(HeatGrade::of_rise(15.1), HeatGrade::MajorDefect);
    /// ```
    pub fn of_rise(kelvin: f64) -> Self {
        match kelvin {
            ..1.0 => Self::Healthy,
            ..4.0 => Self::PossibleDefect,
            ..=15.0 => Self::ProbableDefect,
            _ => Self::MajorDefect,
        }
    }

    /// The grade of a local hot spot's rise over the air, in kelvin: a possible defect from 1 K,
    /// a probable one from 11 K, and a major one above 40 K. It is not meant for a tank.
    pub fn of_rise_over_air(kelvin: f64) -> Self {
        match kelvin {
            ..1.0 => Self::Healthy,
            ..11.0 => Self::PossibleDefect,
            ..=40.0 => Self::ProbableDefect,
            _ => Self::MajorDefect,
        }
    }

    /// The label of a diagnosis that rests on this grade.
    pub fn label(self) -> &'static str {
        match self {
            Self::Healthy => "healthy",
            Self::PossibleDefect => "possible-defect",
            Self::ProbableDefect => "probable-defect",
            Self::MajorDefect => "major-defect",
        }
    }

    /// How urgent it is.
    pub fn severity(self) -> Severity {
        match self {
            Self::Healthy => Severity::Good,
            Self::PossibleDefect | Self::ProbableDefect => Severity::Watch,
            Self::MajorDefect => Severity::Act,
        }
    }

    pub(crate) fn meaning(self) -> &'static str {
        match self {
            Self::Healthy => "below 1 K: no defect",
            Self::PossibleDefect => "from 1 K: look again",
            Self::ProbableDefect => "from 4 K: a probable defect",
            Self::MajorDefect => "above 15 K: act now",
        }
    }
}
