//! What each class, and the mere passing of time, does to a ladder's elements.

use std::f64::consts::TAU;

use super::draw::Draw;
use super::ladder::{Ladder, Short};
use crate::condition::Condition;

/// Changes a winding. A fault's resistance is drawn around `dip_ohm`, the winding's impedance at
/// its first anti-resonance, since only their ratio shows in a sweep.
pub(super) fn apply(condition: Condition, ladder: &mut Ladder, dip_ohm: f64, draw: &mut Draw) {
    match condition {
        Condition::Healthy => {}
        Condition::SaturatedCore => {
            // Either sweep may be the one that followed a resistance test.
            let lower = if draw.chance(0.7) { -1 } else { 1 };
            scale_permeability(ladder, draw.log(1.12, 2.5).powi(lower), draw);
        }
        Condition::Mechanical => deform(ladder, draw),
        Condition::ShortCircuit => ladder.short = Some(short(ladder, dip_ohm, draw)),
        Condition::OpenCircuit => ladder.joint_ohm = dip_ohm * draw.log(3e-3, 1e3),
        Condition::OilTemperature => {
            let drained = draw.chance(0.1);
            let factor = if drained { draw.uniform(1.3, 1.9) } else { draw.log(1.03, 1.15) };
            scale_permittivity(ladder, factor.powf(draw.sign()), draw);
            ladder.copper_hz *= draw.uniform(0.82, 1.22);
            ladder.dielectric_loss_tangent *= draw.log(0.7, 1.4);
        }
    }
}

/// What differs between any two tests: a little remanence and temperature, and how the leads lie.
pub(super) fn repeat(condition: Condition, ladder: &mut Ladder, draw: &mut Draw) {
    let (remanence, temperature) = (draw.log(1e-3, 0.02), draw.log(3e-4, 3e-3));
    scale_permeability(ladder, draw.wobble(remanence), draw);
    scale_permittivity(ladder, draw.wobble(temperature), draw);
    ladder.copper_hz *= draw.wobble(0.02);
    ladder.lead_henry *= draw.wobble(0.1);
    ladder.bushing_farad *= draw.wobble(0.02);
    // The current that damages a winding often leaves the core magnetised, which must not hide it.
    let damaged = [Condition::Mechanical, Condition::ShortCircuit, Condition::OpenCircuit];
    if damaged.contains(&condition) && draw.chance(0.15) {
        scale_permeability(ladder, draw.log(0.7, 1.4), draw);
    }
}

fn scale_permeability(ladder: &mut Ladder, factor: f64, draw: &mut Draw) {
    ladder.core.henry *= factor;
    ladder.core.eddy_hz /= factor.powf(draw.uniform(0.0, 1.0));
}

fn scale_permittivity(ladder: &mut Ladder, factor: f64, draw: &mut Draw) {
    // Between turns there is more paper than oil.
    let between_turns = factor.powf(draw.uniform(0.6, 1.0));
    for section in &mut ladder.sections {
        section.ground_farad *= factor;
        section.series_farad *= between_turns;
    }
    if let Some(winding) = &mut ladder.core.other_winding {
        winding.farad *= factor;
    }
    if let Some(limb) = &mut ladder.core.far_limb {
        limb.farad *= factor;
    }
}

fn deform(ladder: &mut Ladder, draw: &mut Draw) {
    let count = ladder.sections.len();
    let widest = if draw.chance(0.2) { 1.0 } else { 0.5 };
    let span = ((count as f64 * draw.uniform(0.05, widest)) as usize).max(1);
    let size = draw.log(0.08, 1.6);
    let (signed, of_inductance) = (size * draw.sign(), draw.uniform(0.0, 0.3));
    let (first, kind) = (draw.below(count - span + 1), draw.below(3));
    for section in &mut ladder.sections[first..first + span] {
        let [ground, series, inductance] = match kind {
            // Radial buckling, a change of disc spacing, and a collapse that disorders everything.
            0 => [signed, 0.0, -signed * of_inductance],
            1 => [0.0, 2.0 * signed, signed * of_inductance],
            _ => [0.7, 1.0, 0.25].map(|share| size * share * draw.uniform(-1.0, 1.0)),
        };
        section.ground_farad *= ground.exp();
        section.series_farad *= series.exp();
        section.henry *= inductance.exp();
    }
    if let Some(winding) = ladder.core.other_winding.as_mut().filter(|_| draw.chance(0.5)) {
        winding.leakage_henry *= (size * draw.uniform(-0.2, 0.2)).exp();
        winding.farad *= (size * draw.uniform(-0.3, 0.3)).exp();
    }
}

fn short(ladder: &Ladder, dip_ohm: f64, draw: &mut Draw) -> Short {
    let section = draw.below(ladder.sections.len());
    // A short loads the core, so it shows before the winding's own resonances do, even in a small one.
    let scale_ohm = dip_ohm.min(TAU * 5e3 * ladder.core.henry);
    // Seen from the terminals, a resistance across one section grows by the turns ratio squared.
    let referred_ohm = if draw.chance(0.2) { 0.0 } else { scale_ohm * draw.log(1e-3, 15.0) };
    let loop_share = if draw.chance(0.6) { draw.log(0.003, 0.1) } else { draw.log(0.1, 10.0) };
    Short {
        section,
        ohm: referred_ohm / (ladder.sections.len() as f64).powi(2),
        henry: ladder.sections[section].henry * loop_share,
    }
}
