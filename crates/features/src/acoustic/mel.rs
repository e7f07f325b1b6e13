//! Triangular filters on the mel scale.

use multiversion::multiversion;
use ndarray::Array2;
use serde::{Deserialize, Serialize};
use trafodiag_dsp::Stft;

use crate::edges::linear_edges;
use crate::error::{Error, Result, require_rate};

const MOST_BANDS: usize = 4096;
/// Bins that are weighted at once.
const LANES: usize = 16;
/// Bands whose sums are finished together.
const GROUP: usize = 32;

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
    /// By group of bands.
    pieces: Vec<Vec<Piece>>,
}

/// A stretch of one band's triangle.
#[derive(Debug, Clone)]
struct Piece {
    weights: [f32; LANES],
    first_bin: usize,
    band: usize,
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
        let mut pieces = vec![Vec::new(); bands.div_ceil(GROUP)];
        for (band, &[low, centre, high]) in corners_hz.array_windows().enumerate() {
            let height = if equal_area { 2.0 / (high - low) } else { 1.0 };
            let weight = |bin: usize| {
                let hz = bin as f64 * bin_hz;
                let share = ((hz - low) / (centre - low)).min((high - hz) / (high - centre));
                (height * share.max(0.0)) as f32
            };
            let [start, end] =
                [low, high].map(|hz| ((hz / bin_hz).ceil() as usize).min(stft.bins()));
            for start in (start..end).step_by(LANES) {
                // A piece at the top of the spectrum moves down, so that all its lanes have bins.
                let first_bin = start.min(stft.bins().saturating_sub(LANES));
                let weights = std::array::from_fn(|lane| {
                    if first_bin + lane < start { 0.0 } else { weight(first_bin + lane) }
                });
                pieces[band / GROUP].push(Piece { weights, first_bin, band });
            }
        }
        Ok(Self { stft, corners_hz, pieces })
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
        let describe = |power: &[f32], bands: &mut [f32]| weigh(&self.pieces, power, bands);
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
        weigh(&self.pieces, power, &mut bands);
        Ok(bands)
    }
}

/// Writes the power in each band.
#[multiversion(targets = "simd")]
fn weigh(groups: &[Vec<Piece>], power: &[f32], bands: &mut [f32]) {
    let (mut power, mut padded) = (power, [0.0; LANES]);
    if power.len() < LANES {
        padded[..power.len()].copy_from_slice(power);
        power = &padded;
    }
    for (pieces, bands) in groups.iter().zip(bands.chunks_mut(GROUP)) {
        let (mut sums, mut sum, mut current) = ([[0.0; 4]; GROUP], [0.0; 4], usize::MAX);
        for Piece { weights, first_bin, band } in pieces {
            if std::mem::replace(&mut current, *band) != *band {
                sum = [0.0; 4];
            }
            let power = &power[*first_bin..*first_bin + LANES];
            let term = |lane: usize| power[lane] * weights[lane];
            for (lane, sum) in sum.iter_mut().enumerate() {
                *sum += (term(lane) + term(lane + 8)) + (term(lane + 4) + term(lane + 12));
            }
            sums[band % GROUP] = sum;
            // Or the compiler spreads the pieces over the lanes, by slow gathers.
            std::hint::black_box(());
        }
        for (band, [a, b, c, d]) in bands.iter_mut().zip(std::hint::black_box(&sums)) {
            *band = (a + c) + (b + d);
        }
    }
}
