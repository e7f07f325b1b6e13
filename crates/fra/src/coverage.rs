//! Where a pair of sweeps was measured well enough to be judged.

use std::f64::consts::LN_2;

use crate::overlap::{Overlap, REPEATABLE_HZ};
use crate::statistics::{difference, moving_mean};
use crate::units::hertz_range;

/// The linear sweep of DL/T 911 starts here, and a winding's own resonances seldom lie lower.
const RESONANT_HZ: f64 = 990.0;
/// The widest step that follows resonances, as a ratio of frequencies: 36 points a decade.
const WIDEST_STEP: f64 = 1.066;
/// The widest step of a linear sweep, which is twice that of DL/T 911.
const WIDEST_STEP_HZ: f64 = 2010.0;
/// Below 1 kHz a trace is smooth, and instruments step from 20 Hz to 30 Hz.
const WIDEST_LOW_STEP: f64 = 1.6;
/// A single step beyond this ratio could hide a whole resonance.
const HOLE: f64 = 1.25;
/// How many points on each side of a point tell its level and its scatter.
const REACH: usize = 7;
/// A trace that scatters by this much, in dB, is within about 12 dB of the noise.
const NOISY_DB: f64 = 1.5;
/// Below this level, in dB, less scatter already shows the instrument's floor.
const FAINT_DB: f64 = -75.0;
/// A faint trace that stays level over this ratio of frequencies shows no winding there.
const LEVEL_SPAN: f64 = 1.4;
/// A trace that sank this far below the other has changed, even if only noise is left of it.
const SUNK_DB: f64 = 12.0;
/// A change is real, however poor the rest of the sweep, if it stands this far clear of the scatter.
const CLEAR_DB: f64 = 0.5;
/// Among sparse points it must stand further, since reading between them adds an error.
const CLEAR_AMONG_SPARSE_DB: f64 = 2.0;
/// The share of a band that may be poorly measured, up to an octave.
const TOLERATED: f64 = 0.2;

/// Why a point says little about the winding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Weakness {
    /// A neighbour is too far away.
    Sparse,
    /// The traces jump from point to point, each in its own way.
    Scattered,
    /// So they do, and far down.
    Floor,
}

/// The weakness, if any, of each point of an [`Overlap`].
#[derive(Clone, Debug)]
pub(crate) struct Coverage {
    weaknesses: Vec<Option<Weakness>>,
    may_mislead: bool,
}

impl Coverage {
    pub fn of(overlap: &Overlap) -> Self {
        let Overlap { hz, reference_db, trace_db, .. } = overlap;
        let change = difference(trace_db, reference_db);
        let change_scatter = scatter(&change);
        let [reference, trace] =
            [reference_db, trace_db].map(|db| (moving_mean(db, REACH), scatter(db)));
        let noise = |i: usize, (level, scatter): &(Vec<f64>, Vec<f64>), other_db: f64| {
            // Scatter that both traces share is the winding's own ripple.
            let is_own = change_scatter[i] >= 0.8 * scatter[i] && level[i] > other_db - SUNK_DB;
            let is_floor = level[i] < FAINT_DB && is_floor(hz, level, scatter[i], i);
            match (is_own, is_floor, scatter[i] > NOISY_DB) {
                (true, true, _) => Some(Weakness::Floor),
                (true, false, true) => Some(Weakness::Scattered),
                _ => None,
            }
        };
        let noises: Vec<_> = (0..hz.len())
            .map(|i| noise(i, &reference, trace.0[i]).or(noise(i, &trace, reference.0[i])))
            .collect();

        let near_noise =
            moving_mean(&Vec::from_iter(noises.iter().map(|n| f64::from(n.is_some()))), 2 * REACH);
        let mut weaknesses = noises;
        for (i, step) in hz.windows(2).enumerate() {
            if is_too_wide(step[0], step[1]) {
                weaknesses[i..i + 2].fill(Some(Weakness::Sparse));
            }
        }

        let is_weak = |i: &usize| weaknesses[*i].is_some() && hz[*i] < REPEATABLE_HZ;
        let weak_width: f64 =
            (0..hz.len() - 1).filter(is_weak).map(|i| (hz[i + 1] / hz[i]).ln()).sum();
        let stands_out = |change: &[f64], among_sparse_db: f64| {
            let (level, scatter) = (moving_mean(change, REACH / 2), scatter(change));
            let least = |i: usize| if weaknesses[i].is_some() { among_sparse_db } else { CLEAR_DB };
            (0..hz.len())
                .any(|i| near_noise[i] == 0.0 && level[i].abs() - 2.0 * scatter[i] > least(i))
        };
        // A turn of one radian is as large a change as one neper.
        let turn_db =
            |degrees: &[f64]| Vec::from_iter(degrees.iter().map(|d| 8.686 * d.to_radians()));
        let phase = overlap.phase_change_deg.as_deref();
        let may_mislead = weak_width > HOLE.ln()
            && !stands_out(&change, CLEAR_AMONG_SPARSE_DB)
            && !phase.is_some_and(|degrees| stands_out(&turn_db(degrees), f64::INFINITY));
        Self { weaknesses, may_mislead }
    }

