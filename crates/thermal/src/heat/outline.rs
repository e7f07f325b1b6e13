//! The outlines in a picture, which stay the same whatever the weather and the load.

use ndarray::Axis;

use super::plane::{Pixel, Plane, resized};
use super::scene::Scene;
use crate::region::Region;

/// Outlines are never traced on more columns than this.
const FINEST: usize = 160;
/// A step of this share of the body's rise, or of this many K, gives half the full length.
const HALF_SHARE: f32 = 0.08;
const HALF_KELVIN: f32 = 1.0;

/// A scene made small, and without its sky, to trace outlines on at any size.
pub(super) struct Sketch {
    celsius: Plane,
    half_step: f32,
}

impl Sketch {
    pub fn of(scene: &Scene) -> Self {
        let (height, width) = scene.shape();
        let shrink = (height.max(width) as f32 / FINEST as f32).max(1.0);
        let shape = [height, width].map(|side| (side as f32 / shrink).round() as usize);
        Self {
            // Clouds are colder than the air, so this wipes them out.
            celsius: resized(&scene.celsius.mapv(|value| value.max(scene.air)), shape.into()),
            half_step: HALF_KELVIN.max(HALF_SHARE * scene.body_rise()),
        }
    }

    pub fn shape(&self) -> (usize, usize) {
        self.celsius.dim()
    }

    /// Blurred, and with faint steps counting in full, so that a cool bushing has the outline of a
    /// hot one however the pixels fall on their sheds.
    pub fn softened(mut self) -> Self {
        for axis in [Axis(0), Axis(1)] {
            for mut lane in self.celsius.lanes_mut(axis) {
                let before = lane.to_vec();
                for (value, three) in lane.iter_mut().skip(1).zip(before.windows(3)) {
                    *value = (three[0] + 2.0 * three[1] + three[2]) / 4.0;
                }
            }
        }
        Self { half_step: HALF_KELVIN, ..self }
    }

    /// The outlines at the sketch's size times these factors, down and across.
    pub fn outlines(&self, down: f32, across: f32) -> Outlines {
        let scaled = |side: usize, factor: f32| (side as f32 * factor).round() as usize;
        let (height, width) = self.shape();
        let plane = resized(&self.celsius, (scaled(height, down), scaled(width, across)));
        let (height, width) = plane.dim();
        let slope = |(y, x): Pixel| {
            let down = plane[[(y + 1).min(height - 1), x]] - plane[[y.saturating_sub(1), x]];
            let across = plane[[y, (x + 1).min(width - 1)]] - plane[[y, x.saturating_sub(1)]];
            let length = (down * down + across * across).sqrt() + self.half_step;
            [down / length, across / length]
        };
        Outlines {
            slopes: Region::whole(plane.dim()).pixels().map(slope).collect(),
            shape: plane.dim(),
        }
    }
}

/// At each pixel, the direction in which the temperature rises, with a length that nears 1 for
/// any clear step. So a hot part has the outline of a cool one.
pub(super) struct Outlines {
    /// Down and across, row by row.
    slopes: Vec<[f32; 2]>,
    shape: (usize, usize),
}

impl Outlines {
    pub fn shape(&self) -> (usize, usize) {
        self.shape
    }

    /// The slopes down and across, each as a plane.
    pub fn planes(&self) -> [Plane; 2] {
        [0, 1].map(|axis| {
            Plane::from_shape_fn(self.shape, |(y, x)| self.slopes[y * self.shape.1 + x][axis])
        })
    }

    /// The sum of the products of `window` here and of its like at `corner` in `other`.
    pub fn product(&self, window: Region, other: &Self, corner: Pixel) -> f32 {
        let (mut lanes, mut rest) = ([0.0_f32; 8], 0.0);
        for row in 0..window.height {
            let ours = self.run((window.y + row, window.x), window.width).as_chunks::<8>();
            let theirs = other.run((corner.0 + row, corner.1), window.width).as_chunks::<8>();
            for (a, b) in ours.0.iter().zip(theirs.0) {
                lanes = std::array::from_fn(|lane| lanes[lane] + a[lane] * b[lane]);
            }
            rest += ours.1.iter().zip(theirs.1).map(|(a, b)| a * b).sum::<f32>();
        }
        rest + lanes.iter().sum::<f32>()
    }

    pub fn energy(&self, window: Region) -> f32 {
        self.product(window, self, (window.y, window.x))
    }

    fn run(&self, (y, x): Pixel, pixels: usize) -> &[f32] {
        self.slopes[y * self.shape.1 + x..][..pixels].as_flattened()
    }
}
