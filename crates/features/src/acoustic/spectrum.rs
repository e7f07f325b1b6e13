//! The five descriptors of a power spectrum, in loops that vectorise.

use std::array::from_fn;
use std::hint::black_box;

use multiversion::multiversion;

const LANES: usize = 8;
const MANTISSA: u32 = (1 << 23) - 1;
const ONE: u32 = 1f32.to_bits();
/// Mantissas, each below 2, whose product still fits in an `f64`.
const PRODUCT_RUN: usize = 992;

/// Frequencies are in bins.
pub(super) struct Descriptors {
    pub(super) centroid: f64,
    pub(super) bandwidth: f64,
    pub(super) flatness: f64,
    pub(super) flux: f64,
    pub(super) peak: usize,
}

/// Describes the spectra of successive frames. Its rows are padded with zeros to whole vectors.
pub(super) struct SpectrumDescriber {
    magnitudes: Vec<[f32; LANES]>,
    /// √magnitude in the frame before.
    roots: Vec<[f32; LANES]>,
    started: bool,
}

impl SpectrumDescriber {
    pub(super) fn new(bins: usize) -> Self {
        let zeros = vec![[0.0; LANES]; bins.div_ceil(LANES)];
        Self { magnitudes: zeros.clone(), roots: zeros, started: false }
    }

    pub(super) fn describe(&mut self, power: &[f32]) -> Descriptors {
        let highest = take_magnitudes(power, self.magnitudes.as_flattened_mut());
        let [sum, moment, energy, change] = sums(&self.magnitudes, &mut self.roots);
        let ratio = |above: f64, below: f64| if below > 0.0 { above / below } else { 0.0 };
        let centroid = ratio(moment, sum);
        let bins = power.len() as f64;
        let geometric_mean = (power.chunks(PRODUCT_RUN).map(log2_sum).sum::<f64>() / bins).exp2();
        Descriptors {
            centroid,
            bandwidth: ratio(spread(&self.magnitudes, centroid as f32), sum).sqrt(),
            flatness: ratio(geometric_mean, energy / bins).min(1.0),
            flux: if std::mem::replace(&mut self.started, true) { change.sqrt() } else { 0.0 },
            peak: position_of(power, highest),
        }
    }
}

#[inline(always)]
fn total(lanes: [f32; LANES]) -> f64 {
    // Hiding the lanes from this sum lets the compiler keep them as one vector in the caller's loop.
    black_box(lanes).into_iter().map(f64::from).sum()
}

/// Also returns the highest power. Powers are not negative, so they order as their bits do.
#[multiversion(targets = "simd")]
fn take_magnitudes(power: &[f32], magnitudes: &mut [f32]) -> f32 {
    let mut highest = 0;
    for (magnitude, power) in magnitudes.iter_mut().zip(power) {
        *magnitude = power.sqrt();
        highest = highest.max(power.to_bits());
    }
    f32::from_bits(highest)
}

#[multiversion(targets = "simd")]
fn position_of(power: &[f32], value: f32) -> usize {
    let holds = |block: &[f32]| block.iter().fold(false, |found, &power| found | (power == value));
    let start = 32 * power.as_chunks::<32>().0.iter().take_while(|block| !holds(*block)).count();
    start + power[start..].iter().take_while(|&&power| power != value).count()
}

/// ΣX, Σ bin·X, ΣX² and Σ(√X − root)². Leaves √X in `roots`.
#[multiversion(targets = "simd")]
fn sums(magnitudes: &[[f32; LANES]], roots: &mut [[f32; LANES]]) -> [f64; 4] {
    let mut bin: [f32; LANES] = from_fn(|lane| lane as f32);
    let [mut sum, mut moment, mut energy, mut change] = [[0.0; LANES]; 4];
    for (x, before) in magnitudes.iter().zip(roots) {
        for lane in 0..LANES {
            let root = x[lane].sqrt();
            sum[lane] += x[lane];
            moment[lane] += x[lane] * bin[lane];
            energy[lane] += x[lane] * x[lane];
            change[lane] += (root - before[lane]).powi(2);
            before[lane] = root;
            bin[lane] += LANES as f32;
        }
    }
    [total(sum), total(moment), total(energy), total(change)]
}

/// Σ(bin − centroid)²·X.
#[multiversion(targets = "simd")]
fn spread(magnitudes: &[[f32; LANES]], centroid: f32) -> f64 {
    let mut bin: [f32; LANES] = from_fn(|lane| lane as f32);
    let mut sum = [0.0; LANES];
    for x in magnitudes {
        for lane in 0..LANES {
            sum[lane] += x[lane] * (bin[lane] - centroid).powi(2);
            bin[lane] += LANES as f32;
        }
    }
    total(sum)
}

/// Σ log₂ x with a single logarithm: exponents are added as integers, and mantissas multiplied.
/// A 0 counts as 2⁻¹²⁷.
#[multiversion(targets = "simd")]
fn log2_sum(values: &[f32]) -> f64 {
    let mantissa = |x: f32| f32::from_bits(x.to_bits() & MANTISSA | ONE);
    let exponents = values.iter().fold(0u32, |sum, x| sum.wrapping_add(x.to_bits() >> 23));
    let (blocks, tail) = values.as_chunks::<{ 4 * LANES }>();
    let mut products = [1.0; 4 * LANES];
    for block in blocks {
        for lane in 0..4 * LANES {
            products[lane] *= mantissa(block[lane]);
        }
    }
    let factors = products.into_iter().chain(tail.iter().map(|&x| mantissa(x)));
    f64::from(exponents) - 127.0 * values.len() as f64
        + factors.map(f64::from).product::<f64>().log2()
}
