//! Convolution by FFT.
//!
//! The taps are real, so two stretches of signal can share one complex transform as its real and
//! imaginary parts, and come out of it unmixed.

use std::sync::Arc;

use multiversion::multiversion;
use rustfft::num_complex::Complex32;
use rustfft::{Fft, FftPlanner};

use crate::kernels::FftSpace;

#[derive(Clone)]
pub(super) struct OverlapSave {
    fft: Arc<dyn Fft<f32>>,
    /// The filter's spectrum, divided by the transform's length.
    response: Vec<Complex32>,
    history: usize,
}

impl OverlapSave {
    pub(super) fn new(taps: &[f32]) -> Self {
        let len = (4 * taps.len()).next_power_of_two().max(512);
        let fft = FftPlanner::new().plan_fft_forward(len);
        let mut response: Vec<Complex32> =
            taps.iter().map(|tap| (tap / len as f32).into()).collect();
        response.resize(len, Complex32::ZERO);
        fft.process(&mut response);
        Self { fft, response, history: taps.len() - 1 }
    }

    /// Outputs that one call of [`filter`](Self::filter) can give.
    pub(super) fn block_len(&self) -> usize {
        2 * (self.fft.len() - self.history)
    }

    pub(super) fn space(&self) -> FftSpace {
        FftSpace::new(self.fft.len(), self.fft.get_inplace_scratch_len())
    }

    /// Filters a block that is preceded, in `input`, by its history.
    pub(super) fn filter(&self, input: &[f32], space: &mut FftSpace, output: &mut [f32]) {
        let (data, scratch) = space.split();
        let half = self.block_len() / 2;
        pair(input, &input[half..], data);
        self.fft.process_with_scratch(data, scratch);
        multiply_and_swap(data, &self.response);
        self.fft.process_with_scratch(data, scratch);
        let (first, second) = output.split_at_mut(half.min(output.len()));
        unpair(&data[self.history..], first, second);
    }
}

#[multiversion(targets = "simd")]
fn pair(first: &[f32], second: &[f32], data: &mut [Complex32]) {
    for (slot, (&re, &im)) in data.iter_mut().zip(first.iter().zip(second)) {
        *slot = Complex32::new(re, im);
    }
}

/// Swapping real and imaginary parts before and after a forward transform makes it an inverse one.
#[multiversion(targets = "simd")]
fn multiply_and_swap(data: &mut [Complex32], response: &[Complex32]) {
    for (value, gain) in data.iter_mut().zip(response) {
        let product = *value * gain;
        *value = Complex32::new(product.im, product.re);
    }
}

#[multiversion(targets = "simd")]
fn unpair(swapped: &[Complex32], first: &mut [f32], second: &mut [f32]) {
    let (paired, alone) = first.split_at_mut(second.len());
    for (value, (first, second)) in swapped.iter().zip(paired.iter_mut().zip(second)) {
        (*first, *second) = (value.im, value.re);
    }
    for (value, first) in swapped[paired.len()..].iter().zip(alone) {
        *first = value.im;
    }
}
