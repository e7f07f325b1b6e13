//! The power spectrum of a real frame.
//!
//! The frame is read as half as many complex numbers. One vector pass then separates the spectra of
//! its even and odd samples, joins them and squares the result, so the complex spectrum is never stored.

use std::f64::consts::TAU;
use std::sync::Arc;

use multiversion::multiversion;
use rustfft::num_complex::Complex32;
use rustfft::{Fft, FftPlanner};

use crate::kernels::FftSpace;

#[derive(Clone)]
pub(super) struct PowerFft {
    fft: Arc<dyn Fft<f32>>,
    /// The window, with the factor ½ of the separation folded in.
    half_window: Vec<f32>,
    /// Of 2πk / frame, for each bin k that has a distinct mirror bin.
    cosines: Vec<f32>,
    sines: Vec<f32>,
}

impl PowerFft {
    pub(super) fn new(window: &[f32]) -> Self {
        let half = window.len() / 2;
        let angles =
            (0..half.div_ceil(2)).map(|k| (TAU * k as f64 / window.len() as f64).sin_cos());
        let (sines, cosines) = angles.map(|(sin, cos)| (sin as f32, cos as f32)).unzip();
        let half_window = window.iter().map(|weight| 0.5 * weight).collect();
        Self { fft: FftPlanner::new().plan_fft_forward(half), half_window, cosines, sines }
    }

    pub(super) fn space(&self) -> FftSpace {
        FftSpace::new(self.fft.len() + 1, self.fft.get_inplace_scratch_len())
    }

    pub(super) fn power(&self, frame: &[f32], space: &mut FftSpace, power: &mut [f32]) {
        let (packed, scratch) = space.split();
        pack(frame, &self.half_window, packed);
        let (half, pairs) = (self.fft.len(), self.cosines.len());
        self.fft.process_with_scratch(&mut packed[..half], scratch);
        // The spectrum repeats, which gives the first bin a mirror and leaves only whole vectors.
        packed[half] = packed[0];
        power[half / 2] = 4.0 * packed[half / 2].norm_sqr();
        let (low, high) = power.split_at_mut(half + 1 - pairs);
        separate(packed, &packed[half + 1 - pairs..], &self.cosines, &self.sines, low, high);
    }
}

#[multiversion(targets = "simd")]
fn pack(frame: &[f32], window: &[f32], packed: &mut [Complex32]) {
    let pairs = frame.as_chunks::<2>().0.iter().zip(window.as_chunks::<2>().0);
    for (slot, (x, w)) in packed.iter_mut().zip(pairs) {
        *slot = Complex32::new(x[0] * w[0], x[1] * w[1]);
    }
}

/// Each bin of `low` and its mirror in `high` give the power of both.
#[multiversion(targets = "simd")]
fn separate(
    low: &[Complex32],
    high: &[Complex32],
    cosines: &[f32],
    sines: &[f32],
    low_power: &mut [f32],
    high_power: &mut [f32],
) {
    // Indices into slices of one length vectorise; reversed iterators do not.
    let pairs = cosines.len();
    let (low, high, sines) = (&low[..pairs], &high[..pairs], &sines[..pairs]);
    let (low_power, high_power) = (&mut low_power[..pairs], &mut high_power[..pairs]);
    for bin in 0..pairs {
        let (a, b) = (low[bin], high[pairs - 1 - bin]);
        let even = a + b.conj();
        let odd = (a - b.conj()) * Complex32::new(-sines[bin], -cosines[bin]);
        low_power[bin] = (even + odd).norm_sqr();
        high_power[pairs - 1 - bin] = (even - odd).norm_sqr();
    }
}
