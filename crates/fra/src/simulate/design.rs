//! Healthy windings, from the low-voltage side of a distribution unit to a generator transformer.

use super::draw::Draw;
use super::ladder::{Core, FarLimb, Ladder, OtherWinding, Section};

pub(super) fn winding(draw: &mut Draw) -> Ladder {
    let least_henry = draw.one_of(&[1e-4, 3e-3, 0.5, 0.5, 0.5]);
    let core_henry = draw.log(least_henry, 300.0);
    let air_henry = core_henry / draw.log(4.0, 600.0);
    let ground_farad = draw.log(0.2e-9, 10e-9);
    let mut sections = sections(draw, air_henry, ground_farad);
    let joint = draw.below(sections.len());
    if let Some(before) = joint.checked_sub(1) {
        sections[before].coupling = 0.0;
    }
    Ladder {
        sections,
        core: core(draw, core_henry, air_henry, ground_farad),
        copper_hz: draw.log(2.0, 200.0),
        quality: draw.log(4.0, 80.0),
        dielectric_loss_tangent: draw.log(0.003, 0.04),
        bushing_farad: draw.log(20e-12, 1e-9),
        lead_henry: draw.log(0.1e-6, 1.5e-6),
        source_ohm: draw.one_of(&[0.1, 50.0]),
        joint,
        joint_ohm: 0.0,
        short: None,
    }
}

fn sections(draw: &mut Draw, air_henry: f64, ground_farad: f64) -> Vec<Section> {
    let count = draw.log(5.0, 40.0) as i32;
    let n = f64::from(count);
    // √(Cg/Cs): small for an interleaved winding, large for plain discs.
    let alpha = draw.log(1.5, 50.0);
    let coupling = (-draw.log(1.5, 15.0) / n).exp();
    let mutual: f64 = (1..count).map(|apart| f64::from(count - apart) * coupling.powi(apart)).sum();
    let section = |_| Section {
        henry: air_henry / (n + 2.0 * mutual) * draw.wobble(0.06),
        coupling,
        series_farad: ground_farad / (alpha * alpha) * n * draw.wobble(0.06),
        ground_farad: ground_farad / n * draw.wobble(0.06),
    };
    (0..count).map(section).collect()
}

fn core(draw: &mut Draw, henry: f64, air_henry: f64, ground_farad: f64) -> Core {
    let other_winding = draw.chance(0.65).then(|| OtherWinding {
        leakage_henry: air_henry * draw.log(0.1, 1.0),
        farad: ground_farad * draw.log(0.02, 3.0),
        quality: draw.log(3.0, 30.0),
    });
    let far_limb = (other_winding.is_some() && draw.chance(0.4)).then(|| FarLimb {
        share: draw.uniform(0.2, 0.5),
        farad: ground_farad * draw.log(0.3, 5.0),
    });
    Core {
        henry,
        eddy_hz: draw.log(500.0, 200e3),
        loss_tangent: draw.log(0.01, 0.2),
        other_winding,
        far_limb,
        shorted_winding_henry: draw.chance(0.06).then_some(0.3 * air_henry),
    }
}
