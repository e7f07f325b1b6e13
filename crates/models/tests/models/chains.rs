//! Chains, cross-validation, tuning and permutation importance.

use ndarray::{Array2, Axis, aview1, s};
use trafodiag_models::analysis::{Projection, Resampling, Selection};
use trafodiag_models::optim::{Point, Space};
use trafodiag_models::*;

use crate::common::*;

/// An array that `tests/reference/chain.py` wrote.
fn reference(name: &str, rows: usize) -> Array2<f64> {
    let all: serde_json::Value =
        serde_json::from_str(include_str!("../reference/chain.json")).unwrap();
    let values: Vec<f64> = serde_json::from_value(all[name].clone()).unwrap();
    Array2::from_shape_vec((rows, values.len() / rows), values).unwrap()
}

#[track_caller]
fn assert_listed(name: &str, found: &[f64]) {
    assert_close(name, aview1(found).insert_axis(Axis(0)), reference(name, 1).view(), 1e-8);
}

#[test]
fn a_cross_validated_chain_agrees_with_scikit_learn() {
    let (x, y) = (reference("x", 45), reference("y", 1));
    let y: Vec<usize> = y.iter().map(|&class| class as usize).collect();
    let data = Training::new(x.view(), &y, 3).unwrap();
    let folds = (0..3).map(|fold| {
        let (test, train) = (0..45).partition(|row| row % 3 == fold);
        Fold { train, test }
    });
    let steps = [Step::Scale(Scaling::Standard), Step::SelectByAnova(4), Step::Pca(2)];
    let chain = ChainParams::new(steps, NaiveBayesParams::default());
    let found = CrossValidation::in_folds(&chain, &data, folds.collect(), 0).unwrap();
    assert_close(
        "probabilities",
        found.probabilities(),
        reference("probabilities", 45).view(),
        1e-8,
    );
    use Scoring::*;
    let scores = [Accuracy, BalancedAccuracy, MacroF1, LogLikelihood, Auc]
        .map(|scoring| found.score(scoring).unwrap());
    assert_listed("scores", &scores);
    assert!((mean(&found.fold_scores(Accuracy).unwrap()) - scores[0]).abs() < 1e-12);
    assert_listed("f_shares", Selection::by_anova(&data, 1).unwrap().importances());
}

#[test]
fn principal_axes_of_fewer_rows_than_columns_agree_with_scikit_learn() {
    let pca = Projection::pca(reference("x", 45).t(), 3).unwrap();
    assert_close("axes", pca.axes(), reference("wide_axes", 45).view(), 1e-8);
    assert_listed("wide_shares", pca.explained_shares());
}

#[test]
fn selection_and_resampling_never_see_the_rows_that_test_them() {
    // Either step, done once on all of this noise, makes it look learnable.
    let (x, y) =
        (noise(80, 1500, 1), (0..80).map(|row| usize::from(row % 4 == 0)).collect::<Vec<_>>());
    let data = Training::new(x.view(), &y, 2).unwrap();
    let score = |learner: &ChainParams, data: &Training| {
        cross_validate(learner, data, 5, 1).unwrap().score(Scoring::Auc).unwrap()
    };
    let selected = Selection::by_anova(&data, 20).unwrap().transform(x.view()).unwrap();
    let leaked = Training::new(selected.view(), &y, 2).unwrap();
    assert!(score(&ChainParams::new([], KnnParams::new(5)), &leaked) > 0.9);
    for step in [Step::SelectByAnova(20), Step::Select(20), Step::Resample(Resampling::Up)] {
        assert!(score(&ChainParams::new([step], KnnParams::new(5)), &data) < 0.7, "{step:?}");
    }
}

#[test]
fn resampling_in_a_chain_evens_the_priors() {
    let (x, y) = (Array2::zeros((10, 1)), [0, 0, 0, 0, 0, 0, 0, 0, 1, 1]);
    for resampling in [Resampling::Up, Resampling::Down] {
        let chain = train(
            &ChainParams::new([Step::Resample(resampling)], NaiveBayesParams::default()),
            &x,
            &y,
            2,
        );
        assert_eq!(chain.probabilities(x.view()).unwrap(), Array2::from_elem((10, 2), 0.5));
    }
}

