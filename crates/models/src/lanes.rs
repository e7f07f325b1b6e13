//! What the loops that are written for vector instructions share.

use std::hint::black_box;
use std::ops::{Deref, DerefMut};

/// An array that starts on a cache line, because a vector that straddles two takes twice as long.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(crate) struct Aligned<T, const N: usize>(pub [T; N]);

impl<T, const N: usize> Deref for Aligned<T, N> {
    type Target = [T; N];

    #[inline(always)]
    fn deref(&self) -> &[T; N] {
        &self.0
    }
}

impl<T, const N: usize> DerefMut for Aligned<T, N> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T; N] {
        &mut self.0
    }
}

/// Turns the bits of a float into an integer that sorts as the float does, and back again.
#[inline(always)]
pub(crate) fn ordered(bits: i32) -> i32 {
    bits ^ (bits >> 31 & i32::MAX)
}

/// One integer that sorts by `value` and then by `place`. Its maximum over a loop vectorises, which
/// a search for the place of the largest float does not.
#[inline(always)]
pub(crate) fn ranked(value: f32, place: u32) -> i64 {
    i64::from(ordered(value.to_bits() as i32)) << 32 | i64::from(place)
}

/// Belongs in a loop whose body works on whole vectors. The compiler may otherwise spread the turns
/// of the loop over the lanes instead, by slow gathers.
#[inline(always)]
pub(crate) fn keep_lanes() {
    black_box(());
}

/// Belongs between work on whole vectors and work across their lanes. If the compiler sees both at
/// once, it cuts the vectors into pieces.
#[inline(always)]
pub(crate) fn whole<T, const N: usize>(lanes: [T; N]) -> [T; N] {
    let mut lanes = Aligned(lanes);
    black_box(&mut lanes);
    lanes.0
}

/// Unlike `min` and `max`, these two do not look for NaN, and so are one instruction each.
#[inline(always)]
pub(crate) fn smaller(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
pub(crate) fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}
