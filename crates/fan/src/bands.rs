//! The frequencies that are listened to, and the frames in which they are measured.

use trafodiag_diagnosis::Result;
use trafodiag_dsp::{Resampler, Stft, Window};

/// Fans put nothing of use above the band that this rate holds.
pub(crate) const RATE_HZ: f64 = 16_000.0;
/// A slow fan turns about ten times in this.
pub(crate) const SHORTEST_SECONDS: f64 = 1.0;
/// Below this there is mostly wind.
pub(crate) const LOWEST_HZ: f64 = 44.0;

/// A transform whose frames last about `seconds`, and overlap by half.
pub(crate) fn stft(seconds: f64, rate_hz: f64) -> Result<Stft> {
    let frame = frame_len(seconds, rate_hz);
    Ok(Stft::new(frame, frame / 2, Window::Hann)?)
}

/// The power of two that is nearest to so many seconds of samples.
pub(crate) fn frame_len(seconds: f64, rate_hz: f64) -> usize {
    (seconds * rate_hz).log2().round().exp2() as usize
}

/// The highest frequency that is listened to.
pub(crate) fn highest_hz(rate_hz: f64) -> f64 {
    Resampler::PASSBAND * rate_hz.min(RATE_HZ) / 2.0
}
