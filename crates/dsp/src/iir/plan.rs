//! The filter: forwards, both ways, and piece by piece.

use std::f64::consts::TAU;

use multiversion::multiversion;
use rustfft::num_complex::Complex64;
use serde::{Deserialize, Serialize};

use super::cascade::{Delays, SECTIONS_PER_STAGE, STEP, Section, Stage, run};
use crate::error::{Error, Result, require, require_length, require_rate};
use crate::samples::{check_result, check_samples};

const MAX_SECTIONS: usize = 64;
/// Samples that are checked, copied and filtered while they are in the first-level cache.
const PIECE: usize = 128 * STEP;

/// A stable recursive filter, as a cascade of second-order sections that run in double precision.
///
/// It is serialised as its sections.
///
/// ```
/// use trafodiag_dsp::{Iir, Pass, mean_square};
///
/// let hum: Vec<f32> = (0..8000).map(|n| (std::f32::consts::TAU * n as f32 / 160.0).sin()).collect();
/// let above_hum = Iir::butterworth(4, Pass::Above(300.0), 8000.0)?;
/// assert!(above_hum.gain(50.0, 8000.0)? < 1e-3);
/// assert!(mean_square(&above_hum.filter_zero_phase(&hum)?) < 1e-6);
/// # Ok::<(), trafodiag_dsp::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Section>", into = "Vec<Section>")]
pub struct Iir {
    sections: Vec<Section>,
    stages: Vec<Stage>,
}

impl Iir {
    /// Plans the filter of 1 to 64 sections, each b₀, b₁, b₂, a₀, a₁, a₂ as in a row of SciPy's `sos`.
    ///
    /// # Errors
    /// A section that is not finite, or not stable.
    pub fn new(mut sections: Vec<[f64; 6]>) -> Result<Self> {
        let (count, needed) = (sections.len(), format_args!("from 1 to {MAX_SECTIONS}"));
        require((1..=MAX_SECTIONS).contains(&count), "the number of sections", count, needed)?;
        for section in &mut sections {
            let scaled @ [.., a1, a2] = section.map(|value| value / section[3]);
            require(
                scaled.iter().all(|value| value.is_finite()) && a2 < 1.0 && a1.abs() < 1.0 + a2,
                "a filter's section",
                format_args!("{section:?}"),
                "finite, with both poles inside the unit circle",
            )?;
            *section = scaled;
        }
        Ok(Self { stages: sections.chunks(SECTIONS_PER_STAGE).map(Stage::new).collect(), sections })
    }

    /// The sections, scaled so that each a₀ is 1.
    pub fn sections(&self) -> &[[f64; 6]] {
        &self.sections
    }

    /// The factor by which [`filter`](Self::filter) changes the amplitude of a tone of `hz`.
    ///
    /// # Errors
    /// A frequency outside 0 to half of `rate_hz`, or a gain that overflows.
    pub fn gain(&self, hz: f64, rate_hz: f64) -> Result<f64> {
        require_rate(rate_hz)?;
        let needed = format_args!("from 0 to {} Hz", rate_hz / 2.0);
        require((0.0..=rate_hz / 2.0).contains(&hz), "the frequency", hz, needed)?;
        let delay = Complex64::cis(-TAU * (hz / rate_hz));
        let size = |c: &[f64]| (c[0] + delay * (c[1] + delay * c[2])).norm();
        let gain: f64 =
            self.sections.iter().map(|section| size(&section[..3]) / size(&section[3..])).product();
        require(gain.is_finite(), "the filter's gain", gain, "finite").map(|()| gain)
    }

    /// The filtered signal, starting from rest: SciPy's `sosfilt`.
    ///
    /// # Errors
    /// What [`check_samples`] refuses, or a result that overflows.
    pub fn filter(&self, samples: &[f32]) -> Result<Vec<f32>> {
        let mut output = Vec::with_capacity(samples.len());
        self.stream().push(samples, &mut output)?;
        Ok(output)
    }

