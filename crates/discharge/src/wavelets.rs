//! The wavelet levels of one window.

use std::cell::Cell;

use multiversion::multiversion;
use trafodiag_diagnosis::{Error, Result};
use trafodiag_dsp::{Decomposition, Dwt, Moments, Wavelet};

const PAPER_ORDER: usize = 16;
pub(crate) const PAPER_WAVELET: Wavelet = Wavelet::Symlet(PAPER_ORDER);
pub(crate) const LEVELS: usize = 6;
/// The fewest samples that six levels of the paper's wavelet can be taken from.
pub(crate) const SHORTEST: usize = (2 * PAPER_ORDER - 1) << LEVELS;

pub(crate) fn too_short(found: usize, needed: usize) -> Error {
    Error::unsuitable(
        format!("{found} samples"),
        format!("at least {needed} at this rate for six wavelet levels"),
    )
}

/// Mirrored samples at each end of a window, so that frames can be centred on all of it.
pub(crate) const MARGIN: usize = 128;
/// A thread keeps the memory of a window of up to so many samples.
const LONGEST_KEPT: usize = 1 << 17;

thread_local! {
    /// Fresh memory for each short record would cost a fifth of its time in page faults.
    static SPARE: Cell<Memory> = Cell::default();
}

#[derive(Default)]
struct Memory {
    /// The normalised window, between its margins.
    padded: Vec<f32>,
    levels: Decomposition,
}

/// The wavelet transform, with memory that is reused from window to window.
pub(crate) struct Wavelets {
    dwt: Dwt,
    memory: Memory,
}

/// The clone has the same plan, and has not yet analysed a window.
impl Clone for Wavelets {
    fn clone(&self) -> Self {
        Self { dwt: self.dwt.clone(), memory: SPARE.take() }
    }
}

impl Drop for Wavelets {
    fn drop(&mut self) {
        if (1..=LONGEST_KEPT).contains(&self.memory.padded.capacity()) {
            SPARE.set(std::mem::take(&mut self.memory));
        }
    }
}

impl Wavelets {
    pub(crate) fn new(wavelet: Wavelet) -> Result<Self> {
        Ok(Self { dwt: Dwt::new(wavelet, LEVELS)?, memory: SPARE.take() })
    }

    /// Decomposes the window, without its offset and scaled to unit variance. Returns its moments.
    pub(crate) fn analyse(&mut self, window: &[f32]) -> Result<Moments> {
        let needed = self.dwt.min_samples().max(SHORTEST);
        if window.len() < needed {
            return Err(too_short(window.len(), needed));
        }
        let moments = Moments::of(window);
        let (offset, gain) =
            (moments.mean as f32, moments.variance.sqrt().max(1e-30).recip() as f32);
        let Memory { padded, levels } = &mut self.memory;
        mirror_padded(window, MARGIN, offset, gain, padded);
        self.dwt.decompose_into(&padded[MARGIN..][..window.len()], levels)?;
        Ok(moments)
    }

    pub(crate) fn levels(&self) -> &Decomposition {
        &self.memory.levels
    }

    /// The window as it was decomposed.
    pub(crate) fn normalised(&self) -> &[f32] {
        &self.padded()[MARGIN..self.padded().len() - MARGIN]
    }

    /// The same with a mirrored [`MARGIN`] at each end.
    pub(crate) fn padded(&self) -> &[f32] {
        &self.memory.padded
    }

    /// A level's coefficients without the filters' delay, so that number k is centred near sample
    /// k·2^level. Levels count from 1.
    pub(crate) fn aligned(&self, level: usize) -> &[f32] {
        let taps = (self.dwt.min_samples() >> LEVELS) + 1;
        let delay = (taps as f64 / 2.0 - 1.5) * (1.0 - 0.5f64.powi(level as i32));
        let detail = self.levels().details().nth(level - 1).unwrap_or_default();
        detail.get(delay.round() as usize..).unwrap_or_default()
    }
}

/// Fills `padded` with (sample − offset) × gain, with `margin` samples, at most all, mirrored at each end.
#[multiversion(targets = "simd")]
pub(crate) fn mirror_padded(
    samples: &[f32],
    margin: usize,
    offset: f32,
    gain: f32,
    padded: &mut Vec<f32>,
) {
    let len = samples.len();
    padded.resize(len + 2 * margin, 0.0);
    for (value, sample) in padded[margin..].iter_mut().zip(samples) {
        *value = (sample - offset) * gain;
    }
    for at in 0..margin {
        padded[margin - 1 - at] = padded[margin + at];
        padded[margin + len + at] = padded[margin + len - 1 - at];
    }
}
