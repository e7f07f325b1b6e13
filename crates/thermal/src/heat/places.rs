//! Today's temperatures beside the expected ones: which places are hot, and which are cold.

use ndarray::Zip;

use super::expectation::Expectation;
use super::plane::{
    Pixel, Plane, edge_width, held, highest_near, patches, quantile, sampled, without_details,
};
use super::scene::{Scene, WARM};
use crate::region::{HotSpot, Region};

/// Two pictures differ by this much, K, through the camera's accuracy alone.
const CAMERA_ACCURACY: f32 = 2.0;
/// A change must also exceed this share of the place's rise, which emissivity and wind sway.
const SHARE_OF_RISE: f32 = 0.06;
/// It must exceed so many deviations of the other places too, but those count for at most this, K.
const DEVIATIONS: f32 = 3.0;
const MOST_SCATTER: f32 = 5.0;
/// Sun and wind warm whole faces, so a wide change must exceed this, K, and this share of the rise.
const WIDE_CHANGE: f32 = 5.0;
const WIDE_SHARE_OF_RISE: f32 = 0.15;
/// A small warm detail reads higher by up to this share of itself when the focus is better.
const FOCUS: f32 = 0.4;
/// A place is cold when it has lost this share of its rise, over this share of the frame.
const COLD_LOSS: f32 = 0.3;
const COLD_AREA: f32 = 0.003;
/// Only a part with this share of the body's rise is warmed by flowing oil.
const OIL_FILLED: f32 = 0.4;
/// A change in the surroundings counts only if it is no larger than this share of the frame.
const SMALL_AREA: f32 = 0.012;

/// A place whose temperature is not the expected one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Change {
    pub place: HotSpot,
    /// Above what was expected, K; negative for a cold place.
    pub kelvin: f32,
}

/// Today's temperatures beside the expected ones.
pub(super) struct Places<'a> {
    scene: &'a Scene,
    now: &'a Plane,
    expectation: &'a Expectation,
    region: Region,
    /// How many pixels an outline may be off, since no alignment is exact and the focus differs.
    slack: usize,
    /// What sound places differ by, K.
    scatter: f32,
}

impl<'a> Places<'a> {
    pub fn new(
        scene: &'a Scene,
        now: &'a Plane,
        expectation: &'a Expectation,
        region: Region,
    ) -> Self {
        let pairs = sampled(now).into_iter().zip(sampled(&expectation.celsius));
        let warm = pairs.filter(|&(_, &expected)| expected > scene.air + WARM);
        let median = quantile(warm.map(|(now, expected)| (now - expected).abs()), 0.5);
        // The median of a normal variable's size is 0.675 deviations.
        let scatter = (DEVIATIONS * median.unwrap_or(0.0) / 0.675).min(MOST_SCATTER);
        let region = region.rescaled(scene.shape(), now.dim());
        let defocus = (edge_width(now) - edge_width(&expectation.celsius)).abs();
        let slack = 1 + (now.ncols() / 200).max((defocus / 2.0 + 0.25) as usize);
        Self { scene, now, expectation, region, slack, scatter }
    }

    /// The smallest change that counts at a place of this expected temperature, K.
    pub fn least_change(&self, expected: f32) -> f32 {
        let sway = SHARE_OF_RISE * (expected - self.scene.air);
        CAMERA_ACCURACY.max(self.scatter).max(sway) + self.expectation.uncertainty / 2.0
    }

    fn least_wide_change(&self) -> f32 {
        WIDE_CHANGE.max(WIDE_SHARE_OF_RISE * self.scene.body_rise())
            + self.expectation.uncertainty / 2.0
    }

    /// The smaller of two shares of the warm parts: those that stand where the reference had only
    /// air, and those that have left only air. A fault does one or the other, and another view both.
    pub fn moved_share(&self) -> f32 {
        let (air, expected) = (self.scene.air, &self.expectation.celsius);
        let warm = air + WARM.max(0.15 * self.scene.body_rise());
        let only_in = |one: &Plane, other: &Plane| {
            let other = other.mapv(|value| if value.is_nan() { f32::MAX } else { value });
            let near = highest_near(&other, (self.slack, self.slack));
            // Warm ground or a gradient has no rim, and is no part.
            let beside = highest_near(&-one, (2 * self.slack, 2 * self.slack));
            let is_moved = |own: f32, near: f32, beside: f32| {
                own > warm && near.max(-beside) - air < (own - air) / 3.0
            };
            Zip::from(one).and(&near).and(&beside).fold(0, |count, &own, &near, &beside| {
                count + usize::from(is_moved(own, near, beside))
            })
        };
        let all = self.now.iter().filter(|&&value| value > warm).count().max(1);
        only_in(self.now, expected).min(only_in(expected, self.now)) as f32 / all as f32
    }

