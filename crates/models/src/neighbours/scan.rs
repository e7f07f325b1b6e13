//! Search in many dimensions, where every row must be considered.

use multiversion::multiversion;

use super::metric::{Metric, Nearest};
use super::points::Points;

/// Fills `keys` with the `k` nearest rows of each query, by measuring every pair.
#[multiversion(targets = "simd")]
pub(super) fn search<M: Metric>(points: &Points, queries: &[f32], k: usize, keys: &mut [u64]) {
    for row in 0..points.len() {
        for (query, keys) in queries.chunks_exact(points.features()).zip(keys.chunks_mut(k)) {
            Nearest(keys).consider(sum_over_features::<M>(query, points.row(row)), row);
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
