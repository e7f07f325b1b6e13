use std::array::from_fn;
use std::convert::identity;
use std::ops::{Add, Mul};

use multiversion::multiversion;
use ndarray::ArrayView3;

use super::{not_finite, require_pixels};
use crate::{Error, Result};

const STATISTICS: [&str; 4] = ["mean", "standard deviation", "maximum", "minimum"];
/// A multiple of every channel count and of the vector widths, so that each lane stays in one
/// channel and a row needs no shuffling.
const LANES: usize = 48;
/// The least multiple of every channel count.
const FOLDED: usize = 12;
/// Keeps a lane's sum of squared bytes within 32 bits.
const WIDEST: usize = 500_000;

mod sealed {
    pub trait Sealed {}
    impl Sealed for u8 {}
    impl Sealed for f32 {}
}

/// A pixel's value in one channel: `u8` for colours, `f32` for temperatures and finer levels.
pub trait PixelValue: sealed::Sealed + Copy + Default + PartialOrd + Into<f32> {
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
    match channels {
        1 => sum_rows::<T, 1>(samples, width, &mut features),
        2 => sum_rows::<T, 2>(samples, width, &mut features),
        3 => sum_rows::<T, 3>(samples, width, &mut features),
        _ => sum_rows::<T, 4>(samples, width, &mut features),
    }
    let channel_sums = || features.chunks_exact(height).step_by(STATISTICS.len());
    if let Some(row) =
        channel_sums().filter_map(|sums| sums.iter().position(|sum| !sum.is_finite())).min()
    {
        return Err(not_finite(row));
    }
    for channel in features.chunks_exact_mut(STATISTICS.len() * height) {
        let (sums, squares) = channel.split_at_mut(height);
        to_mean_and_deviation(sums, squares, width as f64);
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

/// Statistics of every `N`th sample of a row.
struct Lanes<T, Sum, const N: usize> {
    sum: [Sum; N],
    squares: [Sum; N],
    maximum: [T; N],
    minimum: [T; N],
}

impl<T: PixelValue, Sum: Copy + Default, const N: usize> Lanes<T, Sum, N> {
    #[inline(always)]
    fn new() -> Self {
        let zeros = [Sum::default(); N];
        Self { sum: zeros, squares: zeros, maximum: [T::RANGE.0; N], minimum: [T::RANGE.1; N] }
    }

    /// The statistics of every `M`th sample, where `M` divides `N`.
    #[inline(always)]
    fn folded<const M: usize>(&self) -> Lanes<T, f64, M>
    where
        Sum: Into<f64>,
    {
        Lanes {
            sum: fold(&self.sum, Sum::into, f64::add),
            squares: fold(&self.squares, Sum::into, f64::add),
            maximum: fold(&self.maximum, identity, higher),
            minimum: fold(&self.minimum, identity, lower),
        }
    }
}

#[inline(always)]
fn fold<A: Copy, B: Copy + Default, const M: usize>(
    lanes: &[A],
    widen: impl Fn(A) -> B,
    join: impl Fn(B, B) -> B,
) -> [B; M] {
    let mut folded = [B::default(); M];
    for (index, block) in lanes.as_chunks::<M>().0.iter().enumerate() {
        for lane in 0..M {
            let value = widen(block[lane]);
            folded[lane] = if index == 0 { value } else { join(folded[lane], value) };
        }
    }
    folded
}

#[inline(always)]
fn higher<T: PartialOrd>(a: T, b: T) -> T {
    if a > b { a } else { b }
}

#[inline(always)]
fn lower<T: PartialOrd>(a: T, b: T) -> T {
    if a < b { a } else { b }
}

/// Fills `features` as [`row_statistics`] does, but with each row's sum and sum of squares in the
/// places of its mean and deviation.
fn sum_rows<T: PixelValue, const CHANNELS: usize>(
    samples: &[T],
    width: usize,
    features: &mut [f64],
) {
    let (length, height) = (width * CHANNELS, samples.len() / (width * CHANNELS));
    let (mut lanes, mut folded) = (Lanes::new(), Lanes::new());
    for (row, samples) in samples.chunks_exact(length).enumerate() {
        // The last block reaches back over samples that are already counted, or around a short row.
        match samples.last_chunk() {
            Some(last) => accumulate(samples, last, &mut lanes),
            None => {
                let around = from_fn(|lane| samples[(lane + LANES * (length - 1)) % length]);
                accumulate(samples, &around, &mut lanes)
            }
        }
        fold_lanes(&lanes, &mut folded);
        let Lanes { sum, squares, maximum, minimum } = folded.folded::<CHANNELS>();
        for channel in 0..CHANNELS {
            let [high, low] = [maximum[channel], minimum[channel]].map(|end| f64::from(end.into()));
            for (statistic, value) in
                [sum[channel], squares[channel], high, low].into_iter().enumerate()
            {
                features[(channel * STATISTICS.len() + statistic) * height + row] = value;
            }
        }
    }
}

/// `last` is a block that ends with the end of the `row`.
#[multiversion(targets = "simd")]
fn accumulate<T: PixelValue>(row: &[T], last: &[T; LANES], result: &mut Lanes<T, T::Sum, LANES>) {
    let (blocks, rest) = row.as_chunks::<LANES>();
    let counted = (LANES - rest.len()) as u8;
    let mut lanes = Lanes::new();
    // A sample that is seen twice must not be summed twice, but does the extremes no harm.
    for (lane, &sample) in last.iter().enumerate() {
        let wide = T::Sum::from(if lane as u8 >= counted { sample } else { T::default() });
        (lanes.sum[lane], lanes.squares[lane]) = (wide, wide * wide);
    }
    (lanes.maximum, lanes.minimum) = (*last, *last);
    for block in blocks {
        for (lane, &sample) in block.iter().enumerate() {
            let wide = T::Sum::from(sample);
            lanes.sum[lane] = lanes.sum[lane] + wide;
            lanes.squares[lane] = lanes.squares[lane] + wide * wide;
            lanes.maximum[lane] = higher(lanes.maximum[lane], sample);
            lanes.minimum[lane] = lower(lanes.minimum[lane], sample);
        }
    }
    *result = lanes;
}

/// This is a function of its own, because beside it the compiler would narrow the loop above.
#[multiversion(targets = "simd")]
fn fold_lanes<T: PixelValue>(lanes: &Lanes<T, T::Sum, LANES>, result: &mut Lanes<T, f64, FOLDED>) {
    *result = lanes.folded();
}

#[multiversion(targets = "simd")]
fn to_mean_and_deviation(sums: &mut [f64], squares: &mut [f64], count: f64) {
    for (sum, squares) in sums.iter_mut().zip(squares) {
        let variance = (*squares - *sum * *sum / count).max(0.0) / (count - 1.0).max(1.0);
        (*sum, *squares) = (*sum / count, variance.sqrt());
    }
}
