use std::ops::{Add, Mul};

use multiversion::multiversion;
use ndarray::ArrayView3;

use super::{not_finite, require_pixels};
use crate::{Error, Result};

const STATISTICS: [&str; 4] = ["mean", "standard deviation", "maximum", "minimum"];
/// A multiple of every channel count and of the vector widths, so that each lane stays in one
/// channel and a row needs no shuffling.
const LANES: usize = 48;
/// Keeps a lane's sum of squared bytes within 32 bits.
const WIDEST: usize = 500_000;

mod sealed {
    pub trait Sealed {}
    impl Sealed for u8 {}
    impl Sealed for f32 {}
}

/// A pixel's value in one channel: `u8` for colours, `f32` for temperatures and finer levels.
pub trait PixelValue: sealed::Sealed + Copy + PartialOrd + Into<f32> {
    /// Holds sums of squares.
    #[doc(hidden)]
    type Sum: Copy
        + Default
        + From<Self>
        + Into<f64>
        + Add<Output = Self::Sum>
        + Mul<Output = Self::Sum>;
    /// The lowest and the highest value.
    #[doc(hidden)]
    const RANGE: (Self, Self);
}

impl PixelValue for u8 {
    type Sum = u32;
    const RANGE: (Self, Self) = (Self::MIN, Self::MAX);
}

impl PixelValue for f32 {
    type Sum = f64;
    const RANGE: (Self, Self) = (Self::MIN, Self::MAX);
}

/// Four statistics of every row of every channel of a picture indexed `[row, column, channel]`,
/// in the pixels' own unit: mean Σx / N, standard deviation √(Σ(x − mean)² / (N − 1)), maximum and
/// minimum, over the row's N pixels.
///
/// They are ordered by channel, then statistic, then row, and [`row_statistic_name`] names them.
/// The source is equations 1 to 4 of "Minimizing feature set for transformer fault classification
/// with infrared imaging and ACO-KNN", with the square root that its equation 2 lacks, and without
/// its absolute values, which would turn frost into heat.
///
/// # Errors
/// When the picture is empty, has over four channels or 500,000 columns, or is not finite.
///
/// ```
/// let picture = ndarray::array![[[1_u8], [3], [5]]];
/// let statistics = trafodiag_features::image::row_statistics(picture.view())?;
/// assert_eq!(statistics, [3.0, 2.0, 5.0, 1.0]);
/// # Ok::<(), trafodiag_features::Error>(())
/// ```
pub fn row_statistics<T: PixelValue>(picture: ArrayView3<T>) -> Result<Vec<f64>> {
    let (height, width, channels) = picture.dim();
    require_pixels(height, width)?;
    if !(1..=4).contains(&channels) || width > WIDEST {
        return Err(Error::Unsuitable {
            found: format!("{channels} channels and {width} columns"),
            needed: format!("1 to 4 channels and at most {WIDEST} columns"),
        });
    }
    let picture = picture.as_standard_layout();
    let samples = picture.as_slice().expect("the layout is standard");
    let mut features = vec![0.0; channels * STATISTICS.len() * height];
    let mut lanes = Lanes::new();
    for (row, samples) in samples.chunks_exact(width * channels).enumerate() {
        accumulate(samples, &mut lanes);
        for channel in 0..channels {
            let values = lanes.statistics(channel, channels, width as f64);
            if !values[0].is_finite() {
                return Err(not_finite(row));
            }
            for (statistic, value) in values.into_iter().enumerate() {
                features[(channel * STATISTICS.len() + statistic) * height + row] = value;
            }
        }
    }
    Ok(features)
}

/// The name of one of the [`row_statistics`] of a picture with these channels and this height,
/// such as `red row 12 mean`; none past the last. Rows count from 1 at the top.
pub fn row_statistic_name(channels: &[&str], height: usize, index: usize) -> Option<String> {
    let (block, row) = (index.checked_div(height)?, index % height + 1);
    let channel = channels.get(block / STATISTICS.len())?;
    Some(format!("{channel} row {row} {}", STATISTICS[block % STATISTICS.len()]))
}

/// Running statistics of every [`LANES`]th sample of a row.
struct Lanes<T: PixelValue> {
    sum: [T::Sum; LANES],
    squares: [T::Sum; LANES],
    maximum: [T; LANES],
    minimum: [T; LANES],
}

impl<T: PixelValue> Lanes<T> {
    fn new() -> Self {
        let zeros = [T::Sum::default(); LANES];
        Self {
            sum: zeros,
            squares: zeros,
            maximum: [T::RANGE.0; LANES],
            minimum: [T::RANGE.1; LANES],
        }
    }

    #[inline(always)]
    fn add(&mut self, samples: &[T]) {
        for (lane, &sample) in samples.iter().enumerate().take(LANES) {
            let wide = T::Sum::from(sample);
            self.sum[lane] = self.sum[lane] + wide;
            self.squares[lane] = self.squares[lane] + wide * wide;
            self.maximum[lane] = higher(self.maximum[lane], sample);
            self.minimum[lane] = lower(self.minimum[lane], sample);
        }
    }

    fn statistics(&self, channel: usize, channels: usize, count: f64) -> [f64; 4] {
        let (mut sum, mut squares, (mut maximum, mut minimum)) = (0.0, 0.0, T::RANGE);
        for lane in (channel..LANES).step_by(channels) {
            sum += self.sum[lane].into();
            squares += self.squares[lane].into();
            maximum = higher(maximum, self.maximum[lane]);
            minimum = lower(minimum, self.minimum[lane]);
        }
        let variance = (squares - sum * sum / count).max(0.0) / (count - 1.0).max(1.0);
        [sum / count, variance.sqrt(), f64::from(maximum.into()), f64::from(minimum.into())]
    }
}

#[inline(always)]
fn higher<T: PartialOrd>(a: T, b: T) -> T {
    if a > b { a } else { b }
}

#[inline(always)]
fn lower<T: PartialOrd>(a: T, b: T) -> T {
    if a < b { a } else { b }
}

#[multiversion(targets = "simd")]
fn accumulate<T: PixelValue>(row: &[T], result: &mut Lanes<T>) {
    let mut lanes = Lanes::new();
    let (blocks, rest) = row.as_chunks::<LANES>();
    for block in blocks {
        lanes.add(block);
    }
    // Handed over before the ragged end, whose indexing would keep the lanes out of registers.
    *result = lanes;
    result.add(rest);
}
