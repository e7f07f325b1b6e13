//! The building blocks alone, on no transformer at all: which vowel is being whispered?
//!
//!     cargo run --release --example building_blocks

use trafodiag::dsp::{Iir, Pass, Stft, Window, augment, noise};
use trafodiag::features::acoustic::{MelBank, MelParams, Mfcc};
use trafodiag::models::analysis::Resampling;
use trafodiag::models::{
    ChainParams, LabelledRows, Scaling, Scoring, Step, SvmParams, Tuning, argmax,
};
use trafodiag::ndarray::{Array2, Axis};
use trafodiag::optim::Space;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const RATE_HZ: f64 = 8000.0;
const COEFFICIENTS: usize = 13;
/// The two lowest resonances of the mouth for each vowel, Hz.
const VOWELS: [(&str, [f64; 2]); 4] = [
    ("ah", [730.0, 1090.0]),
    ("aw", [570.0, 840.0]),
    ("oo", [300.0, 870.0]),
    ("ee", [270.0, 2290.0]),
];

/// A vowel, from one of many sizes of mouth in a noisy room.
fn whisper(seed: u64) -> Result<(&'static str, Vec<f32>)> {
    let ((name, peaks), size) = (VOWELS[seed as usize % 4], 0.85 + (seed % 31) as f64 / 100.0);
    let resonance = |hz: f64, peak: f64| 1.0 / (1.0 + ((hz * size - peak) / 120.0).powi(2));
    let mouth = |hz| peaks.iter().map(|&peak| resonance(hz, peak)).sum();
    let mut samples = noise::coloured(2000, RATE_HZ, mouth, seed);
    augment::add_noise(&mut samples, &noise::white(2000, !seed), -6.0)?;
    Ok((name, samples))
}

/// The mean MFCCs of each whisper, and its vowel.
fn whispers(seeds: std::ops::Range<u64>) -> Result<(Array2<f32>, Vec<&'static str>)> {
    let speech = Iir::butterworth(4, Pass::Between(150.0, 3400.0), RATE_HZ)?;
    let bank = MelBank::new(Stft::new(256, 128, Window::Hann)?, RATE_HZ, &MelParams::new(24))?;
    let mfcc = Mfcc::new(bank, COEFFICIENTS)?;
    let (mut x, mut vowels) = (Array2::zeros((0, COEFFICIENTS)), Vec::new());
    for seed in seeds {
        let (vowel, samples) = whisper(seed)?;
        // A microphone gives buffers, and a stream gives what `speech.filter(&samples)` would.
        let (mut stream, mut heard) = (speech.stream(), Vec::new());
        samples.chunks(160).try_for_each(|buffer| stream.push(buffer, &mut heard))?;
        x.push_row(mfcc.extract(&heard)?.mean_axis(Axis(0)).ok_or("no frames")?.view())?;
        vowels.push(vowel);
    }
    Ok((x, vowels))
}

fn main() -> Result<()> {
    let ((x, vowels), (new, truth)) = (whispers(0..160)?, whispers(1000..1200)?);
    let (seen, unseen) = (LabelledRows::new(&x, vowels)?, LabelledRows::new(&new, truth)?);
    let (scale, even) = (Step::Scale(Scaling::Standard), Step::Resample(Resampling::Up));
    let search = Tuning::grid(Space::new().log("c", 0.1, 10.0), |at| {
        let svm = SvmParams { c: at.real("c")?, ..SvmParams::rbf() };
        Ok(ChainParams::new([scale, Step::SelectByAnova(8), Step::Pca(5), even], svm))
    });
    let (validated, model) = (seen.cross_validate(&search, 5, 1)?, seen.train(&search, 1)?);
    let importances = model.permutation_importance(&unseen, Scoring::Accuracy, 5, 1)?;

    println!("accuracy in each fold: {:.2?}", validated.fold_scores(Scoring::Accuracy)?);
    println!(
        "the first whisper, unseen, as {:?}: {:.2}",
        seen.labels(),
        validated.probabilities().row(0)
    );
    println!("chosen: {}", model.best());
    println!("accuracy on new simulated whispers: {:.3}", model.score(&unseen, Scoring::Accuracy)?);
    println!("the first four are heard as {:?}", &model.classify(&new)?[..4]);
    println!(
        "the model relies most on coefficient {}",
        argmax(importances.iter().map(|fall| fall.mean))
    );
    Ok(())
}
