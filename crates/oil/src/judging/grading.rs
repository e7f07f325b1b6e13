//! One result against its limit.

use jiff::civil::Date;
use trafodiag_gas::water;

use super::service::{Entry, Service};
use crate::limit::{Limit, OilGrade};
use crate::origin::SamplingPoint;
use crate::reading::Reading;
use crate::reservation::Obstacle;
use crate::sample::{GOOD_TENSION, Sample};
use crate::test::Test;

/// Above this relative saturation, in %, water beyond its limit is poor on one sample's word.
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
    pub fn new(
        test: Test,
        reading: Reading,
        (date, sample): Entry<'_>,
        service: &Service<'_>,
        before: Option<&Self>,
    ) -> Self {
        let limits = service.limits();
        let (limit, grade) =
            (limits.limit(test, service.kv), limits.grade(test, reading, service.kv));
        let is_by_voltage = limit.is_some_and(|limit| limit.grade(reading) < grade);
        let mut graded = Self {
            test,
            reading,
            date,
            limit,
            grade,
            because: is_by_voltage.then_some(Because::Voltage),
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
            Test::Water if limit.is_some() => graded.weigh_saturation(sample, service, before),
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
            // Saturation speaks of the paper, and a tap changer has none.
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

/// The results of a sample that can be judged. A result that can be read in two ways counts as
/// the worse where both pass, as the milder where both fail, and otherwise not at all.
pub(crate) fn results(
    sample: &Sample,
    passes: impl Fn(Test, Reading) -> bool,
) -> impl Iterator<Item = (Test, Reading)> {
    let ambiguous = sample.reservations().iter().filter_map(move |reservation| {
        let (test, Obstacle::Ambiguous(mut both)) = (reservation.test?, reservation.obstacle)
        else {
            return None;
        };
        both.sort_by(|a, b| test.badness(a.value()).total_cmp(&test.badness(b.value())));
        match both.map(|reading| passes(test, reading)) {
            [true, true] => Some((test, both[1])),
            [false, false] => Some((test, both[0])),
            _ => None,
        }
    });
    let is_withheld = |test| test == Test::Tension && sample.tension_is_label;
    sample.readings().filter(move |&(test, _)| !is_withheld(test)).chain(ambiguous)
}

/// The test under which a result is remembered: a breakdown voltage of no stated method is taken
/// as IEC 60156's.
pub(crate) fn slot(test: Test) -> usize {
    (if test == Test::Breakdown { Test::BreakdownIec } else { test }) as usize
}
