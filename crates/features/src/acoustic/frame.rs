//! The fifteen features of each frame.

use ndarray::Array2;
use rayon::prelude::*;
use trafodiag_dsp::{Stft, Window, check_samples};

use super::spectrum::{Descriptors, SpectrumDescriber};
use super::tally::Tally;
use crate::error::{Result, require_rate};

const COUNT: usize = 15;
/// Frames that are worth handing to another thread. Each task repeats one frame, for the flux.
const FRAMES_PER_TASK: usize = 112;
/// Joining the tallies of shorter stretches takes longer than tallying each frame.
const SHORTEST_SHARED: usize = 128;

/// The fifteen frame features of Nematirad, Behrang and Pahwa (2024), section II.B, from one spectrum.
///
/// x is a frame of K samples, and X its magnitude spectrum under a Hann window, with bin frequencies f.
/// The formulas are the paper's; those marked † differ from the textbook ones.
///
/// | name | formula | unit |
/// |---|---|---|
/// | `rms` | √(Σx² / K) | signal |
/// | `zero_crossing_rate` † | Σ\|sgn xᵢ − sgn xᵢ₋₁\| / (K − 1), so a crossing counts twice | 1 |
/// | `kurtosis` † | (Σ(x − mean)⁴ / K) / rms⁴, over the raw second moment, not the variance | 1 |
/// | `shape_factor` † | samples above 0 / samples below 0 (at least one) | 1 |
/// | `crest_factor` | max \|x\| / rms | 1 |
/// | `impulse_factor` † | mean / rms | 1 |
/// | `mean`, `variance`, `minimum`, `maximum` | of x; the variance is over K | signal, or its square |
/// | `spectral_centroid` | ΣfX / ΣX | Hz |
/// | `spectral_bandwidth` | √(Σ(f − centroid)² X / ΣX) | Hz |
/// | `spectral_flatness` | geometric mean / arithmetic mean of X² | 1 |
/// | `spectral_flux` † | ‖√X − √X of the frame before‖₂; 0 for the first frame | √signal |
/// | `peak_frequency` | f of the first largest X | Hz |
///
/// In a silent frame every ratio is 0.
#[derive(Debug, Clone)]
pub struct FrameFeatures {
    stft: Stft,
    bin_width_hz: f64,
}

impl FrameFeatures {
    /// The name of each column.
    pub const NAMES: [&'static str; COUNT] = [
        "rms",
        "zero_crossing_rate",
        "kurtosis",
        "shape_factor",
        "crest_factor",
        "impulse_factor",
        "mean",
        "variance",
        "minimum",
        "maximum",
        "spectral_centroid",
        "spectral_bandwidth",
        "spectral_flatness",
        "spectral_flux",
        "peak_frequency",
    ];

    /// Plans for frames of `frame` samples, an even number, `hop` samples apart, at a rate in Hz.
    pub fn new(frame: usize, hop: usize, rate_hz: f64) -> Result<Self> {
        require_rate(rate_hz)?;
        let stft = Stft::new(frame, hop, Window::Hann)?;
        Ok(Self { bin_width_hz: stft.bin_width_hz(rate_hz), stft })
    }

    /// A row per whole frame, and a column per name in [`NAMES`](Self::NAMES). Long signals use all threads.
    ///
    /// # Errors
    /// A signal shorter than a frame, or samples that are not finite.
    pub fn extract(&self, samples: &[f32]) -> Result<Array2<f64>> {
        let mut rows = vec![[0.0; COUNT]; self.stft.frame_count(samples.len())?];
        check_samples(samples)?;
        let (frame_len, hop) = (self.stft.frame_len(), self.stft.hop());
        // Overlapping frames share the tallies of their stretches, if each has a whole number of them.
        let shares = hop >= SHORTEST_SHARED && frame_len.is_multiple_of(hop);
        let stretch = if shares { hop } else { frame_len };
        rows.par_chunks_mut(FRAMES_PER_TASK).enumerate().try_for_each(|(task, rows)| {
            let (first, lead) = (task * FRAMES_PER_TASK, usize::from(task > 0));
            let part = &samples[(first - lead) * hop..(first + rows.len() - 1) * hop + frame_len];
            let tallies: Vec<Tally> = part.windows(stretch).step_by(hop).map(Tally::of).collect();
            let mut describer = SpectrumDescriber::new(self.stft.bins());
            self.stft.for_each_frame(part, |frame| {
                let spectrum = describer.describe(frame.power);
                if let Some(row) = frame.index.checked_sub(lead) {
                    let tally = Tally::joined(&tallies[frame.index..][..frame_len / stretch]);
                    rows[row] = self.row(&tally, &spectrum);
                }
            })
        })?;
        Ok(rows.into())
    }

    fn row(&self, tally: &Tally, spectrum: &Descriptors) -> [f64; COUNT] {
        let moments = &tally.moments;
        let rms = moments.rms();
        let per_rms = if rms > 0.0 { rms.recip() } else { 0.0 };
        let [changes, positive, negative] = tally.signs.map(f64::from);
        [
            rms,
            changes / (self.stft.frame_len() - 1) as f64,
            moments.fourth * per_rms.powi(4),
            positive / negative.max(1.0),
            moments.maximum.max(-moments.minimum) * per_rms,
            moments.mean * per_rms,
            moments.mean,
            moments.variance,
            moments.minimum,
            moments.maximum,
            spectrum.centroid * self.bin_width_hz,
            spectrum.bandwidth * self.bin_width_hz,
            spectrum.flatness,
            spectrum.flux,
            spectrum.peak as f64 * self.bin_width_hz,
        ]
    }
}
