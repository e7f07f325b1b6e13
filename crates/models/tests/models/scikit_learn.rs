//! Agreement with the values that tests/reference/make.py took from scikit-learn and shap.

use std::sync::LazyLock;

use ndarray::{Array2, Axis, aview1, concatenate, s};
use serde_json::Value;
use trafodiag_models::*;

use crate::common::*;

static REFERENCE: LazyLock<Value> =
    LazyLock::new(|| serde_json::from_str(include_str!("../reference/reference.json")).unwrap());

fn value<T: serde::de::DeserializeOwned>(name: &str) -> T {
    serde_json::from_value(REFERENCE[name].clone()).unwrap()
}

fn table(name: &str) -> Array2<f64> {
    let rows: Vec<Vec<f64>> = value(name);
    Array2::from_shape_vec((rows.len(), rows[0].len()), rows.concat()).unwrap()
}

fn shown(name: &str) -> Array2<f64> {
    table(name).slice(s![..12, ..]).to_owned()
}

#[derive(Clone, Copy, PartialEq)]
enum Task {
    Three,
    Weighted,
    /// Weights that all differ, so that no two splits tie.
    Uneven,
    Two,
}
use Task::*;

fn fitted<L: Learner>(learner: &L, task: Task) -> L::Model {
    let (x, mut y): (_, Vec<usize>) = (table("x"), value("y"));
    if task == Two {
        y.iter_mut().for_each(|class| *class /= 2);
    }
    let weight = |row: usize| match task {
        Weighted => (1 + row % 3) as f64,
        Uneven => (1.0 + row as f64).sqrt(),
        Three | Two => 1.0,
    };
    let weights: Vec<f64> = (0..y.len()).map(weight).collect();
    let data = Training::new(x.view(), &y, if task == Two { 2 } else { 3 }).unwrap();
    learner.train(&data.with_weights(&weights).unwrap(), 0).unwrap()
}

#[track_caller]
fn agrees(name: &str, learner: impl Learner, task: Task, tolerance: f64) {
    let found = fitted(&learner, task).probabilities(shown("new").view()).unwrap();
    assert_close(name, found.view(), table(name).view(), tolerance);
}

fn tree() -> TreeParams {
    TreeParams { max_depth: Some(3), min_samples_leaf: 12, ..TreeParams::unlimited() }
}

#[test]
fn trees() {
    agrees("gini", tree(), Three, 1e-6);
    agrees("entropy", TreeParams { criterion: Criterion::Entropy, ..tree() }, Three, 1e-6);
    agrees(
        "six splits",
        TreeParams { max_depth: None, max_splits: Some(6), ..tree() },
        Three,
        1e-6,
    );
    agrees("weighted tree", tree(), Weighted, 1e-6);
    agrees(
        "balanced tree",
        TreeParams { class_weights: ClassWeights::Balanced, ..tree() },
        Three,
        1e-6,
    );
}

#[test]
fn forests_are_as_accurate() {
    let (x, y, new, new_y) =
        (table("x"), value::<Vec<_>>("y"), table("new"), value::<Vec<_>>("new_y"));
    let data = Training::new(x.view(), &y, 3).unwrap();
    for (name, params) in [
        ("forest", ForestParams::random_forest(100)),
        ("extra trees", ForestParams::extra_trees(100)),
        ("bagging", ForestParams::bagging(100)),
    ] {
        let scores = (0..8).map(|seed| accuracy(&params.train(&data, seed).unwrap(), &new, &new_y));
        let (found, expected) = (scores.sum::<f64>() / 8.0, value::<f64>(name));
        assert!((found - expected).abs() < 0.01, "{name}: {found} against {expected}");
    }
}

#[test]
fn adaboost() {
    let params = AdaBoostParams { rounds: 15, ..AdaBoostParams::default() };
    agrees("adaboost", params.clone(), Three, 1e-6);
    agrees("adaboost two", params, Two, 1e-6);
}

