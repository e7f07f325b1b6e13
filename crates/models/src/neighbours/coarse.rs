//! Rows rounded to 16 bits, whose dot products are several times cheaper than exact distances and
//! bound them closely enough to rule out nearly every row.

use multiversion::multiversion;

use super::metric::Squared;
use super::scan::sum_over_features;

/// The length to which each row is stretched before rounding. No dot product can then overflow.
const LENGTH: f32 = 32_000.0;

/// Rows are multiplied three by three, which fills the vector registers and reuses each load.
const TILE: usize = 3;

/// Rows that are rounded together and stay in cache while every query passes by.
pub(super) const BLOCK: usize = 8 * TILE;

#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(32))]
struct Chunk([i16; 16]);

type Dots = [[i32; TILE]; TILE];

#[derive(Default)]
pub(super) struct Coarse {
    features: usize,
    /// By row, each padded with zeros.
    chunks: Vec<Chunk>,
    /// Each row's true length.
    lengths: Vec<f32>,
}

/// A block of rows against some queries. Lanes past its last row mean nothing.
pub(super) struct Products {
    lengths: [f32; BLOCK],
    /// By query.
    dots: Vec<[i32; BLOCK]>,
}

impl Coarse {
    /// Takes these rows in place of the earlier ones.
    pub fn refill(&mut self, rows: &[f32], features: usize) -> &Self {
        round(self, rows, features);
        self
    }

    /// These queries against a block of at most [`BLOCK`] rows.
    pub fn products(&self, block: &Self) -> Products {
        let mut dots = vec![[0; BLOCK]; self.lengths.len()];
        for (query, dots) in (0..).step_by(TILE).zip(dots.chunks_mut(TILE)) {
            for row in (0..block.lengths.len()).step_by(TILE) {
                for (dots, found) in
                    dots.iter_mut().zip(multiply(self.tile(query), block.tile(row)))
                {
                    dots[row..][..TILE].copy_from_slice(&found);
                }
            }
        }
        let mut lengths = [0.0; BLOCK];
        lengths[..block.lengths.len()].copy_from_slice(&block.lengths);
        Products { lengths, dots }
    }

    /// The least and the greatest that the squared distance of each row from a query can be.
    #[inline(always)]
    pub fn bounds(&self, query: usize, products: &Products) -> [[f32; BLOCK]; 2] {
        // Rounding moves a stretched row by at most half of √features; the rest allows for f32 sums.
        let features = self.features as f32;
        let moved = 0.51 * features.sqrt() / LENGTH;
        let tolerance = moved * (2.0 + moved) + (features / 8.0 + 64.0) * f32::EPSILON;
        let (own, dots) = (self.lengths[query], &products.dots[query]);
        let [mut least, mut greatest] = [[0.0; BLOCK]; 2];
        for (lane, other) in products.lengths.iter().enumerate() {
            let squares = own * own + other * other;
            let estimate = squares - 2.0 * own * other * (dots[lane] as f32 / (LENGTH * LENGTH));
            let slack = tolerance * squares + 1e-24;
            (least[lane], greatest[lane]) = (estimate - slack, estimate + slack);
        }
        [least, greatest]
    }

    /// Three rows from `first` on; past the end, the last row again.
    #[inline(always)]
    fn tile(&self, first: usize) -> [&[Chunk]; TILE] {
        let width = self.features.div_ceil(16);
        [0, 1, 2]
            .map(|row| &self.chunks[(first + row).min(self.lengths.len() - 1) * width..][..width])
    }
}

