//! Features of the resonances, from the first anti-resonance up.
//!
//! Oil and temperature move them all by one factor. Deformation moves each in its own way. A
//! resistive short flattens them where they stand.

use std::ops::Range;

use trafodiag_diagnosis::Result;

use super::inductive;
use super::profile::{Emit, Profile, percent, smooth};
use crate::overlap::REPEATABLE_HZ;
use crate::statistics::{deviation, difference, highest, largest, mean, mean_product, rms};

/// Up to here the leads add next to nothing.
const WINDING_HZ: f64 = 1e6;
/// A change this small, in dB, is noise. Added to both sides of a ratio, it keeps noise from counting.
const NOISE_DB: f64 = 0.03;

pub(super) fn describe(profile: &Profile, emit: Emit<'_>) -> Result<()> {
    let end = profile.between(0.0, WINDING_HZ).end.clamp(50, profile.last() + 1);
    let start = profile.offset(profile.dip, -20).min(end - 50);
    let split = ((profile.dip + profile.peak) / 2 + 10).clamp(start + 10, end - 30);

    let shapes = Shapes::of(profile)?;
    let dip = shapes.describe("dip", start..split, emit);
    let above = shapes.describe("resonances", split..end, emit);
    shapes.describe("first_resonances", split..end.min(split + 70), emit);
    shapes.describe("dip_and_resonances", start..end, emit);

    let agreement = dip.shift * above.shift / (dip.shift.powi(2) + above.shift.powi(2) + 0.01);
    let slope = inductive::largest_change(profile);
    emit(format_args!("dip_and_resonance_shifts_agree"), agreement);
    emit(format_args!("resonances_over_slope"), (above.rms + NOISE_DB) / (slope + NOISE_DB));
    emit(format_args!("resonances_over_dip"), (above.rms + NOISE_DB) / (dip.rms + NOISE_DB));
    describe_common_shift(profile, split..end, emit);

    for khz in [0.0, 10.0, 100.0, 500.0, WINDING_HZ / 1e3, REPEATABLE_HZ / 1e3].windows(2) {
        let steps = profile.between(1e3 * khz[0], 1e3 * khz[1]);
        emit(format_args!("rms_db_{}_to_{}_khz", khz[0], khz[1]), rms(&profile.change[steps]));
    }
    let below_100_khz = &profile.phase_trend[profile.between(0.0, 100e3)];
    emit(format_args!("highest_phase_deg_below_100_khz"), highest(below_100_khz));
    let half_decades = profile.change[..end].windows(50).step_by(5);
    emit(format_args!("worst_half_decade_rms_db"), half_decades.map(rms).fold(0.0, f64::max));
    emit(format_args!("largest_trend_db"), largest(&profile.trend[..end]));
    emit(format_args!("largest_trend_db_above_1_mhz"), largest(&profile.trend[end..]));
    emit(format_args!("clearest_change_db"), profile.clearest_change()?.0);
    Ok(())
}

/// The change, and the two shapes that it is matched against.
struct Shapes<'a> {
    profile: &'a Profile,
    change: Vec<f64>,
    /// What a shift of one step upwards would change.
    shift: Vec<f64>,
    /// How far peaks and dips stand out. Damping changes a trace by a negative multiple of it.
    relief: Vec<f64>,
}

struct Stretch {
    rms: f64,
    shift: f64,
}

impl<'a> Shapes<'a> {
    fn of(profile: &'a Profile) -> Result<Self> {
        let halfway: Vec<f64> =
            profile.reference.iter().zip(&profile.trace).map(|(x, y)| (x + y) / 2.0).collect();
        let fall = |i| (halfway[profile.offset(i, -1)] - halfway[profile.offset(i, 1)]) / 2.0;
        Ok(Self {
            profile,
            change: difference(&profile.trace, &profile.reference),
            shift: (0..halfway.len()).map(fall).collect(),
            relief: difference(&halfway, &smooth(&halfway, 8.0)?),
        })
    }

    fn describe(&self, name: &str, steps: Range<usize>, emit: Emit<'_>) -> Stretch {
        let change = &self.change[steps.clone()];
        // The least-squares multiple of a shape in the change, and their correlation.
        let fit = |shape: &[f64]| {
            let shape = &shape[steps.clone()];
            let (product, size) = (mean_product(change, shape), rms(shape) + 1e-3);
            (product / (size * size), product / (size * rms(change).hypot(NOISE_DB)))
        };
        let ((shift, like_shift), (relief, like_relief)) = (fit(&self.shift), fit(&self.relief));
        let size = rms(&self.profile.change[steps.clone()]);
        let roughness = rms(&self.profile.roughness[steps.clone()]) / (size + NOISE_DB);
        emit(format_args!("{name}_rms_db"), size);
        emit(format_args!("{name}_mean_db"), mean(change));
        emit(format_args!("{name}_shift_steps"), shift);
        emit(format_args!("{name}_likeness_to_shift"), like_shift.abs());
        emit(format_args!("{name}_damping"), -relief);
        emit(format_args!("{name}_likeness_to_damping"), -like_relief);
        emit(format_args!("{name}_roughness"), roughness);
        Stretch { rms: size, shift }
    }
}

/// Finds the one shift of frequency that best turns the reference into the trace.
fn describe_common_shift(profile: &Profile, steps: Range<usize>, emit: Emit<'_>) {
    let residue = |shift: f64, steps: Range<usize>| -> Vec<f64> {
        let (whole, part) = ((-shift).floor() as isize, (-shift).rem_euclid(1.0));
        let before = |i, more| profile.reference[profile.offset(i, whole + more)];
        steps
            .map(|i| profile.trace[i] - (1.0 - part) * before(i, 0) - part * before(i, 1))
            .collect()
    };
    let unexplained = |shift| deviation(&residue(shift, steps.clone()));
    // Outwards from the middle, so that a tie goes to the smaller shift.
    let best_around = |middle: f64, stride: f64, strides: i32| {
        let offsets = (0..=strides).flat_map(|i| [i, -i]).skip(1);
        let shifts = offsets.map(|i| middle + stride * f64::from(i));
        let scored = shifts.map(|shift| (shift, unexplained(shift)));
        scored.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
    };
    let (shift, left) = best_around(best_around(0.0, 1.0, 18).0, 0.2, 4);
    let level = mean(&residue(shift, steps.clone()));
    let top = steps.end - 30..profile.last() + 1;
    let [top_left, top_change] = [shift, 0.0].map(|shift| rms(&residue(shift, top.clone())));
    emit(format_args!("common_shift_percent"), percent(shift));
    emit(format_args!("common_shift_size_percent"), percent(shift.abs()));
    emit(format_args!("common_shift_leaves"), (left + NOISE_DB) / (unexplained(0.0) + NOISE_DB));
    emit(
        format_args!("common_shift_leaves_at_top"),
        (top_left + NOISE_DB) / (top_change + NOISE_DB),
    );
    emit(format_args!("common_shift_level_db"), level);
    emit(format_args!("common_shift_level_along_db"), if shift < 0.0 { -level } else { level });
}
