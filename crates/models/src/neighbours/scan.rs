//! Compares every query with every row, a tile of pairs at a time so that each load serves several.

use multiversion::multiversion;
use multiversion::target::target_cfg_f;

use super::metric::{LANES, Lanes, Metric, Nearest};
use super::points::Points;

const TILE: usize = 4;

/// Fills `keys` with the `k` nearest rows of each query.
#[multiversion(targets = "simd")]
pub(super) fn search<M: Metric>(points: &Points, queries: &[f32], k: usize, keys: &mut [u64]) {
    let fused = target_cfg_f!(any(target_feature = "fma", target_arch = "aarch64"));
    let queries: Vec<Split> = queries.chunks_exact(points.features()).map(Split::new).collect();
    for first in (0..points.len()).step_by(TILE) {
        let count = TILE.min(points.len() - first);
        let rows: [Split; TILE] =
            std::array::from_fn(|row| Split::new(points.row(first + row.min(count - 1))));
        for (queries, keys) in queries.chunks(TILE).zip(keys.chunks_mut(TILE * k)) {
            let queries = std::array::from_fn(|query| &queries[query.min(queries.len() - 1)]);
            for (sums, keys) in tile::<M>(queries, &rows, fused).iter().zip(keys.chunks_mut(k)) {
                let mut nearest = Nearest(keys);
                for (row, &sum) in sums[..count].iter().enumerate() {
                    if sum <= nearest.reach() {
                        nearest.offer(sum, (first + row) as u32);
                    }
                }
            }
        }
    }
}

/// A row as whole vectors and a last one padded with zeros.
struct Split<'a> {
    whole: &'a [Lanes],
    last: Lanes,
}

impl<'a> Split<'a> {
    #[inline(always)]
    fn new(row: &'a [f32]) -> Self {
        let (whole, rest) = row.as_chunks();
        let mut last = [0.0; LANES];
        last[..rest.len()].copy_from_slice(rest);
        Self { whole, last }
    }
}

#[inline(always)]
fn tile<M: Metric>(
    queries: [&Split; TILE],
    rows: &[Split; TILE],
    fused: bool,
) -> [[f32; TILE]; TILE] {
    let length = rows[0].whole.len();
    let [q0, q1, q2, q3] = queries;
    let [r0, r1, r2, r3] = rows;
    let mut sums = [[[0.0; LANES]; TILE]; TILE];
    let (a0, a1, a2, a3) =
        (&q0.whole[..length], &q1.whole[..length], &q2.whole[..length], &q3.whole[..length]);
    let (b0, b1, b2, b3) =
        (&r0.whole[..length], &r1.whole[..length], &r2.whole[..length], &r3.whole[..length]);
    for at in 0..length {
        accumulate::<M>(
            &mut sums,
            [a0[at], a1[at], a2[at], a3[at]],
            [b0[at], b1[at], b2[at], b3[at]],
            fused,
        );
    }
    accumulate::<M>(
        &mut sums,
        [q0.last, q1.last, q2.last, q3.last],
        [r0.last, r1.last, r2.last, r3.last],
        fused,
    );
    let mut totals = [[0.0; TILE]; TILE];
    for (total, lanes) in
        totals.as_flattened_mut().iter_mut().zip(std::hint::black_box(sums).as_flattened())
    {
        *total = sum_lanes(*lanes);
    }
    totals
}

#[inline(always)]
fn accumulate<M: Metric>(
    sums: &mut [[Lanes; TILE]; TILE],
    queries: [Lanes; TILE],
    rows: [Lanes; TILE],
    fused: bool,
) {
    sums[0] = against_rows::<M>(sums[0], queries[0], rows, fused);
    sums[1] = against_rows::<M>(sums[1], queries[1], rows, fused);
    sums[2] = against_rows::<M>(sums[2], queries[2], rows, fused);
    sums[3] = against_rows::<M>(sums[3], queries[3], rows, fused);
}

#[inline(always)]
fn against_rows<M: Metric>(
    sums: [Lanes; TILE],
    query: Lanes,
    rows: [Lanes; TILE],
    fused: bool,
) -> [Lanes; TILE] {
    [
        step::<M>(sums[0], query, rows[0], fused),
        step::<M>(sums[1], query, rows[1], fused),
        step::<M>(sums[2], query, rows[2], fused),
        step::<M>(sums[3], query, rows[3], fused),
    ]
}

#[inline(always)]
fn step<M: Metric>(mut sum: Lanes, query: Lanes, row: Lanes, fused: bool) -> Lanes {
    for lane in 0..LANES {
        sum[lane] = M::add(sum[lane], query[lane] - row[lane], fused);
    }
    sum
}

#[inline(always)]
fn sum_lanes(mut lanes: Lanes) -> f32 {
    for width in [8, 4, 2, 1] {
        for lane in 0..width {
            lanes[lane] += lanes[lane + width];
        }
    }
    lanes[0]
}
