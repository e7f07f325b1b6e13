//! Sound and wavelet features against librosa, SciPy and PyWavelets, and against their formulas.

mod bands;
mod degenerate;
mod frames;
mod mel;
mod wavelets;

use serde_json::Value;

/// An array that `reference/make.py` wrote.
fn reference<T: serde::de::DeserializeOwned>(name: &str) -> Vec<T> {
    let values: Value = serde_json::from_str(include_str!("reference/values.json")).unwrap();
    serde_json::from_value(values[name].clone()).unwrap()
}

#[track_caller]
fn assert_near(found: &[f64], wanted: &[f64]) {
    let near = |(a, b): (&f64, &f64)| (a - b).abs() <= 2e-4 * b.abs() + 1e-6;
    let all_near = found.len() == wanted.len() && found.iter().zip(wanted).all(near);
    assert!(all_near, "found {found:?}, wanted {wanted:?}");
}
