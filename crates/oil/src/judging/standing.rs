//! The result that stands for each test, other than the gases.

use jiff::civil::Date;
use trafodiag_gas::Trend;

use super::aspect::Aspect;
use super::grading::{Graded, results, slot};
use super::service::{Entry, Service};
use crate::limit::OilGrade;
use crate::reading::Reading;
use crate::test::Test;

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

    fn take(&mut self, new: Graded) {
        if new.replaces(&self.result) {
            self.result = new;
        }
        if let (Some(date), Reading::Exactly(value), false) = (new.date, new.reading, new.is_weak) {
            self.values.rotate_right(1);
            self.values[0] = Some((date, value));
        }
    }
}

/// A track for each test that has been done, in the order of [`Test::ALL`].
#[derive(Default)]
pub(crate) struct Standing {
    tracks: Vec<Track>,
    /// The day's worst result of each test. It is kept only for its memory.
    today: Vec<Graded>,
}

impl Standing {
    /// Takes the samples of the next day. Of several results of one test, the worst counts.
    pub fn update(&mut self, day: &[Entry<'_>], service: &Service<'_>) {
        let passes =
            |test, reading| service.limits().grade(test, reading, service.kv) <= OilGrade::Good;
        let mut today = std::mem::take(&mut self.today);
        for &entry in day {
            let is_kept =
                |&(test, _): &(Test, Reading)| !test.is_gas() && Aspect::of(test).is_some();
            for (test, reading) in results(entry.1, passes).filter(is_kept) {
                let new = Graded::new(test, reading, entry, service, self.get(test));
                match today.iter_mut().find(|other| slot(other.test) == slot(test)) {
                    Some(other) if new.rank() > other.rank() => *other = new,
                    Some(_) => {}
                    None => today.push(new),
                }
            }
        }
        for new in today.drain(..) {
            let at = self.place(new.test).unwrap_or_else(|at| {
                self.tracks.insert(at, Track { result: new, values: [None; TREND.0] });
                at
            });
            self.tracks[at].take(new);
        }
        self.today = today;
    }

    fn place(&self, test: Test) -> Result<usize, usize> {
        self.tracks.binary_search_by_key(&slot(test), |track| slot(track.result.test))
    }

    pub fn get(&self, test: Test) -> Option<&Graded> {
        Some(&self.tracks[self.place(test).ok()?].result)
    }

    pub fn of(&self, aspect: Aspect) -> impl Iterator<Item = &Track> + Clone {
        self.tracks.iter().filter(move |track| Aspect::of(track.result.test) == Some(aspect))
    }
}
