//! Checks of samples, and their hash.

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

/// Adds `samples` to a hash by which copies of a signal are recognised. It does not depend on how
/// the signal is cut into pieces, and is no protection against tampering.
///
/// ```
/// use trafodiag_dsp::hash_samples;
///
/// assert_eq!(hash_samples(hash_samples(0, &[1.0]), &[2.0]), hash_samples(0, &[1.0, 2.0]));
/// assert_ne!(hash_samples(0, &[2.0, 1.0]), hash_samples(0, &[1.0, 2.0]));
/// ```
pub fn hash_samples(so_far: u64, samples: &[f32]) -> u64 {
    samples.iter().fold(so_far, |hash, sample| {
        (hash.rotate_left(5) ^ u64::from(sample.to_bits())).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    })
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
