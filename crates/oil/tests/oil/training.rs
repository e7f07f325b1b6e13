use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use trafodiag_diagnosis::Severity;
use trafodiag_learning::{
    Dataset, Model, NamedRecipe, Simulator, TrainOptions, Trainable, cross_validate,
};
use trafodiag_models::analysis::Resampling;
use trafodiag_oil::{
    Ensemble, Member, Oil, Recipe, Reduction, Sample, TensionModel, Test, simulate_fleet,
};

use crate::{assert_says, write};

fn options() -> TrainOptions {
    TrainOptions { validate: false, ..TrainOptions::default() }
}

fn train(recipe: &Recipe, count: usize, options: &TrainOptions) -> Model<Oil> {
    Model::train(&Oil::default(), recipe, &Oil::default().simulated_set(count, 1), options).unwrap()
}

fn only(sample: &Sample, keep: impl Fn(Test) -> bool) -> Sample {
    let kept = sample.readings().filter(|&(test, _)| keep(test));
    kept.fold(Sample::new(), |sample, (test, reading)| sample.with(test, reading))
}

#[test]
fn probabilities_and_intervals_hold_on_other_units_for_any_subset() {
    let model = TensionModel::fit(&simulate_fleet(4000, 1)).unwrap();
    let others = simulate_fleet(4000, 2);
    for tests in
        [&Test::ALL[..], &[Test::Acidity], &[Test::Colour, Test::Water], &[Test::Dissipation90]]
    {
        let (mut covered, mut expected_bad, mut bad) = (0.0, 0.0, 0.0);
        for sample in &others {
            let estimate = model.estimate(&only(sample, |test| tests.contains(&test)));
            let (tension, [low, high]) = (sample.value(Test::Tension).unwrap(), estimate.interval);
            covered += f64::from((low..=high).contains(&tension)) / 4000.0;
            expected_bad += estimate.probability_bad / 4000.0;
            bad += f64::from(tension < 30.0) / 4000.0;
        }
        assert!(
            (covered - 0.9).abs() < 0.03 && (expected_bad - bad).abs() < 0.03,
            "{tests:?}: {covered} {expected_bad} {bad}"
        );
    }
}

#[test]
fn no_recipe_sees_a_rows_own_tension() {
    let mut samples = simulate_fleet(480, 3);
    let mut tensions: Vec<f64> =
        samples.iter().filter_map(|sample| sample.value(Test::Tension)).collect();
    tensions.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(0));
    for (sample, tension) in samples.iter_mut().zip(tensions) {
        *sample = only(sample, |test| test != Test::Tension).with(Test::Tension, tension);
    }
    let shuffled: Dataset<_> = samples.into_iter().filter_map(Sample::into_example).collect();
    let up_sampled =
        Recipe::Paper(Ensemble { resampling: Some(Resampling::Up), ..Ensemble::default() });
    for recipe in [Recipe::default(), up_sampled] {
        let score = cross_validate(&Oil::default(), &recipe, &shuffled, &options()).unwrap().score;
        assert!((score.balanced_accuracy - 0.5).abs() < 0.08, "{recipe:?}: {score:?}");
    }
}

#[test]
fn every_variant_learns_and_survives_saving() {
    let paper = |reduction, resampling| {
        Recipe::Paper(Ensemble { reduction, resampling, ..Ensemble::default() })
    };
    let others = Oil::default().simulated_set(400, 2);
    for recipe in [
        Recipe::default(),
        Recipe::paper(),
        paper(Some(Reduction::Pca(3)), None),
        paper(Some(Reduction::Lda), Some(Resampling::Up)),
        paper(Some(Reduction::ExtraTrees(3)), Some(Resampling::Down)),
    ] {
        let model = train(&recipe, 400, &options());
        let loaded = Model::<Oil>::from_bytes(&model.to_bytes().unwrap()).unwrap();
        let accuracy =
            loaded.evaluate(&others, &Default::default()).unwrap().score.balanced_accuracy;
        assert!((0.7..0.99).contains(&accuracy), "{recipe:?}: {accuracy}");

        let worst =
            Sample::new().with(Test::Acidity, 2.0).with(Test::Colour, 8.0).with(Test::Water, 150.0);
        assert_eq!(loaded.probabilities(&worst).unwrap(), model.probabilities(&worst).unwrap());
        assert_eq!(
            loaded.diagnose(&worst).unwrap().label,
            "bad",
            "an outlier is diagnosed, not dropped"
        );
    }
}

