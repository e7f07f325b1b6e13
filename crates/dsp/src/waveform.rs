use multiversion::multiversion;

use crate::error::{require_length, require_rate};
use crate::{Error, Resampler, Result};

/// One channel of samples with their rate. It is never empty, and every sample is finite.
#[derive(Debug, Clone, PartialEq)]
pub struct Waveform {
    samples: Vec<f32>,
    rate_hz: f64,
}

impl Waveform {
    /// The largest magnitude of a sample. Beyond it a power spectrum could overflow `f32`.
    pub const MAX_AMPLITUDE: f32 = 1e12;

    /// Takes samples, in any unit, and their rate in Hz.
    ///
    /// # Errors
    /// No samples, a rate that is not positive, or what [`check_samples`] refuses.
    pub fn new(samples: Vec<f32>, rate_hz: f64) -> Result<Self> {
        require_rate(rate_hz)?;
        require_length(samples.len(), 1)?;
        check_samples(&samples)?;
        Ok(Self { samples, rate_hz })
    }

    /// The samples.
    pub fn samples(&self) -> &[f32] {
        &self.samples
    }

    /// Gives up the samples without copying them.
    pub fn into_samples(self) -> Vec<f32> {
        self.samples
    }

    /// Samples per second.
    pub fn rate_hz(&self) -> f64 {
        self.rate_hz
    }

    /// The duration in seconds.
    pub fn seconds(&self) -> f64 {
        self.samples.len() as f64 / self.rate_hz
    }

    /// The same signal at another rate in Hz. For many signals, plan one [`Resampler`].
    pub fn resampled(&self, rate_hz: f64) -> Result<Self> {
        Self::new(Resampler::new(self.rate_hz, rate_hz)?.resample(&self.samples)?, rate_hz)
    }
}

/// Refuses NaN, infinity and magnitudes above [`Waveform::MAX_AMPLITUDE`], naming the first position.
pub fn check_samples(samples: &[f32]) -> Result<()> {
    if all_in_range(samples) {
        return Ok(());
    }
    match samples.iter().copied().enumerate().find(|&(_, value)| !in_range(value)) {
        Some((position, value)) if value.is_finite() => Err(Error::OutOfRange { position, value }),
        Some((position, _)) => Err(Error::NotFinite { position }),
        None => Ok(()),
    }
}

fn in_range(sample: f32) -> bool {
    sample.abs() <= Waveform::MAX_AMPLITUDE
}

/// Magnitudes order as their bits do, with NaN above all, so one integer maximum settles it.
#[multiversion(targets = "simd")]
fn all_in_range(samples: &[f32]) -> bool {
    in_range(f32::from_bits(samples.iter().fold(0, |most, x| most.max(x.abs().to_bits()))))
}
