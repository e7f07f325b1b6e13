//! Regular beats in the loudness of the upper octaves: a rub or a knock on every turn, a pitted bearing.

use std::array::from_fn;

use trafodiag_diagnosis::Result;
use trafodiag_dsp::{Stft, Window};
use trafodiag_features::acoustic::{BandLevels, to_decibels};
use trafodiag_features::logarithmic_edges;

use super::peaks::{Peak, prominences, summit};
use crate::bands::{frame_len, highest_hz};

const ENVELOPE_RATE_HZ: f64 = 500.0;
const ENVELOPE_FRAME_SECONDS: f64 = 0.004;
const SPECTRUM_FRAME: usize = 256;
/// About 8 to 234 beats a second. Slower changes are gusts.
const BEAT_BINS: std::ops::Range<usize> = 4..120;
/// The upper octaves whose loudness is followed.
pub(super) const BANDS: usize = 4;
/// The edges, in bins, of four ranges of rates: about 2, 8, 23, 70 and 234 changes a second.
const FLUTTER_EDGES: [usize; 5] = [1, 4, 12, 36, 120];
pub(super) const FLUTTERS: usize = BANDS * (FLUTTER_EDGES.len() - 1);

/// How the loudness of the upper octaves changes in a window.
#[derive(Default)]
pub(super) struct Rhythm {
    /// The prominence of the strongest beat in each band.
    pub beats_db: [f64; BANDS],
    pub strongest: Peak,
    /// How much each band's loudness varies in each range of rates, regularly or not.
    pub flutter_db: [f64; FLUTTERS],
}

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
            envelopes: BandLevels::new(stft, rate_hz, logarithmic_edges(top / 16.0, top, BANDS))?,
            bin_hz: spectrum.bin_width_hz(rate_hz / hop),
            spectrum,
        })
    }

    pub fn edges_hz(&self) -> &[f64] {
        self.envelopes.edges_hz()
    }

    pub fn measure(&self, samples: &[f32]) -> Result<Rhythm> {
        let mut rhythm = Rhythm::default();
        let flutters = rhythm.flutter_db.chunks_mut(FLUTTERS / BANDS);
        let envelopes = self.envelopes.per_frame(samples)?;
        let frames = envelopes.as_slice().expect("rows are contiguous").as_chunks::<BANDS>().0;
        let sums =
            frames.iter().fold([0.0; BANDS], |sums, frame| from_fn(|at| sums[at] + frame[at]));
        for (band, flutter_db) in flutters.enumerate() {
            let mean = sums[band] / frames.len() as f64;
            let envelope: Vec<f32> =
                frames.iter().map(|frame| (frame[band] - mean) as f32).collect();
            let beat = self.strongest_line(&envelope, flutter_db)?;
            (rhythm.beats_db[band], rhythm.strongest) = (beat.db, rhythm.strongest.higher(beat));
        }
        Ok(rhythm)
    }

    /// Also writes the mean level of the envelope's spectrum in each range of rates.
    fn strongest_line(&self, envelope: &[f32], flutter_db: &mut [f64]) -> Result<Peak> {
        let frames = self.spectrum.frame_count(envelope.len())? as f64;
        // The floor, a depth of about 0.01 dB, keeps rounding error in a steady tone from being a beat.
        let mut levels = vec![1e-2 * frames; self.spectrum.bins()];
        self.spectrum.for_each_frame(envelope, |frame| {
            levels.iter_mut().zip(frame.power).for_each(|(sum, &power)| *sum += f64::from(power));
        })?;
        for (db, bins) in flutter_db.iter_mut().zip(FLUTTER_EDGES.windows(2)) {
            *db = 10.0 * (trafodiag_models::mean(&levels[bins[0]..bins[1]]) / frames).log10();
        }
        to_decibels(&mut levels);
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
