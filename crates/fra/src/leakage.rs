//! The leakage inductance in a short-circuit test.
//!
//! With the other winding shorted the core plays no part. At low frequencies the winding is then a
//! resistance R and the leakage inductance L in series with the instrument's resistance Z, and
//! 1/|H|² = (1 + R/Z)² + (2πfL/Z)². So the magnitudes alone give L, whatever the temperature did to R.

use trafodiag_features::fra::{Extremum, resonances};
use trafodiag_models::quantile;

use crate::overlap::Overlap;
use crate::statistics::moving_mean;

/// The slope is read until the trace has fallen by this much, in dB.
const DEEPEST_FALL_DB: f64 = 20.0;
/// It is read up to this share of the first anti-resonance, where capacitance adds 4% to it.
const SHARE_OF_DIP: f64 = 0.2;
const FEWEST_POINTS: usize = 4;

/// How the leakage inductance changed between the sweeps of a short-circuit test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LeakageChange {
    /// The change, in percent of the reference's inductance.
    pub percent: f64,
    /// The standard error of that change, in the same percent.
    pub error_percent: f64,
    /// The lowest and the highest frequency that it was read at, in Hz.
    pub range_hz: (f64, f64),
}

impl LeakageChange {
    /// `None` if the reference has no inductive slope with enough points on it.
    pub(crate) fn of(overlap: &Overlap) -> Option<Self> {
        let smooth = moving_mean(&overlap.reference_db, 2);
        let dip = resonances(&smooth, 3.0).find(|turn| turn.kind == Extremum::Dip);
        let top_hz = dip.map_or(f64::INFINITY, |dip| SHARE_OF_DIP * overlap.hz[dip.point]);
        let on_slope =
            |&(&hz, &db): &(&f64, &f64)| hz <= top_hz && db >= smooth[0] - DEEPEST_FALL_DB;
        let count = overlap.hz.iter().zip(&smooth).take_while(on_slope).count();
        let hz = &overlap.hz[..count];
        let [before, after] = [&overlap.reference_db, &overlap.trace_db]
            .map(|db| db[..count].iter().map(|db| 10_f64.powf(-db / 10.0)).collect::<Vec<_>>());
        let [resistive_before, resistive_after] = [&before, &after].map(|y| resistive_part(hz, y));

        // Where the resistance outweighs the reactance, the noise outweighs the change.
        let first =
            (0..count).position(|i| 10_f64.powf(-smooth[i] / 10.0) > 1.5 * resistive_before)?;
        let ratio = |i: usize| (after[i] - resistive_after) / (before[i] - resistive_before);
        let mut percents: Vec<f64> =
            (first..count).map(|i| 100.0 * (ratio(i).max(0.0).sqrt() - 1.0)).collect();
        if percents.len() < FEWEST_POINTS || percents.iter().any(|percent| !percent.is_finite()) {
            return None;
        }
        // The mains' hum spoils a few points, which do not move the median.
        let [low, percent, high] = [0.25, 0.5, 0.75].map(|share| quantile(&mut percents, share));
        let error_percent = 0.93 * (high - low) / (percents.len() as f64).sqrt();
        Some(Self { percent, error_percent, range_hz: (hz[first], hz[count - 1]) })
    }
}

/// The constant of the least-squares fit y = a + b·f², with each point's error relative to its y.
fn resistive_part(hz: &[f64], y: &[f64]) -> f64 {
    let [mut uu, mut uv, mut vv, mut u_sum, mut v_sum] = [0.0; 5];
    for (hz, y) in hz.iter().zip(y) {
        let (u, v) = (1.0 / y, hz * hz / y);
        (uu, uv, vv, u_sum, v_sum) = (uu + u * u, uv + u * v, vv + v * v, u_sum + u, v_sum + v);
    }
    ((u_sum * vv - v_sum * uv) / (uu * vv - uv * uv)).max(0.0)
}
