//! Finding the rise of one gas in its results, beyond the laboratory's scatter.

use crate::gases::Gas;
use crate::limits::{GasLimit, REPEATABILITY};
use crate::signs::Alarm;
use crate::trend::DAYS_A_YEAR;
use crate::verdict::{Cause, Concern};

/// A new result is compared with the last two, and with the newest that is at least this many
/// days older. That catches a rise too slow, or sampled too often, to show from one to the next.
const LOOK_BACK_DAYS: [i32; 3] = [30, 365, 1095];

/// A rise is measured from the highest of three results within this many days, so that one leaky
/// syringe does not make the next sample look like a rise.
const BASE_DAYS: i32 = 400;

/// Over more than this many years, the rise that counts grows in proportion.
const FULL_YEARS: f64 = 2.0;

/// New acetylene within this many days is serious at any level.
const SUDDEN_DAYS: i32 = 90;

#[derive(Clone, Copy)]
pub(crate) struct Point {
    /// The number of the sample in its history.
    pub sample: usize,
    pub day: i32,
    pub ppm: f64,
}

/// How far back a rise may begin, by the number of the sample. A rise that has been reported is
/// not counted again, or the gassing would never be seen to stop.
#[derive(Clone, Copy, Default)]
pub(crate) struct Since {
    pub degassing: usize,
    pub watch: usize,
    pub act: usize,
}

/// The worst rise of `gas` from `earlier` to `now`, with the sample at which it began.
pub(crate) fn worst_rise(
    gas: Gas,
    earlier: &[Point],
    now: Point,
    limit: &GasLimit,
    since: Since,
) -> Option<(Alarm, usize)> {
    let last = earlier.len().checked_sub(1).filter(|_| now.ppm > limit.step)?;
    for (concern, first) in [(Concern::Act, since.act), (Concern::Watch, since.watch)] {
        let first = earlier.partition_point(|point| point.sample < first).min(last);
        let older =
            |back| first + earlier[first..].partition_point(|one| now.day - one.day >= back);
        let ends = [last + 1, last].into_iter().chain(LOOK_BACK_DAYS.into_iter().map(older));
        // The shortest period that shows the rise describes it best.
        for end in ends {
            let base = base(gas, &earlier[..end.max(first + 1)], since.degassing);
            if counts(concern, gas, [base, earlier[last], now], limit) {
                let cause = Cause::Rise { from: base.ppm, days: now.day - base.day };
                return Some((Alarm::new(concern, gas, now.ppm, cause, limit), base.sample));
            }
        }
    }
    None
}

/// The last of `points`, raised to the highest of those just before it.
fn base(gas: Gas, points: &[Point], degassing: usize) -> Point {
    let last = points[points.len() - 1];
    // Acetylene is the most soluble, so a low result of it is no leak and is believed.
    let others = if gas == Gas::Acetylene { 0 } else { 2 };
    let near = |point: &&Point| point.sample >= degassing && last.day - point.day <= BASE_DAYS;
    let before = points.iter().rev().skip(1).take(others).filter(near);
    Point { ppm: before.fold(last.ppm, |highest, point| highest.max(point.ppm)), ..last }
}

/// Whether the rise from `base` to `now` gives this concern. `last` is the result before `now`.
fn counts(concern: Concern, gas: Gas, [base, last, now]: [Point; 3], limit: &GasLimit) -> bool {
    let (from, to, days) = (base.ppm, now.ppm, now.day - base.day);
    let years = f64::from(days) / DAYS_A_YEAR;
    let beyond_scatter = |ppm: f64| ppm - from * (1.0 + REPEATABILITY);
    // Age makes the other gases slowly, but no time excuses acetylene.
    let is_acetylene = gas == Gas::Acetylene;
    let rise = beyond_scatter(to) / if is_acetylene { 1.0 } else { (years / FULL_YEARS).max(1.0) };
    let is_leap = rise > 2.0 * limit.step;
    if concern == Concern::Watch {
        return is_leap || (rise > limit.step && to > limit.notable);
    }
    let is_sudden = is_acetylene && days <= SUDDEN_DAYS && to > limit.notable;
    let is_serious = rise > limit.serious_rise && (to > limit.serious_level || is_sudden);
    let is_confirmed = beyond_scatter(last.ppm) > limit.step / 2.0 && to > last.ppm;
    is_serious || (is_leap && is_confirmed && to - from > 2.0 * limit.serious_rise * years)
}
