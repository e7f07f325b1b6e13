//! Steady tones: blades passing, and harmonics of the rotation.

use std::ops::Range;

use multiversion::multiversion;
use trafodiag_dsp::{Frame, Stft};
use trafodiag_features::acoustic::to_decibels;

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
    frame_len: usize,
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
    pub fn new(stft: &Stft, rate_hz: f64, edges_hz: &[f64]) -> Self {
        let bin_hz = stft.bin_width_hz(rate_hz);
        Self {
            frame_len: stft.frame_len(),
            bin_hz,
            edge_bins: edges_hz.iter().map(|hz| (hz / bin_hz).round() as usize).collect(),
        }
    }

    /// Starts on the frames of a sound whose variance is `power`.
    pub fn averager(&self, power: f64) -> Averager {
        let bins = self.edge_bins.last().copied().unwrap_or(1);
        Averager {
            scale: (power * self.frame_len as f64).max(f64::MIN_POSITIVE).recip(),
            frames: 0,
            products: vec![1.0; bins],
            sums_db: vec![0.0; bins],
            bin_hz: self.bin_hz,
        }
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
}

/// Averages each bin's level in dB over time, so that a passing noise moves it little.
pub(super) struct Averager {
    scale: f64,
    frames: usize,
    /// The product of each bin's powers that are not yet in `sums_db`.
    products: Vec<f64>,
    sums_db: Vec<f64>,
    bin_hz: f64,
}

impl Averager {
    pub fn add(&mut self, frame: Frame<'_>) {
        multiply(&mut self.products, frame.power, self.scale);
        self.frames += 1;
        if self.frames.is_multiple_of(FRAMES_PER_LOGARITHM) {
            self.add_products();
        }
    }

    pub fn finish(mut self) -> Spectrum {
        self.add_products();
        let frames = self.frames as f64;
        let levels_db: Vec<f64> = self.sums_db.iter().map(|sum| sum / frames).collect();
        let prominences_db = prominences(&levels_db, 2.0 * NOISE_DEVIATION_DB / frames.sqrt());
        Spectrum { levels_db, prominences_db, bin_hz: self.bin_hz }
    }

    fn add_products(&mut self) {
        to_decibels(&mut self.products);
        for (sum, db) in self.sums_db.iter_mut().zip(&mut self.products) {
            *sum += std::mem::replace(db, 1.0);
        }
    }
}

#[multiversion(targets = "simd")]
fn multiply(products: &mut [f64], powers: &[f32], scale: f64) {
    for (product, &power) in products.iter_mut().zip(powers) {
        *product *= (f64::from(power) * scale).clamp(1e-10, 1e10);
    }
}
