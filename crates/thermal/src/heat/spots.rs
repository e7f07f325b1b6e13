//! Local hot spots: small places that stand above what they are attached to.

use super::plane::neighbours;
use super::scene::Scene;
use crate::region::{HotSpot, Region};

/// A spot stands at least this far above its base, K.
const LEAST_PROMINENCE: f32 = 4.0;
/// A place that is longer than the frame's shorter side over this is a part and not a spot.
const LONGEST: usize = 3;
/// The core of a spot is the top third of its prominence.
const CORE: f32 = 1.0 / 3.0;
/// A small core has at most the area of a square whose side is the frame's shorter side over this.
const SMALL_SQUARE: usize = 10;
/// It is also no longer than the frame's shorter side over this.
const SMALL_LENGTH: usize = 6;
/// A larger core is a spot only if it is this much hotter than the wide warm parts, K. Otherwise
/// it is one of them, such as a radiator or a distant tank.
const OVER_THE_BODY: f32 = 15.0;
/// The most spots that are kept of one picture.
const MOST_SPOTS: usize = 12;

/// A place that is hotter than all around it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spot {
    pub peak: HotSpot,
    /// The temperature at which it joins something large, or else the air's, °C.
    pub base: f32,
    /// The rectangle around its hottest pixels.
    pub core: Region,
}

impl Spot {
    /// How far it stands above what it is attached to, K.
    pub fn prominence(&self) -> f32 {
        self.peak.celsius - self.base
    }
}

/// Pixels that touch and are all hotter than the level reached so far.
#[derive(Clone, Copy)]
struct Island {
    /// The island that this one has become part of, or itself.
    parent: usize,
    peak: HotSpot,
    bounds: Region,
}

/// The spots whose peaks lie in `region`, the most prominent first.
///
/// The level is lowered from the hottest pixel to the air, and islands appear and grow. One that
/// is still small when it joins something large was a spot, and that level is its base. So a
/// terminal is measured from its bushing and not from the sky behind it.
pub(crate) fn find(scene: &Scene, region: Region) -> Vec<Spot> {
    /// The owner of a pixel that the level has not reached yet.
    const UNSEEN: usize = usize::MAX;
    let longest = scene.shorter_side() / LONGEST;
    let is_small = |bounds: Region| bounds.width.max(bounds.height) <= longest;
    let warm = scene.celsius.indexed_iter().filter(|&(_, &celsius)| celsius > scene.air + 1.0);
    let mut pixels: Vec<_> = warm.map(|((y, x), &celsius)| (celsius, y as u32, x as u32)).collect();
    pixels.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));

    let mut owners = ndarray::Array2::from_elem(scene.shape(), UNSEEN);
    let (mut islands, mut ended) = (Vec::<Island>::new(), Vec::new());
    for (celsius, y, x) in pixels {
        let pixel @ (y, x) = (y as usize, x as usize);
        let mut own = UNSEEN;
        for at in neighbours(pixel, scene.shape()).filter(|&at| owners[at] != UNSEEN) {
            let other = root(&mut islands, owners[at]);
            if other == own {
                continue;
            }
            // Islands are numbered as they appear, so the lower number has the higher peak.
            let (higher, lower) = (own.min(other), own.max(other));
            let joined = [Some(higher), Some(lower).filter(|&lower| lower != UNSEEN)];
            let joined = joined.into_iter().flatten().map(|island| islands[island]);
            let bounds =
                joined.clone().fold(Region::of_pixel(pixel), |all, one| all.with(one.bounds));
            if !is_small(bounds) {
                ended.extend(joined.filter(|one| is_small(one.bounds)).map(|one| (one, celsius)));
            }
            islands[higher].bounds = bounds;
            if lower != UNSEEN {
                islands[lower].parent = higher;
            }
            own = higher;
        }
        if own == UNSEEN {
            own = islands.len();
            let (peak, bounds) = (HotSpot { celsius, x, y }, Region::of_pixel(pixel));
            islands.push(Island { parent: own, peak, bounds });
        }
        owners[pixel] = own;
    }
    let alone =
        islands.iter().enumerate().filter(|(n, one)| one.parent == *n && is_small(one.bounds));
    ended.extend(alone.map(|(_, &island)| (island, scene.air)));

    ended.retain(|(island, base)| {
        island.peak.celsius - base >= LEAST_PROMINENCE && region.holds(island.peak.pixel())
    });
    let mut spots: Vec<_> =
        ended.into_iter().filter_map(|(one, base)| spot(scene, one, base)).collect();
    spots.sort_by(|a, b| b.prominence().total_cmp(&a.prominence()));
    spots.truncate(MOST_SPOTS);
    spots
}

fn root(islands: &mut [Island], mut island: usize) -> usize {
    while islands[island].parent != island {
        islands[island].parent = islands[islands[island].parent].parent;
        island = islands[island].parent;
    }
    island
}

/// The island as a spot, unless it has the size and the temperature of an ordinary part.
fn spot(scene: &Scene, Island { peak, bounds, .. }: Island, base: f32) -> Option<Spot> {
    let level = peak.celsius - CORE * (peak.celsius - base);
    let hot = bounds.pixels().filter(|&at| scene.celsius[at] >= level);
    let (core, area, side) = (Region::around(hot.clone())?, hot.count(), scene.shorter_side());
    let small = area <= (side / SMALL_SQUARE).max(3).pow(2)
        && core.width.max(core.height) <= (side / SMALL_LENGTH).max(3);
    (small && !scene.is_under_the_tank(HotSpot { y: core.y, ..peak })
        || peak.celsius > scene.body + OVER_THE_BODY)
        .then_some(Spot { peak, base, core })
}
