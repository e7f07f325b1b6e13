//! The result that stands for each test, other than the gases.

use jiff::civil::Date;
use trafodiag_gas::Trend;

use super::aspect::Aspect;
use super::grading::{Graded, results, slot};
use super::service::{Entry, Service};
use crate::limit::OilGrade;
use crate::reading::Reading;
use crate::test::{Property, Test};
use crate::test_set::TestSet;

/// A trend is fitted to at most this many of the latest results, from at most this many days.
const TREND: (usize, i32) = (5, 15 * 365);

/// Over fewer days, the scatter of a test would pass for a steep trend.
const SHORTEST_TREND_DAYS: i32 = 90;

/// What a part's results of one test come to.
pub(crate) struct Track {
    pub result: Graded,
    /// The latest measured values, newest first.
    values: [Option<(Date, f64)>; TREND.0],
}

impl Track {
    /// The line through the latest values, if the standing result is the newest of them.
    pub fn trend(&self) -> Option<Trend> {
        self.values[0].filter(|&(date, _)| Some(date) == self.result.date)?;
        Trend::of_latest(self.values.into_iter().flatten(), TREND.1)
            .filter(|trend| trend.days >= SHORTEST_TREND_DAYS)
    }

    #[inline]
    fn take(&mut self, new: &Graded) {
        if new.replaces(&self.result) {
            self.result = *new;
        }
        if let (Some(date), Reading::Exactly(value), false) = (new.date, new.reading, new.is_weak) {
            self.values.copy_within(..TREND.0 - 1, 1);
            self.values[0] = Some((date, value));
        }
    }
}

/// A track for each test that has been done.
#[derive(Default)]
pub(crate) struct Standing {
    tracks: Vec<Track>,
    /// The tests that have one, by their [`slot`].
    slots: TestSet,
    /// Where each slot's track is.
    places: [u8; Test::COUNT],
}

impl Standing {
    /// Takes the samples of the next day. Of several results of one test, the worst counts.
    pub fn update(&mut self, day: &[Entry<'_>], service: &Service<'_>) {
        let tracked = !TestSet::GASES.with(Test::OilTemperature);
        let passes =
            |test, reading| service.limits().grade(test, reading, service.kv) <= OilGrade::Good;
        // Most days have no two results to choose between.
        let is_single = matches!(day, [(_, sample)] if sample.reservations().is_empty()
            && sample.reading(Test::Breakdown).is_none_or(|_| sample.reading(Test::BreakdownIec).is_none()));
        let mut worst: Vec<Graded> = Vec::new();
        for &entry in day {
            for (test, reading) in results(entry.1, tracked, &passes) {
                let new = Graded::new(test, reading, entry, service, self.get(test));
                match worst.iter_mut().find(|other| slot(other.test) == slot(test)) {
                    Some(other) if new.rank() > other.rank() => *other = new,
                    Some(_) => {}
                    None if is_single => self.take(&new),
                    None => worst.push(new),
                }
            }
        }
        worst.iter().for_each(|new| self.take(new));
    }

    #[inline]
    fn take(&mut self, new: &Graded) {
        let slot = slot(new.test);
        if !self.slots.has(slot) {
            self.slots = self.slots.with(slot);
            self.places[slot as usize] = self.tracks.len() as u8;
            self.tracks.push(Track { result: *new, values: [None; TREND.0] });
        }
        self.tracks[usize::from(self.places[slot as usize])].take(new);
    }

    fn track(&self, slot: Test) -> &Track {
        &self.tracks[usize::from(self.places[slot as usize])]
    }

    pub fn get(&self, test: Test) -> Option<&Graded> {
        self.slots.has(slot(test)).then(|| &self.track(slot(test)).result)
    }

    pub fn has(&self, property: Property) -> bool {
        self.tracks.iter().any(|track| track.result.test.property() == property)
    }

    /// The tracks of one aspect, in the order of [`Test::ALL`].
    pub fn of(&self, aspect: Aspect) -> impl Iterator<Item = &Track> + Clone {
        let slots = self.slots.filter(move |&slot| Aspect::of(slot) == Some(aspect));
        slots.map(|slot| self.track(slot))
    }
}
