//! The wavelet levels of one window.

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

/// The wavelet transform, with memory that is reused from window to window.
#[derive(Clone)]
pub(crate) struct Wavelets {
    dwt: Dwt,
    normalised: Vec<f32>,
    levels: Decomposition,
}

impl Wavelets {
    pub(crate) fn new(wavelet: Wavelet) -> Result<Self> {
        let dwt = Dwt::new(wavelet, LEVELS)?;
        Ok(Self { dwt, normalised: Vec::new(), levels: Decomposition::default() })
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
        self.normalised.clear();
        self.normalised.extend(window.iter().map(|sample| (sample - offset) * gain));
        self.dwt.decompose_into(&self.normalised, &mut self.levels)?;
        Ok(moments)
    }

    pub(crate) fn levels(&self) -> &Decomposition {
        &self.levels
    }

    /// The window as it was decomposed.
    pub(crate) fn normalised(&self) -> &[f32] {
        &self.normalised
    }

    /// A level's coefficients without the filters' delay, so that number k is centred near sample
    /// k·2^level. Levels count from 1.
    pub(crate) fn aligned(&self, level: usize) -> &[f32] {
        let taps = (self.dwt.min_samples() >> LEVELS) + 1;
        let delay = (taps as f64 / 2.0 - 1.5) * (1.0 - 0.5f64.powi(level as i32));
        let detail = self.levels.details().nth(level - 1).unwrap_or_default();
        detail.get(delay.round() as usize..).unwrap_or_default()
    }
}

/// The samples with `margin` of them, at most all, mirrored at each end.
pub(crate) fn mirror_padded(samples: &[f32], margin: usize) -> Vec<f32> {
    let mut padded = Vec::with_capacity(samples.len() + 2 * margin);
    padded.extend(samples[..margin].iter().rev());
    padded.extend_from_slice(samples);
    padded.extend(samples.iter().rev().take(margin));
    padded
}
