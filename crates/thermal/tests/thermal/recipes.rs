//! Models on simulated pictures.

use std::sync::LazyLock;

use image::{Rgb, RgbImage};
use ndarray::{Array2, s};
use trafodiag_diagnosis::Severity::{Act, Good, Unknown, Watch};
use trafodiag_diagnosis::{History, Measured, Progress, Record, Source};
use trafodiag_learning::{
    Dataset, Example, FeatureSource, Model, NamedRecipe, Simulator, TrainOptions, Trainable,
    cross_validate,
};
use trafodiag_models::KnnParams;
use trafodiag_optim::AntColony;
use trafodiag_thermal::{Inspection, Picture, Recipe, RowSelection, Thermal};

use crate::support::{CHANGES, figure, gradient, picture};

fn train(recipe: &Recipe, set: &Dataset<Inspection>) -> Model<Thermal> {
    let options = TrainOptions { validate: false, ..TrainOptions::default() };
    Model::train(&Thermal::default(), recipe, set, &options).unwrap()
}

fn simulated(count: usize) -> Dataset<Inspection> {
    Thermal::default().simulated_set(count, 1)
}

fn unseen(label: &str, unit: u64) -> Picture {
    Thermal::default().simulate(label, 1000 + unit, 2000 + unit).unwrap().picture
}

fn short_paper() -> Recipe {
    let colony = AntColony { tours: 10, ..AntColony::default() };
    Recipe::Paper(RowSelection { colony, ..RowSelection::default() })
}

static MODEL: LazyLock<Model<Thermal>> =
    LazyLock::new(|| train(&Recipe::default(), &simulated(Thermal::PRACTICE_COUNT)));

#[test]
fn on_other_units_healthy_is_good_and_no_fault_is() {
    for &label in Thermal::CLASSES {
        let severities =
            (0..20).map(|unit| MODEL.diagnose(&unseen(label, unit).into()).unwrap().severity);
        let (wanted, severities): (_, Vec<_>) =
            (if label == "healthy" { Good } else { Act }, severities.collect());
        assert!(severities.iter().filter(|&&severity| severity == wanted).count() >= 18, "{label}");
        assert!(label == "healthy" || !severities.contains(&Good), "{label}");
    }
    let score = MODEL
        .evaluate(&Thermal::default().simulated_set(180, 2), &Progress::default())
        .unwrap()
        .score;
    assert!((0.75..1.0).contains(&score.accuracy), "{score}");
}

#[test]
fn faults_that_no_class_shows_are_not_good() {
    let healthy = unseen("healthy", 0).resized((480, 640)).unwrap().remove_axis(ndarray::Axis(2));
    let mut loose_terminal = healthy.clone();
    loose_terminal.slice_mut(s![100..102, 200..202]).fill(90.0);
    let healthy_only =
        (0..30).map(|unit| Example::new("healthy", unseen("healthy", 50 + unit).into()));
    for model in [&*MODEL, &train(&Recipe::default(), &healthy_only.collect())] {
        let severity = |celsius: Array2<f32>| {
            model.diagnose(&Picture::from_celsius(celsius).unwrap().into()).unwrap().severity
        };
        assert_eq!(severity(healthy.clone()), Good);
        let mut stuck = healthy.clone();
        stuck[[100, 200]] = 300.0;
        assert_eq!(severity(stuck), Good);
        assert_ne!(severity(loose_terminal.clone()), Good);
        assert_ne!(severity(&healthy + 50.0), Good);
        assert_ne!(severity(unseen("short-26", 0).celsius().unwrap().to_owned()), Good);
    }
}

#[test]
fn flat_and_tiny_pictures_are_unusable_and_the_batch_goes_on() {
    let flat = Picture::from_celsius(Array2::from_elem((60, 80), 23.1)).unwrap();
    let tiny = Picture::from_celsius(ndarray::array![[20.0, 40.0]]).unwrap();
    let batch = [flat, tiny, unseen("short-66", 0)].map(Inspection::from);
    let severities: Vec<_> = MODEL
        .diagnose_all(&batch)
        .unwrap()
        .into_iter()
        .map(|found| found.unwrap().severity)
        .collect();
    assert_eq!(severities, [Unknown, Unknown, Act]);
}

