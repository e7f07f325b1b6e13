//! Whatever the arguments, a function gives finite numbers or an error, and never panics.

use ndarray::Array2;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use trafodiag_models::analysis::{Projection, Resampling, Selection, correlations, inliers};
use trafodiag_models::*;

const SIZES: &[usize] = &[0, 1, 1, 2, 2, 3, usize::MAX];
const SETTINGS: &[f64] =
    &[0.5, 0.5, 1.0, 1.0, 0.0, -1.0, 5e-324, 1e-30, f64::MAX, f64::INFINITY, f64::NAN];

/// Up to five rows and three columns, of values that are all ordinary or of any finite size.
fn table() -> impl Strategy<Value = (Array2<f64>, Vec<usize>)> {
    let values = [0.0, 1.0, -1.0, 3.0, 5e-324, 1e-200, 1e200, f64::MAX, f64::MIN];
    (0..6_usize, 0..4_usize, select(&[1, 4, 6, 9][..])).prop_flat_map(
        move |(rows, columns, kinds)| {
            let x = prop::collection::vec(select(values[..kinds].to_vec()), rows * columns);
            (
                x.prop_map(move |x| Array2::from_shape_vec((rows, columns), x).unwrap()),
                prop::collection::vec(0..3_usize, rows),
            )
        },
    )
}

#[track_caller]
fn finite(outcome: Result<impl IntoIterator<Item = f64>>) {
    assert!(outcome.into_iter().flatten().all(f64::is_finite));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn analyses((x, y) in table(), count in select(SIZES), setting in select(SETTINGS)) {
        let mut values: Vec<f64> = x.iter().copied().collect();
        finite(Ok([mean(&values), quantile(&mut values, setting)]));
        finite(correlations(x.view()));
        prop_assert!(inliers(x.view(), setting).unwrap_or_default().len() <= y.len());
        prop_assert!(Resampling::Down.rows(&y, 0).len() <= y.len());
        for folds in [stratified_folds(&y, count, 0), grouped_folds(&y, &y, count, 0)].into_iter().flatten() {
            prop_assert_eq!(folds.len(), count);
        }
        let confusion = Confusion::new(&y, &y, 3).unwrap();
        finite(Ok([confusion.accuracy(), confusion.balanced_accuracy(), confusion.macro_f1(), confusion.class(count).specificity]));
        for scoring in [Scoring::MacroF1, Scoring::LogLikelihood, Scoring::Auc] {
            finite(scoring.of(&y, x.view()).map(Some));
        }
        for distance in [Distance::Euclidean, Distance::Minkowski(setting)] {
            let found = Neighbours::new(x.view()).and_then(|rows| rows.nearest_by(x.view(), count, distance));
            prop_assert!(found.iter().flatten().all(|found| found.distance >= 0.0 && found.index < y.len()));
        }
        if let Ok(data) = Training::new(x.view(), &y, 3) {
            for projection in [Projection::pca(x.view(), count), Projection::lda(&data, count)].into_iter().flatten() {
                finite(projection.transform(x.view()));
                finite(Ok(projection.axes().iter().chain(projection.explained_shares()).copied()));
            }
            finite(Selection::by_anova(&data, count).map(|selection| selection.importances().to_vec()));
        }
    }

    #[test]
    fn learners((x, y) in table(), count in select(SIZES), setting in select(SETTINGS), weight in select(SETTINGS)) {
        let weights: Vec<f64> = (0..y.len()).map(|row| [1.0, weight][row % 2]).collect();
        let Ok(data) = Training::new(x.view(), &y, 3).and_then(|data| data.with_weights(&weights)) else { return Ok(()) };
        let tree = TreeParams { max_depth: Some(count), max_features: MaxFeatures::Share(setting), ..TreeParams::default() };
        let steps = [Step::Scale(Scaling::Standard), Step::Resample(Resampling::Down), Step::Pca(count)];
        let learners: [AnyParams; 9] = [
            ForestParams { trees: count, bootstrap: true, tree }.into(),
            AdaBoostParams { rounds: count, learning_rate: setting, ..Default::default() }.into(),
            GradientBoostingParams { rounds: count, l2: setting, ..Default::default() }.into(),
            SvmParams { gamma: Some(setting), ..SvmParams::rbf() }.into(),
            SvmParams { c: setting.min(1.0), ..SvmParams::rbf() }.into(),
            NaiveBayesParams { smoothing: setting, ..Default::default() }.into(),
            LogisticParams { c: setting, max_iterations: count.min(9), ..Default::default() }.into(),
            VoteParams::weighted([(KnnParams::new(count).into(), setting)]).into(),
            ChainParams::new(steps, KnnParams::new(1)).into(),
        ];
        for learner in learners {
            finite(cross_validate(&learner, &data, count, 0).and_then(|found| found.fold_scores(Scoring::LogLikelihood)));
            if let Ok(model) = learner.train(&data, 0) {
                finite(model.probabilities(x.view()));
                finite(model.shap(x.view()).map(|shap| shap.into_iter().flat_map(|shap| shap.values)));
                let importances = permutation_importance(&model, &data, Scoring::Accuracy, count, 0);
                finite(importances.map(|all| all.into_iter().map(|importance| importance.deviation)));
            }
        }
    }
}
