//! One result against its limit.

use jiff::civil::Date;
use trafodiag_gas::water;

use super::service::{Entry, Service};
use crate::limit::{Limit, OilGrade};
use crate::origin::SamplingPoint;
use crate::reading::Reading;
use crate::reservation::{Obstacle, Reservation};
use crate::sample::{GOOD_TENSION, Sample};
use crate::test::Test;
use crate::test_set::TestSet;

/// Above this relative saturation, in %, water beyond its limit is poor without a second sample.
const SOAKED: f64 = 50.0;

/// Why a grade is not simply that of the limit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Because {
    /// The voltage is not known, and the value is poor in a higher class.
    Voltage,
    /// The tension is within its limit, but the oil is labelled bad.
    BadTension,
    /// The relative saturation of the water.
    Saturation,
}

/// One result with its grade.
#[derive(Clone, Copy)]
pub(crate) struct Graded {
    pub test: Test,
    pub reading: Reading,
    pub date: Option<Date>,
    pub limit: Option<Limit>,
    pub grade: OilGrade,
    pub because: Option<Because>,
    /// For water of a known temperature, in %.
    pub saturation: Option<f64>,
    /// Whether it may raise a failure but not clear one.
    pub is_weak: bool,
}

impl Graded {
    /// `before` is the last result of the same test.
    #[inline]
    pub fn new(
        test: Test,
        reading: Reading,
        (date, sample): Entry<'_>,
        service: &Service<'_>,
        before: Option<&Self>,
    ) -> Self {
        let limits = service.limits();
        let limit = limits.limit(test, service.kv);
        let own = limit.map_or(OilGrade::NotGraded, |limit| limit.grade(reading));
        let grade = if service.kv.is_some() { own } else { limits.grade(test, reading, None) };
        let mut graded = Self {
            test,
            reading,
            date,
            limit,
            grade,
            because: (own < grade).then_some(Because::Voltage),
            saturation: None,
            is_weak: sample.hidden || sample.point == Some(SamplingPoint::Relay),
        };
        let is_bad_oil = || {
            service.is_mineral_tank() && !limits.replaces(test) && reading.span()[1] < GOOD_TENSION
        };
        match test {
            Test::Tension if grade < OilGrade::Fair && is_bad_oil() => {
                (graded.grade, graded.because) = (OilGrade::Fair, Some(Because::BadTension));
            }
            Test::Water if limit.is_some() && sample.reading(Test::OilTemperature).is_some() => {
                graded.weigh_saturation(sample, service, before)
            }
            _ => {}
        }
        graded
    }

    /// Warm oil holds more water than its limit in mg/kg allows for, and cold oil less.
    fn weigh_saturation(&mut self, sample: &Sample, service: &Service<'_>, before: Option<&Self>) {
        // Laboratories write 0 for a temperature that was not taken.
        let celsius = sample.value(Test::OilTemperature).filter(|&celsius| celsius != 0.0);
        let least = self.reading.span()[0];
        self.saturation = (celsius.zip(service.liquid()))
            .and_then(|(celsius, liquid)| water::relative_saturation(liquid, least, celsius))
            .filter(|&percent| percent > 0.0);
        let Some(percent) = self.saturation else { return };
        let is_beyond = |result: &Self| {
            result.limit.is_some_and(|limit| limit.grade(result.reading) == OilGrade::Poor)
        };
        let is_confirmed = percent > water::VERY_WET && before.is_some_and(is_beyond);
        let grade = match self.grade {
            // This is free water.
            _ if percent >= 100.0 => OilGrade::Poor,
            // Saturation shows how wet the paper is, and a tap changer has none.
            grade if service.compartment.is_tap_changer() => grade,
            OilGrade::Poor if percent > SOAKED || is_confirmed => OilGrade::Poor,
            OilGrade::Poor => OilGrade::Fair,
            grade if percent > water::VERY_WET => grade.max(OilGrade::Fair),
            grade => grade,
        };
        if grade != self.grade {
            (self.grade, self.because) = (grade, Some(Because::Saturation));
        }
    }

    pub fn fails(&self) -> bool {
        self.grade >= OilGrade::Fair
    }

    /// Whether this later result takes the place of `old`. Only a visible result that proves
    /// something better clears a failure.
    #[inline]
    pub fn replaces(&self, old: &Self) -> bool {
        let is_bound = !matches!(self.reading, Reading::Exactly(_));
        let may_be_as_bad =
            is_bound && self.limit.is_none_or(|limit| limit.worst_grade(self.reading) >= old.grade);
        match self.grade {
            grade if grade >= old.grade => true,
            OilGrade::NotGraded if is_bound => false,
            _ => !old.fails() || !(may_be_as_bad || (self.is_weak && !old.is_weak)),
        }
    }

    /// Orders the results of one day: the worse is the greater.
    pub fn rank(&self) -> (OilGrade, bool, f64, f64) {
        let badness = self.test.badness(self.reading.value());
        (self.grade, !self.is_weak, badness, self.saturation.unwrap_or(0.0))
    }
}

/// A sample's results of these `tests`, as far as they can be judged.
#[inline]
pub(crate) fn results<'a>(
    sample: &'a Sample,
    tests: TestSet,
    passes: &'a dyn Fn(Test, Reading) -> bool,
) -> impl Iterator<Item = (Test, Reading)> {
    let ambiguous = sample.reservations().iter().filter_map(move |one| settled(one, tests, passes));
    let withheld = TestSet::default().with(Test::Tension);
    sample
        .readings_of(if sample.tension_is_label { tests & !withheld } else { tests })
        .chain(ambiguous)
}

/// A result that can be read in two ways counts as the worse where both pass, as the milder where
/// both fail, and otherwise not at all.
#[cold]
fn settled(
    reservation: &Reservation,
    tests: TestSet,
    passes: &dyn Fn(Test, Reading) -> bool,
) -> Option<(Test, Reading)> {
    let test = reservation.test.filter(|&test| tests.has(test))?;
    let Obstacle::Ambiguous([a, b]) = reservation.obstacle else { return None };
    let is_swapped = test.badness(a.value()) > test.badness(b.value());
    let [milder, worse] = if is_swapped { [b, a] } else { [a, b] };
    match (passes(test, milder), passes(test, worse)) {
        (true, true) => Some((test, worse)),
        (false, false) => Some((test, milder)),
        _ => None,
    }
}

/// The test under which a result is remembered: a breakdown voltage of no stated method is taken
/// as IEC 60156's.
pub(crate) fn slot(test: Test) -> Test {
    if test == Test::Breakdown { Test::BreakdownIec } else { test }
}
