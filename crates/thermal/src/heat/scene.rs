//! A picture's temperatures made ready for judging, with the levels of its air and its equipment.

use ndarray::{ArrayView2, Axis};
use trafodiag_diagnosis::{Error, Result};

use super::plane::{Plane, hottest, quantile, sampled};
use super::sensor::{WARMEST_AIR, without_stuck_pixels};
use crate::region::{HotSpot, Region};

/// A table with fewer pixels along a side is a handful of readings, in which no shape can be seen.
const SHORTEST_SIDE: usize = 16;
/// What is less than this above the air, K, is not told from it.
pub(super) const WARM: f32 = 3.0;
/// Warm parts are wide when they fill this share of the frame. Smaller ones may be the very fault
/// that is looked for.
pub(super) const LEAST_BODY_SHARE: f32 = 0.025;
/// No temperature is lower, or in a picture higher, °C.
const POSSIBLE: std::ops::RangeInclusive<f32> = -273.15..=1e9;
/// The air is looked for in so many bands of rows.
const BANDS: usize = 8;

/// Temperatures without stuck pixels, with the levels of the air and of the equipment.
#[derive(Clone, Debug)]
pub(crate) struct Scene {
    pub celsius: Plane,
    /// The temperature of the surroundings, °C, which stands for the air's.
    pub air: f32,
    /// The temperature of the wide warm parts, such as the tank, °C.
    pub body: f32,
    /// Whether there are such parts. If not, `body` is that of whatever is warm.
    pub has_body: bool,
}

impl Scene {
    /// The air's temperature is estimated unless it is given.
    pub fn new(celsius: ArrayView2<f32>, air: Option<f32>) -> Self {
        let has_shapes = celsius.nrows().min(celsius.ncols()) >= SHORTEST_SIDE;
        let celsius = if has_shapes { without_stuck_pixels(celsius) } else { celsius.to_owned() };
        let sample = sampled(&celsius);
        let top = quantile(sample.iter().copied(), 0.99).expect("a picture has pixels");
        let air = air.unwrap_or_else(|| surroundings(sample, top));
        let least = air + WARM.max(0.2 * (top - air));
        let warm = sample.iter().copied().filter(|&value| value > least);
        let has_body = warm.clone().count() as f32 >= LEAST_BODY_SHARE * sample.len() as f32;
        Self { air, has_body, body: quantile(warm, 0.75).unwrap_or(air), celsius }
    }

    pub fn shape(&self) -> (usize, usize) {
        self.celsius.dim()
    }

    pub fn shorter_side(&self) -> usize {
        self.celsius.nrows().min(self.celsius.ncols())
    }

    pub fn has_shapes(&self) -> bool {
        self.shorter_side() >= SHORTEST_SIDE
    }

    /// How far the wide warm parts are above the air, K.
    pub fn body_rise(&self) -> f32 {
        self.body - self.air
    }

    /// Whether the place has the tank above it and is no hotter, as a radiator or a valve has.
    pub fn is_under_the_tank(&self, place: HotSpot) -> bool {
        let level = self.air + 0.8 * self.body_rise();
        let is_tank = |y: usize| self.celsius[[y, place.x]] > level.max(place.celsius - WARM);
        // The place's own top is passed first.
        let above = (0..place.y).rev().skip_while(|&y| is_tank(y));
        above.filter(|&y| is_tank(y)).count() > self.shape().0 / 40
    }

    /// The hottest pixel of a region inside the frame.
    pub fn hot_spot(&self, region: Region) -> HotSpot {
        let (y, x) = hottest(self.celsius.view(), region);
        HotSpot { celsius: self.celsius[[y, x]], x, y }
    }
}

/// The cool end of the lowest band of rows that shows more than equipment. The sky reads far
/// colder than the air, while the ground and what stands on it are close to it.
fn surroundings(celsius: ArrayView2<f32>, top: f32) -> f32 {
    let cool_end = |band: ArrayView2<f32>| quantile(band.iter().copied(), 0.1);
    let bands = celsius.axis_chunks_iter(Axis(0), celsius.nrows().div_ceil(BANDS));
    let lowest = bands.rev().filter_map(cool_end).find(|&low| low <= WARMEST_AIR.min(top - WARM));
    lowest.or_else(|| cool_end(celsius)).unwrap_or(top)
}

/// Refuses a matrix that is empty, or holds what is no temperature in °C.
pub(crate) fn require_temperatures(celsius: ArrayView2<f32>) -> Result<()> {
    require_within(celsius, POSSIBLE, "a temperature in °C")
}

/// Refuses a matrix that is empty or has a value outside `range`, and names the first such place.
pub(crate) fn require_within(
    plane: ArrayView2<f32>,
    range: std::ops::RangeInclusive<f32>,
    needed: &str,
) -> Result<()> {
    if plane.is_empty() {
        return Err(Error::unsuitable("a picture without pixels", "at least one"));
    }
    match plane.iter().enumerate().find(|(_, value)| !range.contains(value)) {
        Some((index, value)) => {
            let (row, column) = (index / plane.ncols() + 1, index % plane.ncols() + 1);
            Err(Error::unsuitable(format!("{value} in row {row}, column {column}"), needed))
        }
        None => Ok(()),
    }
}
