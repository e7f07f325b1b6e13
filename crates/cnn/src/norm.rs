//! Batch normalisation and the rectifier, on rows that are stored by column and channel.
//!
//! Each channel's factors are repeated along a whole row, so that every loop is a plain one over long slices.

use multiversion::multiversion;

use crate::buffer::Buffer;

const EPSILON: f64 = 1e-5;

/// For each channel, the sum of some values and the sum of their products with the map.
pub(crate) type Sums = Vec<[f64; 2]>;

/// Adds up `values` and their products with `map`, both of rows of `row` numbers.
pub(crate) fn sums(values: &[f32], map: &[f32], row: usize, channels: usize) -> Sums {
    let (mut plain, mut products) = (Buffer::zeros(row), Buffer::zeros(row));
    for (values, map) in values.chunks_exact(row).zip(map.chunks_exact(row)) {
        accumulate(values, map, &mut plain, &mut products);
    }
    let total = |sums: &[f32]| sums.iter().step_by(channels).map(|&sum| f64::from(sum)).sum();
    (0..channels).map(|channel| [total(&plain[channel..]), total(&products[channel..])]).collect()
}

#[multiversion(targets = "simd")]
fn accumulate(values: &[f32], map: &[f32], plain: &mut [f32], products: &mut [f32]) {
    for ((value, map), (plain, product)) in
        values.iter().zip(map).zip(plain.iter_mut().zip(products))
    {
        *plain += value;
        *product += value * map;
    }
}

/// The sums of several images, added in their order whatever thread made them.
pub(crate) fn total<'a>(images: impl Iterator<Item = &'a Sums>, channels: usize) -> Sums {
    let mut total = vec![[0.0; 2]; channels];
    for image in images {
        for (total, sum) in total.as_flattened_mut().iter_mut().zip(image.as_flattened()) {
            *total += sum;
        }
    }
    total
}

/// The mean and the variance of each channel, from the [`sums`] of `count` values with themselves.
pub(crate) fn statistics(sums: &Sums, count: usize) -> [Vec<f32>; 2] {
    let moments = sums.iter().map(|sums| sums.map(|sum| sum / count as f64));
    let (means, variances) =
        moments.map(|[mean, square]| (mean as f32, (square - mean * mean).abs() as f32)).unzip();
    [means, variances]
}

/// A factor and an offset for each number of a row.
pub(crate) struct Line([Buffer; 2]);

impl Line {
    fn new(channels: &[[f64; 2]], columns: usize) -> Self {
        Self([0, 1].map(|part| {
            let mut row = Buffer::zeros(columns * channels.len());
            for (value, channel) in row.iter_mut().zip(channels.iter().cycle()) {
                *value = channel[part] as f32;
            }
            row
        }))
    }
}

/// A normalisation with its statistics, ready to apply.
pub(crate) struct Norm {
    /// The mean, the reciprocal of the standard deviation, and the whole factor of each channel.
    channels: Vec<[f64; 3]>,
    line: Line,
    columns: usize,
}

impl Norm {
    pub fn new([scale, shift, mean, variance]: [&[f32]; 4], columns: usize) -> Self {
        let (channels, line): (Vec<_>, Vec<_>) = (0..scale.len())
            .map(|channel| {
                let [scale, shift, mean, variance] =
                    [scale, shift, mean, variance].map(|values| f64::from(values[channel]));
                let inverse = (variance + EPSILON).sqrt().recip();
                let factor = scale * inverse;
                ([mean, inverse, factor], [factor, shift - factor * mean])
            })
            .unzip();
        Self { channels, line: Line::new(&line, columns), columns }
    }

    /// The length of a row.
    pub fn row(&self) -> usize {
        self.columns * self.channels.len()
    }

    /// Normalises and rectifies one row.
    pub fn activate(&self, map: &[f32], out: &mut [f32]) {
        activate(map, &self.line.0[0], &self.line.0[1], out);
    }

    /// Carries one row of a gradient back through the rectifier.
    pub fn gate(&self, map: &[f32], gradient: &[f32], out: &mut [f32]) {
        gate(map, &self.line.0[0], &self.line.0[1], gradient, out);
    }

    /// From the [`sums`] of `count` gated gradients: the gradients of the scales and of the shifts,
    /// and what each value of the map adds to its own gradient by moving the batch's statistics.
    pub fn gradients(&self, sums: &Sums, count: usize) -> ([Vec<f32>; 2], Line) {
        let (mut scales, mut shifts, mut line) = (Vec::new(), Vec::new(), Vec::new());
        for (&[mean, inverse, factor], &[shift, product]) in self.channels.iter().zip(sums) {
            let scale = (product - mean * shift) * inverse;
            let slope = -factor * inverse * scale / count as f64;
            line.push([slope, -factor * shift / count as f64 - slope * mean]);
            scales.push(scale as f32);
            shifts.push(shift as f32);
        }
        ([scales, shifts], Line::new(&line, self.columns))
    }

    /// Carries one row of a gated gradient back through the normalisation.
    pub fn carry_back(&self, through_statistics: &Line, map: &[f32], gradient: &mut [f32]) {
        let [slopes, offsets] = &through_statistics.0;
        carry_back(map, &self.line.0[0], slopes, offsets, gradient);
    }
}

#[multiversion(targets = "simd")]
fn activate(map: &[f32], factors: &[f32], offsets: &[f32], out: &mut [f32]) {
    for ((out, value), (factor, offset)) in out.iter_mut().zip(map).zip(factors.iter().zip(offsets))
    {
        let normalised = value * factor + offset;
        // Unlike `max`, this lets a NaN through, so that an overflow is noticed.
        *out = if normalised < 0.0 { 0.0 } else { normalised };
    }
}

#[multiversion(targets = "simd")]
fn gate(map: &[f32], factors: &[f32], offsets: &[f32], gradient: &[f32], out: &mut [f32]) {
    let normalised = map.iter().zip(factors).zip(offsets).map(|((value, a), b)| value * a + b);
    for ((out, &gradient), normalised) in out.iter_mut().zip(gradient).zip(normalised) {
        *out = if normalised > 0.0 { gradient } else { 0.0 };
    }
}

#[multiversion(targets = "simd")]
fn carry_back(map: &[f32], factors: &[f32], slopes: &[f32], offsets: &[f32], gradient: &mut [f32]) {
    let indirect = map.iter().zip(slopes).zip(offsets).map(|((value, a), b)| value * a + b);
    for ((gradient, factor), indirect) in gradient.iter_mut().zip(factors).zip(indirect) {
        *gradient = *gradient * factor + indirect;
    }
}
