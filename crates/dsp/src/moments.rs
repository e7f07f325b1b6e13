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
    let clipped = samples.iter().filter(|&&sample| (sample == low) | (sample == high)).count();
    if low < high { clipped as f64 / samples.len() as f64 } else { 0.0 }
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
            let [variance, fourth] = [2, 4].map(|power| slow_sum(samples, mean, power) / count);
            return Self { minimum: low, maximum: high, mean, variance, fourth };
        }
        // Summing differences from the first sample keeps the mean precise under a large offset.
        let first = samples[0];
        let sum: f64 = samples.chunks(RUN).map(|run| f64::from(sum_above(run, first))).sum();
        let mean = f64::from(first) + sum / count;
        // Deviations are scaled to ±1, or their fourth powers could leave the range of `f32`.
        let scale = 1.0 / (maximum - minimum).max(f32::MIN_POSITIVE);
        let (mut second, mut fourth) = (0.0, 0.0);
        for run in samples.chunks(RUN) {
            let sums = even_powers(run, mean as f32, scale);
            second += f64::from(sums.0);
            fourth += f64::from(sums.1);
        }
        let unit = f64::from(scale).powi(-2);
        let (variance, fourth) = (second * unit / count, fourth * unit * unit / count);
        Self { minimum: low, maximum: high, mean, variance, fourth }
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

/// The sums of the second and fourth powers of `(x − centre)·scale`.
#[multiversion(targets = "simd")]
fn even_powers(samples: &[f32], centre: f32, scale: f32) -> (f32, f32) {
    let square = |x: f32| ((x - centre) * scale).powi(2);
    let (blocks, tail) = samples.as_chunks::<LANES>();
    let (mut second, mut fourth) = ([0.0; LANES], [0.0; LANES]);
    for block in blocks {
        for lane in 0..LANES {
            let square = square(block[lane]);
            second[lane] += square;
            fourth[lane] += square * square;
        }
    }
    let sums = (total(second), total(fourth));
    tail.iter().map(|&x| square(x)).fold(sums, |sums, x| (sums.0 + x, sums.1 + x * x))
}
