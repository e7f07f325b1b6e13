//! Spectra of a signal that arrives in pieces.

use super::plan::{Frame, Stft, StftBuffers};
use crate::error::Result;
use crate::samples::check_samples;

impl Stft {
    /// Starts on a signal that arrives in pieces.
    ///
    /// ```
    /// use trafodiag_dsp::{Stft, Window, noise};
    ///
    /// let (stft, signal) = (Stft::new(512, 128, Window::Hann)?, noise::white(5000, 1));
    /// let (mut stream, mut power) = (stft.stream(), Vec::<f32>::new());
    /// for buffer in signal.chunks(300) {
    ///     stream.push(buffer, |frame| power.extend(frame.power))?;
    /// }
    /// assert_eq!(stft.spectrogram(&signal)?.as_slice(), Some(&power[..]));
    /// # Ok::<(), trafodiag_dsp::Error>(())
    /// ```
    pub fn stream(&self) -> StftStream {
        StftStream {
            plan: self.clone(),
            buffers: self.buffers(),
            pending: vec![0.0; self.padding()],
            start: 0,
            index: 0,
            has_input: false,
        }
    }
}

/// Takes spectra in constant memory. However the input is cut up, the frames and their numbers are
/// those of [`Stft::for_each_frame`], bit for bit. Each is handed over as soon as it is whole.
#[derive(Debug, Clone)]
pub struct StftStream {
    plan: Stft,
    buffers: StftBuffers,
    pending: Vec<f32>,
    /// Where the next frame starts in `pending`; past its end while a long hop skips samples.
    start: usize,
    /// The number of the next frame.
    index: usize,
    has_input: bool,
}

impl StftStream {
    /// Takes more input, and hands each frame that it completes to `visit`.
    ///
    /// # Errors
    /// What [`check_samples`] refuses. The stream is then as it was.
    pub fn push(&mut self, samples: &[f32], mut visit: impl FnMut(Frame<'_>)) -> Result<()> {
        check_samples(samples)?;
        self.has_input |= !samples.is_empty();
        self.pending.extend_from_slice(samples);
        self.emit(&mut visit);
        Ok(())
    }

    /// Ends the signal. Only a [centred](Stft::centred) plan has frames left to hand over.
    pub fn finish(mut self, mut visit: impl FnMut(Frame<'_>)) {
        if self.has_input {
            self.pending.resize(self.pending.len() + self.plan.padding(), 0.0);
            self.emit(&mut visit);
        }
    }

    fn emit(&mut self, visit: &mut dyn FnMut(Frame<'_>)) {
        let samples = self.pending.get(self.start..).unwrap_or_default();
        let count = self.plan.frames(samples).count();
        self.plan.visit_frames(samples, self.index..self.index + count, &mut self.buffers, visit);
        self.index += count;
        self.start += count * self.plan.hop();
        let used = self.start.min(self.pending.len());
        self.pending.drain(..used);
        self.start -= used;
    }
}
