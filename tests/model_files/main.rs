//! Model files of every released format still open, whole, and still answer as they did.
//!
//! `format-N/` has a model for each kind and recipe, and beside it feature rows with the
//! probabilities that the model gave them. For a new recipe or format,
//! `cargo test --all-features --test model_files -- --ignored` adds the missing files. None is ever replaced.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use trafodiag::ndarray::{Array2, Axis};
use trafodiag::{Discharge, Fan, Fra, Model, Oil, Progress, Simulator, Thermal, TrainOptions};

const CURRENT: &str = "format-1";

#[derive(Serialize, Deserialize)]
struct Answers {
    /// JSON has no NaN, which stands for a test that was not done.
    features: Array2<Option<f32>>,
    probabilities: Array2<f64>,
}

fn path(format: &str, kind: &str, recipe: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/model_files")
        .join(format)
        .join(format!("{kind}-{recipe}.model"))
}

fn probabilities<P: Simulator>(model: &Model<P>, features: &Array2<Option<f32>>) -> Array2<f64> {
    P::predict(model.fitted(), features.mapv(|value| value.map_or(f64::NAN, f64::from)).view())
        .unwrap()
        .probabilities
}

/// The few examples that a model here is trained on: two units, or for oil enough rows to fit.
fn training_set<P: Simulator>() -> trafodiag::Dataset<P::Measurement> {
    P::default().simulated_set(if P::KIND == "oil" { 60 } else { 4 * P::CLASSES.len() }, 1)
}

fn check<P: Simulator>() {
    for (recipe, _) in P::named_recipes() {
        let path = path(CURRENT, P::KIND, recipe);
        let model = Model::<P>::load(&path).unwrap();
        assert!(
            model.to_bytes().unwrap() == std::fs::read(&path).unwrap(),
            "{path:?} lost or gained something"
        );
        let answers: Answers =
            serde_json::from_slice(&std::fs::read(path.with_extension("json")).unwrap()).unwrap();
        let difference = probabilities(&model, &answers.features) - answers.probabilities;
        assert!(
            difference.iter().all(|difference| difference.abs() < 1e-4),
            "{path:?}: {difference}"
        );
        if recipe == "default" {
            // The features must still mean what they meant.
            let score = model.evaluate(&training_set::<P>(), &Progress::default()).unwrap().score;
            assert!(score.accuracy >= 0.75, "{path:?}: {score}");
        }
    }
}

fn add_missing<P: Simulator>(shrink: impl Fn(&mut P::Recipe)) {
    for (name, mut recipe) in
        P::named_recipes().into_iter().filter(|(name, _)| !path(CURRENT, P::KIND, name).exists())
    {
        shrink(&mut recipe);
        let (pipeline, path) = (P::default(), path(CURRENT, P::KIND, name));
        let model = Model::train(
            &pipeline,
            &recipe,
            &training_set::<P>(),
            &TrainOptions { validate: false, ..TrainOptions::default() },
        )
        .unwrap();
        let observed = pipeline
            .observe(model.extractor(), &pipeline.simulate(P::CLASSES[1], 2, 3).unwrap())
            .unwrap();
        let features = observed
            .features
            .select(Axis(0), &[0])
            .mapv(|value| (!value.is_nan()).then_some(value as f32));
        let answers = Answers { probabilities: probabilities(&model, &features), features };
        model.save(&path).unwrap();
        std::fs::write(path.with_extension("json"), serde_json::to_vec(&answers).unwrap()).unwrap();
    }
}

#[test]
fn released_models_open_whole_and_answer_as_before() {
    check::<Fan>();
    check::<Discharge>();
    check::<Thermal>();
    check::<Fra>();
    check::<Oil>();
}

#[test]
#[ignore = "writes files to commit"]
fn add_missing_models() {
    add_missing::<Fan>(|_recipe| {
        #[cfg(feature = "cnn")]
        if let trafodiag::fan::Method::Cnn(network) | trafodiag::fan::Method::Vote(_, network) =
            &mut _recipe.method
        {
            (network.channels, network.dense, network.max_epochs) = ([2; 3], [8, 4], 2);
        }
    });
    add_missing::<Discharge>(|_| ());
    add_missing::<Thermal>(|_| ());
    add_missing::<Fra>(|_| ());
    add_missing::<Oil>(|_| ());
}