#[multiversion(targets = "simd")]
fn round(coarse: &mut Coarse, rows: &[f32], features: usize) {
    let width = features.div_ceil(16);
    coarse.features = features;
    coarse.chunks.resize(rows.len() / features * width, Chunk::default());
    coarse.lengths.clear();
    let origin = vec![0.0; features];
    for (row, chunks) in rows.chunks_exact(features).zip(coarse.chunks.chunks_exact_mut(width)) {
        let length = sum_over_features::<Squared>(row, &origin).sqrt();
        let factor = LENGTH / length.max(1e-15);
        let (whole, rest) = row.as_chunks();
        for (chunk, &values) in chunks.iter_mut().zip(whole) {
            *chunk = round_chunk(values, factor);
        }
        if !rest.is_empty() {
            let mut padded = [0.0; 16];
            padded[..rest.len()].copy_from_slice(rest);
            chunks[width - 1] = round_chunk(padded, factor);
        }
        coarse.lengths.push(length);
    }
}

#[inline(always)]
fn round_chunk(values: [f32; 16], factor: f32) -> Chunk {
    let mut chunk = Chunk::default();
    for (rounded, value) in chunk.0.iter_mut().zip(values) {
        *rounded = (value * factor + crate::math::ROUNDER).to_bits() as i16;
    }
    chunk
}

/// The compiler does not find AVX2's full-width multiply-and-add of pairs by itself.
#[allow(unsafe_code)]
fn multiply(queries: [&[Chunk]; TILE], rows: [&[Chunk]; TILE]) -> Dots {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        // SAFETY: the processor has AVX2, which is all that the function asks.
        return unsafe { multiply_with_avx2(queries, rows) };
    }
    multiply_plainly(queries, rows)
}

fn multiply_plainly(queries: [&[Chunk]; TILE], rows: [&[Chunk]; TILE]) -> Dots {
    let dot = |a: &Chunk, b: &Chunk| {
        a.0.iter().zip(b.0).map(|(&a, b)| i32::from(a) * i32::from(b)).sum::<i32>()
    };
    queries.map(|query| rows.map(|row| query.iter().zip(row).map(|(a, b)| dot(a, b)).sum()))
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn multiply_with_avx2(queries: [&[Chunk]; TILE], rows: [&[Chunk]; TILE]) -> Dots {
    use std::arch::x86_64::{__m256i, _mm256_add_epi32, _mm256_madd_epi16, _mm256_setzero_si256};

    let width = rows[0].len();
    let (queries, rows) = (queries.map(|query| &query[..width]), rows.map(|row| &row[..width]));
    assert!(queries.iter().chain(&rows).all(|chunks| chunks.len() == width));
    let mut sums = [[_mm256_setzero_si256(); TILE]; TILE];
    for at in 0..width {
        for (sums, query) in sums.iter_mut().zip(queries) {
            for (sum, row) in sums.iter_mut().zip(rows) {
                let products =
                    _mm256_madd_epi16(bytemuck::cast(query[at].0), bytemuck::cast(row[at].0));
                *sum = _mm256_add_epi32(*sum, products);
            }
        }
    }
    let mut dots = Dots::default();
    for (dot, &sum) in dots.as_flattened_mut().iter_mut().zip(sums.as_flattened()) {
        *dot = bytemuck::cast::<__m256i, [i32; 8]>(sum).iter().sum();
    }
    dots
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bounds_hold_and_both_ways_of_multiplying_agree_at_every_small_width() {
        for features in 1..100 {
            let value =
                |at: usize| (at as f32).powi(2).sin() * [1.0, 1e-18, 1e9, 0.0, 3.0][at / features];
            let rows: Vec<f32> = (0..5 * features).map(value).collect();
            let mut coarse = Coarse::default();
            let coarse = coarse.refill(&rows, features);
            assert_eq!(
                multiply(coarse.tile(0), coarse.tile(2)),
                multiply_plainly(coarse.tile(0), coarse.tile(2))
            );
            let products = coarse.products(coarse);
            for (query, values) in rows.chunks(features).enumerate() {
                let [least, greatest] = coarse.bounds(query, &products);
                for (lane, row) in rows.chunks(features).enumerate() {
                    let exact = sum_over_features::<Squared>(row, values);
                    assert!((least[lane]..=greatest[lane]).contains(&exact));
                }
            }
        }
    }
}
