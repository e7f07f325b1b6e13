//! Shifting a signal, and mixing noise into it.

use crate::error::{Result, require, require_length};
use crate::moments::Moments;
use crate::samples::check_samples;

/// Delays a signal by `delay` samples, or advances it if that is negative. What leaves at one end
/// comes in at the other, so no silence is made up.
pub fn shift(samples: &mut [f32], delay: isize) {
    if !samples.is_empty() {
        samples.rotate_right(delay.rem_euclid(samples.len() as isize) as usize);
    }
}

/// Adds `noise`, repeated if it is the shorter, scaled so that the signal's power is exactly `snr_db`
/// above that of what is added.
///
/// An offset is not sound: it counts towards neither power, and the noise's is left out. Silent noise
/// adds nothing.
pub fn add_noise(samples: &mut [f32], noise: &[f32], snr_db: f64) -> Result<()> {
    require((-120.0..=300.0).contains(&snr_db), "the SNR", snr_db, "from -120 to 300 dB")?;
    require_length(noise.len(), 1)?;
    check_samples(samples)?;
    let noise = looped(noise, 0, samples.len());
    check_samples(&noise)?;
    let found = Moments::of(&noise);
    let wanted = Moments::of(samples).variance / 10f64.powf(snr_db / 10.0);
    let gain = (wanted / found.variance).sqrt() as f32;
    if gain.is_finite() {
        let offset = found.mean as f32;
        samples
            .iter_mut()
            .zip(noise)
            .for_each(|(sample, noise)| *sample += gain * (noise - offset));
    }
    Ok(())
}

/// `len` samples from `start`, going round as often as that takes.
pub(super) fn looped(samples: &[f32], mut start: usize, len: usize) -> Vec<f32> {
    let mut excerpt = Vec::with_capacity(len);
    while excerpt.len() < len {
        excerpt.extend_from_slice(&samples[start..samples.len().min(start + len - excerpt.len())]);
        start = 0;
    }
    excerpt
}
