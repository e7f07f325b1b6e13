//! The power, range and moments of samples.

use multiversion::multiversion;

use crate::kernels::{LANES, dot, total};

/// Samples that are summed in `f32` before the sum moves to `f64`, which bounds the rounding error.
const RUN: usize = 4096;

/// The mean of the squared samples: a signal's power, in its unit squared. 0 for no samples.
#[multiversion(targets = "simd")]
pub fn mean_square(samples: &[f32]) -> f64 {
    let mut sum = 0.0;
    for run in samples.chunks(RUN) {
        let quick = dot(run, run);
        sum += if quick.is_finite() { f64::from(quick) } else { slow_sum(run, 0.0, 2) };
    }
    sum / samples.len().max(1) as f64
}

/// Σ(x − centre)^power in `f64` throughout, for samples so large that `f32` sums overflow.
#[cold]
fn slow_sum(samples: &[f32], centre: f64, power: i32) -> f64 {
    samples.iter().map(|&sample| (f64::from(sample) - centre).powi(power)).sum()
}

/// The share of samples, from 0 to 1, that sit at the lowest or the highest value. It is tiny unless
/// the signal is clipped or coarsely quantised, and 0 for a constant signal.
///
/// ```
/// assert_eq!(trafodiag_dsp::clipped_share(&[-1.0, -1.0, 0.2, 1.0]), 0.75);
/// ```
pub fn clipped_share(samples: &[f32]) -> f64 {
    if samples.is_empty() {
        return 0.0;
    }
    let (low, high) = range(samples);
    let clipped: usize = samples.chunks(RUN).map(|run| count_either(run, low, high) as usize).sum();
    if low < high { clipped as f64 / samples.len() as f64 } else { 0.0 }
}

#[multiversion(targets = "simd")]
fn count_either(samples: &[f32], low: f32, high: f32) -> u32 {
    samples.iter().fold(0, |count, &x| count.wrapping_add(((x == low) | (x == high)).into()))
}

/// The range and central moments of some samples, in their unit and its powers.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
#[non_exhaustive]
pub struct Moments {
    /// The lowest sample.
    pub minimum: f64,
    /// The highest sample.
    pub maximum: f64,
    /// Σx / N.
    pub mean: f64,
    /// Σ(x − mean)² / N.
    pub variance: f64,
    /// Σ(x − mean)³ / N.
    pub third: f64,
    /// Σ(x − mean)⁴ / N.
    pub fourth: f64,
}

impl Moments {
    /// Summarises finite samples. With none, every field is 0.
    pub fn of(samples: &[f32]) -> Self {
        if samples.is_empty() {
            return Self::default();
        }
        let (minimum, maximum) = range(samples);
        let (low, high) = (f64::from(minimum), f64::from(maximum));
        let count = samples.len() as f64;
        if high - low > f64::from(f32::MAX) / RUN as f64 {
            let mean = slow_sum(samples, 0.0, 1) / count;
            let [variance, third, fourth] =
                [2, 3, 4].map(|power| slow_sum(samples, mean, power) / count);
            return Self { minimum: low, maximum: high, mean, variance, third, fourth };
        }
        // Summing differences from the first sample keeps the mean precise under a large offset.
        let first = samples[0];
        let sum: f64 = samples.chunks(RUN).map(|run| f64::from(sum_above(run, first))).sum();
        let mean = f64::from(first) + sum / count;
        // Deviations are scaled to ±1, or their fourth powers could leave the range of `f32`.
        let scale = 1.0 / (maximum - minimum).max(f32::MIN_POSITIVE);
        let (centre, unit, mut sums) = (mean as f32, f64::from(scale).recip(), [0.0; 3]);
        for run in samples.chunks(RUN) {
            let powers = sum_powers(run, centre, scale);
            sums = [0, 1, 2].map(|power| sums[power] + f64::from(powers[power]));
        }
        let weight = unit * unit / count;
        let about_centre =
            [sums[0] * weight, sums[1] * weight * unit, sums[2] * weight * unit * unit];
        // The centre is the mean rounded to `f32`, which matters under a large offset.
        let off = f64::from(centre) - mean;
        let [variance, third, fourth] = moved(about_centre, -off, off);
        let (variance, fourth) = (variance.max(0.0), fourth.max(0.0));
        Self { minimum: low, maximum: high, mean, variance, third, fourth }
    }

