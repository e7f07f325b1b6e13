//! Spectrograms of a fixed size, for the network and for people.

use ndarray::{Array2, s};
use trafodiag_diagnosis::Result;
use trafodiag_features::acoustic::BandLevels;
use trafodiag_features::logarithmic_edges;

use crate::bands::{LOWEST_HZ, stft};

/// The network's input: stretches of time by frequency bands.
pub(crate) const IMAGE: [usize; 2] = [32, 64];
pub(crate) const PIXELS: usize = IMAGE[0] * IMAGE[1];

/// The bands of the network's input, which are equally wide in octaves.
pub(crate) fn image_bands(rate_hz: f64) -> Result<BandLevels> {
    let edges = logarithmic_edges(LOWEST_HZ, 0.45 * rate_hz, IMAGE[1]);
    Ok(BandLevels::new(stft(0.128, rate_hz)?, rate_hz, edges)?)
}

/// The network's input: levels in dB, scaled to 0..1.
pub(crate) fn image(bands: &BandLevels, samples: &[f32]) -> Result<Array2<f64>> {
    let levels = with_rows(&bands.per_frame(samples)?, IMAGE[0]);
    let (least, most) =
        levels.fold((f64::MAX, f64::MIN), |(least, most), &db| (least.min(db), most.max(db)));
    Ok((levels - least) / (most - least).max(1e-6))
}

/// Averages or repeats frames so that there are `rows` of them.
pub(crate) fn with_rows(frames: &Array2<f64>, rows: usize) -> Array2<f64> {
    Array2::from_shape_fn((rows, frames.ncols()), |(row, band)| {
        let first = row * frames.nrows() / rows;
        let end = ((row + 1) * frames.nrows() / rows).max(first + 1);
        frames.slice(s![first..end, band]).sum() / (end - first) as f64
    })
}
