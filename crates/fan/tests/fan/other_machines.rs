//! Real recordings of several machines, judged against some of their own healthy clips.

use std::f64::consts::TAU;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;
use trafodiag_diagnosis::Severity;
use trafodiag_dsp::{Moments, Waveform, noise};
use trafodiag_fan::{Fan, Recipe};
use trafodiag_io::{Recording, WAVEFORM_EXTENSIONS, list_files};
use trafodiag_learning::{Example, Model};

use crate::real_data::data;
use crate::{RATE_HZ, train, wave};

/// How often a random half of the healthy clips is drawn as the references.
const DRAWS: usize = 20;

fn clips(folder: &str) -> Vec<Waveform> {
    let files = list_files(data().join(folder), WAVEFORM_EXTENSIONS).unwrap();
    files
        .iter()
        .map(|file| Recording::read(file, &Fan::default().input).unwrap().waveform)
        .collect()
}

/// The model that a folder of references gives.
fn against<'a>(references: impl IntoIterator<Item = &'a Waveform>) -> Model<Fan> {
    let example = |clip: &Waveform| Example::new("normal", clip.clone()).in_group("folder");
    train(&Recipe::default(), &references.into_iter().map(example).collect())
}

fn share_good<'a>(model: &Model<Fan>, clips: impl IntoIterator<Item = &'a Waveform>) -> f64 {
    let diagnoses = model.diagnose_all(&Vec::from_iter(clips)).unwrap();
    let good = diagnoses.iter().filter(|one| one.as_ref().unwrap().severity == Severity::Good);
    good.count() as f64 / diagnoses.len() as f64
}

/// Prints the figures of docs/fan.md.
#[test]
#[ignore = "needs the real measurements: set TRAFODIAG_SHARED"]
fn half_of_a_machines_healthy_clips_find_its_faults() {
    let mut overall = [0.0; 2];
    for machine in ["gear", "mimii-fan-00", "mimii-fan-06", "propeller"] {
        let [healthy, faulty] =
            ["normal", "faulty"].map(|class| clips(&format!("machines/{machine}/{class}")));
        let mut shares = [0.0; 2];
        let (mut order, mut rng) =
            (Vec::from_iter(0..healthy.len()), Xoshiro256PlusPlus::seed_from_u64(1));
        for _ in 0..DRAWS {
            order.shuffle(&mut rng);
            let (references, others) = order.split_at_mut(healthy.len() / 2);
            references.sort_unstable();
            let model = against(references.iter().map(|&clip| &healthy[clip]));
            let good = share_good(&model, others.iter().map(|&clip| &healthy[clip]));
            let found = [good, 1.0 - share_good(&model, &faulty)];
            shares = [0, 1].map(|class| shares[class] + found[class] / DRAWS as f64);
        }
        println!("{machine}: healthy clips good, faulty clips not good {shares:.3?}");
        overall = [0, 1].map(|class| overall[class] + shares[class] / 4.0);
    }
    println!("mean {overall:.3?}");
    assert!(overall[0] >= 0.75 && overall[1] >= 0.65, "{overall:?}");
}

#[test]
#[ignore = "needs the real measurements: set TRAFODIAG_SHARED"]
fn a_new_tone_a_slower_fan_and_bangs_are_not_good() {
    let healthy = clips("fan/normal");
    let hiss = noise::white(80_000, 1);
    for first in [0, 3, 5] {
        let model = against(healthy.iter().skip(first).step_by(8));
        let today = || healthy.iter().skip(first + 1).step_by(4);
        let with = |added: &dyn Fn(usize) -> f64| {
            let add = |clip: &Waveform| {
                let rms = Moments::of(clip.samples()).variance.sqrt();
                wave(
                    clip.samples()
                        .iter()
                        .enumerate()
                        .map(|(n, x)| x + (rms * added(n)) as f32)
                        .collect(),
                )
            };
            share_good(&model, &Vec::from_iter(today().map(add)))
        };
        let tones = [230.0, 710.0, 1900.0, 5200.0]
            .map(|hz| with(&|n| 2_f64.sqrt() * (TAU * hz * n as f64 / RATE_HZ).sin()));
        let bangs = [11_000, 37_000].map(|apart| {
            with(&|n| 15.0 * f64::from(hiss[n]) * (-((n % apart) as f64) / 300.0).exp())
        });
        let slow = |clip: &Waveform| {
            Waveform::new(clip.samples().to_vec(), 0.7 * RATE_HZ)
                .unwrap()
                .resampled(RATE_HZ)
                .unwrap()
        };
        let (unchanged, slower) =
            (share_good(&model, today()), share_good(&model, &Vec::from_iter(today().map(slow))));
        println!(
            "good: unchanged {unchanged:.2}, tones {tones:.2?}, bangs {bangs:.2?}, slower {slower:.2}; {:?}",
            model.notes()
        );
        assert!(
            unchanged >= 0.85
                && tones.iter().chain(&bangs).chain([&slower]).all(|&good| good <= 0.1)
        );
    }
}

#[test]
#[ignore = "needs the real measurements: set TRAFODIAG_SHARED"]
fn a_faulty_clip_among_the_references_hides_no_fault() {
    let (healthy, faulty) = (clips("fan/normal"), clips("fan/malfunction"));
    // The first fault is a quiet one, and the others are loud.
    for odd in [0, 70, 140] {
        let model = against(healthy.iter().step_by(10).chain([&faulty[odd]]));
        assert!(model.notes().iter().any(|note| note.starts_with("example 16 is unlike")), "{odd}");
        assert_eq!(share_good(&model, faulty.iter().step_by(3)), 0.0);
    }
    let model = against(healthy.iter().step_by(12).chain([&faulty[0], &faulty[3]]));
    assert_eq!((model.notes().len(), share_good(&model, faulty.iter().step_by(3))), (2, 0.0));
}
