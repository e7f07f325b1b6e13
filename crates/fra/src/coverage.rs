//! Where a pair of sweeps was measured well enough to be judged.

use crate::overlap::Overlap;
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
/// Below this level a third of that scatter is taken for the instrument's floor.
const FAINT_DB: f64 = -85.0;
/// A trace that sank this far below the other has changed, even if only noise is left of it.
const SUNK_DB: f64 = 12.0;
/// A change is plain, however poor the sweep, if it stands this far clear of the scatter.
const PLAIN_DB: f64 = 2.0;
/// The share of a band that may be poorly measured.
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
    shows_plain_change: bool,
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
            // Some analysers write one fixed level for all that is below their floor.
            let is_floor = level[i] < FAINT_DB && !(1e-9..NOISY_DB / 3.0).contains(&scatter[i]);
            match (is_own, is_floor, scatter[i] > NOISY_DB) {
                (true, true, _) => Some(Weakness::Floor),
                (true, false, true) => Some(Weakness::Scattered),
                _ => None,
            }
        };
        let noises: Vec<_> = (0..hz.len())
            .map(|i| noise(i, &reference, trace.0[i]).or(noise(i, &trace, reference.0[i])))
            .collect();

        let local_change = moving_mean(&change, REACH / 2);
        let is_plain = |i: usize| local_change[i].abs() - 2.0 * change_scatter[i] > PLAIN_DB;
        let shows_plain_change = (0..hz.len()).any(|i| noises[i].is_none() && is_plain(i));
        let mut weaknesses = noises;
        for (i, step) in hz.windows(2).enumerate() {
            if is_too_wide(step[0], step[1]) {
                weaknesses[i..i + 2].fill(Some(Weakness::Sparse));
            }
        }
        Self { weaknesses, shows_plain_change }
    }

    /// The traces as a model should see them, if that is not as they are: unchanged wherever
    /// noise or a lack of points could pass for a change. Beside a plain change only the noise
    /// floor is hidden, since the rest then helps to tell which fault it is.
    pub fn without_weak_points(&self, overlap: &Overlap) -> Option<Overlap> {
        let is_hidden = |weakness: &Option<Weakness>| {
            weakness.is_some_and(|weakness| weakness == Weakness::Floor || !self.shows_plain_change)
        };
        self.weaknesses.iter().any(is_hidden).then(|| {
            let mut overlap = overlap.clone();
            for i in (0..overlap.hz.len()).filter(|&i| is_hidden(&self.weaknesses[i])) {
                overlap.trace_db[i] = overlap.reference_db[i];
                overlap.phase_change_deg.iter_mut().for_each(|degrees| degrees[i] = 0.0);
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
        if !is_hole(widest) && lost <= TOLERATED * steps.map(width).sum::<f64>() {
            return None;
        }
        let span = (hz[weak[0]].max(from_hz), hz[weak[weak.len() - 1] + 1].min(to_hz));
        let cause = match self.weaknesses[weak[weak.len() / 2]] {
            Some(Weakness::Floor) => "the signal is at the noise floor",
            Some(Weakness::Scattered) => "the traces scatter from point to point, as noise does",
            _ => "the points are too far apart",
        };
        Some(format!("{cause} from {}", hertz_range(span)))
    }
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
