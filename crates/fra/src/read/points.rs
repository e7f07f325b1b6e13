//! What each reader hands over, before the points are checked.

use trafodiag_io::{Date, Result};

use crate::sweep::USUAL_OHM;

/// The most traces in one file. A test of three windings on every tap has a few hundred.
pub(super) const MOST_TRACES: usize = 2_000;

/// A trace as its file states it.
pub(super) struct RawTrace {
    pub name: String,
    pub taken: Option<Date>,
    /// An error here costs only this trace.
    pub points: Result<Points>,
}

impl RawTrace {
    pub fn nameless(points: Points) -> Self {
        Self { name: String::new(), taken: None, points: Ok(points) }
    }
}

/// A trace's points in the file's own order.
pub(super) struct Points {
    pub hz: Vec<f64>,
    pub db: Vec<f64>,
    pub degrees: Option<Vec<f64>>,
    /// The resistance that the response was measured across.
    pub ohm: f64,
}

impl Default for Points {
    fn default() -> Self {
        Self { hz: Vec::new(), db: Vec::new(), degrees: Some(Vec::new()), ohm: USUAL_OHM }
    }
}

impl Points {
    /// Adds a point. One whose phase is NaN leaves the whole trace without a phase.
    pub fn push(&mut self, hz: f64, db: f64, degrees: f64) {
        self.hz.push(hz);
        self.db.push(db);
        match &mut self.degrees {
            Some(phases) if !degrees.is_nan() => phases.push(degrees),
            phases => *phases = None,
        }
    }
}

/// The date of a vendor's time stamp, which has the year first or else the month first.
pub(super) fn stamped_date(stamp: &str) -> Option<Date> {
    let mut numbers = stamp.trim().split(['-', '/', ' ', 'T']).map(|part| part.parse::<i16>().ok());
    let (year, month, day) = match [numbers.next()??, numbers.next()??, numbers.next()??] {
        [year @ 1900..=2200, month, day] | [month, day, year @ 1900..=2200] => (year, month, day),
        _ => return None,
    };
    Date::new(year, month.try_into().ok()?, day.try_into().ok()?).ok()
}
