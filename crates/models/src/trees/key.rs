//! Features as trees compare them: the nearest finite `f32`, as an integer that sorts the same way.

use multiversion::multiversion;
use ndarray::{ArrayView1, ArrayView2};

use crate::lanes::{Aligned, ordered};

#[inline(always)]
pub(super) fn key_of(value: f64) -> u32 {
    // Adding 0 turns −0 into 0.
    let bits = ((value as f32).clamp(f32::MIN, f32::MAX) + 0.0).to_bits();
    ordered(bits as i32) as u32 ^ 1 << 31
}

pub(super) fn from_key(key: u32) -> f32 {
    f32::from_bits(ordered((key ^ 1 << 31) as i32) as u32)
}

/// The keys of one feature in `N` rows.
pub(super) type Keys<const N: usize> = Aligned<u32, N>;

/// The keys of at most `N` of the rows of `x`, by feature. Lanes without a row hold 0.
pub(super) fn keys_by_feature<const N: usize>(
    x: ArrayView2<f64>,
    rows: impl Iterator<Item = usize>,
) -> Vec<Keys<N>> {
    let (mut keys, mut own) = (vec![Aligned([0; N]); x.ncols()], vec![0; x.ncols()]);
    for (lane, row) in (0..N).zip(rows) {
        row_keys(x.row(row), &mut own);
        keys.iter_mut().zip(&own).for_each(|(keys, &key)| keys[lane] = key);
    }
    keys
}

#[multiversion(targets = "simd")]
pub(super) fn row_keys(row: ArrayView1<'_, f64>, keys: &mut [u32]) {
    match row.as_slice() {
        Some(row) => keys.iter_mut().zip(row).for_each(|(key, &value)| *key = key_of(value)),
        None => keys.iter_mut().zip(row).for_each(|(key, &value)| *key = key_of(value)),
    }
}
