//! FRA bands, indices, resonances and grades against closed forms and the obvious formulas.

mod bands;
mod indices;

/// A logarithmic grid with 200 points in each decade.
fn grid(from_hz: f64, to_hz: f64) -> Vec<f64> {
    (0..).map(|i| from_hz * 10_f64.powf(f64::from(i) / 200.0)).take_while(|&f| f <= to_hz).collect()
}

/// A trace that runs straight, on a logarithmic axis, through corners of (Hz, dB).
fn through(corners: &[(f64, f64)], hz: &[f64]) -> Vec<f64> {
    let (positions, db): (Vec<f64>, Vec<f64>) = corners.iter().map(|&(f, db)| (f.ln(), db)).unzip();
    let wanted: Vec<f64> = hz.iter().map(|f| f.ln()).collect();
    trafodiag_features::fra::interpolate(&positions, &db, &wanted).unwrap()
}
