//! A place whose temperature is wrong.

use crate::grade::HeatGrade;
use crate::region::HotSpot;

/// What shows that a place's temperature is wrong. The more telling signs come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum HeatSign {
    /// It is hotter than in the reference, after allowing for the air and the load.
    OverReference,
    /// It is hotter than a like part under like load.
    OverLikePart,
    /// It is a local hot spot, far above the air.
    OverAir,
    /// It is hotter than any outer part may be.
    OverLimit,
    /// It is the whole tank, further above the air than a full load explains.
    HotTank,
    /// It has lost its heat, as a radiator does when no oil flows through it.
    Cold,
}

/// A place whose temperature is wrong.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Anomaly {
    /// Where it is, and its temperature.
    pub place: HotSpot,
    /// What it was held against.
    pub sign: HeatSign,
    /// How far it is above that, in K to the hundredth. It is negative for a cold place.
    pub rise: f64,
    /// How bad that is.
    pub grade: HeatGrade,
}

impl Anomaly {
    pub(super) fn new(place: HotSpot, sign: HeatSign, rise: f32) -> Self {
        let rise = hundredths(rise);
        let grade = match sign {
            HeatSign::OverReference | HeatSign::OverLikePart => HeatGrade::of_rise(rise),
            HeatSign::OverAir => HeatGrade::of_rise_over_air(rise),
            HeatSign::OverLimit => HeatGrade::MajorDefect,
            HeatSign::HotTank | HeatSign::Cold => HeatGrade::ProbableDefect,
        };
        Self { place, sign, rise, grade }
    }

    pub(super) fn at_most(self, grade: HeatGrade) -> Self {
        Self { grade: self.grade.min(grade), ..self }
    }
}

/// Rounded as a table prints it, so that 41.0 − 40.0 grades as 1.
pub(crate) fn hundredths(value: f32) -> f64 {
    (f64::from(value) * 100.0).round() / 100.0
}