#[test]
fn tuning_changes_the_model_alike_on_any_number_of_threads() {
    let recipe = Recipe::Paper(Ensemble {
        blocks: vec![vec![Member::Knn, Member::Svm], vec![Member::Bagging]],
        ..Ensemble::default()
    });
    let bytes = |threads, tune| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            train(&recipe, 200, &TrainOptions { tune, ..options() }).to_bytes().unwrap()
        })
    };
    assert!(bytes(1, true) == bytes(2, true));
    assert!(bytes(1, true) != bytes(1, false));
}

#[test]
fn the_default_model_holds_no_rows() {
    let [small, large] = [400, 4000]
        .map(|count| train(&Recipe::default(), count, &options()).to_bytes().unwrap().len());
    assert!(small.abs_diff(large) < 16 && Oil::BUILT_IN.unwrap().len() < 2500, "{small} {large}");
}

#[test]
fn coefficients_that_contradict_themselves_are_refused() {
    let load = |tests: &str, covariance: &str| {
        let text = format!(
            r#"{{"tests":[{tests}],"mean":[30,0],"covariance":[{covariance}],"bad_share":0.2}}"#
        );
        serde_json::from_str::<TensionModel>(&text).is_ok()
    };
    assert!(load("\"acidity\"", "4,1,1,1"));
    for (tests, covariance) in [
        ("\"acidity\"", "4,3,3,1"),
        ("\"acidity\"", "4,1,1"),
        ("\"tension\"", "4,1,1,1"),
        ("", "4,1,1,1"),
    ] {
        assert!(!load(tests, covariance), "{tests} {covariance}");
    }
}

#[test]
fn good_oil_alone_trains_and_too_little_is_refused() {
    let good =
        simulate_fleet(400, 1).into_iter().filter(|sample| sample.measured_bad() == Some(false));
    let set: Dataset<_> = good.filter_map(Sample::into_example).collect();
    for recipe in Recipe::all() {
        let model = Model::train(&Oil::default(), &recipe, &set, &options()).unwrap();
        let dark = model
            .diagnose(&Sample::new().with(Test::Acidity, 0.09).with(Test::Colour, 7.0))
            .unwrap();
        assert_eq!((dark.label.as_str(), dark.severity), ("anomaly", Severity::Watch));

        let folder = tempfile::tempdir().unwrap();
        let few = Oil::default()
            .read_set(&write(&folder, "few.csv", "acidity,IFT\n0.01,40\n0.1,20\n0.1,\n"))
            .unwrap();
        assert_says(few.notes.join(" "), "left out: 1");
        assert_says(
            Model::train(&Oil::default(), &recipe, &few, &options()).unwrap_err(),
            "found 2 samples",
        );
    }
}

#[test]
fn a_constant_column_is_harmless() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let sample = |_| {
        let acidity: f64 = random.gen_range(0.01..0.1);
        Sample::new()
            .with(Test::Acidity, acidity)
            .with(Test::Colour, 1.0)
            .with(Test::Tension, 42.0 - 200.0 * acidity)
    };
    let set: Dataset<_> = (0..60).map(sample).filter_map(Sample::into_example).collect();
    for recipe in Recipe::all() {
        assert!(
            cross_validate(&Oil::default(), &recipe, &set, &options()).unwrap().score.accuracy
                > 0.8
        );
    }
}

#[test]
fn a_simulated_table_reads_back_as_it_was_made() {
    let folder = tempfile::tempdir().unwrap();
    Oil::default().write_set(folder.path(), 50, 4, &Default::default()).unwrap();
    let set = Oil::default().read_set(folder.path()).unwrap();
    assert!(set.simulated && set.notes.is_empty(), "{:?}", set.notes);
    assert_eq!(set.examples.len(), 50);
    for (example, made) in set.examples.iter().zip(simulate_fleet(50, 4)) {
        let read = example.load().unwrap();
        assert!(read.readings().eq(made.readings()));
        assert_eq!(
            (&read.unit, read.date, read.voltage_kv),
            (&made.unit, made.date, made.voltage_kv)
        );
    }
}
