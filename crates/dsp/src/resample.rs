//! Changing the sample rate.

use std::f64::consts::PI;
use std::sync::Arc;

use multiversion::multiversion;

use crate::error::{Result, require, require_rate};
use crate::kernels::{LANES, dot};
use crate::samples::check_samples;

/// Half the filter's length, in samples of the lower rate.
const ZERO_CROSSINGS: f64 = 32.0;
/// The Kaiser window's shape, for about 85 dB of rejection.
const KAISER_BETA: f64 = 8.6;
/// Filters per sample of the lower rate, when the ratio needs more and they are interpolated.
const PHASES: f64 = 512.0;
const MAX_RATIO: f64 = 1e5;
const MAX_OUTPUT: u128 = 1 << 30;

/// Changes the sample rate by any ratio, with a Kaiser-windowed sinc filter.
///
/// The result is not delayed. It is flat up to [`PASSBAND`](Self::PASSBAND) of the lower Nyquist
/// frequency, and whatever would alias below that is at least 80 dB down. Beyond its ends the signal
/// is taken to hold its first and last value, so an offset causes no click.
#[derive(Debug, Clone)]
pub struct Resampler {
    /// Outputs are `step / unit` input samples apart.
    step: u64,
    unit: u64,
    /// Row p of `taps` weights is the filter for an output p / `phases` of the way to the next input.
    filters: Arc<[f32]>,
    phases: u64,
    taps: usize,
}

impl Resampler {
    /// The share of the lower Nyquist frequency that passes unchanged.
    pub const PASSBAND: f64 = 0.9;

    /// Plans a change between two rates in Hz, which may differ by a factor of up to 100,000.
    pub fn new(from_hz: f64, to_hz: f64) -> Result<Self> {
        require_rate(from_hz)?;
        require_rate(to_hz)?;
        let ratio = from_hz / to_hz;
        require(
            (1.0 / MAX_RATIO..=MAX_RATIO).contains(&ratio),
            "the change of rate",
            format_args!("from {from_hz} Hz to {to_hz} Hz"),
            format_args!("by a factor of at most {MAX_RATIO}"),
        )?;
        let (step, unit) = fraction(ratio);
        let stretch = ratio.max(1.0);
        let taps = ((2.0 * ZERO_CROSSINGS * stretch) as usize).next_multiple_of(LANES);
        let phases = unit.min((PHASES / stretch).ceil() as u64 * 2);
        let offsets = (0..=phases).map(|phase| phase as f64 / phases as f64);
        let filters = offsets.flat_map(|offset| filter(taps, offset, stretch)).collect();
        Ok(Self { step, unit, filters, phases, taps })
    }

    /// The whole signal at the new rate: ⌈length × new rate / old rate⌉ samples.
    ///
    /// # Errors
    /// Samples that are not finite, or a result of more than 2³⁰ samples.
    pub fn resample(&self, samples: &[f32]) -> Result<Vec<f32>> {
        check_samples(samples)?;
        let mut output = Vec::with_capacity(self.output_len(samples.len())?);
        let mut stream = self.stream();
        // Piece by piece, so that the stream's copy of the input stays in cache.
        for piece in samples.chunks(self.taps.max(1 << 14)) {
            stream.convert(piece, &mut output);
        }
        stream.finish(&mut output);
        Ok(output)
    }

    /// Starts on a signal that arrives in pieces.
    pub fn stream(&self) -> ResamplerStream {
        ResamplerStream { plan: self.clone(), pending: Vec::new(), remainder: 0 }
    }

    fn output_len(&self, input_len: usize) -> Result<usize> {
        let len = (input_len as u128 * u128::from(self.unit)).div_ceil(u128::from(self.step));
        let needed = format_args!("at most {MAX_OUTPUT} samples");
        require(len <= MAX_OUTPUT, "the resampled length", len, needed)?;
        Ok(len as usize)
    }
}

/// Resamples in constant memory. However the input is cut up, the output is that of
/// [`Resampler::resample`], bit for bit.
#[derive(Debug, Clone)]
pub struct ResamplerStream {
    plan: Resampler,
    /// Input from the first sample that the next output reads.
    pending: Vec<f32>,
    /// How far the next output lies past a whole input sample, in the plan's units.
    remainder: u64,
}

