//! The nearest rows of a block of queries, among rows that are sorted along one column.

use multiversion::multiversion;

use crate::lanes::keep_lanes;

/// So many queries are measured at a time, against a step of so many rows.
pub(super) const QUERIES: usize = 16;
pub(super) const STEP: usize = 8;
/// Widening an `f32` leaves the lowest 29 bits of the `f64` free for a row's number.
pub(super) const MOST_ROWS: usize = 1 << 29;

/// The training rows in the order of the widest column.
pub(super) struct Sorted<'a> {
    /// By column and step.
    pub values: &'a [[f32; STEP]],
    pub steps: usize,
    /// The number that each had among the training rows.
    pub rows: &'a [u32],
    pub widest: usize,
}

/// A key for each query: a squared distance with a row's number in its lowest bits, so that the
/// earlier of rows that tie comes first. It is a float because all processors compare those as vectors.
pub(super) type Keys = [f64; QUERIES];

/// Fills `nearest` with the keys of the nearest rows. `queries` has their values in each column.
#[multiversion(targets = "simd")]
pub(super) fn search(sorted: &Sorted<'_>, queries: &[[f32; QUERIES]], nearest: &mut [Keys]) {
    nearest.fill([f64::MAX; QUERIES]);
    let along = &sorted.values[sorted.widest * sorted.steps..][..sorted.steps];
    let own = &queries[sorted.widest];
    let start = along.partition_point(|step| step[STEP / 2] < own[QUERIES / 2]);
    let (mut below, mut above) = (0..start, start..along.len());
    while !(below.is_empty() && above.is_empty()) {
        for (steps, direction) in [(&mut above, 1.0), (&mut below, -1.0)] {
            let next = if direction > 0.0 { steps.next() } else { steps.next_back() };
            let Some(step) = next else { continue };
            let edge = along[step][if direction > 0.0 { 0 } else { STEP - 1 }];
            if is_within(own, edge, direction, &nearest[nearest.len() - 1]) {
                offer(sorted, step, queries, nearest);
            } else {
                *steps = 0..0;
            }
        }
    }
}

/// Whether a row at `edge`, or further in that `direction`, could still be among any query's nearest.
#[inline(always)]
fn is_within(queries: &[f32; QUERIES], edge: f32, direction: f32, reach: &Keys) -> bool {
    let mut within = 0_u32;
    for lane in 0..QUERIES {
        let gap = direction * (edge - queries[lane]);
        within |= u32::from(gap * gap.abs() <= reach[lane] as f32) << lane;
    }
    within != 0
}

/// Lets the rows of a step sink through the lists of the nearest.
#[inline(always)]
fn offer(sorted: &Sorted<'_>, step: usize, queries: &[[f32; QUERIES]], nearest: &mut [Keys]) {
    let mut sums = [[0.0; QUERIES]; STEP];
    for (column, queries) in queries.iter().enumerate() {
        for (sums, value) in sums.iter_mut().zip(sorted.values[column * sorted.steps + step]) {
            for lane in 0..QUERIES {
                sums[lane] += (value - queries[lane]) * (value - queries[lane]);
            }
            keep_lanes();
        }
    }
    let mut keys = [[0.0; QUERIES]; STEP];
    for (row, keys) in keys.iter_mut().enumerate() {
        let number = sorted.rows.get(step * STEP + row).map_or(0, |&number| u64::from(number));
        for lane in 0..QUERIES {
            keys[lane] = f64::from_bits(f64::from(sums[row][lane]).to_bits() | number);
        }
        keep_lanes();
    }
    for place in nearest.iter_mut() {
        let mut kept = *place;
        for keys in &mut keys {
            for lane in 0..QUERIES {
                let (old, new) = (kept[lane], keys[lane]);
                kept[lane] = if old < new { old } else { new };
                keys[lane] = if new > old { new } else { old };
            }
        }
        *place = kept;
    }
}

/// The most frequent class among each query's nearest rows, and the lowest of those that tie.
/// It overwrites the keys.
#[multiversion(targets = "simd")]
pub(super) fn vote(nearest: &mut [Keys], labels: &[u32]) -> [u32; QUERIES] {
    for key in nearest.as_flattened_mut() {
        *key = f64::from(labels[key.to_bits() as usize % MOST_ROWS]);
    }
    // The least rank wins: a class's number, less a large step for each of its votes.
    let mut best = [f64::MAX; QUERIES];
    for classes in nearest.iter() {
        let mut ranks = *classes;
        for others in nearest.iter() {
            for lane in 0..QUERIES {
                ranks[lane] -= if others[lane] == classes[lane] { MOST_ROWS as f64 } else { 0.0 };
            }
        }
        for lane in 0..QUERIES {
            best[lane] = if ranks[lane] < best[lane] { ranks[lane] } else { best[lane] };
        }
    }
    best.map(|rank| (rank as i64).rem_euclid(MOST_ROWS as i64) as u32)
}
