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
