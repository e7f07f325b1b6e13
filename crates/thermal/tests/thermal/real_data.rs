//! Real pictures, when `TRAFODIAG_SHARED` names their folder. `--nocapture` prints the figures.

use std::collections::BTreeSet;
use std::path::PathBuf;

use image::RgbImage;
use rayon::prelude::*;
use trafodiag_diagnosis::{
    ANOMALY, Dataset, Example, Model, Pipeline, Severity, TrainOptions, cross_validate,
};
use trafodiag_thermal::{Inspection, Picture, PictureOptions, Recipe, Thermal};

use crate::support::{CHANGES, difference};

const HEALTHY: &str = "Noload";

fn shared(path: &str) -> Option<PathBuf> {
    Some(PathBuf::from(std::env::var_os("TRAFODIAG_SHARED")?).join(path))
}

fn motor() -> Option<Dataset<Inspection>> {
    Some(Thermal::default().read_set(&shared("data/thermal")?).unwrap())
}

fn options() -> TrainOptions {
    TrainOptions { normal: vec![HEALTHY.into()], validate: false, ..TrainOptions::default() }
}

/// The first three runs of frames of every state, and the last two.
fn earlier_and_later(
    set: Dataset<Inspection>,
) -> (Vec<Example<Inspection>>, Vec<Example<Inspection>>) {
    let runs: BTreeSet<_> = set.examples.iter().map(|example| example.group.clone()).collect();
    let last_early = runs.into_iter().nth(2).unwrap();
    set.examples.into_iter().partition(|example| example.group <= last_early)
}

fn image(example: &Example<Inspection>) -> RgbImage {
    image::open(example.name.as_ref().unwrap()).unwrap().into_rgb8()
}

#[test]
fn flir_samples_read_as_their_own_software_exports_them() {
    let Some(samples) = shared("samples") else { return };
    let read = |name| Picture::read(samples.join(name), &PictureOptions::default()).unwrap();
    let (camera, exported) = (read("flir_e40bx_sunflower.jpg"), read("flir_tools_sunflower.csv"));
    println!("largest difference from the export: {} K", difference(&camera, &exported));
    assert!(difference(&camera, &exported) < 0.002 && camera.doubts().is_empty());
    assert_eq!((exported.width(), exported.celsius_range()), (160, Some((4.043, 37.442))));

    let pipe = read("flir_ax8_pipe.jpg");
    let (low, high) = pipe.celsius_range().unwrap();
    assert_eq!((pipe.width(), pipe.height()), (80, 60));
    assert!((low - 24.4).abs() < 0.06 && (high - 25.5).abs() < 0.06, "{low} to {high}");
}

#[test]
fn the_default_reaches_its_accuracy_with_runs_kept_together() {
    let Some(set) = motor() else { return };
    let evaluation =
        cross_validate(&Thermal::default(), &Recipe::default(), &set, &options()).unwrap();
    println!("default: {}, unfamiliar {:.3}", evaluation.score, evaluation.unfamiliar());
    assert!(evaluation.score.accuracy >= 0.96 && !evaluation.score.optimistic);
}

#[test]
fn later_frames_are_told_apart_whatever_happened_to_the_picture() {
    let Some((earlier, later)) = motor().map(earlier_and_later) else { return };
    let healthy = earlier.iter().filter(|example| example.label == HEALTHY).map(|example| {
        Example::new(HEALTHY, (*example.load().unwrap()).clone())
            .in_group(example.group.clone().unwrap())
    });
    let (healthy, earlier) = (healthy.collect(), earlier.into_iter().collect());
    let train = |recipe, set| Model::train(&Thermal::default(), &recipe, set, &options()).unwrap();
    let models = [
        ("default", train(Recipe::default(), &earlier)),
        ("paper", train(Recipe::paper(), &earlier)),
        ("healthy only", train(Recipe::default(), &healthy)),
    ];
    let images: Vec<_> = later.par_iter().map(image).collect();
    let healthy_count = later.iter().filter(|example| example.label == HEALTHY).count();
    for (change_name, change) in CHANGES {
        let changed: Vec<Inspection> =
            images.par_iter().map(|image| change(image).into()).collect();
        for (name, model) in &models {
            let (mut right, mut healthy_good, mut faults_good) = (0, 0, 0);
            for (found, example) in model.diagnose_all(&changed).unwrap().into_iter().zip(&later) {
                let found = found.unwrap();
                let is_alarm = found.label == ANOMALY && example.label != HEALTHY;
                right += usize::from(found.label == example.label || is_alarm);
                let good =
                    if example.label == HEALTHY { &mut healthy_good } else { &mut faults_good };
                *good += usize::from(found.severity == Severity::Good);
            }
            let accuracy = right as f64 / later.len() as f64;
            println!(
                "{name}, {change_name}: accuracy {accuracy:.3} of {}, good: {healthy_good} of {healthy_count} healthy, {faults_good} faulty",
                later.len()
            );
            assert_eq!(faults_good, 0);
            match *name {
                "default" => assert!(accuracy >= 0.95 && healthy_good == healthy_count),
                "healthy only" => assert!(healthy_good + 1 >= healthy_count),
                _ => assert!(accuracy >= 0.85 || change_name != "as taken"),
            }
        }
    }
}

#[test]
fn faults_as_cool_as_the_healthy_motor_are_rarely_good_when_the_model_never_saw_them() {
    let Some(set) = motor() else { return };
    let is_cool = |example: &Example<_>| ["A10", "A30", "AC10", "ACB10"].contains(&&*example.label);
    let (unseen, known): (Vec<_>, Vec<_>) = set.examples.into_iter().partition(is_cool);
    let model = Model::train(
        &Thermal::default(),
        &Recipe::default(),
        &known.into_iter().collect(),
        &options(),
    )
    .unwrap();
    let is_good = |example: &&Example<_>| {
        model.diagnose(&example.load().unwrap()).unwrap().severity == Severity::Good
    };
    let good = unseen.iter().filter(is_good).count();
    println!("good: {good} of {} pictures of faults left out of training", unseen.len());
    assert!(good * 20 <= unseen.len());
}
