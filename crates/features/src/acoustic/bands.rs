//! Levels in frequency bands.

use std::ops::Range;

use multiversion::multiversion;
use ndarray::Array2;
use trafodiag_dsp::{Frame, Stft};

use super::decibels::to_decibels;
use super::weights::BandWeights;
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
    weights: BandWeights,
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
        let bins: Vec<Range<usize>> = bins.collect();
        let weights =
            BandWeights::new(stft.bins(), &bins, &|band, _| 1.0 / bins[band].len() as f32);
        Ok(Self { bins, weights, stft, edges_hz })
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
        self.per_frame_sharing(samples, &mut |_| {})
    }

    /// As [`per_frame`](Self::per_frame), and also hands each frame to `visit`, so that other features
    /// need no second transform.
    pub fn per_frame_sharing(
        &self,
        samples: &[f32],
        visit: &mut dyn FnMut(Frame<'_>),
    ) -> Result<Array2<f64>> {
        let (frames, count) = (self.stft.frame_count(samples.len())?, self.count());
        let mut powers = vec![0.0; frames * count];
        self.stft.for_each_frame(samples, |frame| {
            self.weights.sum(frame.power, &mut powers[frame.index * count..][..count]);
            visit(frame);
        })?;
        let mut levels: Vec<f64> = powers.into_iter().map(f64::from).collect();
        levels.chunks_exact_mut(count).for_each(raise_to_floor);
        to_decibels(&mut levels);
        Ok(Array2::from_shape_vec((frames, count), levels).expect("sized from the same shape"))
    }

    /// The levels in dB of the power averaged over all frames (Welch's method).
    pub fn average(&self, samples: &[f32]) -> Result<Vec<f64>> {
        let weight = (self.stft.frame_count(samples.len())? as f64).recip();
        let mut sums = vec![0.0; self.stft.bins()];
        self.stft.for_each_frame(samples, |frame| accumulate(frame.power, &mut sums))?;
        let mean = |bins: &Range<usize>| sums[bins.clone()].iter().sum::<f64>() / bins.len() as f64;
        let mut levels: Vec<f64> = self.bins.iter().map(|bins| weight * mean(bins)).collect();
        raise_to_floor(&mut levels);
        to_decibels(&mut levels);
        Ok(levels)
    }
}

#[multiversion(targets = "simd")]
fn accumulate(power: &[f32], sums: &mut [f64]) {
    for (sum, &power) in sums.iter_mut().zip(power) {
        *sum += f64::from(power);
    }
}

fn raise_to_floor(powers: &mut [f64]) {
    let higher = |a: f64, b: f64| if a > b { a } else { b };
    let least = f64::from(f32::MIN_POSITIVE);
    let floor = powers.iter().fold(least, |floor, power| higher(floor, FLOOR * power));
    powers.iter_mut().for_each(|power| *power = higher(*power, floor));
}
