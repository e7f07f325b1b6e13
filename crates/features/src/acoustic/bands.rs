use std::ops::Range;

use multiversion::multiversion;
use ndarray::Array2;
use trafodiag_dsp::Stft;

use crate::error::{Error, Result, require_rate};

/// No band is reported more than 120 dB below the strongest: there only rounding error is left.
const FLOOR: f64 = 1e-12;

/// Levels in frequency bands: 10 log₁₀ of the mean power of a band's bins, in dB.
///
/// A band has the bins from its lower edge up to, not including, its upper edge; one that is too narrow
/// to hold a bin takes the nearest. A gain adds the same number of dB to every band. Levels are always
/// finite: at most 120 dB below the strongest band, and about −380 dB in silence.
#[derive(Debug, Clone)]
pub struct BandLevels {
    stft: Stft,
    edges_hz: Vec<f64>,
    bins: Vec<Range<usize>>,
}

impl BandLevels {
    /// Plans the bands between `edges_hz`, which rise from 0 Hz or more to at most half of `rate_hz`.
    pub fn new(stft: Stft, rate_hz: f64, edges_hz: Vec<f64>) -> Result<Self> {
        require_rate(rate_hz)?;
        // Edges are computed, so they may miss a bin's frequency by a rounding error.
        const SLACK: f64 = 1e-6;
        let positions: Vec<f64> =
            edges_hz.iter().map(|hz| hz / stft.bin_width_hz(rate_hz)).collect();
        let inside = |position| (0.0..=(stft.bins() - 1) as f64 + SLACK).contains(position);
        if positions.len() < 2
            || !positions.is_sorted_by(|a, b| a < b)
            || !positions.iter().all(inside)
        {
            return Err(Error::Unsuitable {
                found: format!("band edges at {edges_hz:.1?} Hz"),
                needed: format!("two or more that rise within 0 to {} Hz", rate_hz / 2.0),
            });
        }
        let bins = positions.windows(2).map(|edges| {
            let [low, high] = [edges[0], edges[1]].map(|edge| (edge - SLACK).ceil() as usize);
            let nearest = edges[0].midpoint(edges[1]).round() as usize;
            if low < high { low..high.min(stft.bins()) } else { nearest..nearest + 1 }
        });
        Ok(Self { bins: bins.collect(), stft, edges_hz })
    }

    /// The number of bands.
    pub fn count(&self) -> usize {
        self.bins.len()
    }

    /// The bands' edges in Hz, one more than there are bands.
    pub fn edges_hz(&self) -> &[f64] {
        &self.edges_hz
    }

    /// The transform that the levels come from.
    pub fn stft(&self) -> &Stft {
        &self.stft
    }

    /// A name for each band, such as `level_100-126_hz`.
    pub fn names(&self) -> Vec<String> {
        self.edges_hz.windows(2).map(|hz| format!("level_{:.0}-{:.0}_hz", hz[0], hz[1])).collect()
    }

    /// The levels in dB: a row per frame and a column per band.
    pub fn per_frame(&self, samples: &[f32]) -> Result<Array2<f64>> {
        let mut levels = Array2::zeros((self.stft.frame_count(samples.len())?, self.count()));
        self.stft.for_each_frame(samples, |frame| {
            let row = levels.row_mut(frame.index).into_slice().expect("rows are contiguous");
            self.band_powers(frame.power, 1.0, row);
            to_decibels(row);
        })?;
        Ok(levels)
    }

    /// The levels in dB of the power averaged over all frames (Welch's method).
    pub fn average(&self, samples: &[f32]) -> Result<Vec<f64>> {
        let weight = (self.stft.frame_count(samples.len())? as f64).recip();
        let (mut sums, mut levels) = (vec![0.0; self.stft.bins()], vec![0.0; self.count()]);
        self.stft.for_each_frame(samples, |frame| accumulate(frame.power, &mut sums))?;
        self.band_powers(&sums, weight, &mut levels);
        to_decibels(&mut levels);
        Ok(levels)
    }

    fn band_powers<T: Copy + Into<f64>>(&self, power: &[T], weight: f64, bands: &mut [f64]) {
        for (band, bins) in bands.iter_mut().zip(&self.bins) {
            let sum: f64 = power[bins.clone()].iter().map(|&power| power.into()).sum();
            *band = weight * sum / bins.len() as f64;
        }
    }
}

#[multiversion(targets = "simd")]
fn accumulate(power: &[f32], sums: &mut [f64]) {
    for (sum, &power) in sums.iter_mut().zip(power) {
        *sum += f64::from(power);
    }
}

fn to_decibels(powers: &mut [f64]) {
    let floor =
        powers.iter().fold(f64::from(f32::MIN_POSITIVE), |floor, power| floor.max(FLOOR * power));
    powers.iter_mut().for_each(|power| *power = 10.0 * power.max(floor).log10());
}
