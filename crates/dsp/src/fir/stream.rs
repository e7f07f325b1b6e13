//! Filtering a signal that arrives in pieces.

use super::plan::Fir;
use crate::error::Result;
use crate::samples::check_samples;

impl Fir {
    /// Starts on a signal that arrives in pieces.
    ///
    /// ```
    /// use trafodiag_dsp::{Fir, noise};
    ///
    /// let fir = Fir::from_response(101, 8000.0, |hz| f64::from(hz < 1000.0))?;
    /// let (signal, mut filtered) = (noise::white(5000, 1), Vec::new());
    /// let mut stream = fir.stream();
    /// for buffer in signal.chunks(256) {
    ///     stream.push(buffer, &mut filtered)?;
    /// }
    /// stream.finish(&mut filtered);
    /// assert_eq!(filtered, fir.filter(&signal)?);
    /// # Ok::<(), trafodiag_dsp::Error>(())
    /// ```
    pub fn stream(&self) -> FirStream {
        let pending = vec![0.0; self.history() - self.delay()];
        FirStream { plan: self.clone(), pending, batch: self.outputs_per_transform() }
    }
}

/// Filters in constant memory. However the input is cut up, the output is that of [`Fir::filter`],
/// bit for bit.
///
/// An output needs the input up to half the taps later. A filter of more than 40 taps also waits
/// until it can fill a transform, at most 16 samples a tap or 1,024, unless it is
/// [`without_waiting`](Self::without_waiting).
#[derive(Debug, Clone)]
pub struct FirStream {
    plan: Fir,
    /// Input from the first sample that the next output reads.
    pending: Vec<f32>,
    /// Outputs are given in multiples of this.
    batch: usize,
}

impl FirStream {
    /// Gives every output as soon as its input is there. Short buffers then cost more, and the
    /// result equals that of [`Fir::filter`] only to within rounding.
    #[must_use]
    pub fn without_waiting(self) -> Self {
        Self { batch: 1, ..self }
    }

    /// Takes more input, and appends to `output` the samples that it completes.
    ///
    /// # Errors
    /// What [`check_samples`] refuses. The stream and `output` are then as they were.
    pub fn push(&mut self, samples: &[f32], output: &mut Vec<f32>) -> Result<()> {
        check_samples(samples)?;
        self.pending.extend_from_slice(samples);
        let ready = self.pending.len().saturating_sub(self.plan.history());
        self.emit(ready - ready % self.batch, output);
        Ok(())
    }

    /// Ends the signal, and appends its last samples to `output`.
    pub fn finish(mut self, output: &mut Vec<f32>) {
        self.emit(self.pending.len() + self.plan.delay() - self.plan.history(), output);
    }

    fn emit(&mut self, count: usize, output: &mut Vec<f32>) {
        if count > 0 {
            let start = output.len();
            output.resize(start + count, 0.0);
            let outcome = self.plan.run(&self.pending, self.plan.history(), &mut output[start..]);
            outcome.expect("the samples were checked when they came");
            self.pending.drain(..count);
        }
    }
}