#[test]
fn a_chain_is_explained_by_its_own_columns_and_checked_when_loaded() {
    let (x, y) = blobs(120, 6, 3, 4.0, 2);
    let x = x.slice(s![.., ..;-1]).to_owned();
    let chained = |step| {
        train(
            &AnyParams::from(ChainParams::new(
                [Step::Scale(Scaling::MinMax), step],
                ForestParams::extra_trees(9),
            )),
            &x,
            &y,
            3,
        )
    };
    let model = chained(Step::Select(3));
    let Shap { base, values, .. } = model.shap(x.view()).unwrap().unwrap();
    assert!(values.slice(s![.., ..3, ..]).iter().all(|&value| value == 0.0));
    assert_close(
        "sum",
        (values.sum_axis(Axis(1)) + base).view(),
        model.probabilities(x.view()).unwrap().view(),
        1e-6,
    );
    assert!(chained(Step::Lda(2)).shap(x.view()).unwrap().is_none());

    let mut saved = serde_json::to_value(&model).unwrap();
    saved["Chain"]["steps"].as_array_mut().unwrap().pop();
    assert!(serde_json::from_value::<AnyModel>(saved).unwrap_err().to_string().contains("chain"));
}

/// Four near copies of each of sixty rows of noise, whose labels only the copies give away.
fn copies() -> (Array2<f64>, Vec<usize>, Vec<usize>) {
    let groups: Vec<usize> = (0..240).map(|row| row / 4).collect();
    let x = noise(60, 3, 3).select(Axis(0), &groups) + noise(240, 3, 4) * 1e-3;
    (x, groups.iter().map(|group| group % 2).collect(), groups)
}

#[test]
fn groups_stay_together_in_validation_and_in_the_search_inside_it() {
    let (x, y, groups) = copies();
    let loose = Training::new(x.view(), &y, 2).unwrap();
    let grouped = loose.clone().with_groups(&groups).unwrap();
    let tuning =
        Tuning::grid(Space::new().integer("k", 1, 2), |at| Ok(KnnParams::new(at.integer("k")?)));
    for (data, scores) in [(&loose, 0.95..=1.0), (&grouped, 0.3..=0.7)] {
        assert!(
            scores.contains(&cross_validate(&tuning, data, 4, 1).unwrap().confusion().accuracy())
        );
        assert!(scores.contains(&tuning.train(data, 1).unwrap().search().best().score));
    }
}

#[test]
fn both_searches_tune_a_step_of_a_chain() {
    let (x, y) = blobs(200, 40, 4, 3.0, 5);
    let space = Space::new().values("columns", &[1.0, 4.0, 40.0]);
    let chain = |at: &Point| {
        Ok(ChainParams::new([Step::SelectByAnova(at.real("columns")? as usize)], KnnParams::new(3)))
    };
    for tuning in [Tuning::grid(space.clone(), chain), Tuning::bayesian(space.clone(), 3, chain)] {
        let tuned = train(&tuning.with_folds(4).with_scoring(Scoring::MacroF1), &x, &y, 4);
        assert_eq!(tuned.best().to_string(), "columns = 4");
        assert_eq!(tuned.best_model().classifier().feature_count(), 4);
    }
    let misnamed = Tuning::grid(Space::new().real("c", 0.0, 1.0), chain);
    assert_refused(misnamed.train(&Training::new(x.view(), &y, 4).unwrap(), 0), &["`columns`"]);
}

#[test]
fn shuffling_a_bit_of_the_class_costs_half_the_accuracy_and_any_other_column_nothing() {
    let y: Vec<usize> = (0..400).map(|row| row % 4).collect();
    let mut x = noise(400, 4, 6);
    (0..400).for_each(|row| (x[[row, 1]], x[[row, 3]]) = ((row % 2) as f64, (row / 2 % 2) as f64));
    let (tree, data) =
        (train(&TreeParams::default(), &x, &y, 4), Training::new(x.view(), &y, 4).unwrap());
    let found = permutation_importance(&tree, &data, Scoring::Accuracy, 40, 1).unwrap();
    assert_eq!([found[0], found[2]], [Importance { mean: 0.0, deviation: 0.0 }; 2]);
    // The share of 400 balanced bits that a shuffle leaves in place has a deviation of 0.5 / √399.
    for Importance { mean, deviation } in [found[1], found[3]] {
        assert!((mean - 0.5).abs() < 0.015 && (deviation - 0.025).abs() < 0.01);
    }
    assert_refused(
        permutation_importance(&tree, &data, Scoring::Accuracy, 0, 1),
        &["shuffles is 0"],
    );
}