#[test]
fn a_rise_over_the_reference_overrules_a_healthy_label() {
    let reference = unseen("healthy", 0);
    let mut celsius = reference.celsius().unwrap().to_owned();
    celsius.slice_mut(s![44..47, 22..25]).mapv_inplace(|celsius| celsius + 5.0);
    let picture = Picture::from_celsius(celsius).unwrap();
    let found = MODEL.diagnose(&Inspection { picture, references: vec![reference] }).unwrap();
    assert_eq!((found.label.as_str(), found.severity), ("probable-defect", Watch), "{found}");
    assert!(figure(&found, "rise over the reference").is_some_and(|rise| (rise - 5.0).abs() < 0.5));
    assert!(found.indications[1].summary.starts_with("healthy"));
}

#[test]
fn shorted_turns_show_against_a_healthy_twin_without_a_model() {
    let thermal = Thermal::default();
    for (label, unit) in
        Thermal::CLASSES[1..].iter().flat_map(|label| (0..4).map(move |unit| (label, unit)))
    {
        let inspection =
            Inspection { picture: unseen(label, unit), references: vec![unseen("healthy", unit)] };
        let found = thermal.diagnose_without_model(&inspection).unwrap();
        assert!(
            found.severity >= if *label < "short-40" { Watch } else { Act },
            "{label}: {found}"
        );
    }
}

/// The picture at twice its size in a palette from black through red and yellow to white.
fn painted(picture: &Picture) -> RgbImage {
    let (celsius, (coldest, _)) =
        (picture.resized((120, 160)).unwrap(), picture.celsius_range().unwrap());
    RgbImage::from_fn(160, 120, |x, y| {
        let level = (celsius[[y as usize, x as usize, 0]] - coldest) * 12.0;
        Rgb([0.0, 255.0, 510.0].map(|start: f32| (level - start) as u8))
    })
}

#[test]
fn a_palette_model_survives_changed_pictures_and_the_two_kinds_refuse_each_other() {
    let labels = ["healthy", "short-26", "short-80"];
    let example = |unit: u64| {
        let label = labels[unit as usize % 3];
        Example::new(label, picture(&painted(&unseen(label, 100 + unit))).into())
    };
    let model = train(&Recipe::default(), &(0..60).map(example).collect());
    for (name, change) in CHANGES {
        for label in labels {
            let found = model.diagnose(&change(&painted(&unseen(label, 0))).into()).unwrap();
            assert_eq!((found.label.as_str(), found.familiar), (label, true), "{name}");
            assert_eq!(found.to_string().contains("resized from"), name.contains("size"));
            assert!(!found.to_string().contains('°'));
        }
    }
    let refusal = |model: &Model<Thermal>, picture: Picture| {
        model.diagnose(&picture.into()).unwrap_err().to_string()
    };
    assert!(refusal(&model, unseen("healthy", 0)).starts_with("found a picture with temperatures"));
    assert!(refusal(&MODEL, picture(&gradient())).starts_with("found a palette picture"));
}

#[test]
fn the_papers_diagnosis_names_its_three_rows_with_their_values() {
    let picture = unseen("short-53", 0);
    let found = train(&short_paper(), &simulated(90)).diagnose(&picture.clone().into()).unwrap();
    let chosen: Vec<_> =
        found.evidence.iter().filter(|evidence| evidence.note.contains("ant colony")).collect();
    assert_eq!(chosen.len(), 3);
    for evidence in chosen {
        let words: Vec<&str> = evidence.name.split(' ').collect();
        let row =
            picture.celsius().unwrap().row(words[2].parse::<usize>().unwrap() - 1).mapv(f64::from);
        let expected = match words[3] {
            "mean" => row.mean().unwrap(),
            "standard" => row.std(1.0),
            "maximum" => row.fold(f64::MIN, |a, &b| a.max(b)),
            _ => row.fold(f64::MAX, |a, &b| a.min(b)),
        };
        assert!((evidence.value.unwrap() - expected).abs() < 1e-6, "{evidence}");
    }
}

