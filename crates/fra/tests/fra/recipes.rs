use trafodiag_diagnosis::{Progress, Severity};
use trafodiag_fra::{Condition, Fra, FraExtractor, Index, Recipe, Sweep, SweepPair};
use trafodiag_learning::{Example, Model, Simulator, TrainOptions, Trainable, cross_validate};

use crate::{Lumped, WINDING};

fn quick() -> TrainOptions {
    TrainOptions { validate: false, ..TrainOptions::default() }
}

#[test]
fn the_papers_features_are_one_index_in_four_bands() {
    let reference = WINDING.sweep();
    let raised = reference.magnitudes_db().iter().map(|db| db + 2.5).collect();
    let trace = Sweep::new(reference.frequencies_hz().into(), raised, None).unwrap();
    let pair = SweepPair::new(reference, trace).unwrap();
    for (index, expected) in [(Index::Se, 2.5), (Index::Csd, 0.0), (Index::Ccf, 1.0)] {
        let row = Fra::default().observe(&FraExtractor::Index(index), &pair).unwrap().features;
        assert!(
            row.iter().take(4).all(|value| (value - expected).abs() < 1e-9),
            "{index:?}: {row}"
        );
    }
    let names = Fra::feature_names(&FraExtractor::Index(Index::Csd));
    assert_eq!(names, ["csd_lfb1", "csd_lfb2", "csd_mfb", "csd_hfb"]);
}

#[test]
fn both_recipes_learn_the_classes_and_neither_learns_shuffled_labels() {
    let (fra, options) = (Fra::default(), TrainOptions { folds: 3, ..quick() });
    for (recipe, least) in [(Recipe::default(), 0.75), (Recipe::paper(), 0.5)] {
        let mut set = fra.simulated_set(360, 2);
        let accuracy = cross_validate(&fra, &recipe, &set, &options).unwrap().score.accuracy;
        assert!((least..1.0).contains(&accuracy), "{recipe:?}: {accuracy}");
        for (index, example) in (0..).zip(&mut set.examples) {
            example.label =
                Fra::CLASSES[(trafodiag_models::derive_seed(9, index) % 6) as usize].into();
        }
        let chance = cross_validate(&fra, &recipe, &set, &options).unwrap().score.accuracy;
        assert!(chance < 0.26, "{recipe:?}: {chance}");
    }
}

#[test]
fn a_written_set_trains_the_same_model_on_one_thread_as_the_set_in_memory_on_two() {
    let (fra, folder) = (Fra::default(), tempfile::tempdir().unwrap());
    let written = fra.write_set(folder.path(), 48, 4, &Progress::default()).unwrap();
    let options = TrainOptions { tune: true, ..quick() };
    let sets = [(1, fra.read_set(&written).unwrap()), (2, fra.simulated_set(48, 4))];
    let [from_files, from_memory] = sets.map(|(threads, set)| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Model::train(&fra, &Recipe::default(), &set, &options))
            .unwrap()
            .to_bytes()
            .unwrap()
    });
    assert!(from_files == from_memory);
}

#[test]
fn a_swapped_part_is_trained_and_named_on_the_card() {
    let fra = Fra::default();
    let knn = trafodiag_models::KnnParams::default().into();
    let card = |recipe| {
        Model::train(&fra, &recipe, &fra.simulated_set(36, 1), &quick()).unwrap().card().clone()
    };
    assert!(card(Recipe::paper()).changes.is_empty());
    crate::assert_mentions(card(Recipe::paper_with(Index::Sd)).changes.join("; "), "Sd");
    let swapped = card(Recipe { classifier: knn, ..Recipe::paper() });
    assert_ne!(swapped.recipe, "paper");
    crate::assert_mentions(swapped.changes.join("; "), "Knn");
}

#[test]
fn a_simulated_healthy_unit_is_good() {
    let (fra, folder) = (Fra::default(), tempfile::tempdir().unwrap());
    let is_good = |seed: &u64| {
        fra.write_unit(folder.path(), "healthy", *seed).unwrap();
        let pair = fra.read_pair(
            &folder.path().join("today.csv"),
            &[folder.path().join("today-reference.csv")],
        );
        crate::MODEL.diagnose(&pair.unwrap()).unwrap().severity == Severity::Good
    };
    assert!((0..40).filter(is_good).count() >= 39);
}

#[test]
fn healthy_repeats_alone_train_a_detector() {
    let repeat = |seed| SweepPair::simulate(Condition::Healthy, seed, seed).unwrap();
    let set = (0..40).map(|seed| Example::new("healthy", repeat(seed))).collect();
    let model = Model::train(&Fra::default(), &Recipe::default(), &set, &quick()).unwrap();
    let diagnose = |winding: Lumped| {
        model
            .diagnose(&SweepPair::new(WINDING.sweep(), crate::again(&winding.sweep())).unwrap())
            .unwrap()
    };
    crate::assert_is(&diagnose(WINDING), "healthy", Severity::Good);
    crate::assert_is(&diagnose(Lumped { henry: 1.0, ..WINDING }), "anomaly", Severity::Watch);
}
