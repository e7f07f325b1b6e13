//! What the detector gets wrong: stuck pixels, and temperatures beyond its range.

use ndarray::{ArrayView2, ArrayViewMut2};

use super::plane::{Pixel, Plane, neighbours, quantile};
use crate::region::Region;

/// A pixel that stands out by less than this, K, is left alone.
const LEAST_JUMP: f32 = 1.5;
/// A lens spreads at least this share of a real point's rise to the pixels beside it.
const LEAST_HALO: f32 = 0.25;
/// So many pixels must share an extreme value, and so many times as many as share the next.
/// A few must also touch, since rounded noise makes a few equal by chance.
const PILE: usize = 4;
const PILE_RATIO: usize = 3;
/// No camera's range ends below this, °C, so a table without noise may be level up there.
const LOWEST_RANGE_END: f32 = 80.0;
/// The warmest air, °C. A range that starts above it hides the surroundings.
pub(super) const WARMEST_AIR: f32 = 45.0;

/// The temperatures with each stuck pixel, or pair of them, replaced by its neighbours' median,
/// and each stuck row or column by the mean of those beside it.
pub(super) fn without_stuck_pixels(celsius: ArrayView2<f32>) -> Plane {
    let mut lines_mended = celsius.as_standard_layout().into_owned();
    mend_rows(lines_mended.view_mut());
    mend_rows(lines_mended.view_mut().reversed_axes());
    let (mut mended, celsius) = (lines_mended.clone(), lines_mended.view());
    let (height, width) = celsius.dim();
    for pixel @ (y, x) in (0..height).flat_map(|y| (0..width).map(move |x| (y, x))) {
        // Nearly every pixel is like both pixels beside it, which settles the matter cheaply.
        let alike = |other: usize| (celsius[pixel] - celsius[[y, other]]).abs() < LEAST_JUMP;
        if x > 0 && x + 1 < width && alike(x - 1) && alike(x + 1) {
            continue;
        }
        if [1.0, -1.0].into_iter().any(|sign| is_stuck(celsius, pixel, sign)) {
            let around = neighbours(pixel, celsius.dim()).map(|at| celsius[at]);
            mended[pixel] = quantile(around, 0.5).unwrap_or(celsius[pixel]);
        }
    }
    mended
}

/// A row is stuck when it stands out from both beside it nearly all across the frame.
fn mend_rows(mut celsius: ArrayViewMut2<f32>) {
    for y in 1..celsius.nrows() - 1 {
        let is_sound = |&x: &usize| {
            let (above, own, below) = (celsius[[y - 1, x]], celsius[[y, x]], celsius[[y + 1, x]]);
            (own - above.max(below)).max(above.min(below) - own) < LEAST_JUMP
        };
        if (0..celsius.ncols()).filter(is_sound).nth(celsius.ncols() / 20).is_none() {
            let mean = (&celsius.row(y - 1) + &celsius.row(y + 1)) / 2.0;
            celsius.row_mut(y).assign(&mean);
        }
    }
}

/// Whether the pixel stands out, upwards or downwards by `sign`, with no halo around it.
fn is_stuck(celsius: ArrayView2<f32>, pixel: Pixel, sign: f32) -> bool {
    let level = |at: Pixel| sign * celsius[at];
    let beside = second_highest(neighbours(pixel, celsius.dim()).map(level));
    let jump = level(pixel) - beside;
    if jump < LEAST_JUMP {
        return false;
    }
    let ring = Region::of_pixel(pixel).grown(2, celsius.dim()).pixels();
    let ring = ring.filter(|at| at.0.abs_diff(pixel.0) == 2 || at.1.abs_diff(pixel.1) == 2);
    beside - second_highest(ring.map(level)) < LEAST_HALO * jump
}

fn second_highest(values: impl Iterator<Item = f32>) -> f32 {
    let keep =
        |(first, second): (f32, f32), value: f32| (first.max(value), second.max(first.min(value)));
    values.fold((f32::MIN, f32::MIN), keep).1
}

/// Why the temperatures look cut off at the camera's range, if they do: pixels pile up on one
/// extreme value. A sky below the range is usual and hides nothing.
pub(crate) fn cut_off(celsius: ArrayView2<f32>) -> Option<String> {
    let (low, high) =
        celsius.fold((f32::MAX, f32::MIN), |(low, high), &v| (low.min(v), high.max(v)));
    let count = |level: f32| celsius.fold(0, |count, &value| count + usize::from(value == level));
    let pile = |extreme: f32, sign: f32| {
        let others = celsius.iter().filter(|&&value| value != extreme);
        let next = sign * others.map(|value| sign * value).reduce(f32::max)?;
        let pairs = celsius.iter().zip(celsius.iter().skip(1));
        let touching = || pairs.filter(|&pair| pair == (&extreme, &extreme)).count();
        let is_pile = |&pile: &usize| {
            pile > PILE_RATIO * count(next) && (pile >= 3 * PILE || touching() >= 2)
        };
        Some(count(extreme)).filter(|&pile| pile >= PILE).filter(is_pile)
    };
    let top = pile(high, 1.0).filter(|_| high >= LOWEST_RANGE_END || is_noisy(celsius, low, high));
    let bottom = || (low > WARMEST_AIR).then(|| pile(low, -1.0)).flatten();
    let (pixels, level, truth) = match top {
        Some(pixels) => (pixels, high, "hotter"),
        None => (bottom()?, low, "colder"),
    };
    Some(format!(
        "{pixels} pixels read exactly {level:.1} °C, so they are cut off at the camera's range and may be {truth}"
    ))
}

/// Whether most pixels between the extremes differ from the next, as a detector's do.
fn is_noisy(celsius: ArrayView2<f32>, low: f32, high: f32) -> bool {
    let pairs = celsius.iter().zip(celsius.iter().skip(1));
    let inside = pairs.filter(|&(&value, _)| value > low && value < high);
    inside.map(|(a, b)| if a == b { -1_i64 } else { 1 }).sum::<i64>() > 0
}
