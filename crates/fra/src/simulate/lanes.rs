//! Complex numbers at eight frequencies at once, laid out for the auto-vectoriser.

use std::array::from_fn;
use std::ops::{Add, AddAssign, Mul, Sub, SubAssign};

pub(super) const LANES: usize = 8;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Complexes {
    pub re: [f64; LANES],
    pub im: [f64; LANES],
}

impl Complexes {
    /// From the real and imaginary part in each lane.
    #[inline(always)]
    pub fn new(parts: impl Fn(usize) -> (f64, f64)) -> Self {
        Self { re: from_fn(|i| parts(i).0), im: from_fn(|i| parts(i).1) }
    }

    #[inline(always)]
    pub fn constant(re: f64, im: f64) -> Self {
        Self { re: [re; LANES], im: [im; LANES] }
    }

    #[inline(always)]
    pub fn inverse(self) -> Self {
        let scale: [f64; LANES] = from_fn(|i| 1.0 / (self.re[i].powi(2) + self.im[i].powi(2)));
        Self::new(|i| (self.re[i] * scale[i], -self.im[i] * scale[i]))
    }
}

impl Add for Complexes {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(|i| (self.re[i] + other.re[i], self.im[i] + other.im[i]))
    }
}

impl Add<f64> for Complexes {
    type Output = Self;
    #[inline(always)]
    fn add(self, real: f64) -> Self {
        Self::new(|i| (self.re[i] + real, self.im[i]))
    }
}

impl Sub for Complexes {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(|i| (self.re[i] - other.re[i], self.im[i] - other.im[i]))
    }
}

impl Mul for Complexes {
    type Output = Self;
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self {
            re: from_fn(|i| self.re[i] * other.re[i] - self.im[i] * other.im[i]),
            im: from_fn(|i| self.re[i] * other.im[i] + self.im[i] * other.re[i]),
        }
    }
}

impl Mul<f64> for Complexes {
    type Output = Self;
    #[inline(always)]
    fn mul(self, real: f64) -> Self {
        Self::new(|i| (self.re[i] * real, self.im[i] * real))
    }
}

impl AddAssign for Complexes {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Complexes {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}
