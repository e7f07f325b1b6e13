//! Features as trees compare them: the nearest finite `f32`, as an integer that sorts the same way.

use multiversion::multiversion;
use ndarray::ArrayView2;

#[inline(always)]
pub(super) fn key_of(value: f64) -> u32 {
    // Adding 0 turns −0 into 0.
    let bits = ((value as f32).clamp(f32::MIN, f32::MAX) + 0.0).to_bits();
    bits ^ ((bits as i32 >> 31) as u32 | 1 << 31)
}

pub(super) fn from_key(key: u32) -> f32 {
    f32::from_bits(key ^ ((!key as i32 >> 31) as u32 | 1 << 31))
}

/// The keys of a table, in row-major order.
#[multiversion(targets = "simd")]
pub(super) fn row_keys(x: ArrayView2<'_, f64>) -> Vec<u32> {
    let (x, mut keys) = (x.as_standard_layout(), vec![0; x.len()]);
    for (key, &value) in keys.iter_mut().zip(x.as_slice().expect("the layout is standard")) {
        *key = key_of(value);
    }
    keys
}
