//! Following a compartment from sample to sample: a fault opens with a sign, and stays open until
//! the gassing has been seen to stop.

use std::borrow::Cow;

use jiff::civil::Date;

use crate::equipment::Vessel;
use crate::gases::{Analysis, Gas, Gases};
use crate::iec;
use crate::limits::{GasLimit, GasLimits, REPEATABILITY};
use crate::rises::{Point, Since, worst_rise};
use crate::signs::{self, Alarm};
use crate::trend::days_between;
use crate::verdict::{Concern, Course, GasVerdict};

/// The least and the most days without a rise that show that the gassing has stopped.
const QUIET_DAYS: [i32; 2] = [90, 365];

/// A fall of the key gases to this share, from at least this many ppm, is taken for degassing.
const DEGASSING: (f64, f64) = (1.0 / 3.0, 30.0);

/// Oil that is clean this many days after a fault was most likely treated along with a repair.
const REPAIR_DAYS: i32 = 180;

/// A fault that has shown no serious rise for this many days is only watched, even if it creeps on.
const STALE_DAYS: i32 = 730;

/// After this many days without a rise, a fault no longer calls for action sooner than this.
const CALM_DAYS: u16 = 30;

/// A tap changer with this many samples, none with more acetylene than this in ppm, is of a type
/// that does not arc in oil.
const ARC_FREE: (usize, f64) = (3, 30.0);

/// The verdict on one sample that has no history, or no date.
///
/// ```
/// use trafodiag_gas::{Concern, Equipment, Gases, Vessel, judge_alone};
///
/// let arcs = Gases::of([1400.0, 280.0, 50.0, 420.0, 3300.0]);
/// let diverter = Equipment { vessel: Vessel::TapChanger, ..Equipment::default() };
/// assert_eq!(judge_alone(&diverter.limits(), &arcs).concern, Concern::Good);
/// assert_eq!(judge_alone(&Equipment::default().limits(), &arcs).concern, Concern::Act);
/// ```
pub fn judge_alone(limits: &GasLimits, gases: &Gases) -> GasVerdict {
    verdict(signs::alone(gases, limits).as_ref(), Course::New, gases, limits)
}

/// The verdict on one compartment as of each day on which it was sampled, oldest first.
///
/// The analyses may come in any order, and those of one day count as one with the highest value
/// of each gas. No verdict depends on a later sample. The time taken grows as n log n.
pub fn judge_history(limits: &GasLimits, analyses: &[Analysis]) -> Vec<(Date, GasVerdict)> {
    let mut days = Cow::Borrowed(analyses);
    if !analyses.is_sorted_by(|earlier, later| earlier.date < later.date) {
        days.to_mut().sort_unstable_by_key(|analysis| analysis.date);
        days.to_mut().dedup_by(|next, kept| {
            let is_same_day = next.date == kept.date;
            if is_same_day {
                kept.gases = kept.gases.highest(&next.gases);
            }
            is_same_day
        });
    }
    let mut follower = Follower {
        limits,
        analyses: &days,
        points: std::array::from_fn(|_| Vec::with_capacity(days.len())),
        known: Gases::new(),
        most_acetylene: 0.0,
        since: Since::default(),
        open: None,
    };
    (0..days.len()).map(|sample| (days[sample].date, follower.take(sample))).collect()
}

fn verdict(alarm: Option<&Alarm>, course: Course, gases: &Gases, limits: &GasLimits) -> GasVerdict {
    // Ethane alone shows no fault that the others would miss, and triangle 2 needs no hydrogen.
    let needed = [Gas::Acetylene, Gas::Ethylene, Gas::Methane, Gas::Hydrogen];
    let needed = &needed[..if limits.equipment().switches() { 3 } else { 4 }];
    let missing = needed.iter().copied().find(|&gas| gases.get(gas).is_none());
    GasVerdict {
        concern: alarm.map_or(missing.map_or(Concern::Good, Concern::Incomplete), |a| a.concern),
        within_days: alarm.map(|alarm| alarm.within_days),
        sign: alarm.map(|alarm| alarm.sign),
        course,
    }
}

