//! Pairs that no classifier should judge: a dead trace, no winding, a copy, or two different tests.

use trafodiag_diagnosis::Result;
use trafodiag_models::quantile;

use crate::coverage::scatter;
use crate::overlap::{Overlap, REPEATABLE_HZ};
use crate::signature::{Profile, STEPS_PER_DECADE, smooth};
use crate::statistics::{deviation, difference, highest, largest, lowest, mean, moving_mean, rms};
use crate::units::rounded_db;

/// A trace that hardly ever rises above this holds only the instrument's own noise.
const NOISE_FLOOR_DB: f64 = -100.0;
/// Shorted turns leave at least their leakage inductance, which is seldom so far down.
const BEYOND_SHORTED_TURNS_DB: f64 = 45.0;
/// Shorting the other winding on purpose lowers the inductance by more than this.
const SHORT_CIRCUIT_TEST_DB: f64 = 30.0;
/// No fault raises the inductance, and remanence not by so much.
const BEYOND_REMANENCE_DB: f64 = 12.0;
/// No fault lifts the whole level so far where capacitances carry the signal.
const OTHER_WINDING_DB: f64 = 15.0;
/// Two measurements differ by more than this somewhere. A copy rounded to 0.01 dB does not.
const ROUNDING_DB: f64 = 0.0051;
/// The inductance of any winding makes its trace fall by this much somewhere.
const LEAST_FALL_DB: f64 = 3.0;

/// Why a pair says nothing about the winding.
#[derive(Clone, Debug)]
pub enum Flaw {
    /// A trace is constant, or only noise.
    DeadTrace(String),
    /// The reference is of the leads alone.
    NoWinding(String),
    /// The two sweeps are one measurement.
    Copy,
    /// The two sweeps are of different windings or connections.
    DifferentSetUps(String),
}

impl Flaw {
    /// A dead trace or different set-ups. Training leaves out a pair with either.
    pub(crate) fn of(overlap: &Overlap, profile: &Profile) -> Result<Option<Self>> {
        for (name, db) in [("reference", &overlap.reference_db), ("sweep", &overlap.trace_db)] {
            if let Some(cause) = why_dead(db) {
                return Ok(Some(Self::DeadTrace(format!("the {name} {cause}"))));
            }
        }
        let describe = |cause| format!("the two sweeps look like different test set-ups: {cause}");
        Ok(why_different(profile)?.map(describe).map(Self::DifferentSetUps))
    }

    /// A copied file or a sweep of the leads alone. Either mistake leaves the two sweeps alike,
    /// whatever the state of the winding.
    pub(crate) fn in_measuring(overlap: &Overlap) -> Option<Self> {
        if largest(&difference(&overlap.trace_db, &overlap.reference_db)) < ROUNDING_DB {
            return Some(Self::Copy);
        }
        let cause = why_no_winding(&overlap.hz, &overlap.reference_db)?;
        let which = match why_no_winding(&overlap.hz, &overlap.trace_db) {
            Some(_) => "neither sweep shows a winding",
            None => "the reference shows no winding",
        };
        Some(Self::NoWinding(format!("{which}: {cause}")))
    }

    pub(crate) fn message(&self) -> &str {
        match self {
            Self::DeadTrace(message)
            | Self::NoWinding(message)
            | Self::DifferentSetUps(message) => message,
            Self::Copy => {
                "the sweep is a copy of its reference, and two measurements always differ"
            }
        }
    }
}

/// Open leads are a small capacitance, whose trace only rises. Joined leads stay level.
fn why_no_winding(hz: &[f64], db: &[f64]) -> Option<String> {
    let (level, scatter) = (moving_mean(db, 2), scatter(db));
    let (mut top, mut has_risen) = (f64::NEG_INFINITY, false);
    for i in 0..hz.partition_point(|&hz| hz <= REPEATABLE_HZ) {
        has_risen |= level[i] > level[0] + 10.0;
        // Above 1 MHz open leads may resonate by themselves.
        if has_risen && hz[i] > 1e6 {
            break;
        }
        if level[i] + 3.0 * scatter[i] < top - LEAST_FALL_DB {
            return None;
        }
        top = top.max(level[i] - 3.0 * scatter[i]);
    }
    Some(match has_risen {
        true => format!(
            "the trace only rises, from {}, as that of open leads does",
            rounded_db(level[0])
        ),
        false => {
            format!("the trace stays near {}, as that of joined leads does", rounded_db(level[0]))
        }
    })
}

fn why_dead(db: &[f64]) -> Option<String> {
    let steps = difference(&db[1..], db);
    let typical_step = quantile(&mut steps.into_iter().map(f64::abs).collect::<Vec<_>>(), 0.5);
    let above_floor = db.iter().filter(|&&db| db > NOISE_FLOOR_DB).count();
    // Between neighbours, pure noise steps by about its standard deviation, and a response far less.
    if 20 * above_floor < db.len() || typical_step > 0.7 * deviation(db).max(1e-3) {
        Some(format!(
            "is at the noise floor, about {}, and shows no response",
            rounded_db(mean(db))
        ))
    } else if highest(db) - lowest(db) < 0.01 {
        Some(format!("is constant at {}, and shows no response", rounded_db(mean(db))))
    } else {
        None
    }
}

fn why_different(profile: &Profile) -> Result<Option<String>> {
    let inductances = inductance_db(profile, &profile.reference)?
        .zip(inductance_db(profile, &profile.trace)?)
        .map(|(before, after)| before - after);
    let fall_db = inductances.unwrap_or(profile.trend[0].max(0.0));
    let top = &profile.change[profile.between(200e3, 1e6)];
    let size = rounded_db(fall_db.abs());
    Ok(if fall_db > SHORT_CIRCUIT_TEST_DB && !top.is_empty() && rms(top) < 0.5 {
        Some(format!(
            "the low-frequency impedance is {size} lower and nothing changed above 200 kHz, as \
             when a short-circuit test is held against an open-circuit one"
        ))
    } else if fall_db > BEYOND_SHORTED_TURNS_DB {
        Some(format!(
            "the low-frequency impedance is {size} lower, more than shorted turns explain"
        ))
    } else if fall_db < -BEYOND_REMANENCE_DB {
        Some(format!("the inductance is {size} higher, which no fault explains"))
    } else if mean(top) > OTHER_WINDING_DB && fall_db > OTHER_WINDING_DB {
        Some(format!("the whole level rose, by {} even above 200 kHz", rounded_db(mean(top))))
    } else {
        None
    })
}

/// The inductance in dB over an arbitrary unit, read where a trace has first fallen by 3 dB.
/// `None` if it rises first, as a capacitance does, or starts level and low, as a break does.
fn inductance_db(profile: &Profile, db: &[f64]) -> Result<Option<f64>> {
    let db = smooth(db, 4.0)?;
    let moved = db.iter().position(|level| (level - db[0]).abs() > 3.0);
    let is_inductive =
        |step| db[0] > -10.0 || (db[0] > NOISE_FLOOR_DB && step < STEPS_PER_DECADE / 2);
    let fallen = moved.filter(|&step| db[step] < db[0] && is_inductive(step));
    Ok(fallen.map(|step| -db[step] - 20.0 * profile.hz(step).log10()))
}
