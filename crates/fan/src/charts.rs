//! The picture of a fan's sound.

use ndarray::s;
use trafodiag_diagnosis::{Chart, Plot};
use trafodiag_dsp::{Stft, Waveform, Window};
use trafodiag_features::acoustic::BandLevels;
use trafodiag_features::linear_edges;

use crate::Result;
use crate::signature::{frame_len, highest_hz};
use crate::spectrogram::with_rows;

const BANDS: usize = 200;
const MOST_COLUMNS: usize = 120;
/// The most frames that are taken of a long recording.
const MOST_FRAMES: usize = 20 * MOST_COLUMNS;
const RANGE_DB: f64 = 70.0;

pub(crate) fn spectrogram(clip: &Waveform) -> Result<Chart> {
    let (frame, top_hz) = (frame_len(0.064, clip.rate_hz()).max(16), highest_hz(clip.rate_hz()));
    let stft = Stft::new(frame, (frame / 2).max(clip.samples().len() / MOST_FRAMES), Window::Hann)?;
    let frames = BandLevels::new(stft, clip.rate_hz(), linear_edges(0.0, top_hz, BANDS))?
        .per_frame(clip.samples())?;
    let levels = with_rows(&frames, frames.nrows().min(MOST_COLUMNS));
    let loudest = levels.fold(f64::MIN, |most, &db| most.max(db));
    let plot = Plot::Heatmap {
        values: levels
            .t()
            .slice(s![..;-1, ..])
            .mapv(|db| (db - loudest).max(-RANGE_DB) as f32)
            .as_standard_layout()
            .into_owned(),
        x_range: (0.0, clip.seconds()),
        y_range: (0.0, top_hz),
        scale: "level (dB re loudest)".to_owned(),
    };
    Ok(Chart::new("Spectrogram", "time (s)", "frequency (Hz)", plot))
}
