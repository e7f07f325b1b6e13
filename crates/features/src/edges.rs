//! Frequencies at even steps.

/// The `count + 1` edges in Hz of bands that are equally wide.
pub fn linear_edges(low_hz: f64, high_hz: f64, count: usize) -> Vec<f64> {
    (0..=count).map(|edge| low_hz + (high_hz - low_hz) * edge as f64 / count as f64).collect()
}

/// The `count + 1` edges in Hz of bands that each span the same fraction of an octave.
pub fn logarithmic_edges(low_hz: f64, high_hz: f64, count: usize) -> Vec<f64> {
    let step = (high_hz / low_hz).ln() / count as f64;
    (0..=count).map(|edge| low_hz * (step * edge as f64).exp()).collect()
}
