//! The five descriptors of a power spectrum, in loops that vectorise.

use std::array::from_fn;
use std::hint::black_box;

use multiversion::multiversion;

const LANES: usize = 16;
const MANTISSA: u32 = (1 << 23) - 1;
const ONE: u32 = 1f32.to_bits();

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
    /// The powers, and then their square roots.
    values: Vec<[f32; LANES]>,
    /// √magnitude in the frame before.
    roots: Vec<[f32; LANES]>,
    started: bool,
}

/// What one pass over a spectrum finds in each lane. X is the magnitude.
#[derive(Default)]
struct Lanes {
    /// ΣX, Σ bin·X, ΣX² and Σ(√X − √X of the frame before)².
    sums: [[f32; LANES]; 4],
    /// The product of the powers, as a number from 1 to 2 and a sum of biased exponents. A power
    /// counts as at least the smallest normal number.
    mantissas: [f32; LANES],
    exponents: [u32; LANES],
    /// The bits of the highest power. Powers are not negative, so they order as their bits do.
    highest: [u32; LANES],
}

impl SpectrumDescriber {
    pub(super) fn new(bins: usize) -> Self {
        let zeros = vec![[0.0; LANES]; bins.div_ceil(LANES)];
        Self { values: zeros.clone(), roots: zeros, started: false }
    }

    pub(super) fn describe(&mut self, power: &[f32]) -> Descriptors {
        let mut lanes = Lanes::default();
        self.values.as_flattened_mut()[..power.len()].copy_from_slice(power);
        scan(&mut self.values, &mut self.roots, &mut lanes);
        let [sum, moment, energy, change] = lanes.sums.map(total);
        let ratio = |above: f64, below: f64| if below > 0.0 { above / below } else { 0.0 };
        let (centroid, bins) = (ratio(moment, sum), power.len() as f64);
        // Each bin's exponent has a bias of 127, and each place of the padding has added 1.
        let padding = self.values.len() * LANES - power.len();
        let exponent = f64::from(lanes.exponents.iter().sum::<u32>() - padding as u32);
        let mantissa: f32 = lanes.mantissas.iter().product();
        let geometric_mean = ((exponent + f64::from(mantissa.log2())) / bins - 127.0).exp2();
        Descriptors {
            centroid,
            bandwidth: ratio(total(spread(&self.values, centroid as f32)), sum).sqrt(),
            flatness: ratio(geometric_mean, energy / bins).min(1.0),
            flux: if std::mem::replace(&mut self.started, true) { change.sqrt() } else { 0.0 },
            peak: position_of(power, &lanes.highest),
        }
    }
}

fn total(lanes: [f32; LANES]) -> f64 {
    let [a, b, c, d] = from_fn(|at| (lanes[at] + lanes[at + 8]) + (lanes[at + 4] + lanes[at + 12]));
    f64::from((a + c) + (b + d))
}

/// Leaves X in place of the powers, and √X in `roots`.
#[multiversion(targets = "simd")]
fn scan(values: &mut [[f32; LANES]], roots: &mut [[f32; LANES]], found: &mut Lanes) {
    let mut bin: [f32; LANES] = from_fn(|lane| lane as f32);
    let [mut sum, mut moment, mut energy, mut change] = [[0.0; LANES]; 4];
    let (mut mantissas, mut exponents, mut highest) = ([1.0; LANES], [0u32; LANES], [0; LANES]);
    for (values, before) in values.iter_mut().zip(roots) {
        for lane in 0..LANES {
            let (power, x) = (values[lane], values[lane].sqrt());
            let root = x.sqrt();
            sum[lane] += x;
            moment[lane] += x * bin[lane];
            energy[lane] += power;
            change[lane] += (root - before[lane]) * (root - before[lane]);
            (values[lane], before[lane]) = (x, root);
            bin[lane] += LANES as f32;
            highest[lane] = power.to_bits().max(highest[lane]);
            let factor = f32::from_bits(power.to_bits().max(f32::MIN_POSITIVE.to_bits()));
            let product = (mantissas[lane] * factor).to_bits();
            exponents[lane] = exponents[lane].wrapping_add(product >> 23);
            mantissas[lane] = f32::from_bits(product & MANTISSA | ONE);
        }
    }
    *found = Lanes { sums: [sum, moment, energy, change], mantissas, exponents, highest };
}

/// The first bin that has the highest of these powers.
#[multiversion(targets = "simd")]
fn position_of(power: &[f32], highest: &[u32; LANES]) -> usize {
    let value = f32::from_bits(highest.iter().fold(0, |most, &bits| most.max(bits)));
    let holds = |block: &[f32]| block.iter().fold(false, |found, &power| found | (power == value));
    let start = 32 * power.as_chunks::<32>().0.iter().take_while(|block| !holds(*block)).count();
    start + power[start..].iter().take_while(|&&power| power != value).count()
}

/// Σ(bin − centroid)²·X in each lane.
#[multiversion(targets = "simd")]
fn spread(magnitudes: &[[f32; LANES]], centroid: f32) -> [f32; LANES] {
    let mut bin: [f32; LANES] = from_fn(|lane| lane as f32);
    let mut sum = [0.0; LANES];
    for x in magnitudes {
        for lane in 0..LANES {
            sum[lane] += x[lane] * (bin[lane] - centroid).powi(2);
            bin[lane] += LANES as f32;
        }
    }
    black_box(sum)
}
