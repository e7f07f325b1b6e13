//! Steady tones: blades passing, and harmonics of the rotation.

use std::ops::Range;

use trafodiag_diagnosis::Result;
use trafodiag_dsp::Stft;

use super::peaks::{Peak, prominences, summit};

/// The standard deviation of one bin of Gaussian noise, in dB.
const NOISE_DEVIATION_DB: f64 = 5.57;
/// Wind has broad humps below this, which pass for tones.
const LOWEST_TONE_HZ: f64 = 150.0;
/// A transformer's hum has died away above this.
const HIGHEST_HUM_HZ: f64 = 2000.0;
/// So many powers can be multiplied within the range of `f64`, and then share one logarithm.
const FRAMES_PER_LOGARITHM: usize = 16;

#[derive(Debug)]
pub(super) struct Tones {
    stft: Stft,
    bin_hz: f64,
    edge_bins: Vec<usize>,
}

/// The spectrum of a window, averaged over time in dB.
pub(super) struct Spectrum {
    pub levels_db: Vec<f64>,
    pub prominences_db: Vec<f64>,
    bin_hz: f64,
}

impl Spectrum {
    /// The bins between each two edges, and at least one.
    pub fn bands(&self, edges_hz: &[f64]) -> impl Iterator<Item = Range<usize>> {
        let bin = |hz: f64| (hz / self.bin_hz).round() as usize;
        edges_hz.windows(2).map(move |hz| {
            let end = bin(hz[1]).clamp(1, self.levels_db.len());
            bin(hz[0]).min(end - 1)..end
        })
    }
}

/// Whether the core could be making this tone, which then does not show that a fan runs.
fn is_mains_hum(hz: f64) -> bool {
    let near_harmonic = |mains: f64| (hz - mains * (hz / mains).round()).abs() < 0.7 + 1e-3 * hz;
    hz < HIGHEST_HUM_HZ && (near_harmonic(50.0) || near_harmonic(60.0))
}

impl Tones {
    pub fn new(stft: Stft, rate_hz: f64, edges_hz: &[f64]) -> Self {
        let bin_hz = stft.bin_width_hz(rate_hz);
        Self {
            stft,
            bin_hz,
            edge_bins: edges_hz.iter().map(|hz| (hz / bin_hz).round() as usize).collect(),
        }
    }

    /// The spectrum of samples whose variance is `power`.
    pub fn spectrum(&self, samples: &[f32], power: f64) -> Result<Spectrum> {
        let frames = self.stft.frame_count(samples.len())?;
        let levels_db = self.mean_levels(samples, power, frames)?;
        let chance_db = 2.0 * NOISE_DEVIATION_DB / (frames as f64).sqrt();
        let prominences_db = prominences(&levels_db, chance_db);
        Ok(Spectrum { levels_db, prominences_db, bin_hz: self.bin_hz })
    }

    /// Writes the RMS prominence of each band's bins, and returns the strongest tone that is not hum.
    pub fn measure(&self, spectrum: &Spectrum, tonality: &mut [f64]) -> Peak {
        let Spectrum { levels_db: levels, prominences_db: heights, .. } = spectrum;
        for (value, edges) in tonality.iter_mut().zip(self.edge_bins.windows(2)) {
            let band = &heights[edges[0]..edges[1]];
            *value = (band.iter().map(|db| db * db).sum::<f64>() / band.len() as f64).sqrt();
        }
        let peak =
            |(bin, &db): (usize, &f64)| Some(Peak { db, hz: summit(levels, bin)? * self.bin_hz });
        let peaks = heights.iter().enumerate().filter(|(_, db)| **db > 0.0).filter_map(peak);
        peaks
            .filter(|peak| peak.hz >= LOWEST_TONE_HZ && !is_mains_hum(peak.hz))
            .fold(Peak::default(), Peak::higher)
    }

    /// Each bin's level in dB, averaged over time: a passing noise moves that little.
    fn mean_levels(&self, samples: &[f32], power: f64, frames: usize) -> Result<Vec<f64>> {
        let bins = self.edge_bins.last().copied().unwrap_or(1);
        let scale = (power * self.stft.frame_len() as f64).max(f64::MIN_POSITIVE).recip();
        let (mut levels, mut products) = (vec![0.0; bins], vec![1.0_f64; bins]);
        self.stft.for_each_frame(samples, |frame| {
            for (product, &power) in products.iter_mut().zip(frame.power) {
                *product *= (f64::from(power) * scale).clamp(1e-10, 1e10);
            }
            if (frame.index + 1) % FRAMES_PER_LOGARITHM == 0 || frame.index + 1 == frames {
                for (level, product) in levels.iter_mut().zip(&mut products) {
                    *level += 10.0 * std::mem::replace(product, 1.0).log10() / frames as f64;
                }
            }
        })?;
        Ok(levels)
    }
}
