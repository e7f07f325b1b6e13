//! The transforms against SciPy, PyWavelets and librosa, and against their obvious forms.

mod augment;
mod degenerate;
mod dwt;
mod fir;
mod iir;
mod resample;
mod samples;
mod stft;
mod streams;

use std::f64::consts::TAU;

use serde_json::Value;

/// An array that `tests/reference/make.py` wrote.
fn reference(name: &str) -> Vec<f32> {
    let values: Value = serde_json::from_str(include_str!("../reference/values.json")).unwrap();
    serde_json::from_value(values[name].clone()).unwrap()
}

#[track_caller]
fn assert_close<A: Copy + Into<f64>, B: Copy + Into<f64>>(found: &[A], wanted: &[B], within: f64) {
    assert_eq!(found.len(), wanted.len());
    for (index, (&found, &wanted)) in found.iter().zip(wanted).enumerate() {
        let (found, wanted): (f64, f64) = (found.into(), wanted.into());
        assert!((found - wanted).abs() <= within, "at {index}: {found}, not {wanted}");
    }
}

fn tone(hz: f64, rate_hz: f64, len: usize) -> Vec<f32> {
    (0..len).map(|n| (TAU * hz * n as f64 / rate_hz).sin() as f32).collect()
}

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
