//! Model files of every released format still open, whole, and still answer as they did.
//!
//! `format-N/` has a model for each kind and recipe. Beside it, `NAME.json` holds feature rows with
//! the probabilities that the model gave them, and `NAME.severities.json` the severity that it must
//! give to most simulated measurements of each class. For a new recipe or format, run
//! `TRAFODIAG_FREEZE=1 cargo test --all-features --test model_files` to add the missing files. None is ever replaced.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rmpv::Value;
use serde::{Deserialize, Serialize};
use trafodiag::diagnosis::{NamedRecipe, Predictor};
use trafodiag::ndarray::{Array2, Axis};
use trafodiag::{
    Discharge, Fan, Fra, Model, Oil, Progress, Severity, Simulator, Thermal, TrainOptions,
};

/// The last is the one that is written today.
const FORMATS: [&str; 2] = ["format-1", "format-2"];

#[derive(Serialize, Deserialize)]
struct Answers {
    /// JSON has no NaN, which stands for a test that was not done.
    features: Array2<Option<f32>>,
    probabilities: Array2<f64>,
}

fn path(format: &str, kind: &str, recipe: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/model_files");
    folder.join(format).join(format!("{kind}-{recipe}.model"))
}

fn read_json<T: serde::de::DeserializeOwned>(path: &Path) -> T {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

fn probabilities<P: Simulator>(model: &Model<P>, features: &Array2<Option<f32>>) -> Array2<f64> {
    let features = features.mapv(|value| value.map_or(f64::NAN, f64::from));
    model.fitted().predict(features.view()).unwrap().probabilities
}

/// The few examples that a model here is trained on: two units, or for oil enough rows to fit.
fn training_set<P: Simulator>() -> trafodiag::Dataset<P::Input> {
    P::default().simulated_set(if P::KIND == "oil" { 60 } else { 4 * P::CLASSES.len() }, 1)
}

/// The middle severity of the training examples of each class.
fn severities<P: Simulator>(model: &Model<P>) -> BTreeMap<String, Severity> {
    let mut all: BTreeMap<String, Vec<Severity>> = BTreeMap::new();
    for example in training_set::<P>().examples {
        let severity = model.diagnose(&example.load().unwrap()).unwrap().severity;
        all.entry(example.label).or_default().push(severity);
    }
    all.values_mut().for_each(|severities| severities.sort());
    all.into_iter().map(|(label, sorted)| (label, sorted[sorted.len() / 2])).collect()
}

/// All that a model file holds after its header.
fn body<P: Simulator>(file: &[u8]) -> Value {
    const MAGIC_VERSION_AND_LENGTH: usize = 16 + 4 + 1;
    rmpv::decode::read_value(&mut &file[MAGIC_VERSION_AND_LENGTH + P::KIND.len()..]).unwrap()
}

/// Whether all of `old` is in `new`, which may have further fields.
fn is_kept(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Map(old), Value::Map(new)) => old
            .iter()
            .all(|(name, old)| new.iter().any(|(other, new)| name == other && is_kept(old, new))),
        (Value::Array(old), Value::Array(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| is_kept(old, new))
        }
        (Value::F64(old), Value::F64(new)) => old.to_bits() == new.to_bits(),
        _ => old == new,
    }
}

fn check<P: Simulator>(shrink: impl Fn(&mut P::Recipe)) {
    if std::env::var_os("TRAFODIAG_FREEZE").is_some() {
        add_missing::<P>(shrink);
    }
    for (format, recipe) in FORMATS
        .into_iter()
        .flat_map(|format| P::Recipe::all().into_iter().map(move |recipe| (format, recipe.name())))
    {
        let path = path(format, P::KIND, recipe);
        let model = Model::<P>::load(&path).unwrap();
        let (old, new) = (std::fs::read(&path).unwrap(), model.to_bytes().unwrap());
        assert!(is_kept(&body::<P>(&old), &body::<P>(&new)), "{path:?} lost something");
        assert!(
            Some(&format) != FORMATS.last() || old == new,
            "{path:?} gained something, which needs a new format"
        );
        let answers: Answers = read_json(&path.with_extension("json"));
        let difference = probabilities(&model, &answers.features) - answers.probabilities;
        assert!(
            difference.iter().all(|difference| difference.abs() < 1e-4),
            "{path:?}: {difference}"
        );
        assert_eq!(
            severities(&model),
            read_json(&path.with_extension("severities.json")),
            "{path:?}"
        );
        if recipe == "default" {
            // The features must still mean what they meant.
            let score = model.evaluate(&training_set::<P>(), &Progress::default()).unwrap().score;
            assert!(score.accuracy >= 0.75, "{path:?}: {score}");
        }
    }
}

fn add_missing<P: Simulator>(shrink: impl Fn(&mut P::Recipe)) {
    for mut recipe in P::Recipe::all() {
        let (pipeline, paths) =
            (P::default(), FORMATS.map(|format| path(format, P::KIND, recipe.name())));
        if let Some(newest) = paths.last().filter(|path| !path.exists()) {
            shrink(&mut recipe);
            let options = TrainOptions { validate: false, ..TrainOptions::default() };
            let model = Model::train(&pipeline, &recipe, &training_set::<P>(), &options).unwrap();
            let observed = pipeline
                .observe(model.extractor(), &pipeline.simulate(P::CLASSES[1], 2, 3).unwrap())
                .unwrap();
            let features = observed
                .features
                .select(Axis(0), &[0])
                .mapv(|value| (!value.is_nan()).then_some(value as f32));
            let answers = Answers { probabilities: probabilities(&model, &features), features };
            std::fs::create_dir_all(newest.parent().unwrap()).unwrap();
            model.save(newest).unwrap();
            std::fs::write(newest.with_extension("json"), serde_json::to_vec(&answers).unwrap())
                .unwrap();
        }
        for path in paths.iter().filter(|path| !path.with_extension("severities.json").exists()) {
            let text =
                serde_json::to_string(&severities(&Model::<P>::load(path).unwrap())).unwrap();
            std::fs::write(path.with_extension("severities.json"), text + "\n").unwrap();
        }
    }
}

#[test]
fn fan() {
    check::<Fan>(|_recipe| {
        #[cfg(feature = "cnn")]
        if let trafodiag::fan::Method::Cnn(network) | trafodiag::fan::Method::Vote(_, network) =
            &mut _recipe.method
        {
            (network.channels, network.dense, network.max_epochs) = ([2; 3], [8, 4], 2);
        }
    });
}

#[test]
fn discharge() {
    check::<Discharge>(|_| ());
}

#[test]
fn thermal() {
    check::<Thermal>(|_| ());
}

#[test]
fn fra() {
    check::<Fra>(|_| ());
}

#[test]
fn oil() {
    check::<Oil>(|_| ());
}
