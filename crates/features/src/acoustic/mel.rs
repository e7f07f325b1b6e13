//! Triangular filters on the mel scale.

use ndarray::Array2;
use serde::{Deserialize, Serialize};
use trafodiag_dsp::Stft;

use super::weights::BandWeights;
use crate::edges::linear_edges;
use crate::error::{Error, Result, require_rate};

const MOST_BANDS: usize = 4096;

/// A formula for pitch as it is heard, in mels.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum MelScale {
    /// Slaney's: 3 mels to 200 Hz up to 1 kHz, and then 27 mels to a factor of 6.4.
    Slaney,
    /// That of the HTK toolkit: 2595 log₁₀(1 + Hz / 700).
    Htk,
}

impl MelScale {
    fn mels(self, hz: f64) -> f64 {
        match self {
            Self::Slaney if hz < 1000.0 => hz * 0.015,
            Self::Slaney => 15.0 + 27.0 * (hz / 1000.0).log(6.4),
            Self::Htk => 2595.0 * (1.0 + hz / 700.0).log10(),
        }
    }

    fn hz(self, mels: f64) -> f64 {
        match self {
            Self::Slaney if mels < 15.0 => mels / 0.015,
            Self::Slaney => 1000.0 * 6.4_f64.powf((mels - 15.0) / 27.0),
            Self::Htk => 700.0 * (10_f64.powf(mels / 2595.0) - 1.0),
        }
    }
}

/// The shape of a [`MelBank`]. The default is librosa's: 128 bands of equal area on Slaney's scale,
/// from 0 Hz to half the sample rate.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MelParams {
    /// The number of bands, from 1 to 4,096.
    pub bands: usize,
    /// Where the first band starts, in Hz.
    pub low_hz: f64,
    /// Where the last band ends, in Hz. `None` is half the sample rate.
    pub high_hz: Option<f64>,
    /// The scale on which the bands are evenly spaced.
    pub scale: MelScale,
    /// Whether each triangle has an area of 1 over Hz, and not a peak of 1.
    pub equal_area: bool,
}

impl MelParams {
    /// The default, with so many bands.
    pub fn new(bands: usize) -> Self {
        Self { bands, low_hz: 0.0, high_hz: None, scale: MelScale::Slaney, equal_area: true }
    }
}

impl Default for MelParams {
    fn default() -> Self {
        Self::new(128)
    }
}

/// A mel filter bank: each band sums the power of its bins under a triangle that reaches to the
/// centres of its neighbours. With a [centred](Stft::centred) Hann plan it computes librosa's
/// `melspectrogram`. As there, a band that is too narrow to hold a bin is always 0.
#[derive(Debug, Clone)]
pub struct MelBank {
    stft: Stft,
    corners_hz: Vec<f64>,
    weights: BandWeights,
}

impl MelBank {
    /// Plans the bands for the spectra of `stft` at a sample rate in Hz.
    ///
    /// # Errors
    /// A number of bands out of range, or ends that do not rise within 0 to half of `rate_hz`.
    pub fn new(stft: Stft, rate_hz: f64, params: &MelParams) -> Result<Self> {
        require_rate(rate_hz)?;
        let MelParams { bands, low_hz, scale, equal_area, .. } = *params;
        let (top_hz, bin_hz) = (rate_hz / 2.0, stft.bin_width_hz(rate_hz));
        let high_hz = params.high_hz.unwrap_or(top_hz);
        let mels = linear_edges(scale.mels(low_hz), scale.mels(high_hz), bands.min(MOST_BANDS) + 1);
        let corners_hz: Vec<f64> = mels.into_iter().map(|mels| scale.hz(mels)).collect();
        // The height of a triangle of equal area grows without limit as it narrows.
        let apart = corners_hz.is_sorted_by(|a, b| b - a >= 1e-3);
        let inside = 0.0 <= low_hz && low_hz < high_hz && high_hz <= top_hz;
        if !((1..=MOST_BANDS).contains(&bands) && apart && inside) {
            return Err(Error::Unsuitable {
                found: format!("{bands} mel bands from {low_hz} to {high_hz} Hz"),
                needed: format!(
                    "1 to {MOST_BANDS}, at least 0.001 Hz apart, within 0 to {top_hz} Hz"
                ),
            });
        }
        let triangles = corners_hz.array_windows::<3>();
        let bin_from = |hz: f64| ((hz / bin_hz).ceil() as usize).min(stft.bins());
        let bins: Vec<_> = triangles.map(|&[low, _, high]| bin_from(low)..bin_from(high)).collect();
        let weights = BandWeights::new(stft.bins(), &bins, &|band, bin| {
            let [low, centre, high] = [0, 1, 2].map(|corner| corners_hz[band + corner]);
            let height = if equal_area { 2.0 / (high - low) } else { 1.0 };
            let hz = bin as f64 * bin_hz;
            let share = ((hz - low) / (centre - low)).min((high - hz) / (high - centre));
            (height * share.max(0.0)) as f32
        });
        Ok(Self { stft, corners_hz, weights })
    }

    /// The number of bands.
    pub fn count(&self) -> usize {
        self.corners_hz.len() - 2
    }

    /// The frequency in Hz at which each band peaks.
    pub fn centres_hz(&self) -> &[f64] {
        &self.corners_hz[1..=self.count()]
    }

    /// The transform that the spectra come from.
    pub fn stft(&self) -> &Stft {
        &self.stft
    }

    /// The mel power spectrogram, in the signal's unit squared: a row per frame and a column per
    /// band. Long signals use all threads.
    ///
    /// # Errors
    /// A signal shorter than a frame, or samples that are not finite.
    pub fn spectrogram(&self, samples: &[f32]) -> Result<Array2<f32>> {
        let describe = |power: &[f32], bands: &mut [f32]| self.weights.sum(power, bands);
        Ok(self.stft.map_spectra(samples, self.count(), describe)?)
    }

    /// The power in each band of one power spectrum, such as a frame's from [`Stft::stream`].
    ///
    /// # Errors
    /// Unless the spectrum has the bins of this bank's transform.
    pub fn apply(&self, power: &[f32]) -> Result<Vec<f32>> {
        if power.len() != self.stft.bins() {
            let found = format!("a spectrum of {} bins", power.len());
            return Err(Error::Unsuitable { found, needed: self.stft.bins().to_string() });
        }
        let mut bands = vec![0.0; self.count()];
        self.weights.sum(power, &mut bands);
        Ok(bands)
    }
}