/// A sign that has not been cleared.
struct Open {
    alarm: Alarm,
    course: Course,
    /// The sample that showed it. Only one with the same gases can clear it.
    sample: usize,
    last_rise: i32,
    /// The day of the last sign as grave as this one.
    last_serious: i32,
    /// The day of the last rise or degassing.
    quiet_from: i32,
}

struct Follower<'a> {
    limits: &'a GasLimits,
    analyses: &'a [Analysis],
    /// Each key gas's results so far.
    points: [Vec<Point>; 5],
    /// Each key gas's newest result.
    known: Gases,
    most_acetylene: f64,
    since: Since,
    open: Option<Open>,
}

impl Follower<'_> {
    fn take(&mut self, sample: usize) -> GasVerdict {
        let Analysis { date, gases } = self.analyses[sample];
        let day = days_between(self.analyses[0].date, date);
        let is_degassed = self.is_degassed(&gases);
        if is_degassed {
            self.since = Since { degassing: sample, watch: sample, act: sample };
        }
        let accumulates = matches!(self.limits.equipment().vessel, Vessel::Tank | Vessel::Bushing);
        let mut alarm =
            if accumulates { self.rise(sample, day) } else { self.without_rises(&gases) };
        for (gas, ppm) in gases.key() {
            self.points[gas as usize].push(Point { sample, day, ppm });
            self.known.set(gas, ppm);
        }
        self.most_acetylene = self.most_acetylene.max(gases.get(Gas::Acetylene).unwrap_or(0.0));

        self.step_down(&gases, day, is_degassed, alarm.is_some());
        if let Some(alarm) = &mut alarm {
            alarm.sign.date = Some(date);
            self.raise(*alarm, sample, day);
        }
        match &self.open {
            Some(open) => verdict(Some(&open.alarm), open.course, &gases, self.limits),
            None => verdict(
                self.old_gas().as_ref().filter(|_| accumulates),
                Course::Steady,
                &gases,
                self.limits,
            ),
        }
    }

    fn is_degassed(&self, gases: &Gases) -> bool {
        let both = gases.key().filter_map(|(gas, now)| Some((self.known.get(gas)?, now)));
        let (before, now) = both.fold((0.0, 0.0), |sum, ppm| (sum.0 + ppm.0, sum.1 + ppm.1));
        before >= DEGASSING.1 && now < before * DEGASSING.0
    }

    /// The worst rise, or level of a gas that is measured for the first time.
    fn rise(&self, sample: usize, day: i32) -> Option<Alarm> {
        let gases = &self.analyses[sample].gases;
        let least = |limit: &GasLimit| limit.step.min(limit.notable).min(limit.high);
        Alarm::worst_above(gases, self.limits, least, |gas, ppm, limit| {
            let earlier = &self.points[gas as usize];
            if earlier.is_empty() {
                return Some(signs::first_level(gas, ppm, limit)?.named(gases, self.limits));
            }
            let now = Point { sample, day, ppm };
            let (alarm, from) = worst_rise(gas, earlier, now, limit, self.since)?;
            Some(alarm.named(&new_gas(&self.analyses[from].gases, gases), self.limits))
        })
    }

    /// For a relay, which is vented, and a tap changer, whose gas follows its operations.
    fn without_rises(&self, gases: &Gases) -> Option<Alarm> {
        let is_arc_free = self.limits.equipment().switches()
            && self.points[Gas::Acetylene as usize].len() >= ARC_FREE.0
            && self.most_acetylene <= ARC_FREE.1;
        let acetylene = gases.get(Gas::Acetylene).filter(|_| is_arc_free);
        let arcing = acetylene.and_then(|ppm| signs::unexpected_arcing(ppm, self.limits));
        Alarm::worst(signs::alone(gases, self.limits).into_iter().chain(arcing))
    }

    fn old_gas(&self) -> Option<Alarm> {
        let mut alarm = signs::old_gas(&self.known, self.limits)?;
        let newest = self.points[alarm.sign.gas as usize].last();
        alarm.sign.date = newest.map(|point| self.analyses[point.sample].date);
        Some(alarm)
    }

    /// Opens a fault, or renews the one that is open.
    fn raise(&mut self, alarm: Alarm, sample: usize, day: i32) {
        self.since.watch = sample;
        let is_act = alarm.concern == Concern::Act;
        if is_act {
            self.since.act = sample;
        }
        let is_graver = |open: &Open| {
            open.alarm.concern == Concern::Act
                && (!is_act || open.alarm.within_days < alarm.within_days)
        };
        let (alarm, course, sample, last_serious) = match self.open.take().filter(is_graver) {
            Some(open) => (
                open.alarm,
                Course::Open,
                open.sample,
                if is_act { day } else { open.last_serious },
            ),
            None => (alarm, Course::New, sample, day),
        };
        self.open =
            Some(Open { alarm, course, sample, last_rise: day, last_serious, quiet_from: day });
    }

    /// Lowers or clears the open sign as far as this sample allows.
    fn step_down(&mut self, gases: &Gases, day: i32, is_degassed: bool, has_sign: bool) {
        let Some(open) = &mut self.open else { return };
        if open.course == Course::New {
            open.course = Course::Open;
        }
        let shown = &self.analyses[open.sample].gases;
        let gave_concern = |&(gas, ppm): &(Gas, f64)| {
            gas == open.alarm.sign.gas || self.limits.get(gas).is_some_and(|l| ppm > l.notable)
        };
        if shown.key().filter(gave_concern).any(|(gas, _)| gases.get(gas).is_none()) {
            return;
        }
        if is_degassed {
            (open.course, open.quiet_from) = (Course::Degassed, day);
        }
        let switches = self.limits.equipment().switches();
        // A tap changer's milder signs are judged anew in each sample, so they are no gassing.
        let is_gassing = has_sign && !switches;
        let quiet = if is_gassing { 0 } else { day - open.quiet_from };
        let calm = if is_gassing { 0 } else { day - open.last_rise };
        if is_degassed || calm >= i32::from(CALM_DAYS) || day - open.last_rise >= QUIET_DAYS[1] {
            open.alarm.within_days = open.alarm.within_days.max(CALM_DAYS);
        }
        let has_stopped = quiet >= if switches { QUIET_DAYS[0] } else { days_to_see_a_stop(gases) };
        if has_stopped {
            open.course = Course::Steady;
        }
        let is_repaired = is_degassed && calm >= REPAIR_DAYS;
        let is_stale = day - open.last_serious >= STALE_DAYS;
        if open.alarm.concern == Concern::Act && (has_stopped || is_repaired || is_stale) {
            (open.alarm.concern, open.alarm.within_days) = (Concern::Watch, 60);
        }
        let is_high = !switches
            && self.limits.iter().any(|(gas, l)| gases.get(gas).is_some_and(|ppm| ppm > l.typical));
        if open.alarm.concern == Concern::Watch && quiet >= QUIET_DAYS[usize::from(is_high)] {
            self.open = None;
        }
    }
}

/// The scatter of a high level hides a slow rise. This is how long it takes for one of ethylene
/// or acetylene that is faster than typical to show.
fn days_to_see_a_stop(gases: &Gases) -> i32 {
    let days = |(gas, ppm): (Gas, f64)| {
        let [_, typical] = iec::typical_rise(gas).filter(|_| gas.is_hot())?;
        Some((365.0 * REPEATABILITY * ppm / typical) as i32)
    };
    gases.key().filter_map(days).max().unwrap_or(0).clamp(QUIET_DAYS[0], QUIET_DAYS[1])
}

/// What a new fault has added to old gas. A change within the scatter of the old gas is none.
fn new_gas(before: &Gases, now: &Gases) -> Gases {
    let rise = now.rise_since(before);
    let beyond_scatter = |(gas, ppm): (Gas, f64)| {
        (gas, if ppm > REPEATABILITY * before.get(gas).unwrap_or(0.0) { ppm } else { 0.0 })
    };
    rise.key().map(beyond_scatter).collect()
}
