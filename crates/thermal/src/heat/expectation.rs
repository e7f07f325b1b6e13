//! What a reference's temperatures would be in today's air and under today's load.

use ndarray::{Array2, Zip};

use super::plane::{Plane, quantile, sampled};
use super::scene::{LEAST_BODY_SHARE, Scene, WARM};

/// The load is judged at this quantile of the warm parts. That is the tank, even if the radiators
/// are larger and cold, or a third of the body has become hot.
const LOAD_LEVEL: f32 = 0.6;
/// Parts do not follow the load and the weather in strict proportion. Together, all places of one
/// temperature may depart from it by this many K, and by these shares of the change in the body's
/// rise and in the air.
const LEEWAY: f32 = 2.0;
const LEEWAY_OF_RISE: f32 = 0.35;
const LEEWAY_OF_AIR: f32 = 0.15;
/// They may not lose more than this share of their rise, or cold radiators would explain themselves.
const MOST_LOSS: f32 = 0.25;
/// The reference's temperatures are sorted into so many levels, from its air to its body.
const LEVELS: usize = 12;
/// A level gets a departure of its own only if it fills this share of the frame. Terminals do not.
const LEAST_LEVEL_SHARE: f32 = 0.005;

/// Whether two pictures were taken under the same load.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Load {
    /// They were, as in one round, so a part that is warmer all over is at fault.
    Alike,
    /// It is not known, and is judged from the wide warm parts.
    Unknown,
}

/// The temperatures that a sound unit would show today.
pub(super) struct Expectation {
    /// In the picture's frame, °C, with NaN where the reference shows nothing.
    pub celsius: Plane,
    /// Today's rises over the air, over the reference's.
    pub gain: f32,
    /// How far the change of weather and load leaves a place's temperature open, K.
    pub uncertainty: f32,
}

impl Expectation {
    /// `now` and `then` are the temperatures of `picture` and `reference`, aligned.
    pub fn new(picture: &Scene, reference: &Scene, now: &Plane, then: &Plane, load: Load) -> Self {
        let rises = Zip::from(sampled(then)).and(sampled(now));
        let rises = rises.map_collect(|then, now| (then - reference.air, now - picture.air));
        let body = rises.iter().filter(|(then, _)| *then > WARM.max(reference.body_rise() / 2.0));
        let shows_load = body.clone().count() as f32 >= LEAST_BODY_SHARE * rises.len() as f32;
        let level = |of: fn(&(f32, f32)) -> f32| quantile(body.clone().map(of), LOAD_LEVEL);
        // The first is too high where a part has become hot, and the second where the radiators
        // follow the load more steeply than the tank.
        let by_level =
            level(|place| place.1).zip(level(|place| place.0)).map(|(now, then)| now / then);
        let by_place = level(|(then, now)| now / then);
        let gain = by_level.zip(by_place).map(|(one, other)| one.min(other));
        let gain = gain.filter(|_| shows_load && load == Load::Unknown).unwrap_or(1.0).max(0.0);

        let air = (picture.air - reference.air).abs();
        let uncertainty = match load {
            // The air was the same, so another reading of it comes from another background.
            Load::Alike => air,
            Load::Unknown => {
                LEEWAY_OF_RISE * (gain - 1.0).abs() * reference.body_rise() + LEEWAY_OF_AIR * air
            }
        };
        let step = reference.body_rise().max(WARM) / LEVELS as f32;
        let departures = departures(&rises, gain, step, LEEWAY + uncertainty);
        let celsius = then.mapv(|then| {
            let rise = then - reference.air;
            picture.air + gain * rise + interpolate(&departures, rise)
        });
        Self { celsius, gain, uncertainty }
    }
}

/// For each well-filled level of the reference: its rise, and how far its places are from
/// proportion today, within `leeway`.
fn departures(rises: &Array2<(f32, f32)>, gain: f32, step: f32, leeway: f32) -> Vec<(f32, f32)> {
    let mut levels = vec![Vec::new(); 2 * LEVELS];
    for &(then, now) in rises.iter().filter(|(then, _)| *then > WARM) {
        levels[((then / step) as usize).min(2 * LEVELS - 1)].push((then, now - gain * then));
    }
    levels.retain(|level| level.len() as f32 >= LEAST_LEVEL_SHARE * rises.len() as f32);
    let medians = levels.iter().filter_map(|level| {
        let rise = quantile(level.iter().map(|place| place.0), 0.5)?;
        let departure = quantile(level.iter().map(|place| place.1), 0.5)?;
        Some((rise, departure.clamp(-leeway.min(MOST_LOSS * gain * rise), leeway)))
    });
    std::iter::once((0.0, 0.0)).chain(medians).collect()
}

/// The line through `points`, which are sorted, and level beyond them.
fn interpolate(points: &[(f32, f32)], x: f32) -> f32 {
    let after = points.partition_point(|point| point.0 < x);
    let (low, high) = (points[after.saturating_sub(1)], points[after.min(points.len() - 1)]);
    if high.0 > low.0 { low.1 + (high.1 - low.1) * (x - low.0) / (high.0 - low.0) } else { low.1 }
}
