//! The transform with its phases, and the way back to samples.

use multiversion::multiversion;
use ndarray::{Array2, ArrayView2, aview1};
use realfft::{ComplexToReal, RealFftPlanner, RealToComplex};
use rustfft::num_complex::Complex32;

use super::plan::Stft;
use crate::error::{Result, require};
use crate::samples::check_result;

impl Stft {
    /// The complex spectra: a row per frame and a column per bin.
    pub fn transform(&self, samples: &[f32]) -> Result<Array2<Complex32>> {
        let mut spectra = Array2::zeros((self.frame_count(samples.len())?, self.bins()));
        let mut analysis = Analysis::new(self);
        for (frame, mut row) in self.frames(&self.prepared(samples)?).zip(spectra.rows_mut()) {
            row.assign(&aview1(analysis.spectrum(frame)));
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
        let mut synthesis = Synthesis::new(self, len);
        for row in spectra.rows() {
            synthesis
                .add(|spectrum| spectrum.iter_mut().zip(row).for_each(|(to, from)| *to = *from));
        }
        let samples = synthesis.finish();
        check_result(&samples).map(|()| samples)
    }
}

/// Takes the complex spectra of frames, one at a time.
pub(crate) struct Analysis<'a> {
    window: &'a [f32],
    fft: &'a dyn RealToComplex<f32>,
    tapered: Vec<f32>,
    spectrum: Vec<Complex32>,
    scratch: Vec<Complex32>,
}

impl<'a> Analysis<'a> {
    pub(crate) fn new(stft: &'a Stft) -> Self {
        let plan = || RealFftPlanner::new().plan_fft_forward(stft.frame_len());
        let fft = stft.complex.forward.get_or_init(plan).as_ref();
        let (tapered, spectrum) = (fft.make_input_vec(), fft.make_output_vec());
        Self { window: &stft.window, fft, tapered, spectrum, scratch: fft.make_scratch_vec() }
    }

    pub(crate) fn spectrum(&mut self, frame: &[f32]) -> &[Complex32] {
        self.tapered.fill(0.0);
        add_product(frame, self.window, &mut self.tapered);
        self.fft
            .process_with_scratch(&mut self.tapered, &mut self.spectrum, &mut self.scratch)
            .expect("the plan made the buffers");
        &self.spectrum
    }
}

/// Builds a signal from successive spectra.
pub(crate) struct Synthesis<'a> {
    stft: &'a Stft,
    fft: &'a dyn ComplexToReal<f32>,
    spectrum: Vec<Complex32>,
    frame: Vec<f32>,
    scratch: Vec<Complex32>,
    /// The sum of the windowed frames, padding included.
    sum: Vec<f32>,
    /// The sum of the squared windows over the next frame's samples.
    weight: Vec<f32>,
    start: usize,
    len: usize,
}

impl<'a> Synthesis<'a> {
    pub(crate) fn new(stft: &'a Stft, len: usize) -> Self {
        let plan = || RealFftPlanner::new().plan_fft_inverse(stft.frame_len());
        let fft = stft.complex.inverse.get_or_init(plan).as_ref();
        Self {
            stft,
            fft,
            spectrum: fft.make_input_vec(),
            frame: fft.make_output_vec(),
            scratch: fft.make_scratch_vec(),
            sum: vec![0.0; stft.padding() + len],
            weight: vec![0.0; stft.frame_len() + stft.hop],
            start: 0,
            len,
        }
    }

    /// Adds the next frame, whose spectrum `fill` writes.
    pub(crate) fn add(&mut self, fill: impl FnOnce(&mut [Complex32])) {
        fill(&mut self.spectrum);
        self.spectrum[0].im = 0.0;
        self.spectrum[self.stft.bins() - 1].im = 0.0;
        self.fft
            .process_with_scratch(&mut self.spectrum, &mut self.frame, &mut self.scratch)
            .expect("the plan made the buffers, and the end bins are real");
        let window = &self.stft.window;
        add_product(&self.frame, window, &mut self.sum[self.start..]);
        add_product(window, window, &mut self.weight);
        // No later frame reaches the first hop of this one.
        self.settle(self.stft.hop);
        self.weight.copy_within(self.stft.hop.., 0);
    }

    pub(crate) fn finish(mut self) -> Vec<f32> {
        self.settle(self.stft.frame_len());
        self.sum.drain(..self.sum.len() - self.len);
        self.sum
    }

    fn settle(&mut self, count: usize) {
        let end = self.sum.len().min(self.start + count);
        divide(&mut self.sum[self.start..end], &self.weight, self.frame.len() as f32);
        self.start = end;
    }
}

#[multiversion(targets = "simd")]
fn add_product(a: &[f32], b: &[f32], sums: &mut [f32]) {
    for (sum, (a, b)) in sums.iter_mut().zip(a.iter().zip(b)) {
        *sum += a * b;
    }
}

#[multiversion(targets = "simd")]
fn divide(sums: &mut [f32], weights: &[f32], fft_gain: f32) {
    for (sum, &weight) in sums.iter_mut().zip(weights) {
        *sum = if weight > 1e-10 { *sum / (weight * fft_gain) } else { 0.0 };
    }
}
