//! More training clips, made inside one training fold.

use std::sync::Arc;

use rand::seq::SliceRandom;
use rand::{Rng, RngCore, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;
use trafodiag_diagnosis::{Error, Result};
use trafodiag_dsp::augment::Augmentation::{
    self, Parallel, RecordedNoise, Sequence, Shift, Sometimes, Stretch, WhiteNoise,
};
use trafodiag_dsp::{Resampler, Waveform};
use trafodiag_learning::{FeatureTable, Trainable, TrainingSet};
use trafodiag_models::derive_seed;

use crate::extractor::FanExtractor;
use crate::other_sounds::recolour_at_random;
use crate::quality::{check_audible, is_audible};
use crate::recipe::{Method, Recipe};
use crate::synthesiser::Synthesiser;

const SYNTHETIC_RECORDINGS: u64 = 16;
/// The default recipe gains nothing from copies of more windows than this.
const MOST_WINDOWS_VARIED: usize = 1000;
/// The most windows of one long recording that are copied.
const MOST_WINDOWS_PER_CLIP: usize = 64;
/// How much another microphone or place colours the sound.
const COLOURING_DB: f64 = 3.0;

/// The fold's windows, and their augmented copies.
pub(crate) fn table(
    noise: &[Waveform],
    recipe: &Recipe,
    set: &TrainingSet<'_, impl Trainable<Input = Waveform, Extractor = FanExtractor>>,
    seed: u64,
) -> Result<FeatureTable> {
    let mut share = recipe.augmented_share;
    if !(0.0..=1.0).contains(&share) {
        return Err(Error::unsuitable(format!("an augmented share of {share}"), "one from 0 to 1"));
    } else if share == 0.0 {
        return set.table();
    }
    let extractor = set.extractor();
    let weather = weather(noise, extractor.rate_hz(), derive_seed(seed, u64::MAX))?;
    let follows_paper = !matches!(recipe.method, Method::Signature(_)) && !set.is_healthy_only();
    if !follows_paper {
        share *= (MOST_WINDOWS_VARIED as f64 / set.len() as f64).min(1.0);
    }
    let paper = paper_augmentation(&weather);
    let copies_of = |example: usize, clip: &Waveform| -> Result<Vec<Waveform>> {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(derive_seed(seed, example as u64));
        let clip = extractor.converted(clip)?;
        let mut copies = Vec::new();
        for window in
            extractor.windows(clip.samples()).choose_multiple(&mut rng, MOST_WINDOWS_PER_CLIP)
        {
            // A copy of a silent window could pass for usable, and teach that noise is a fan.
            if rng.gen_bool(share) && !extractor.is_silent(window)? {
                let window = Waveform::new(window.to_vec(), clip.rate_hz())?;
                copies.extend(if follows_paper {
                    paper.apply(&window, rng.next_u64())?
                } else {
                    other_days(window, extractor, &weather, &mut rng)?
                });
            }
        }
        copies.retain(|copy| copy.samples().len() >= extractor.fewest_samples());
        Ok(copies)
    };
    let mut table = set.augmented_table(copies_of)?;
    if !follows_paper {
        recolour_copies(&mut table, extractor, seed);
    }
    Ok(table)
}

/// The user's recordings at the model's rate, or else synthetic rain and wind.
fn weather(noise: &[Waveform], rate_hz: f64, seed: u64) -> Result<Arc<[Waveform]>> {
    if !noise.is_empty() {
        check_audible(noise)?;
        return noise
            .iter()
            .filter(|recording| is_audible(recording))
            .map(|recording| Ok(recording.resampled(rate_hz)?))
            .collect();
    }
    let synthetic = |index| {
        let mut synthesiser = Synthesiser::new(4.0, rate_hz, derive_seed(seed, index));
        Ok(Waveform::new(
            if index % 2 == 0 { synthesiser.rain() } else { synthesiser.wind() },
            rate_hz,
        )?)
    };
    Ok((0..SYNTHETIC_RECORDINGS).into_par_iter().map(synthetic).collect::<Result<Vec<_>>>()?.into())
}

/// Section II.A: a stretched copy, a shifted copy and one that is both, a fifth of them with noise.
fn paper_augmentation(weather: &Arc<[Waveform]>) -> Augmentation {
    let (stretch, shift) = (Stretch { speed: 0.8..=1.5 }, Shift { share: -0.5..=0.5 });
    let noise = Sequence(vec![
        RecordedNoise { recordings: weather.clone(), snr_db: 1.0..=40.0 },
        WhiteNoise { snr_db: 7.0..=20.0 },
    ]);
    Sequence(vec![
        Parallel(vec![stretch.clone(), shift.clone(), Sequence(vec![stretch, shift])]),
        Sometimes { probability: 0.2, change: Box::new(noise) },
    ])
}

/// The same fan in heavy weather, in a shorter clip, and at up to 15% more or less speed.
fn other_days(
    window: Waveform,
    extractor: &FanExtractor,
    weather: &Arc<[Waveform]>,
    rng: &mut impl Rng,
) -> Result<Vec<Waveform>> {
    let (samples, rate_hz) = (window.samples(), window.rate_hz());
    let shorter = samples[..rng.gen_range(extractor.fewest_samples()..=samples.len())].to_vec();
    let other_speed = Resampler::new(f64::from(rng.gen_range(17..=23)), 20.0)?.resample(samples)?;
    let mut copies = Vec::new();
    for (samples, snr_db) in
        [(window.into_samples(), 0.0..=12.0), (shorter, 3.0..=30.0), (other_speed, 3.0..=30.0)]
    {
        let in_weather = RecordedNoise { recordings: weather.clone(), snr_db };
        copies.extend(in_weather.apply(&Waveform::new(samples, rate_hz)?, rng.next_u64())?);
    }
    Ok(copies)
}

fn recolour_copies(table: &mut FeatureTable, extractor: &FanExtractor, seed: u64) {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    for (mut row, _) in
        table.features.rows_mut().into_iter().zip(&table.augmented).filter(|(_, copy)| **copy)
    {
        if let Some(row) = row.as_slice_mut() {
            recolour_at_random(&mut row[extractor.columns().signature()], COLOURING_DB, &mut rng);
        }
    }
}