#[test]
fn gradient_boosting() {
    let params = GradientBoostingParams { rounds: 20, min_samples_leaf: 20, ..Default::default() };
    for (name, task) in [("boosting two", Two), ("boosting", Uneven)] {
        let found = fitted(&params, task).probabilities(shown("x").view()).unwrap();
        assert_close(name, found.view(), table(name).view(), 1e-4);
    }
}

#[test]
fn naive_bayes() {
    agrees("bayes", NaiveBayesParams::default(), Three, 1e-8);
    agrees("weighted bayes", NaiveBayesParams::default(), Weighted, 1e-8);
}

#[test]
fn logistic_regression() {
    let params = LogisticParams::default;
    agrees("logistic", params(), Three, 1e-4);
    agrees("logistic two", LogisticParams { c: 0.1, ..params() }, Two, 1e-4);
    agrees("weighted logistic", params(), Weighted, 1e-4);
    agrees(
        "balanced logistic",
        LogisticParams { class_weights: ClassWeights::Balanced, ..params() },
        Two,
        1e-4,
    );
}

#[test]
fn logistic_regression_with_a_far_row() {
    let x = concatenate![Axis(0), table("x"), table("far row")];
    let model = train(&LogisticParams::default(), &x, &[value("y"), vec![0]].concat(), 3);
    let found = model.probabilities(shown("new").view()).unwrap();
    assert_close("far row", found.view(), table("stretched logistic").view(), 1e-3);
}

#[test]
fn neighbours_and_votes() {
    agrees("euclidean", KnnParams::default(), Three, 1e-8);
    agrees("manhattan", KnnParams { k: 3, distance: Distance::Manhattan }, Three, 1e-8);
    agrees("minkowski", KnnParams { k: 5, distance: Distance::Minkowski(3.0) }, Three, 1e-8);
    let members = [(NaiveBayesParams::default().into(), 1.0), (KnnParams::default().into(), 3.0)];
    agrees("vote", VoteParams::weighted(members), Three, 1e-8);
}

#[test]
fn support_vector_machines() {
    for (name, params) in [
        ("cubic", SvmParams::cubic()),
        ("rbf", SvmParams { gamma: Some(0.3), c: 4.0, ..SvmParams::rbf() }),
        ("linear", SvmParams { kernel: Kernel::Linear, ..SvmParams::rbf() }),
        ("balanced rbf", SvmParams { class_weights: ClassWeights::Balanced, ..SvmParams::rbf() }),
    ] {
        let found = fitted(&params, Three).decisions(shown("new").view()).unwrap();
        assert_close(name, found.view(), table(name).view(), 0.02);
    }
}

#[test]
fn shap_values_and_importances() {
    let model = fitted(&tree(), Three);
    let shap = model.shap(shown("new").view()).unwrap();
    assert_close(
        "values",
        shap.values.to_shape((12, 15)).unwrap().view(),
        table("shap").view(),
        1e-6,
    );
    assert_close("base", shap.base.view().insert_axis(Axis(0)), table("shap base").view(), 1e-6);
    let importances = model.feature_importances();
    assert_close(
        "importances",
        aview1(&importances).insert_axis(Axis(0)),
        table("importances").view(),
        1e-5,
    );
}

#[test]
fn scalers() {
    for (name, scaling) in [("standard", Scaling::Standard), ("min-max", Scaling::MinMax)] {
        let found = Scaler::fit(table("x").view(), scaling).unwrap().transform(shown("new").view());
        assert_close(name, found.unwrap().view(), table(name).view(), 1e-8);
    }
}

#[test]
fn metrics() {
    let confusion =
        Confusion::new(&value::<Vec<_>>("new_y"), &value::<Vec<_>>("called"), 3).unwrap();
    let found = Array2::from_shape_fn((3, 4), |(class, score)| {
        let scores = confusion.class(class);
        [scores.precision, scores.recall, scores.f1, scores.support as f64][score]
    });
    assert_close("scores", found.view(), table("class scores").view(), 1e-8);
    assert!((confusion.balanced_accuracy() - value::<f64>("balanced accuracy")).abs() < 1e-8);
}