    /// The places that are hotter than expected.
    pub fn hot(&self) -> Vec<Change> {
        let (air, near) = (self.scene.air, (self.slack, self.slack));
        // Whatever the sky did, it is no warmer than the air. Next to what the reference does not
        // show, anything may be expected.
        let expected = self.expectation.celsius.mapv(|value| value.max(air));
        let broad = without_details(&expected, near);
        let sharpest = Zip::from(&expected).and(&broad).and(&self.expectation.celsius).map_collect(
            |own, broad, seen| if seen.is_nan() { f32::MAX } else { own + FOCUS * (own - broad) },
        );
        let highest = highest_near(&sharpest, near);
        let finest = usize::from(self.now.ncols() >= 200);
        let excess = held(&without_details(&(self.now - &highest), (finest, finest)));
        let marked = Zip::indexed(&excess).and(&highest).map_collect(|at, &excess, &highest| {
            excess > self.least_change(highest) && self.region.holds(at)
        });
        let changes = patches(marked).into_iter().filter_map(|patch| {
            let peak = *patch.iter().max_by(|&&a, &&b| excess[a].total_cmp(&excess[b]))?;
            let core = patch.iter().filter(|&&at| excess[at] > excess[peak] / 2.0).count();
            let is_small = core as f32 <= SMALL_AREA * self.now.len() as f32;
            let is_local =
                excess[peak] - self.drift_around(peak) > self.least_change(highest[peak]);
            let is_wide = excess[peak] > self.least_wide_change();
            // A sunlit wall, or a cooler that was idle then, is large and was as cool as the air.
            let is_equipment =
                highest[peak] > air + WARM || self.now[peak] > self.scene.body + WIDE_CHANGE;
            (is_small && is_local || is_wide && is_equipment).then(|| {
                let block = Region { x: peak.1, y: peak.0, width: 2, height: 2 };
                let place = self.scene.hot_spot(block.rescaled(self.now.dim(), self.scene.shape()));
                let usual = block.pixels().map(|at| expected[at]).fold(air, f32::max);
                let rise = block.pixels().map(|at| self.now[at]).fold(air, f32::max) - usual;
                Change { place, kelvin: rise }
            })
        });
        changes.collect()
    }

    /// How much warmer than expected the whole neighbourhood of a pixel is, K.
    fn drift_around(&self, pixel: Pixel) -> f32 {
        let window = Region::of_pixel(pixel).grown(self.now.ncols() / 12, self.now.dim());
        let (now, expected) = (self.now, &self.expectation.celsius);
        let step = 1 + window.width * window.height / 1000;
        let seen = window.pixels().step_by(step).filter(|&at| expected[at] > self.scene.air - WARM);
        quantile(seen.map(|at| now[at] - expected[at]), 0.5).unwrap_or(0.0).max(0.0)
    }

    /// The oil-filled places that have lost their heat.
    pub fn cold(&self) -> Vec<Change> {
        let (scene, near) = (self.scene, (self.slack, self.slack));
        let (expected, warmest) = (&self.expectation.celsius, highest_near(self.now, near));
        let lost = Zip::indexed(expected).and(&warmest).map_collect(|at, &expected, &warmest| {
            let loss = expected - warmest.max(scene.air);
            let is_cold = loss > WIDE_CHANGE.max(COLD_LOSS * (expected - scene.air));
            // What was far hotter than the body and is not now has been repaired.
            let was_sound = expected < scene.body + WIDE_CHANGE.max(0.25 * scene.body_rise());
            let held_oil = expected > scene.air + OIL_FILLED * scene.body_rise();
            if is_cold && was_sound && held_oil && self.region.holds(at) { loss } else { 0.0 }
        });
        // A radiator's fins are one place, though the gaps between them were never warm.
        let joined = highest_near(&lost, near).mapv(|loss| loss > 0.0);
        let changes = patches(joined).into_iter().filter_map(|mut patch| {
            patch.retain(|&at| lost[at] > 0.0);
            let bounds = Region::around(patch.iter().copied())?;
            let is_sliver = bounds.width.min(bounds.height) <= 2 * self.slack + 1;
            if is_sliver || (patch.len() as f32) < COLD_AREA * self.now.len() as f32 {
                return None;
            }
            let centre = (bounds.y + bounds.height / 2, bounds.x + bounds.width / 2);
            let at =
                *patch.iter().min_by_key(|at| at.0.abs_diff(centre.0) + at.1.abs_diff(centre.1))?;
            let place =
                scene.hot_spot(Region::of_pixel(at).rescaled(self.now.dim(), scene.shape()));
            Some(Change { place, kelvin: self.now[at] - expected[at] })
        });
        changes.collect()
    }
}