impl ResamplerStream {
    /// Takes more input, and appends to `output` the samples that it completes.
    pub fn push(&mut self, samples: &[f32], output: &mut Vec<f32>) -> Result<()> {
        check_samples(samples)?;
        output.reserve(self.plan.output_len(samples.len())?);
        self.convert(samples, output);
        Ok(())
    }

    /// Ends the signal, and appends its last samples to `output`.
    pub fn finish(mut self, output: &mut Vec<f32>) {
        if let Some(&last) = self.pending.last() {
            self.convert(&vec![last; self.plan.taps / 2], output);
        }
    }

    fn convert(&mut self, samples: &[f32], output: &mut Vec<f32>) {
        if self.plan.step == self.plan.unit {
            return output.extend_from_slice(samples);
        }
        if let ([], [first, ..]) = (self.pending.as_slice(), samples) {
            self.pending.resize(self.plan.taps / 2 - 1, *first);
        }
        self.pending.extend_from_slice(samples);
        let used = interpolate(&self.plan, &self.pending, &mut self.remainder, output);
        self.pending.drain(..used);
    }
}

/// Appends every output that `input` reaches, and returns how many input samples are done with.
#[multiversion(targets = "simd")]
fn interpolate(
    plan: &Resampler,
    input: &[f32],
    remainder: &mut u64,
    output: &mut Vec<f32>,
) -> usize {
    let (whole, part) = ((plan.step / plan.unit) as usize, plan.step % plan.unit);
    let phases_per_unit = plan.phases as f64 / plan.unit as f64;
    let row = |phase: usize| &plan.filters[phase * plan.taps..][..plan.taps];
    let mut start = 0;
    while let Some(reach) = input.get(start..start + plan.taps) {
        let (phase, beyond) = if plan.phases == plan.unit {
            (*remainder as usize, 0.0)
        } else {
            let position = *remainder as f64 * phases_per_unit;
            (position as usize, position.fract() as f32)
        };
        let mut value = dot(row(phase), reach);
        if beyond > 0.0 {
            value += beyond * (dot(row(phase + 1), reach) - value);
        }
        output.push(value);
        *remainder += part;
        let carry = *remainder >= plan.unit;
        *remainder -= u64::from(carry) * plan.unit;
        start += whole + usize::from(carry);
    }
    start
}

/// The simplest fraction within a part in 10¹² of `ratio`, by continued fractions.
fn fraction(ratio: f64) -> (u64, u64) {
    let (mut earlier, mut latest, mut rest) = ((1, 0), (ratio as u64, 1), ratio.fract());
    while (latest.0 as f64 / latest.1 as f64 - ratio).abs() > 1e-12 * ratio && rest > 0.0 {
        let term = rest.recip() as u64;
        rest = rest.recip().fract();
        (earlier, latest) = (latest, (term * latest.0 + earlier.0, term * latest.1 + earlier.1));
    }
    latest
}

/// The weights for an output `offset` of a sample past the middle of `taps` inputs.
fn filter(taps: usize, offset: f64, stretch: f64) -> impl Iterator<Item = f32> {
    let half = (taps / 2) as f64;
    let weights: Vec<f64> = (0..taps)
        .map(|tap| {
            let distance = tap as f64 + 1.0 - half - offset;
            let angle = PI * distance / stretch;
            let sinc = if angle == 0.0 { 1.0 } else { angle.sin() / angle };
            sinc * kaiser(distance / half)
        })
        .collect();
    let sum: f64 = weights.iter().sum();
    weights.into_iter().map(move |weight| (weight / sum) as f32)
}

/// I₀(β√(1 − x²)), by its power series.
fn kaiser(x: f64) -> f64 {
    let quarter_square = KAISER_BETA * KAISER_BETA * (1.0 - x * x) / 4.0;
    (1..=18).rev().fold(1.0, |sum, k| 1.0 + sum * (quarter_square * f64::from(k * k).recip()))
}
