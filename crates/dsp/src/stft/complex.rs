//! The transform with its phases, and the way back to samples.

use multiversion::multiversion;
use ndarray::{Array2, ArrayView2};
use rustfft::num_complex::Complex32;

use super::plan::Stft;
use crate::aligned::Aligned;
use crate::error::{Result, require};
use crate::fft::real::RealSpace;
use crate::samples::check_result;

impl Stft {
    /// The complex spectra: a row per frame and a column per bin.
    pub fn transform(&self, samples: &[f32]) -> Result<Array2<Complex32>> {
        let mut spectra = Array2::zeros((self.frame_count(samples.len())?, self.bins()));
        let (mut analysis, places) = (Analysis::new(self), self.places());
        for (frame, mut row) in self.frames(&self.prepared(samples)?).zip(spectra.rows_mut()) {
            let spectrum = analysis.spectrum(frame);
            row.iter_mut().zip(&places).for_each(|(bin, &place)| *bin = spectrum[place]);
        }
        Ok(spectra)
    }

    /// The `len` samples whose transform is nearest to `spectra`, by weighted overlap-add.
    /// Samples that no window gives any weight are 0.
    ///
    /// # Errors
    /// Spectra of another shape than a signal of that length has, or that are not finite.
    pub fn inverse(&self, spectra: ArrayView2<'_, Complex32>, len: usize) -> Result<Vec<f32>> {
        let shape = (self.frame_count(len)?, self.bins());
        let (found, needed) = (format!("{:?}", spectra.dim()), format!("{shape:?}"));
        require(spectra.dim() == shape, "the number of frames and bins", found, needed)?;
        let (mut synthesis, places) = (Synthesis::new(self, len), self.places());
        for row in spectra.rows() {
            synthesis.add(&mut |spectrum| {
                row.iter().zip(&places).for_each(|(bin, &place)| spectrum[place] = *bin);
            });
        }
        let samples = synthesis.finish();
        check_result(&samples).map(|()| samples)
    }

    /// Where each bin lies in the spectra of [`Analysis`] and [`Synthesis`].
    fn places(&self) -> Vec<usize> {
        (0..self.bins()).map(|bin| self.fft.place_of(bin)).collect()
    }
}

/// Takes the complex spectra of frames, one at a time. Their bins are not in order of frequency.
pub(crate) struct Analysis<'a> {
    stft: &'a Stft,
    space: RealSpace,
    spectrum: Aligned<Complex32>,
}

impl<'a> Analysis<'a> {
    pub(crate) fn new(stft: &'a Stft) -> Self {
        Self { stft, space: stft.fft.space(), spectrum: Aligned::zeros(stft.bins()) }
    }

    pub(crate) fn spectrum(&mut self, frame: &[f32]) -> &[Complex32] {
        self.stft.fft.spectrum(frame, &mut self.space, &mut self.spectrum);
        &self.spectrum
    }
}

/// Builds a signal from successive spectra, whose bins are in the order that [`Analysis`] gives.
pub(crate) struct Synthesis<'a> {
    stft: &'a Stft,
    space: RealSpace,
    spectrum: Aligned<Complex32>,
    /// The sum of the windowed frames, padding included. It has room for a frame after its end.
    sum: Vec<f32>,
    /// The sum of the squared windows, from the start of the last frame.
    weight: Vec<f32>,
    /// Where the next frame starts.
    start: usize,
    len: usize,
}

impl<'a> Synthesis<'a> {
    pub(crate) fn new(stft: &'a Stft, len: usize) -> Self {
        Self {
            stft,
            space: stft.fft.space(),
            spectrum: Aligned::zeros(stft.bins()),
            sum: vec![0.0; stft.padding() + len + stft.frame_len()],
            weight: vec![0.0; stft.frame_len() + stft.hop],
            start: 0,
            len,
        }
    }

    /// Adds the next frame, whose spectrum `fill` writes.
    pub(crate) fn add(&mut self, fill: &mut dyn FnMut(&mut [Complex32])) {
        let Stft { window, hop, fft, .. } = self.stft;
        // A slowed signal can have frames beyond its end.
        if self.start >= self.stft.padding() + self.len {
            return;
        }
        fill(&mut self.spectrum);
        fft.add_frame(&self.spectrum, &mut self.space, &mut self.sum[self.start..]);
        // Once the first frame no longer reaches this one, every frame has the same weights.
        if self.start < window.len() {
            self.weight.copy_within(hop.., 0);
            self.weight[window.len()..].fill(0.0);
            self.weight.iter_mut().zip(window.iter()).for_each(|(sum, w)| *sum += w * w);
        }
        // No later frame reaches the first hop of this one.
        self.settle(0, *hop);
    }

    pub(crate) fn finish(mut self) -> Vec<f32> {
        self.settle(self.stft.hop, self.stft.frame_len());
        self.sum.drain(..self.stft.padding());
        self.sum.truncate(self.len);
        self.sum
    }

    /// Finishes the next `count` samples, whose weights start at `first_weight`.
    fn settle(&mut self, first_weight: usize, count: usize) {
        let end = self.sum.len().min(self.start + count);
        let gain = (self.stft.frame_len() / 2) as f32;
        divide(&mut self.sum[self.start..end], &self.weight[first_weight..], gain);
        self.start = end;
    }
}

#[multiversion(targets = "simd")]
fn divide(sums: &mut [f32], weights: &[f32], fft_gain: f32) {
    for (sum, &weight) in sums.iter_mut().zip(weights) {
        *sum = if weight > 1e-10 { *sum / (weight * fft_gain) } else { 0.0 };
    }
}
