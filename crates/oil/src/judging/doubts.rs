//! What was left unread or cannot be believed, for as long as it matters.

use jiff::civil::Date;
use trafodiag_diagnosis::Indication;
use trafodiag_gas::days_between;

use super::aspect::Aspect;
use super::gas_results::{is_low, leaves_a_fault_possible};
use super::grading::slot;
use super::service::{Entry, Service};
use crate::limit::OilGrade;
use crate::reading::Reading;
use crate::reservation::{Obstacle, Reservation};
use crate::test::Test;
use crate::test_set::TestSet;

#[derive(Clone, Copy)]
enum Cause<'a> {
    Unread(&'a Reservation),
    OffScale(Reading),
    /// A bound on a gas that leaves a fault possible.
    Bound(Reading),
}

#[derive(Clone, Copy)]
struct Doubt<'a> {
    /// None if it concerns the whole sample.
    test: Option<Test>,
    date: Option<Date>,
    cause: Cause<'a>,
}

impl Doubt<'_> {
    fn aspect(&self) -> Option<Aspect> {
        self.test.map_or(Some(Aspect::Quality), Aspect::of)
    }

    fn indication(&self) -> Option<Indication> {
        let aspect = self.aspect()?;
        Some(match self.cause {
            Cause::Unread(Reservation { message, setting, .. }) => Indication {
                setting: *setting,
                ..aspect
                    .doubts(message, self.date)
                    .advising("Correct the table, or repeat the test.")
            },
            Cause::Bound(reading) => aspect
                .doubts(format!("{} {reading} ppm leaves a fault possible", self.test?), self.date)
                .advising("Ask the laboratory for the value that it gave as a bound."),
            Cause::OffScale(reading) => {
                let summary = format!("{} {reading} is off the scale, on the bad side", self.test?);
                aspect.doubts(summary, self.date).advising(
                    "Ask the laboratory whether that value is a slip, or repeat the test now.",
                )
            }
        })
    }
}

/// The newest doubt about each test.
#[derive(Default)]
pub(crate) struct Doubts<'a>(Vec<Doubt<'a>>);

impl<'a> Doubts<'a> {
    /// Takes the samples of the next day. A doubt ends when its test is repeated, or when the
    /// result would have expired anyway.
    pub fn update(&mut self, day: &[Entry<'a>], service: &Service<'_>) {
        if !self.0.is_empty() || day.iter().any(|(_, sample)| !sample.is_plain()) {
            self.revise(day, service);
        }
    }

    fn revise(&mut self, day: &[Entry<'a>], service: &Service<'_>) {
        let gas_limits = || Some(service.gas_limits(service.equipment()?));
        let passes = |test: Test, reading| match test.is_gas() {
            true => gas_limits().is_none_or(|limits| is_low(test, reading, &limits)),
            false => service.limits().grade(test, reading, service.kv) <= OilGrade::Good,
        };
        let Some(&(today, _)) = day.first() else { return };
        self.0.retain(|doubt| {
            let is_repeated = day.iter().filter(|(_, sample)| !sample.hidden).any(|(_, sample)| {
                let mut tests = sample.readings().map(|(test, _)| slot(test));
                tests.any(|done| doubt.test.is_none_or(|test| slot(test) == done))
            });
            let days = doubt.date.zip(today).map_or(0, |(then, now)| days_between(then, now));
            let valid_years = doubt.aspect().map_or(0.0, Aspect::valid_years);
            !is_repeated && f64::from(days) <= 365.25 * valid_years
        });
        for &(date, sample) in day {
            let matters =
                |reservation: &&Reservation| match (reservation.test, reservation.obstacle) {
                    (Some(test), Obstacle::Ambiguous(both)) => {
                        !both.iter().all(|&r| passes(test, r))
                    }
                    _ => true,
                };
            let unread = sample.reservations().iter().filter(matters);
            let unread = unread.map(|reservation| (reservation.test, Cause::Unread(reservation)));
            let off_scale = sample.off_scale().map(|(test, r)| (Some(test), Cause::OffScale(r)));
            let is_open = |&(test, reading): &(Test, Reading)| {
                !matches!(reading, Reading::Exactly(_))
                    && gas_limits().is_some_and(|limits| {
                        !limits.equipment().switches()
                            && leaves_a_fault_possible(test, reading, &limits)
                    })
            };
            let bounds = sample
                .readings_of(TestSet::GASES)
                .filter(is_open)
                .map(|(test, r)| (Some(test), Cause::Bound(r)));
            for (test, cause) in unread.chain(off_scale).chain(bounds) {
                self.0.retain(|older| older.test != test);
                self.0.push(Doubt { test, date, cause });
            }
        }
    }

    /// One indication for each different message.
    pub fn add_to(&self, indications: &mut Vec<Indication>) {
        let start = indications.len();
        for new in self.0.iter().filter_map(Doubt::indication) {
            let is_same =
                |old: &Indication| (&old.aspect, &old.summary) == (&new.aspect, &new.summary);
            if !indications[start..].iter().any(is_same) {
                indications.push(new);
            }
        }
    }
}
