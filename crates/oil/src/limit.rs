//! One test's limit, and how a result stands against it.

use std::fmt;

use crate::reading::Reading;
use crate::test::Test;

/// How a result stands against its limit, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum OilGrade {
    /// There is no limit for this test, or the result is a harmless bound that straddles it.
    NotGraded,
    /// Within the limit.
    Good,
    /// Only a bound is known, such as water `>10`, and it leaves poor oil possible.
    Inconclusive,
    /// Deteriorating: sample more often.
    Fair,
    /// Beyond the limit for continued service.
    Poor,
}

impl fmt::Display for OilGrade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NotGraded => "not graded",
            Self::Good => "good",
            Self::Inconclusive => "inconclusive",
            Self::Fair => "fair",
            Self::Poor => "poor",
        })
    }
}

/// The limit of one test for one voltage class, in [`Test::unit`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limit {
    /// The test that is limited.
    pub test: Test,
    /// The highest voltage of the class, kV. May be infinite.
    pub up_to_kv: f64,
    /// Oil is fair from this value on, or beyond it for a gas and for ASTM's methods.
    pub fair: Option<f64>,
    /// Oil is poor beyond this value.
    pub poor: Option<f64>,
}

impl Limit {
    /// How `reading` stands against this limit.
    #[inline]
    pub fn grade(&self, reading: Reading) -> OilGrade {
        match reading {
            Reading::Exactly(value) => self.grade_value(value),
            bound => self.grade_bound(bound),
        }
    }

    fn grade_bound(&self, reading: Reading) -> OilGrade {
        let [low, high] = reading.span().map(|value| self.grade_value(value));
        let (best, worst) = (low.min(high), low.max(high));
        let open_to_the_bad_side = matches!(reading, Reading::Above(_)) == (high > low);
        match (best, worst) {
            (OilGrade::Good, OilGrade::Good) => OilGrade::Good,
            (OilGrade::Good, _) if open_to_the_bad_side => OilGrade::Inconclusive,
            (OilGrade::Good, _) => OilGrade::NotGraded,
            _ => best,
        }
    }

    /// IEC 60422 gives a fair range with its ends. The other sources say "at least" or "at most".
    pub(crate) fn includes_fair(&self) -> bool {
        use Test::{Acidity, Breakdown, BreakdownIec, Colour, Dissipation90, Tension, Water};
        matches!(
            self.test,
            Tension | Acidity | Water | Colour | BreakdownIec | Breakdown | Dissipation90
        )
    }

    /// The worst grade that `reading` leaves possible.
    pub(crate) fn worst_grade(&self, reading: Reading) -> OilGrade {
        let [low, high] = reading.span().map(|value| self.grade_value(value));
        low.max(high)
    }

    #[inline]
    fn grade_value(&self, value: f64) -> OilGrade {
        let excess = |limit: f64| self.test.badness(value) - self.test.badness(limit);
        let is_fair = |excess: f64| excess > 0.0 || (excess == 0.0 && self.includes_fair());
        if self.poor.is_some_and(|poor| excess(poor) > 0.0) {
            OilGrade::Poor
        } else if self.fair.map(excess).is_some_and(is_fair) {
            OilGrade::Fair
        } else {
            OilGrade::Good
        }
    }
}
