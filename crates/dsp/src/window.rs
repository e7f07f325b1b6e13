//! Tapers for frames and filters.

use std::f64::consts::TAU;

use serde::{Deserialize, Serialize};

/// A taper that is applied to a frame before its spectrum is taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Window {
    /// No taper.
    Rectangular,
    /// 0.5 − 0.5 cos θ, with θ going once round the circle.
    #[default]
    Hann,
    /// 0.54 − 0.46 cos θ.
    Hamming,
    /// 0.42 − 0.5 cos θ + 0.08 cos 2θ.
    Blackman,
}

impl Window {
    /// The window for spectra, as SciPy's `get_window` gives it: one period of `len` samples.
    pub fn periodic(self, len: usize) -> Vec<f32> {
        (0..len).map(|n| self.at(n as f64 / len as f64)).collect()
    }

    /// The window for filter design: its first and last samples are equal.
    pub fn symmetric(self, len: usize) -> Vec<f32> {
        if len == 1 {
            return vec![1.0];
        }
        (0..len).map(|n| self.at(n as f64 / (len - 1) as f64)).collect()
    }

    fn at(self, turn: f64) -> f32 {
        let cos = (TAU * turn).cos();
        (match self {
            Self::Rectangular => 1.0,
            Self::Hann => 0.5 - 0.5 * cos,
            Self::Hamming => 0.54 - 0.46 * cos,
            Self::Blackman => 0.34 - 0.5 * cos + 0.16 * cos * cos,
        }) as f32
    }
}
