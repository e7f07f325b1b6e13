//! Training by each recipe, on simulated fans.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use trafodiag_diagnosis::{Progress, Severity};
use trafodiag_dsp::noise;
use trafodiag_fan::{Fan, Method, Recipe};
use trafodiag_learning::{Model, Simulator, TrainOptions, Trainable, cross_validate};
use trafodiag_models::ForestParams;

use crate::{HEALTHY_ONLY, MODEL, clip, one_fan, options, train, wave};

fn accuracy(model: &Model<Fan>) -> f64 {
    model
        .evaluate(&one_fan(Fan::CLASSES, 100..140), &Progress::default())
        .unwrap()
        .score
        .balanced_accuracy
}

fn assert_loads_equal(model: &Model<Fan>) {
    let (loaded, clip) =
        (Model::<Fan>::from_bytes(&model.to_bytes().unwrap()).unwrap(), clip("malfunction", 101));
    assert_eq!(loaded.diagnose(&clip).unwrap(), model.diagnose(&clip).unwrap());
}

#[test]
fn the_default_finds_faults_with_and_without_examples_of_them() {
    for model in [&*MODEL, &*HEALTHY_ONLY] {
        assert!(accuracy(model) >= 0.85, "{}", accuracy(model));
        assert_loads_equal(model);
    }
    let diagnosis = MODEL.diagnose(&clip("malfunction", 101)).unwrap();
    assert_eq!(diagnosis.severity, Severity::Act);
    assert!(diagnosis.to_string().contains("driven by the "));
}

#[test]
fn the_default_carries_over_to_other_simulated_units() {
    let fan = Fan::default();
    let model = train(&Recipe::default(), &fan.simulated_set(Fan::PRACTICE_COUNT, 1));
    let evaluation = model.evaluate(&fan.simulated_set(120, 2), &Progress::default()).unwrap();
    assert!(
        evaluation.score.balanced_accuracy > 0.85 && evaluation.unfamiliar() < 0.1,
        "{} {}",
        evaluation.score,
        evaluation.unfamiliar()
    );
}

#[test]
fn the_papers_forest_has_thirty_features_and_a_threshold() {
    let model = train(&Recipe::paper(), &one_fan(Fan::CLASSES, 0..24));
    assert_eq!(Fan::feature_names(model.extractor()).len(), 30);
    assert!(accuracy(&model) >= 0.75, "{}", accuracy(&model));
    let threshold = model.fitted().threshold().unwrap();
    for outcome in
        model.evaluate(&one_fan(Fan::CLASSES, 100..140), &Progress::default()).unwrap().outcomes
    {
        assert_eq!(outcome.predicted == 0, outcome.probabilities[0] >= threshold);
    }
    assert_loads_equal(&model);
}

#[test]
fn shuffled_labels_score_at_chance_despite_augmented_copies() {
    let mut set = one_fan(Fan::CLASSES, 0..40);
    let mut labels: Vec<String> =
        set.examples.iter().map(|example| example.label.clone()).collect();
    labels.shuffle(&mut rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1));
    set.examples.iter_mut().zip(labels).for_each(|(example, label)| example.label = label);
    let evaluation = cross_validate(
        &Fan::default(),
        &Recipe::default(),
        &set,
        &TrainOptions { folds: 2, ..options() },
    )
    .unwrap();
    assert!(evaluation.score.balanced_accuracy < 0.7, "{}", evaluation.score);
}

#[test]
fn the_model_depends_on_the_noise_given_but_not_on_the_threads() {
    let set = one_fan(Fan::CLASSES, 0..10);
    let bytes = |fan: &Fan, threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Model::train(fan, &Recipe::default(), &set, &options()))
            .unwrap()
            .to_bytes()
            .unwrap()
    };
    let folder = tempfile::tempdir().unwrap();
    trafodiag_io::write_wav(folder.path().join("hiss.wav"), &wave(noise::white(8000, 1))).unwrap();
    let expected = bytes(&Fan::default(), 1);
    assert!(bytes(&Fan::default(), 2) == expected);
    assert!(bytes(&Fan::default().with_noise_from(folder.path()).unwrap(), 2) != expected);
}

#[test]
fn noise_that_is_only_silence_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    trafodiag_io::write_wav(folder.path().join("off.wav"), &wave(vec![0.25; 8000])).unwrap();
    assert!(
        Fan::default().with_noise_from(folder.path()).unwrap_err().to_string().contains("silence")
    );
    let fan = Fan { noise: [wave(vec![0.0; 8000])].into(), ..Fan::default() };
    let refusal = Model::train(&fan, &Recipe::default(), &one_fan(Fan::CLASSES, 0..4), &options());
    assert!(refusal.unwrap_err().to_string().contains("silence"));
}

#[test]
fn another_classifier_takes_the_forests_place_and_the_card_says_so() {
    let recipe = Recipe::default().with_classifier(trafodiag_models::LogisticParams::default());
    let model = train(&recipe, &one_fan(Fan::CLASSES, 0..20));
    assert!(
        model.card().method().starts_with("default (changed): classifier = Logistic"),
        "{}",
        model.card()
    );
    assert!(!model.diagnose(&clip("malfunction", 101)).unwrap().to_string().contains("driven by"));
    assert!(accuracy(&model) >= 0.75, "{}", accuracy(&model));
    assert_loads_equal(&model);
}

#[test]
fn tuning_mends_a_forest_that_cannot_split() {
    let mut stunted = ForestParams::extra_trees(5);
    stunted.tree.min_samples_split = 1000;
    let (recipe, set) = (
        Recipe { augmented_share: 0.0, ..Method::Signature(stunted).into() },
        one_fan(Fan::CLASSES, 0..20),
    );
    assert_eq!(accuracy(&train(&recipe, &set)), 0.5);
    let tuned =
        Model::train(&Fan::default(), &recipe, &set, &TrainOptions { tune: true, ..options() })
            .unwrap();
    assert!(tuned.fitted().tuned()[0].starts_with("trees = "));
    assert!(accuracy(&tuned) > 0.8, "{}", accuracy(&tuned));
}

#[cfg(feature = "cnn")]
#[test]
fn the_vote_is_the_mean_of_forest_and_network() {
    let network = trafodiag_cnn::CnnParams {
        channels: [2, 2, 2],
        dense: [8, 8],
        max_epochs: 2,
        ..Default::default()
    };
    let set = one_fan(Fan::CLASSES, 0..10);
    let forest = ForestParams::random_forest(20);
    let methods = [
        Method::Paper(forest.clone()),
        Method::Cnn(network.clone()),
        Method::Vote(forest, network),
    ];
    let models = methods.map(|method| train(&method.into(), &set));
    let [forest, network, vote] =
        models.each_ref().map(|model| model.probabilities(&clip("normal", 100)).unwrap()[0]);
    assert!((vote - forest.midpoint(network)).abs() < 1e-6 && forest != network);
    assert!(
        models[1]
            .fitted()
            .network()
            .unwrap()
            .history()
            .iter()
            .all(|epoch| epoch.validation_loss.is_some())
    );
    assert_loads_equal(&models[2]);
}