    /// Filters forwards and then backwards, so that nothing is delayed and the gain is squared:
    /// SciPy's `sosfiltfilt`. Each end is first extended by its image through the end sample.
    ///
    /// # Errors
    /// Also a signal that is no longer than that extension, of 3 × (poles + 1) samples.
    pub fn filter_zero_phase(&self, samples: &[f32]) -> Result<Vec<f32>> {
        let zeros_at = |at: usize| self.sections.iter().filter(|row| row[at] == 0.0).count();
        let extension = 3 * (2 * self.sections.len() + 1 - zeros_at(2).min(zeros_at(5)));
        require_length(samples.len(), extension + 1)?;
        let (len, last) = (samples.len(), samples.len() - 1);
        let image = |end: usize, other: usize| 2.0 * samples[end] - samples[other];
        // Holding the first value for longer changes nothing, and fills the first step.
        let mut head = vec![image(0, extension); extension.next_multiple_of(STEP) - extension];
        head.extend((1..=extension).rev().map(|at| image(0, at)));
        let mut delays = self.settled_at(head[0]);
        run(&self.stages, &mut delays, &mut head);
        let mut signal = Vec::with_capacity(len + extension);
        for piece in samples.chunks(PIECE) {
            let start = signal.len();
            check_samples(piece).or_else(|_| check_samples(samples))?;
            signal.extend_from_slice(piece);
            if signal.len() == len {
                signal.extend((1..=extension).map(|at| image(last, last - at)));
            }
            run(&self.stages, &mut delays, &mut signal[start..]);
        }
        let mut delays = self.settled_at(signal[last + extension]);
        for piece in signal.rchunks_mut(PIECE) {
            reverse(piece);
            run(&self.stages, &mut delays, piece);
            reverse(piece);
            check_result(piece)?;
        }
        signal.truncate(len);
        Ok(signal)
    }

    /// Starts on a signal that arrives in pieces.
    pub fn stream(&self) -> IirStream {
        IirStream { stages: self.stages.clone(), delays: self.settled_at(0.0), pending: Vec::new() }
    }

    /// The delays after the input has held `level` for ever.
    fn settled_at(&self, level: f32) -> Vec<Delays> {
        let mut x = f64::from(level);
        let settle = |&[b0, b1, b2, _, a1, a2]: &Section| {
            let y = x * (b0 + b1 + b2) / (1.0 + a1 + a2);
            let delays = [y - b0 * x, b2 * x - a2 * y];
            x = y;
            delays
        };
        let mut delays: Vec<f64> = self.sections.iter().flat_map(settle).collect();
        delays.resize(self.stages.len() * 2 * SECTIONS_PER_STAGE, 0.0);
        delays.as_chunks().0.to_vec()
    }
}

#[multiversion(targets = "simd")]
fn reverse(samples: &mut [f32]) {
    samples.reverse();
}

impl TryFrom<Vec<Section>> for Iir {
    type Error = Error;

    fn try_from(sections: Vec<Section>) -> Result<Self> {
        Self::new(sections)
    }
}

impl From<Iir> for Vec<Section> {
    fn from(iir: Iir) -> Self {
        iir.sections
    }
}

/// Filters in constant memory, and gives an output for each input at once. However the input is cut
/// up, the output equals that of [`Iir::filter`] exactly.
#[derive(Debug, Clone)]
pub struct IirStream {
    stages: Vec<Stage>,
    /// As they were before `pending`.
    delays: Vec<Delays>,
    /// The input since the last whole step, which is filtered again with what follows it.
    pending: Vec<f32>,
}

impl IirStream {
    /// Takes more input, and appends as many samples to `output`.
    ///
    /// # Errors
    /// As [`Iir::filter`]. The stream and `output` are then as they were.
    pub fn push(&mut self, samples: &[f32], output: &mut Vec<f32>) -> Result<()> {
        let (start, before) = (output.len(), (self.delays.clone(), self.pending.clone()));
        output.reserve(self.pending.len() + samples.len());
        samples.chunks(PIECE).try_for_each(|piece| self.advance(piece, output)).or_else(|error| {
            (self.delays, self.pending) = before;
            output.truncate(start);
            // An error from a piece counts positions from that piece's start.
            check_samples(samples).and(Err(error))
        })
    }

    fn advance(&mut self, samples: &[f32], output: &mut Vec<f32>) -> Result<()> {
        check_samples(samples)?;
        let (start, repeated) = (output.len(), self.pending.len());
        output.extend_from_slice(&self.pending);
        output.extend_from_slice(samples);
        let (whole, rest) = output[start..].as_chunks_mut::<STEP>();
        rest.clone_into(&mut self.pending);
        run(&self.stages, &mut self.delays, whole.as_flattened_mut());
        if !rest.is_empty() {
            run(&self.stages, &mut self.delays.clone(), rest);
        }
        output.drain(start..start + repeated);
        check_result(&output[start..])
    }
}
