//! Checks of samples.

use multiversion::multiversion;

use crate::error::{Error, MAX_AMPLITUDE, Result, require};

/// Refuses NaN, infinity and magnitudes above [`MAX_AMPLITUDE`](crate::Waveform::MAX_AMPLITUDE),
/// naming the first position.
pub fn check_samples(samples: &[f32]) -> Result<()> {
    if in_range(largest_magnitude(samples)) {
        return Ok(());
    }
    match samples.iter().copied().enumerate().find(|&(_, value)| !in_range(value)) {
        Some((position, value)) if value.is_finite() => Err(Error::OutOfRange { position, value }),
        Some((position, _)) => Err(Error::NotFinite { position }),
        None => Ok(()),
    }
}

/// Refuses a result that has overflowed.
pub(crate) fn check_result(samples: &[f32]) -> Result<()> {
    let largest = largest_magnitude(samples);
    require(largest.is_finite(), "the result", largest, "finite")
}

fn in_range(sample: f32) -> bool {
    sample.abs() <= MAX_AMPLITUDE
}

/// Magnitudes order as their bits do, with NaN above all, so one integer maximum settles it.
#[multiversion(targets = "simd")]
fn largest_magnitude(samples: &[f32]) -> f32 {
    f32::from_bits(samples.iter().fold(0, |most, x| most.max(x.abs().to_bits())))
}
