//! Frequencies at even steps.

/// No spectrum has this many bins to share out.
const MOST_BANDS: usize = 1 << 24;

/// The `count + 1` edges in Hz of bands that are equally wide.
///
/// Ends that are not finite, or more than 2²⁴ bands, give no edges, which every plan refuses.
pub fn linear_edges(low_hz: f64, high_hz: f64, count: usize) -> Vec<f64> {
    finite_edges(count, |edge, count| low_hz + (high_hz - low_hz) * edge / count)
}

/// The `count + 1` edges in Hz of bands that each span the same fraction of an octave.
///
/// Ends that are not finite and above 0, or more than 2²⁴ bands, give no edges, which every plan
/// refuses.
pub fn logarithmic_edges(low_hz: f64, high_hz: f64, count: usize) -> Vec<f64> {
    let span = if low_hz > 0.0 { (high_hz / low_hz).ln() } else { f64::NAN };
    finite_edges(count, |edge, count| low_hz * (span / count * edge).exp())
}

/// `edge_hz` takes an edge's number and the number of bands, which it may divide by.
fn finite_edges(count: usize, edge_hz: impl Fn(f64, f64) -> f64) -> Vec<f64> {
    if count > MOST_BANDS {
        return Vec::new();
    }
    let edges = (0..=count).map(|edge| edge_hz(edge as f64, count.max(1) as f64));
    edges.map(|hz| hz.is_finite().then_some(hz)).collect::<Option<_>>().unwrap_or_default()
}
