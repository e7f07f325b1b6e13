//! Signs that the microphone, and not the fan, is at fault.

use trafodiag_dsp::{Moments, clipped_share};

/// −140 dB of full scale, below the last bit of a 24-bit recording.
const NOTHING: f64 = 1e-14;
/// −70 dB of full scale: the hiss of an input with nothing on it.
const FAINT: f64 = 1e-7;
/// Noise alone has no tone as prominent as this.
const AUDIBLE_TONE_DB: f64 = 4.0;
const BLOCKS: usize = 32;
/// A block 40 dB below its window is a gap.
const GAP: f64 = 1e-4;
const CLIPPED_SHARE: f64 = 0.02;

/// Why a window of variance `power` shows nothing, if it does not.
pub(crate) fn silence(window: &[f32], power: f64, tone_db: f64) -> Option<&'static str> {
    if power < NOTHING || (power < FAINT && tone_db < AUDIBLE_TONE_DB) {
        return Some("the recording is silent");
    }
    let is_gap = |block: &&[f32]| Moments::of(block).variance < GAP * power;
    let gaps = window.chunks(window.len().div_ceil(BLOCKS)).filter(is_gap).count();
    (gaps > BLOCKS / 4).then_some("the sound drops out for more than a quarter of the time")
}

/// Says so if many samples sit at the two extremes.
pub(crate) fn clipping(samples: &[f32]) -> Option<String> {
    let share = clipped_share(samples);
    (share > CLIPPED_SHARE)
        .then(|| format!("{:.0}% of the samples are clipped: lower the gain", 100.0 * share))
}
