//! The fan pipeline through its public API.

mod clips;
mod features;
mod files;
mod monitor;
mod other_machines;
mod real_data;
mod recipes;

use std::sync::LazyLock;

use trafodiag_dsp::Waveform;
use trafodiag_fan::{Fan, Recipe};
use trafodiag_learning::{Dataset, Example, Model, Simulator, TrainOptions};

const RATE_HZ: f64 = 16_000.0;
const UNIT: u64 = 3;

/// The default recipe on 20 healthy and 20 faulty clips of one simulated fan.
static MODEL: LazyLock<Model<Fan>> =
    LazyLock::new(|| train(&Recipe::default(), &one_fan(Fan::CLASSES, 0..40)));
static HEALTHY_ONLY: LazyLock<Model<Fan>> =
    LazyLock::new(|| train(&Recipe::default(), &one_fan(&["normal"], 0..20)));

fn options() -> TrainOptions {
    TrainOptions { validate: false, ..TrainOptions::default() }
}

fn train(recipe: &Recipe, set: &Dataset<Waveform>) -> Model<Fan> {
    Model::train(&Fan::default(), recipe, set, &options()).unwrap()
}

fn clip(label: &str, take: u64) -> Waveform {
    Fan::default().simulate(label, UNIT, take).unwrap()
}

fn one_fan(labels: &[&str], takes: std::ops::Range<u64>) -> Dataset<Waveform> {
    takes
        .zip(labels.iter().cycle())
        .map(|(take, label)| {
            Example::new(*label, clip(label, take)).in_group(format!("day{}", take / 4))
        })
        .collect()
}

fn wave(samples: Vec<f32>) -> Waveform {
    Waveform::new(samples, RATE_HZ).unwrap()
}

fn louder(clip: &Waveform, db: f32) -> Waveform {
    let gain = 10_f32.powf(db / 20.0);
    Waveform::new(clip.samples().iter().map(|sample| sample * gain).collect(), clip.rate_hz())
        .unwrap()
}

/// Five seconds of white noise of RMS 0.01, times `envelope(seconds)`, plus sines given as (Hz, amplitude).
fn synthetic(envelope: impl Fn(f64) -> f64, sines: &[(f64, f64)], seed: u64) -> Waveform {
    let sample = |(n, noise): (usize, f32)| {
        let t = n as f64 / RATE_HZ;
        let tones: f64 =
            sines.iter().map(|(hz, size)| size * (std::f64::consts::TAU * hz * t).sin()).sum();
        (0.01 * f64::from(noise) * envelope(t) + tones) as f32
    };
    wave(trafodiag_dsp::noise::white(80_000, seed).into_iter().enumerate().map(sample).collect())
}
