//! A picture against its reference: aligned, brought to one day, and compared place by place.

use super::align::Alignment;
use super::expectation::{Expectation, Load};
use super::places::{Change, Places};
use super::plane::{Plane, resized};
use super::scene::{Scene, WARM};
use crate::region::Region;

/// Pictures in which more than this share of the warm parts has moved are of different views.
const MOST_MOVED: f32 = 0.005;

/// What two aligned pictures say together.
#[derive(Clone, Debug)]
pub(crate) struct Comparison {
    pub alignment: Alignment,
    pub changes: Vec<Change>,
    /// Today's rises over the air, over the reference's.
    pub gain: f32,
    /// The smallest rise that would have been found on the body, K.
    pub sensitivity: f32,
    /// The share of the warm parts that both pictures show, of the picture that has more outside.
    pub overlap: f32,
}

/// Compares the places inside `region`, or gives none if the pictures do not show the same view.
pub(crate) fn compare(
    picture: &Scene,
    reference: &Scene,
    load: Load,
    region: Region,
) -> Option<Comparison> {
    let alignment = Alignment::find(picture, reference)?;
    // The finer picture is brought down to the coarser, whose details are averaged with their ground.
    let pitch = alignment.pitch(picture.shape(), reference.shape());
    let coarser = |scene: &Scene, factor: f32| {
        let (factor, (height, width)) = (if factor < 0.8 { factor } else { 1.0 }, scene.shape());
        resized(
            &scene.celsius,
            [height, width].map(|side| 2.max((side as f32 * factor).round() as usize)).into(),
        )
    };
    let (now, earlier) = (coarser(picture, pitch), coarser(reference, 1.0 / pitch));
    let then = alignment.warp(&earlier, now.dim());

    let warm_pixels = |plane: &Plane, scene: &Scene, seen: &Plane| {
        let is_warm = |value: f32| value > scene.air + WARM.max(0.2 * scene.body_rise());
        let both = plane.iter().zip(seen).filter(|&(&own, seen)| is_warm(own) && !seen.is_nan());
        both.count() as f32
    };
    let area = alignment.pitch(now.dim(), earlier.dim()).powi(2);
    let overlap = f32::min(
        warm_pixels(&now, picture, &then) / warm_pixels(&now, picture, &now).max(1.0),
        area * warm_pixels(&then, reference, &then)
            / warm_pixels(&earlier, reference, &earlier).max(1.0),
    );

    let expectation = Expectation::new(picture, reference, &now, &then, load);
    let places = Places::new(picture, &now, &expectation, region);
    if places.moved_share() > MOST_MOVED {
        return None;
    }
    let mut changes = places.hot();
    changes.extend(places.cold());
    let sensitivity = places.least_change(picture.body);
    Some(Comparison { alignment, changes, gain: expectation.gain, sensitivity, overlap })
}