    /// The moments of a whole, from those of its equally long parts. With none, every field is 0.
    ///
    /// ```
    /// use trafodiag_dsp::Moments;
    ///
    /// let halves = [Moments::of(&[0.0, 2.0]), Moments::of(&[4.0, 6.0])];
    /// assert_eq!(Moments::of_equal_parts(halves.iter()).variance, 5.0);
    /// ```
    pub fn of_equal_parts<'a>(parts: impl Iterator<Item = &'a Self> + Clone) -> Self {
        let Some(mut whole) = parts.clone().next().copied() else { return Self::default() };
        let weight = (parts.clone().count() as f64).recip();
        whole.mean += weight * parts.clone().map(|part| part.mean - whole.mean).sum::<f64>();
        let mut sums = [0.0; 3];
        for part in parts {
            let own = moved([part.variance, part.third, part.fourth], 0.0, part.mean - whole.mean);
            sums = [0, 1, 2].map(|power| sums[power] + weight * own[power]);
            whole.minimum = whole.minimum.min(part.minimum);
            whole.maximum = whole.maximum.max(part.maximum);
        }
        [whole.variance, whole.third, whole.fourth] = sums;
        whole
    }

    /// The root mean square, offset included.
    pub fn rms(&self) -> f64 {
        (self.variance + self.mean * self.mean).sqrt()
    }

    /// The fourth moment over the squared variance: 3 for Gaussian noise, 0 for a constant.
    pub fn kurtosis(&self) -> f64 {
        if self.variance > 0.0 { self.fourth / (self.variance * self.variance) } else { 0.0 }
    }

    /// The largest deviation from the mean, in standard deviations; 0 for a constant.
    pub fn crest_factor(&self) -> f64 {
        let peak = (self.maximum - self.mean).max(self.mean - self.minimum);
        if self.variance > 0.0 { peak / self.variance.sqrt() } else { 0.0 }
    }
}

/// The means of the second to fourth powers of y + `by`, from those of y and the mean of y.
#[inline]
fn moved([second, third, fourth]: [f64; 3], mean: f64, by: f64) -> [f64; 3] {
    [
        second + by * (2.0 * mean + by),
        third + by * (3.0 * second + by * (3.0 * mean + by)),
        fourth + by * (4.0 * third + by * (6.0 * second + by * (4.0 * mean + by))),
    ]
}

/// Compares bit patterns, remapped to order as the numbers do, because integer minima vectorise.
#[multiversion(targets = "simd")]
fn range(samples: &[f32]) -> (f32, f32) {
    let ordered = |bits: i32| bits ^ ((bits >> 31) & i32::MAX);
    let (mut low, mut high) = (i32::MAX, i32::MIN);
    for sample in samples {
        let key = ordered(sample.to_bits() as i32);
        (low, high) = (low.min(key), high.max(key));
    }
    (f32::from_bits(ordered(low) as u32), f32::from_bits(ordered(high) as u32))
}

#[multiversion(targets = "simd")]
fn sum_above(samples: &[f32], level: f32) -> f32 {
    let (blocks, tail) = samples.as_chunks::<LANES>();
    let mut sums = [0.0; LANES];
    for block in blocks {
        for lane in 0..LANES {
            sums[lane] += block[lane] - level;
        }
    }
    tail.iter().fold(total(sums), |sum, x| sum + (x - level))
}

/// The sums of the second, third and fourth powers of `(x − centre)·scale`.
#[multiversion(targets = "simd")]
fn sum_powers(samples: &[f32], centre: f32, scale: f32) -> [f32; 3] {
    let powers = |x: f32| {
        let y = (x - centre) * scale;
        [y * y, y * y * y, (y * y) * (y * y)]
    };
    let (blocks, tail) = samples.as_chunks::<LANES>();
    let [mut second, mut third, mut fourth] = [[0.0; LANES]; 3];
    for block in blocks {
        for lane in 0..LANES {
            let powers = powers(block[lane]);
            second[lane] += powers[0];
            third[lane] += powers[1];
            fourth[lane] += powers[2];
        }
    }
    let sums = [total(second), total(third), total(fourth)];
    tail.iter().map(|&x| powers(x)).fold(sums, |a, b| [a[0] + b[0], a[1] + b[1], a[2] + b[2]])
}
