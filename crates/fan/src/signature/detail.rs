//! The finer description of a window, by which it is compared with healthy recordings.

use std::ops::Range;

use trafodiag_dsp::Moments;
use trafodiag_features::logarithmic_edges;
use trafodiag_models::{mean, quantile};

use super::beats::FLUTTERS;
use super::tones::Spectrum;

/// A copy of the signature's octave levels, beats and tonality.
pub(super) const COARSE: Range<usize> = 0..18;
const FINE_LEVELS: Range<usize> = 18..66;
const FLUTTER: Range<usize> = 66..66 + FLUTTERS;
/// The columns, all in dB, over which the distance to the training data is taken.
pub(crate) const COMPARED: Range<usize> = 0..FLUTTER.end;
/// The strength of the strongest tone in each sixth of an octave.
pub(crate) const TONES: Range<usize> = FLUTTER.end..FLUTTER.end + 44;
pub(crate) const BANG_DB: usize = TONES.end;
pub(crate) const WIDTH: usize = BANG_DB + 1;

/// These columns are many, so each counts for less in the distance than an octave's level does.
const FINE_LEVEL_WEIGHT: f64 = 0.3;
const FLUTTER_WEIGHT: f64 = 0.2;
/// The mel scale is even in hertz below this frequency, and even in octaves above it.
const MEL_CORNER_HZ: f64 = 700.0;
/// A tone that is so far below the whole sound has no strength, however clear it is.
const FAINTEST_TONE_DB: f64 = 25.0;
/// This holds a whole number of swings of a 50 Hz hum.
const BLOCK_SECONDS: f64 = 0.02;
/// The blocks on each side of a bang that give its background, and that its echo may fill.
const BANG_REACH: usize = 10;

/// The bands of the detail at one sample rate.
#[derive(Debug)]
pub(super) struct Detail {
    fine_edges_hz: Vec<f64>,
    pub tone_edges_hz: Vec<f64>,
    block_len: usize,
}

impl Detail {
    pub fn new(rate_hz: f64, lowest_hz: f64, highest_hz: f64) -> Self {
        let [low, high] = [lowest_hz, highest_hz].map(|hz| hz + MEL_CORNER_HZ);
        let fine_edges = logarithmic_edges(low, high, FINE_LEVELS.len());
        Self {
            fine_edges_hz: fine_edges.iter().map(|hz| hz - MEL_CORNER_HZ).collect(),
            tone_edges_hz: logarithmic_edges(lowest_hz, highest_hz, TONES.len()),
            block_len: (BLOCK_SECONDS * rate_hz).round() as usize,
        }
    }

    /// Fills in all columns but the [`COARSE`] ones.
    pub fn measure(
        &self,
        samples: &[f32],
        spectrum: &Spectrum,
        flutter_db: &[f64; FLUTTERS],
        row: &mut [f64; WIDTH],
    ) {
        let powers: Vec<f64> = spectrum
            .levels_db
            .iter()
            .map(|db| (db * std::f64::consts::LN_10 / 10.0).exp())
            .collect();
        let (mut levels, mut total) = (Vec::with_capacity(FINE_LEVELS.len()), 0.0);
        for bins in spectrum.bands(&self.fine_edges_hz) {
            let sum: f64 = powers[bins.clone()].iter().sum();
            levels.push(10.0 * (sum / bins.len() as f64).log10());
            total += sum;
        }
        let overall = mean(&levels);
        for (value, level) in row[FINE_LEVELS].iter_mut().zip(levels) {
            *value = FINE_LEVEL_WEIGHT * (level - overall);
        }
        for (value, depth) in row[FLUTTER].iter_mut().zip(flutter_db) {
            *value = FLUTTER_WEIGHT * depth;
        }
        let faintest_db = 10.0 * total.log10() - FAINTEST_TONE_DB;
        let strength =
            |bin: usize| spectrum.prominences_db[bin].min(spectrum.levels_db[bin] - faintest_db);
        for (value, bins) in row[TONES].iter_mut().zip(spectrum.bands(&self.tone_edges_hz)) {
            *value = bins.map(strength).fold(0.0, f64::max);
        }
        row[BANG_DB] = self.second_bang_db(samples);
    }

    /// How far the second loudest sudden sound stands above its background. One alone may be a door.
    fn second_bang_db(&self, samples: &[f32]) -> f64 {
        let powers: Vec<f64> =
            samples.chunks_exact(self.block_len).map(|block| Moments::of(block).variance).collect();
        let around = |block: usize| {
            block.saturating_sub(BANG_REACH)..powers.len().min(block + BANG_REACH + 1)
        };
        // The floor keeps the end of a gap in the recording from being an endless rise.
        let floor = (1e-6 * mean(&powers)).max(f64::MIN_POSITIVE);
        let is_peak = |&block: &usize| {
            around(block).all(|other| (powers[other], other) <= (powers[block], block))
        };
        let rise = |block: usize| {
            powers[block] / quantile(&mut powers[around(block)].to_vec(), 0.5).max(floor)
        };
        let mut rises: Vec<f64> = (0..powers.len()).filter(is_peak).map(rise).collect();
        rises.sort_by(|a, b| b.total_cmp(a));
        rises.get(1).map_or(0.0, |rise| 10.0 * rise.max(1.0).log10())
    }
}
