//! Convolution by FFT.
//!
//! The taps are real, so two stretches of signal can share one complex transform as its real and
//! imaginary parts, and come out of it unmixed.

use std::ops::Range;

use multiversion::multiversion;
use rustfft::num_complex::Complex32;

use crate::aligned::Aligned;
use crate::fft::rows::{RowFft, gather, split_numbers};

#[derive(Clone)]
pub(super) struct OverlapSave {
    fft: RowFft,
    /// The filter's spectrum, divided by the transform's length.
    response: Aligned<Complex32>,
    history: usize,
}

/// The working memory of an [`OverlapSave`].
pub(super) struct Space {
    rows: Aligned<Complex32>,
    scratch: Aligned<Complex32>,
    stretches: Aligned<f32>,
}

impl OverlapSave {
    pub(super) fn new(taps: &[f32]) -> Self {
        let len = (4 * taps.len()).next_power_of_two().max(512);
        let (fft, mut response) = (RowFft::new(len), Aligned::zeros(len));
        let mut scaled: Vec<f32> = taps.iter().map(|tap| tap / len as f32).collect();
        scaled.resize(len, 0.0);
        pair(&fft, &scaled, &vec![0.0; len], &mut response);
        fft.transform_rows(&mut response, &mut fft.scratch());
        Self { fft, response, history: taps.len() - 1 }
    }

    /// Outputs that one call of [`filter`](Self::filter) can give.
    pub(super) fn block_len(&self) -> usize {
        2 * (self.fft.len() - self.history)
    }

    pub(super) fn space(&self) -> Space {
        let (len, scratch) = (self.fft.len(), self.fft.scratch());
        Space { rows: Aligned::zeros(len), scratch, stretches: Aligned::zeros(2 * len) }
    }

    /// Filters a block that is preceded, in `input`, by its history.
    pub(super) fn filter(&self, input: &[f32], space: &mut Space, output: &mut [f32]) {
        let (half, Space { rows, scratch, stretches }) = (self.block_len() / 2, space);
        pair(&self.fft, input, &input[half..], rows);
        self.fft.transform_rows(rows, scratch);
        multiply_and_swap(rows, &self.response);
        self.fft.transform_rows(rows, scratch);
        let (first, second) = stretches.split_at_mut(self.fft.len());
        gather(&self.fft, rows, second, first);
        for (output, stretch) in output.chunks_mut(half).zip([first, second]) {
            output.copy_from_slice(&stretch[self.history..][..output.len()]);
        }
    }
}

fn pair(fft: &RowFft, first: &[f32], second: &[f32], rows: &mut [Complex32]) {
    fft.spread(|range: Range<usize>| split_numbers(&first[range.clone()], &second[range]), rows);
}

/// Swapping real and imaginary parts before and after a forward transform makes it an inverse one.
#[multiversion(targets = "simd")]
fn multiply_and_swap(data: &mut [Complex32], response: &[Complex32]) {
    for (value, gain) in data.iter_mut().zip(response) {
        let product = *value * gain;
        *value = Complex32::new(product.im, product.re);
    }
}
