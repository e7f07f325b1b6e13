//! Search in many dimensions, where every row must be considered.

use multiversion::multiversion;
use rayon::prelude::*;

use super::coarse::{BLOCK, Coarse, Products};
use super::metric::{Metric, Nearest, Squared};
use super::points::Points;

/// Rows whose products with the queries are held at once.
const SLAB: usize = 128 * BLOCK;

/// Fills `keys` with the `k` nearest rows of each query, by measuring every pair.
#[multiversion(targets = "simd")]
pub(super) fn search<M: Metric>(points: &Points, queries: &[f32], k: usize, keys: &mut [u64]) {
    for row in 0..points.len() {
        for (query, keys) in queries.chunks_exact(points.features()).zip(keys.chunks_mut(k)) {
            Nearest(keys).consider(sum_over_features::<M>(query, points.row(row)), row);
        }
    }
}

/// The same result for Euclidean distance, measuring only the rows that rounded ones cannot rule out.
pub(super) fn search_screened(points: &Points, queries: &[f32], k: usize, keys: &mut [u64]) {
    let features = points.features();
    let mut rounded = Coarse::default();
    let rounded = rounded.refill(queries, features);
    for (slab, rows) in points.values().chunks(SLAB * features).enumerate() {
        let products: Vec<Products> = (rows.par_chunks(BLOCK * features))
            .map_init(Coarse::default, |block, rows| rounded.products(block.refill(rows, features)))
            .collect();
        let screen = Screen { points, first_row: slab * SLAB, rounded, products: &products };
        let each = queries.par_chunks(features).zip(keys.par_chunks_mut(k)).enumerate();
        each.for_each(|(index, (query, keys))| measure_survivors(&screen, index, query, keys));
    }
}

/// A slab of rows against the queries.
struct Screen<'a> {
    points: &'a Points,
    first_row: usize,
    rounded: &'a Coarse,
    products: &'a [Products],
}

/// Offers `keys` the rows of a slab that may be among the nearest to query number `index`.
#[multiversion(targets = "simd")]
fn measure_survivors(screen: &Screen<'_>, index: usize, query: &[f32], keys: &mut [u64]) {
    let Screen { points, first_row, rounded, products } = *screen;
    let mut at_worst = keys.to_vec();
    let (mut at_worst, mut survivors) = (Nearest(&mut at_worst), Vec::new());
    for (first, products) in (first_row..).step_by(BLOCK).zip(products) {
        let ([least, greatest], reach) = (rounded.bounds(index, products), at_worst.reach());
        if least.iter().fold(false, |any, &least| any | (least <= reach)) {
            for (row, lane) in (first..points.len()).zip(0..BLOCK) {
                if least[lane] <= reach {
                    at_worst.consider(greatest[lane], row);
                    survivors.push((row, least[lane]));
                }
            }
        }
    }
    for (row, least) in survivors {
        if least <= at_worst.reach() {
            Nearest(keys).consider(sum_over_features::<Squared>(query, points.row(row)), row);
        }
    }
}

#[inline(always)]
pub(super) fn sum_over_features<M: Metric>(a: &[f32], b: &[f32]) -> f32 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<32>(), b.as_chunks::<32>());
    let mut sums = [0.0; 32];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..32 {
            sums[lane] = M::add(sums[lane], a[lane] - b[lane]);
        }
    }
    // Left in sight, the final sum leads the compiler to narrow the vectors of the loop above.
    let mut sums = std::hint::black_box(sums);
    for ((sum, a), b) in sums.iter_mut().zip(a_rest).zip(b_rest) {
        *sum = M::add(*sum, a - b);
    }
    for width in [16, 8, 4, 2, 1] {
        for lane in 0..width {
            sums[lane] += sums[lane + width];
        }
    }
    sums[0]
}
