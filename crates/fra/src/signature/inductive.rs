//! Features of the slope down to the first anti-resonance, where a winding is one inductance.
//!
//! Remanence moves that slope as a whole. A solid short lifts it much further. A short through a
//! resistance lifts it only above a corner frequency, leads the phase and fills in the dip. A break
//! lowers it, most at the start.

use trafodiag_models::argmax;

use super::profile::{Emit, Profile, STEPS_PER_DECADE, percent};
use crate::statistics::{highest, largest, lowest, mean};

/// Above this level the winding's impedance is lost beside the instrument's 50 Ω.
const KNEE_DB: f64 = -6.0;

/// The largest change of the slope, short of the dip itself, in dB.
pub(super) fn largest_change(profile: &Profile) -> f64 {
    largest(slope_trend(profile))
}

fn slope_trend(profile: &Profile) -> &[f64] {
    &profile.trend[..=profile.offset(profile.dip, -20)]
}

pub(super) fn describe(profile: &Profile, emit: Emit<'_>) {
    let Profile { reference, trace, trend, phase_trend, dip, peak, .. } = profile;
    let from_dip = |steps| profile.offset(*dip, steps);
    for steps in [-150, -100, -60, -30, -15, 0, 20] {
        let place = steps as f64 / STEPS_PER_DECADE as f64;
        emit(format_args!("rise_db_at_dip{place:+}_decades"), trend[from_dip(steps)]);
        emit(format_args!("phase_deg_at_dip{place:+}_decades"), phase_trend[from_dip(steps)]);
    }

    let knee = reference.iter().take(from_dip(-30)).take_while(|&&db| db >= KNEE_DB).count();
    let slope = largest_change(profile);
    emit(format_args!("rise_db_at_start"), trend[0]);
    emit(format_args!("rise_db_at_knee"), trend[knee]);
    emit(format_args!("slope_highest_rise_db"), highest(slope_trend(profile)));
    emit(format_args!("slope_lowest_rise_db"), lowest(slope_trend(profile)));
    emit(format_args!("slope_rise_growth_db"), trend[from_dip(-30)] - trend[knee]);
    emit(format_args!("knee_share_of_rise"), trend[knee] / (slope + 0.2));

    let phase_lead = mean(&phase_trend[knee..=from_dip(-10)]);
    emit(format_args!("phase_deg_at_knee"), phase_trend[knee]);
    emit(format_args!("slope_highest_phase_deg"), highest(&phase_trend[..=*dip]));
    emit(format_args!("slope_lowest_phase_deg"), lowest(&phase_trend[..=*dip]));
    emit(format_args!("slope_mean_phase_deg"), phase_lead);
    emit(format_args!("slope_phase_deg_per_db"), phase_lead / (slope + 0.3));

    let around_dip = from_dip(-30)..=from_dip(30).min(*peak);
    let around_peak = profile.offset(*peak, -15).max(*dip)..=profile.offset(*peak, 15);
    for (name, sign, around) in [("dip", -1.0, around_dip), ("peak", 1.0, around_peak)] {
        let [before, after] = [reference, trace].map(|db| {
            let step = argmax(db[around.clone()].iter().map(|db| sign * db));
            (step as f64, db[around.start() + step])
        });
        emit(format_args!("first_{name}_rise_db"), after.1 - before.1);
        emit(format_args!("first_{name}_shift_percent"), percent(after.0 - before.0));
    }
}
