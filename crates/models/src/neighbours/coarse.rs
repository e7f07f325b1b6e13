//! Rows rounded to 16 bits, whose dot products are several times cheaper than exact distances and
//! bound them closely enough to rule out nearly every row.

use multiversion::multiversion;

use super::metric::Squared;
use super::scan::sum_over_features;

/// The length to which each row is stretched before rounding. No dot product can then overflow.
const LENGTH: f32 = 32_000.0;

/// Rows are multiplied three by three, which fills the vector registers and reuses each load.
const TILE: usize = 3;

#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(32))]
struct Chunk([i16; 16]);

type Dots = [[i32; TILE]; TILE];

#[derive(Clone, Debug)]
pub(super) struct Coarse {
    features: usize,
    /// By row, each padded with zeros.
    chunks: Vec<Chunk>,
    /// Each row's true length.
    lengths: Vec<f32>,
}

impl Coarse {
    pub fn new(rows: &[f32], features: usize) -> Self {
        round(rows, features)
    }

    /// The rounded dot products of each of `queries` with each row, by query.
    pub fn dots(&self, queries: &Self) -> Vec<i32> {
        let (rows, count) = (self.lengths.len(), queries.lengths.len());
        let mut dots = vec![0; count * rows];
        for row in (0..rows).step_by(TILE) {
            for query in (0..count).step_by(TILE) {
                let found = multiply(queries.tile(query), self.tile(row));
                for (dots, found) in dots[query * rows..].chunks_mut(rows).zip(found) {
                    dots[row..].iter_mut().zip(found).for_each(|(dot, found)| *dot = found);
                }
            }
        }
        dots
    }

    /// For each row, the least and the greatest that its squared distance from a query can be.
    pub fn bounds(
        &self,
        queries: &Self,
        query: usize,
        dots: &[i32],
    ) -> impl Iterator<Item = [f32; 2]> {
        // Rounding moves a stretched row by at most half of √features; the rest allows for f32 sums.
        let features = self.features as f32;
        let moved = 0.51 * features.sqrt() / LENGTH;
        let tolerance = moved * (2.0 + moved) + (features / 8.0 + 64.0) * f32::EPSILON;
        let own = queries.lengths[query];
        self.lengths.iter().zip(dots).map(move |(other, &dot)| {
            let squares = own * own + other * other;
            let estimate = squares - 2.0 * own * other * (dot as f32 / (LENGTH * LENGTH));
            let slack = tolerance * squares + 1e-24;
            [estimate - slack, estimate + slack]
        })
    }

    /// Three rows from `first` on; past the end, the last row again.
    fn tile(&self, first: usize) -> [&[Chunk]; TILE] {
        let width = self.features.div_ceil(16);
        [0, 1, 2]
            .map(|row| &self.chunks[(first + row).min(self.lengths.len() - 1) * width..][..width])
    }
}

#[multiversion(targets = "simd")]
fn round(rows: &[f32], features: usize) -> Coarse {
    let count = rows.len() / features;
    let mut chunks = Vec::with_capacity(count * features.div_ceil(16));
    let mut lengths = Vec::with_capacity(count);
    let origin = vec![0.0; features];
    for row in rows.chunks_exact(features) {
        let length = sum_over_features::<Squared>(row, &origin).sqrt();
        let factor = LENGTH / length.max(1e-15);
        let (whole, rest) = row.as_chunks();
        for &values in whole {
            chunks.push(round_chunk(values, factor));
        }
        if !rest.is_empty() {
            let mut padded = [0.0; 16];
            padded[..rest.len()].copy_from_slice(rest);
            chunks.push(round_chunk(padded, factor));
        }
        lengths.push(length);
    }
    Coarse { features, chunks, lengths }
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
            let coarse = Coarse::new(&rows, features);
            assert_eq!(
                multiply(coarse.tile(0), coarse.tile(2)),
                multiply_plainly(coarse.tile(0), coarse.tile(2))
            );
            for (query, dots) in coarse.dots(&coarse).chunks(5).enumerate() {
                for ([least, greatest], row) in
                    coarse.bounds(&coarse, query, dots).zip(rows.chunks(features))
                {
                    let exact =
                        sum_over_features::<Squared>(row, &rows[query * features..][..features]);
                    assert!((least..=greatest).contains(&exact));
                }
            }
        }
    }
}