#[test]
fn selection_stays_inside_the_fold_so_random_labels_score_at_chance() {
    let example =
        |unit: u64| Example::new(["a", "b"][unit as usize % 2], unseen("healthy", unit).into());
    let set = (0..100).map(example).collect();
    let evaluation =
        cross_validate(&Thermal::default(), &short_paper(), &set, &TrainOptions::default());
    assert!(evaluation.unwrap().score.accuracy < 0.62);
}

#[test]
fn tuned_models_are_the_same_bytes_on_any_number_of_threads_and_load_again() {
    for recipe in [
        Recipe::default().with_classifier(trafodiag_models::ForestParams::extra_trees(10)),
        short_paper(),
    ] {
        let on = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let options = TrainOptions { tune: true, validate: false, ..TrainOptions::default() };
            pool.install(|| Model::train(&Thermal::default(), &recipe, &simulated(72), &options))
                .unwrap()
        };
        let (model, bytes) = (on(1), on(2).to_bytes().unwrap());
        assert_eq!(model.to_bytes().unwrap(), bytes);
        let inspection = unseen("short-40", 0).into();
        let loaded = Model::<Thermal>::from_bytes(&bytes).unwrap();
        assert_eq!(loaded.diagnose(&inspection).unwrap(), model.diagnose(&inspection).unwrap());
    }
}

#[test]
fn a_written_set_reads_back_as_it_was_simulated() {
    let (thermal, folder) = (Thermal::default(), tempfile::tempdir().unwrap());
    let set = thermal
        .read_set(thermal.write_set(folder.path(), 9, 1, &Progress::default()).unwrap())
        .unwrap();
    assert!(set.simulated && set.examples.len() == 9);
    for (read, made) in set.examples.iter().zip(simulated(9).examples) {
        assert_eq!((&read.label, read.load().unwrap()), (&made.label, made.load().unwrap()));
    }
}

#[test]
fn the_card_says_that_the_classifier_was_swapped() {
    let model = train(&Recipe::default().with_classifier(KnnParams::new(3)), &simulated(36));
    assert!(model.card().method().contains("Knn"), "{}", model.card().method());
    assert_eq!(model.card().recipe, "default (changed)");
    assert_ne!(model.diagnose(&unseen("short-80", 0).into()).unwrap().severity, Good);
    assert!(MODEL.card().changes.is_empty());
}

#[test]
fn the_features_for_a_caller_are_those_that_a_model_sees() {
    let (thermal, picture) = (Thermal::default(), unseen("short-40", 0));
    let record = Record::new(Source::file("a"), Ok(picture.clone()));
    for recipe in Recipe::all() {
        let extractor = thermal.extractor(&recipe, &simulated(1)).unwrap();
        let seen = thermal.observe(&extractor, &picture.clone().into()).unwrap().features;
        let source = FeatureSource::new(thermal.clone(), recipe);
        let given = source.features(&[History::alone(Measured::of(&record).unwrap())]).remove(0);
        assert_eq!(given.unwrap(), seen.slice(s![0, ..source.names().len()]).to_vec());
    }
}

#[test]
fn a_short_is_put_into_words_and_the_load_is_reduced_once() {
    let (picture, references) = (unseen("short-66", 1), vec![unseen("healthy", 1)]);
    let diagnosis = MODEL.diagnose(&Inspection { picture, references }).unwrap();
    let words = "shorted turns in about 66% of the winding: class short-66";
    assert!(diagnosis.to_string().contains(words), "{diagnosis}");
    assert_eq!(diagnosis.action.matches("Reduce the load").count(), 1, "{diagnosis}");
}
