//! Like parts in one picture, such as the three bushings of a winding.

use super::outline::{Outlines, Sketch};
use super::plane::{Pixel, patches, quantile, without_details};
use super::scene::{Scene, WARM};
use super::spots::Spot;
use crate::region::{HotSpot, Region};

/// Outlines that correlate at least this well are of like parts.
const LEAST_LIKENESS: f32 = 0.62;
/// Phases come in threes, with a neutral or a second winding at most. What repeats more often is
/// a rib or a straight edge.
const OTHERS: std::ops::RangeInclusive<usize> = 2..=5;
/// Like parts stand side by side or one above another, within this share of the frame.
const OUT_OF_LINE: f32 = 0.15;
/// A post, such as a bushing, is at least as tall as the frame's height over this.
const SHORTEST_POST: usize = 10;
/// It is at most as wide as the frame's width over this.
const WIDEST_POST: usize = 6;
const MOST_POSTS: usize = 8;

/// How like parts stand.
#[derive(Clone, Copy)]
enum Line {
    Row,
    Column,
}

/// Finds the parts that look like a given one.
pub(crate) struct LikeParts<'a> {
    scene: &'a Scene,
    outlines: Outlines,
}

impl<'a> LikeParts<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        Self { scene, outlines: Sketch::of(scene).softened().outlines(1.0, 1.0) }
    }

    /// The hottest pixel of the same place on a like part.
    pub fn of_spot(&self, spot: &Spot) -> Option<HotSpot> {
        // The window takes in what the spot sits on, whose shape tells a terminal from a bolt.
        let (core, shape) = (spot.core, self.scene.shape());
        let margin = core.width.max(core.height).clamp(shape.1 / 16, shape.1 / 10);
        [Line::Row, Line::Column].into_iter().find_map(|line| {
            let shifts = self.shifts(core.grown(margin, shape), core, line).into_iter();
            let places = shifts.filter_map(|shift| core.shifted(shift, shape));
            self.yardstick(places.map(|place| self.scene.hot_spot(place)))
        })
    }

    /// Each upright, slender part that has like parts: its temperature, and theirs.
    pub fn posts(&self) -> Vec<(HotSpot, HotSpot)> {
        let (scene, shape) = (self.scene, self.scene.shape());
        let wide = without_details(&scene.celsius, (0, shape.1 / WIDEST_POST / 2));
        let relief = &scene.celsius - &wide.mapv(|wide| wide.max(scene.air));
        // The ragged rim of the lid would join a bushing to the tank's corner.
        let slender =
            without_details(&relief, (shape.0 / SHORTEST_POST / 4, 0)).mapv(|relief| relief > WARM);
        let posts = patches(slender).into_iter().filter_map(|pixels| {
            let bounds = Region::around(pixels.iter().copied())?;
            let upright = bounds.height >= (2 * bounds.width).max(shape.0 / SHORTEST_POST);
            let own = self.level(&pixels, (0, 0))?;
            // A radiator may rightly be warmer than an idle one beside it.
            (upright && !scene.is_under_the_tank(HotSpot { y: bounds.y, ..own }))
                .then_some((pixels, bounds, own))
        });
        let compared = posts.take(MOST_POSTS).filter_map(|(pixels, bounds, own)| {
            let shifts =
                self.shifts(bounds.grown(shape.1 / 40 + 1, shape), bounds, Line::Row).into_iter();
            Some((own, self.yardstick(shifts.filter_map(|shift| self.level(&pixels, shift)))?))
        });
        compared.collect()
    }

    /// The pixel at the upper quartile of a part, which neither its blurred rim nor its terminal sways.
    fn level(&self, pixels: &[Pixel], (down, across): (isize, isize)) -> Option<HotSpot> {
        let moved = pixels.iter().filter_map(|&(y, x)| {
            let (y, x) = (y.checked_add_signed(down)?, x.checked_add_signed(across)?);
            Some(HotSpot { celsius: *self.scene.celsius.get((y, x))?, x, y })
        });
        let level = quantile(moved.clone().map(|pixel| pixel.celsius), 0.75)?;
        moved.into_iter().find(|pixel| pixel.celsius == level)
    }

    /// The second hottest of the like parts. The hottest may be faulty too, and the coolest may be
    /// an idle neutral, beside which every phase would look hot.
    fn yardstick(&self, others: impl Iterator<Item = HotSpot>) -> Option<HotSpot> {
        let mut others: Vec<_> =
            others.filter(|other| other.celsius > self.scene.air - WARM).collect();
        others.sort_by(|a, b| b.celsius.total_cmp(&a.celsius));
        OTHERS.contains(&others.len()).then(|| others[1])
    }

    /// The shifts, in the scene's pixels, that lay `window` on its likes. Those closer together
    /// than the size of `part` are one.
    fn shifts(&self, window: Region, part: Region, line: Line) -> Vec<(isize, isize)> {
        let (shape, small) = (self.scene.shape(), self.outlines.shape());
        let (window, part) = (window.rescaled(shape, small), part.rescaled(shape, small));
        let own = self.outlines.energy(window);
        let off_line = |y: usize, x: usize| match line {
            Line::Row => y.abs_diff(window.y) as f32 / small.0 as f32,
            Line::Column => x.abs_diff(window.x) as f32 / small.1 as f32,
        };
        let likeness = |(y, x): Pixel| {
            let product = self.outlines.product(window, &self.outlines, (y, x));
            // A like part has at least a share of this one's outline, which rules most places out.
            let other =
                (product > 0.25 * own).then(|| self.outlines.energy(Region { x, y, ..window }));
            (other.map_or(0.0, |other| product / (own * other).sqrt()), (y, x))
        };
        // The outlines are soft, so every second place is tried, and then those beside a near fit.
        let corners = (small.0 - window.height + 1, small.1 - window.width + 1);
        let tried = Region::whole(corners)
            .pixels()
            .filter(|&(y, x)| y % 2 == 0 && x % 2 == 0 && off_line(y, x) <= OUT_OF_LINE);
        let near = tried.filter(|&at| likeness(at).0 >= 0.75 * LEAST_LIKENESS);
        let mut fits: Vec<_> = near
            .flat_map(|at| Region::of_pixel(at).grown(1, corners).pixels())
            .map(likeness)
            .collect();
        fits.retain(|&(likeness, _)| likeness >= LEAST_LIKENESS);
        fits.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut distinct = vec![(window.y, window.x)];
        for (_, (y, x)) in fits {
            let apart = |at: &Pixel| {
                at.0.abs_diff(y) > part.height + 2 || at.1.abs_diff(x) > part.width + 2
            };
            if distinct.iter().all(apart) {
                distinct.push((y, x));
            }
        }
        let enlarge = shape.1 as f32 / small.1 as f32;
        let shift = |to: usize, from: usize| ((to as f32 - from as f32) * enlarge).round() as isize;
        distinct[1..].iter().map(|&(y, x)| (shift(y, window.y), shift(x, window.x))).collect()
    }
}
