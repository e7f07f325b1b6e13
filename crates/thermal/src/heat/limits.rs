//! What one picture shows without any other: hot spots, unlike phases, and sheer heat.

use super::anomaly::{Anomaly, HeatSign};
use super::like_parts::LikeParts;
use super::scene::{Scene, WARM};
use super::spots::{self, Spot};
use crate::grade::HeatGrade;
use crate::region::Region;

/// No outer part of an oil-filled transformer may be hotter, °C.
pub(crate) const HOTTEST_PART: f32 = 105.0;
/// A tank at full load is up to 65 K above the air. It counts as hot from this rise, K.
const FULL_LOAD_RISE: f32 = 70.0;
/// A cold sky can make a rise look larger, so a hot tank must also be above this, °C.
const HOT_TANK: f32 = 90.0;
/// Within one picture, the angle of view and the sun make like parts differ by less than this, K.
pub(super) const UNLIKE: f32 = 4.0;
/// A spot is graded by its rise over the air if it makes this share of that rise itself, or this
/// many K. Otherwise the rise is that of the tank on which it sits.
const OWN_SHARE: f32 = 0.25;
const OWN_KELVIN: f32 = 10.0;
/// A sound terminal can stand this far above its bushing, K.
const MODEST: f32 = 15.0;
/// A small part that stands alone, and is no hotter than the tank, may be a piece of the tank. It
/// counts from this rise over the air, K, unless the air reads colder than this, °C, as a sky does.
const LONE_RISE: f32 = 21.0;
const SKY: f32 = -15.0;
/// It must also be no longer than the frame's shorter side over this, which a conservator is.
const LONE_SIZE: usize = 12;

/// The anomalies inside `region` that need no other picture. If another picture of the view
/// `is_compared`, a modest spot is left to that comparison, which knows whether it is new.
pub(super) fn anomalies(scene: &Scene, region: Region, is_compared: bool) -> Vec<Anomaly> {
    let mut found = Vec::new();
    let hottest = scene.hot_spot(region);
    if hottest.celsius > HOTTEST_PART {
        found.push(Anomaly::new(hottest, HeatSign::OverLimit, hottest.celsius - HOTTEST_PART));
    }
    if !scene.has_shapes() {
        return found;
    }
    let like_parts = LikeParts::new(scene);
    let mut unlike = like_parts.posts();
    for spot in spots::find(scene, region) {
        let like = like_parts.of_spot(&spot);
        unlike.extend(like.map(|like| (spot.peak, like)));
        let is_usual = like.is_some() || is_compared;
        found.extend(over_air(scene, &spot).filter(|_| !is_usual || spot.prominence() > MODEST));
    }
    unlike.retain(|(own, like)| own.celsius - like.celsius >= UNLIKE && region.holds(own.pixel()));
    found.extend(
        unlike.iter().map(|(own, like)| {
            Anomaly::new(*own, HeatSign::OverLikePart, own.celsius - like.celsius)
        }),
    );
    if found.is_empty()
        && scene.body_rise() > FULL_LOAD_RISE
        && scene.body.min(hottest.celsius) > HOT_TANK
    {
        found.push(Anomaly::new(hottest, HeatSign::HotTank, hottest.celsius - scene.air));
    }
    found
}

fn over_air(scene: &Scene, spot: &Spot) -> Option<Anomaly> {
    let (rise, own) = (spot.peak.celsius - scene.air, spot.prominence());
    let anomaly = Anomaly::new(spot.peak, HeatSign::OverAir, rise);
    if anomaly.grade < HeatGrade::ProbableDefect || own < OWN_KELVIN.min(OWN_SHARE * rise) {
        return None;
    }
    let stands_alone = spot.base < scene.air + WARM;
    if stands_alone && scene.has_body && spot.peak.celsius < scene.body + UNLIKE {
        let is_tiny = spot.core.width.max(spot.core.height) <= scene.shorter_side() / LONE_SIZE;
        let counts = is_tiny
            && rise >= LONE_RISE
            && scene.air > SKY
            && spot.peak.celsius < scene.body - UNLIKE;
        return counts.then(|| anomaly.at_most(HeatGrade::ProbableDefect));
    }
    Some(if own > MODEST { anomaly } else { anomaly.at_most(HeatGrade::ProbableDefect) })
}