    /// Whether weak points could pass for a fault: there are many, and no change stands clear of them.
    pub fn may_mislead(&self) -> bool {
        self.may_mislead
    }

    /// The traces with no difference at their weak points, if they have any.
    pub fn without_weak_points(&self, overlap: &Overlap) -> Option<Overlap> {
        // A clear change that was sampled coarsely is still a change.
        let is_hidden = |weakness: &Option<Weakness>| {
            weakness.is_some_and(|weakness| weakness != Weakness::Sparse || self.may_mislead)
        };
        self.weaknesses.iter().any(is_hidden).then(|| {
            let mut overlap = overlap.clone();
            for i in (0..overlap.hz.len()).filter(|&i| is_hidden(&self.weaknesses[i])) {
                overlap.trace_db[i] = overlap.reference_db[i];
            }
            overlap
        })
    }

    /// Why the stretch between two frequencies cannot be judged, if it cannot.
    pub fn shortfall(&self, hz: &[f64], (from_hz, to_hz): (f64, f64)) -> Option<String> {
        let first = hz.partition_point(|&hz| hz <= from_hz).saturating_sub(1);
        let steps = (first..hz.len() - 1).take_while(|&i| hz[i] < to_hz);
        let width = |i: usize| (hz[i + 1].min(to_hz) / hz[i].max(from_hz)).ln();
        let weak: Vec<usize> = (steps.clone())
            .filter(|&i| self.weaknesses[i].is_some() && self.weaknesses[i + 1].is_some())
            .collect();
        let is_hole = |i: usize| is_too_wide(hz[i], hz[i + 1]) && width(i) > HOLE.ln();
        let widest = weak.iter().copied().max_by(|&a, &b| width(a).total_cmp(&width(b)))?;
        let lost: f64 = weak.iter().map(|&i| width(i)).sum();
        if is_hole(widest) && width(widest) > lost / 2.0 {
            return Some(format!(
                "nothing was measured from {}",
                hertz_range((hz[widest], hz[widest + 1]))
            ));
        }
        if !is_hole(widest) && lost <= (TOLERATED * steps.map(width).sum::<f64>()).min(LN_2) {
            return None;
        }
        let span = (hz[weak[0]].max(from_hz), hz[weak[weak.len() - 1] + 1].min(to_hz));
        let cause = match self.weaknesses[weak[weak.len() / 2]] {
            Some(Weakness::Floor) => "the signal is at the noise floor",
            Some(Weakness::Scattered) => {
                "noise, or resonances closer than the points, make the traces jump"
            }
            _ => "the points are too far apart",
        };
        Some(format!("{cause} from {}", hertz_range(span)))
    }
}

/// Whether a faint trace scatters widely at a point, or has no shape beside its scatter. Some
/// analysers smooth their floor, and some write one fixed level for all that is below it.
fn is_floor(hz: &[f64], level: &[f64], scatter_db: f64, point: usize) -> bool {
    let is_level_towards = |ratio: f64| {
        let ends =
            [ratio.sqrt(), ratio].map(|ratio| hz.partition_point(|&f| f < ratio * hz[point]));
        let is_level = |&end: &usize| {
            level.get(end).is_some_and(|db| (db - level[point]).abs() <= scatter_db + 1e-6)
        };
        ends.iter().all(is_level) && ends[1] > 0
    };
    let could_be_floor = !(1e-9..NOISY_DB / 7.0).contains(&scatter_db);
    scatter_db > NOISY_DB / 1.5
        || (could_be_floor && (is_level_towards(LEVEL_SPAN) || is_level_towards(1.0 / LEVEL_SPAN)))
}

fn is_too_wide(from_hz: f64, to_hz: f64) -> bool {
    if from_hz < RESONANT_HZ {
        to_hz > from_hz * if to_hz < 1.2 * RESONANT_HZ { WIDEST_LOW_STEP } else { HOLE }
            && to_hz > 20.0
    } else {
        to_hz > from_hz * WIDEST_STEP && to_hz - from_hz > WIDEST_STEP_HZ
    }
}

/// The standard deviation of the noise around each point, in dB, from how far each point lies off
/// the line through its neighbours. One sharp resonance adds little to it.
pub(crate) fn scatter(db: &[f64]) -> Vec<f64> {
    /// The mean size of a second difference of normal noise, in standard deviations.
    const PER_DEVIATION: f64 = 1.954;
    const LARGEST_DB: f64 = 8.0;
    let bend = |three: &[f64]| (three[0] - 2.0 * three[1] + three[2]).abs().min(LARGEST_DB);
    let mut bends = Vec::with_capacity(db.len());
    bends.extend(
        db.windows(3).take(1).chain(db.windows(3)).map(|three| bend(three) / PER_DEVIATION),
    );
    bends.resize(db.len(), bends.last().copied().unwrap_or_default());
    moving_mean(&bends, REACH)
}
