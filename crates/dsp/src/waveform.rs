//! Samples with their rate.

use serde::{Deserialize, Serialize};

use crate::error::{Error, MAX_AMPLITUDE, Result, require_length, require_rate};
use crate::resample::Resampler;
use crate::samples::check_samples;

/// One channel of samples with their rate. It is never empty, and every sample is finite.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Waveform {
    samples: Vec<f32>,
    rate_hz: f64,
}

#[derive(Deserialize)]
struct Unchecked {
    samples: Vec<f32>,
    rate_hz: f64,
}

impl TryFrom<Unchecked> for Waveform {
    type Error = Error;

    fn try_from(Unchecked { samples, rate_hz }: Unchecked) -> Result<Self> {
        Self::new(samples, rate_hz)
    }
}

impl Waveform {
    /// The largest magnitude of a sample. Beyond it a power spectrum could overflow `f32`.
    pub const MAX_AMPLITUDE: f32 = MAX_AMPLITUDE;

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
