//! Regular beats in the loudness of the upper octaves: a rub or a knock on every turn, a pitted bearing.

use ndarray::Axis;
use trafodiag_dsp::{Stft, Window};
use trafodiag_features::acoustic::BandLevels;
use trafodiag_features::logarithmic_edges;

use super::peaks::{Peak, prominences, summit};
use super::{BEATS, frame_len, highest_hz};
use crate::Result;

const ENVELOPE_RATE_HZ: f64 = 500.0;
const ENVELOPE_FRAME_SECONDS: f64 = 0.004;
const SPECTRUM_FRAME: usize = 256;
/// About 8 to 234 beats a second. Slower changes are gusts.
const BEAT_BINS: std::ops::Range<usize> = 4..120;

#[derive(Debug)]
pub(super) struct Beats {
    envelopes: BandLevels,
    spectrum: Stft,
    bin_hz: f64,
}

impl Beats {
    pub fn new(rate_hz: f64) -> Result<Self> {
        let hop = (rate_hz / ENVELOPE_RATE_HZ).round();
        let stft = Stft::new(
            frame_len(ENVELOPE_FRAME_SECONDS, rate_hz).max(64),
            hop as usize,
            Window::Hann,
        )?;
        let top = highest_hz(rate_hz);
        let spectrum = Stft::new(SPECTRUM_FRAME, SPECTRUM_FRAME / 2, Window::Hann)?;
        Ok(Self {
            envelopes: BandLevels::new(
                stft,
                rate_hz,
                logarithmic_edges(top / 16.0, top, BEATS.len()),
            )?,
            bin_hz: spectrum.bin_width_hz(rate_hz / hop),
            spectrum,
        })
    }

    pub fn edges_hz(&self) -> &[f64] {
        self.envelopes.edges_hz()
    }

    /// Writes the prominence of the strongest beat in each band, and returns the strongest of all.
    pub fn measure(&self, samples: &[f32], per_band: &mut [f64]) -> Result<Peak> {
        let mut strongest = Peak::default();
        for (value, levels) in
            per_band.iter_mut().zip(self.envelopes.per_frame(samples)?.axis_iter(Axis(1)))
        {
            let mean = levels.sum() / levels.len() as f64;
            let envelope: Vec<f32> = levels.iter().map(|level| (level - mean) as f32).collect();
            let beat = self.strongest_line(&envelope)?;
            (*value, strongest) = (beat.db, strongest.higher(beat));
        }
        Ok(strongest)
    }

    fn strongest_line(&self, envelope: &[f32]) -> Result<Peak> {
        let frames = self.spectrum.frame_count(envelope.len())? as f64;
        // The floor, a depth of about 0.01 dB, keeps rounding error in a steady tone from being a beat.
        let mut levels = vec![1e-2 * frames; self.spectrum.bins()];
        self.spectrum.for_each_frame(envelope, |frame| {
            levels.iter_mut().zip(frame.power).for_each(|(sum, &power)| *sum += f64::from(power));
        })?;
        levels.iter_mut().for_each(|level| *level = 10.0 * level.log10());
        // About the highest of a hundred bins of noise, each the mean of so many frames.
        let heights =
            prominences(&levels, 10.0 * (1.0 + 3.0 / frames.sqrt() + 2.0 / frames).log10());
        let peak = |bin: usize| Peak {
            db: heights[bin],
            hz: summit(&levels, bin).unwrap_or(bin as f64) * self.bin_hz,
        };
        Ok(BEAT_BINS.map(peak).fold(Peak::default(), Peak::higher))
    }
}
