//! Distances, and the list of the nearest rows so far.

use serde::{Deserialize, Serialize};

use crate::check;
use crate::error::Result;

/// One of the rows nearest to a query.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Neighbour {
    /// Its row number.
    pub index: usize,
    /// Its distance from the query, in the units of the features.
    pub distance: f64,
}

/// How far apart two rows are, from the differences d of their features.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Distance {
    /// √Σd².
    Euclidean,
    /// Σ|d|.
    Manhattan,
    /// The largest |d|. Searched with linfa-nn, which is slower than the two above.
    Chebyshev,
    /// (Σ|d|ᵖ)^(1/p), for p from 1 to 16. Searched with linfa-nn.
    Minkowski(f64),
}

impl Distance {
    pub(super) fn check(self) -> Result<()> {
        let Self::Minkowski(p) = self else { return Ok(()) };
        check::require((1.0..=16.0).contains(&p), || {
            format!("the Minkowski exponent is {p}, but must be from 1 to 16")
        })
    }
}

pub(super) const LANES: usize = 16;
pub(super) type Lanes = [f32; LANES];

/// A distance that rises with a sum over the features.
pub(super) trait Metric {
    /// Adds one feature's term.
    fn add(sum: f32, difference: f32) -> f32;

    fn distance(sum: f64) -> f64;
}

pub(super) struct Squared;

impl Metric for Squared {
    #[inline(always)]
    fn add(sum: f32, difference: f32) -> f32 {
        sum + difference * difference
    }

    fn distance(sum: f64) -> f64 {
        sum.sqrt()
    }
}

pub(super) struct Absolute;

impl Metric for Absolute {
    #[inline(always)]
    fn add(sum: f32, difference: f32) -> f32 {
        sum + difference.abs()
    }

    fn distance(sum: f64) -> f64 {
        sum
    }
}

/// The nearest rows so far, in order. A key is a sum's bits above a row number, so that comparing
/// keys compares distances and settles ties.
pub(super) struct Nearest<'a>(pub &'a mut [u64]);

impl Nearest<'_> {
    pub const NONE: u64 = (f32::MAX.to_bits() as u64) << 32 | u32::MAX as u64;

    /// The sum beyond which no row can enter the list.
    #[inline(always)]
    pub fn reach(&self) -> f32 {
        f32::from_bits((self.0[self.0.len() - 1] >> 32) as u32)
    }

    /// As [`offer`](Self::offer), for a row that is unlikely to enter.
    #[inline(always)]
    pub fn consider(&mut self, sum: f32, row: usize) {
        if sum <= self.reach() {
            self.offer(sum, row as u32);
        }
    }

    #[inline(always)]
    pub fn offer(&mut self, sum: f32, row: u32) {
        // The key sinks through the list without a branch, since its place cannot be predicted.
        let mut key = u64::from(sum.to_bits()) << 32 | u64::from(row);
        for kept in self.0.iter_mut() {
            (*kept, key) = (key.min(*kept), key.max(*kept));
        }
    }

    pub fn unpack<M: Metric>(key: u64) -> Neighbour {
        let sum = f32::from_bits((key >> 32) as u32);
        Neighbour { index: key as u32 as usize, distance: M::distance(f64::from(sum)) }
    }
}
