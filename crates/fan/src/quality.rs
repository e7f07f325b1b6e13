//! Signs that the microphone, and not the fan, is at fault.

use trafodiag_diagnosis::{Error, Result};
use trafodiag_dsp::{Moments, Waveform};

/// −140 dB of full scale, below the last bit of a 24-bit recording.
const NOTHING: f64 = 1e-14;
/// −90 dB of full scale: the last bit of a 16-bit recording, which dither alone stirs.
const LAST_BIT: f64 = 1e-9;
/// −70 dB of full scale: the hiss of an input with nothing on it.
const FAINT: f64 = 1e-7;
/// Noise alone has no tone as prominent as this.
const AUDIBLE_TONE_DB: f64 = 4.0;
const BLOCKS: usize = 32;
/// A block 40 dB below its window is a gap.
const GAP: f64 = 1e-4;

/// Why a window of variance `power` is unusable, if it is.
pub(crate) fn silence(window: &[f32], power: f64, tone_db: f64) -> Option<&'static str> {
    if power < NOTHING || (power < FAINT && tone_db < AUDIBLE_TONE_DB) {
        return Some("the recording is silent");
    }
    let is_gap = |block: &&[f32]| Moments::of(block).variance < GAP * power;
    let gaps = window.chunks(window.len().div_ceil(BLOCKS)).filter(is_gap).count();
    (gaps > BLOCKS / 4).then_some("the sound drops out for more than a quarter of the time")
}

/// Whether a recording of noise has any sound in it. It is scaled before use, so it may be faint.
pub(crate) fn is_audible(noise: &Waveform) -> bool {
    Moments::of(noise.samples()).variance >= LAST_BIT
}

/// Refuses noise to train with that is only silence, since the model would then never meet weather.
pub(crate) fn check_audible(noise: &[Waveform]) -> Result<()> {
    if noise.iter().any(is_audible) {
        return Ok(());
    }
    Err(Error::unsuitable("only silence", "recordings of weather or other noise to train with"))
}
