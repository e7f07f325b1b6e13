//! Real pictures, when `TRAFODIAG_SHARED` names their folder. `--nocapture` prints the figures.

use std::collections::BTreeSet;
use std::path::PathBuf;

use image::RgbImage;
use ndarray::{Array2, Axis, s};
use rayon::prelude::*;
use trafodiag_diagnosis::Severity;
use trafodiag_learning::{ANOMALY, Dataset, Example, Model, TrainOptions, cross_validate};
use trafodiag_thermal::{
    Anomaly, HeatSign, Inspection, Load, Picture, PictureOptions, Recipe, Survey, Thermal,
};

use crate::support::{CHANGES, difference, figure};

const HEALTHY: &str = "Noload";

fn shared(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("TRAFODIAG_SHARED").expect("TRAFODIAG_SHARED is set")).join(path)
}

fn motor() -> Dataset<Inspection> {
    Thermal::default().read_set(shared("data/thermal")).unwrap()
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
#[ignore = "needs the real measurements: set TRAFODIAG_SHARED"]
fn flir_samples_read_as_their_own_software_exports_them() {
    let samples = shared("samples");
    let read = |name| Picture::read(samples.join(name), &PictureOptions::default()).unwrap();
    let (camera, exported) = (read("flir_e40bx_sunflower.jpg"), read("flir_tools_sunflower.csv"));
    println!("largest difference from the export: {} K", difference(&camera, &exported));
    assert!(difference(&camera, &exported) < 0.002 && camera.doubts().is_empty());
    assert_eq!((exported.width(), exported.celsius_range()), (160, Some((4.043, 37.442))));

    let pipe = read("flir_ax8_pipe.jpg");
    assert_eq!((camera.taken().unwrap().to_string().as_str(), pipe.taken()), ("2015-12-30", None));
    let (low, high) = pipe.celsius_range().unwrap();
    assert_eq!((pipe.width(), pipe.height()), (80, 60));
    assert!((low - 24.4).abs() < 0.06 && (high - 25.5).abs() < 0.06, "{low} to {high}");
}

#[test]
#[ignore = "needs the real measurements: set TRAFODIAG_SHARED"]
fn the_default_reaches_its_accuracy_with_runs_kept_together() {
    let set = motor();
    let evaluation =
        cross_validate(&Thermal::default(), &Recipe::default(), &set, &options()).unwrap();
    println!("default: {}, unfamiliar {:.3}", evaluation.score, evaluation.unfamiliar());
    assert!(evaluation.score.accuracy >= 0.96 && !evaluation.score.optimistic);
}

#[test]
#[ignore = "needs the real measurements: set TRAFODIAG_SHARED"]
fn later_frames_are_told_apart_whatever_happened_to_the_picture() {
    let (earlier, later) = earlier_and_later(motor());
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
#[ignore = "needs the real measurements: set TRAFODIAG_SHARED"]
fn faults_as_cool_as_the_healthy_motor_are_rarely_good_when_the_model_never_saw_them() {
    let set = motor();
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

fn sample(name: &str) -> Picture {
    Picture::read(shared("samples").join(name), &PictureOptions::default()).unwrap()
}

/// The answers are model-labelled, from looking at the pictures.
#[test]
#[ignore = "needs the real measurements: set TRAFODIAG_SHARED"]
fn real_exports_are_graded_alone() {
    for (name, severity, hottest) in [
        ("fluke_substation.txt", Severity::Act, 87.89),
        ("fluke_breaker.txt", Severity::Act, 94.56),
        ("fluke_panel.txt", Severity::Watch, 34.22),
        ("flir_ax8_pipe.jpg", Severity::Unknown, 25.5),
        ("flir_tools_sunflower.csv", Severity::Unknown, 37.44),
    ] {
        let found = Thermal::default().diagnose_without_model(&sample(name).into()).unwrap();
        println!("{name}: {found}");
        assert_eq!(found.severity, severity, "{name}");
        assert!((figure(&found, "hot spot").unwrap() - hottest).abs() < 0.1, "{name}");
    }
}

/// The second picture is made from the first: cropped, resized, and in other air under another load.
#[test]
#[ignore = "needs the real measurements: set TRAFODIAG_SHARED"]
fn real_scenes_show_a_new_spot_and_nothing_else_on_another_day() {
    for name in
        ["fluke_substation.txt", "fluke_breaker.txt", "fluke_panel.txt", "flir_tools_sunflower.csv"]
    {
        let reference = sample(name);
        let reference = reference.celsius().unwrap();
        let (height, width) = reference.dim();
        for (crop, size, air, gain) in
            [(0.05, 1.0, 0.0, 1.0), (0.1, 0.6, -20.0, 1.3), (0.15, 1.5, 8.0, 0.7)]
        {
            let part = |side: usize, share: f32| (side as f32 * share) as usize;
            let cropped = reference.slice(s![
                part(height, crop / 2.0)..part(height, 1.0 - crop / 2.0),
                part(width, crop)..
            ]);
            let cropped =
                Picture::from_celsius(cropped.mapv(|celsius| 20.0 + air + gain * (celsius - 20.0)))
                    .unwrap();
            let mut today = cropped
                .resized((part(height, size), part(width, size)))
                .unwrap()
                .remove_axis(Axis(2));
            let changes = |today: &Array2<f32>| {
                let survey =
                    Survey::new(today.view(), &[(reference, Load::Unknown)], &Default::default())
                        .unwrap();
                assert_eq!(survey.comparisons.len(), 1, "{name}, {crop}");
                let is_change =
                    |one: &&Anomaly| matches!(one.sign, HeatSign::OverReference | HeatSign::Cold);
                survey.anomalies.iter().filter(is_change).copied().collect::<Vec<_>>()
            };
            assert_eq!(changes(&today), [], "{name}, {crop}");
            let (y, x, side) = (today.nrows() * 2 / 3, today.ncols() * 3 / 5, today.ncols() / 30);
            today.slice_mut(s![y..y + side, x..x + side]).mapv_inplace(|celsius| celsius + 20.0);
            let found = changes(&today);
            assert!(
                found.len() == 1 && (found[0].rise - 20.0).abs() < 3.0,
                "{name}, {crop}: {found:?}"
            );
        }
    }
}
