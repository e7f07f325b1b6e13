//! The analysis tools against scikit-learn (see `make.py`) and against their definitions.

use ndarray::{Array2, Axis, array, concatenate, s};
use proptest::prelude::*;
use serde::Deserialize;
use trafodiag_models::Training;
use trafodiag_models::analysis::{Projection, Resampling, Selection, correlations, inliers};

#[derive(Deserialize)]
struct Reference {
    x: Vec<f64>,
    y: Vec<usize>,
    correlations: Vec<f64>,
    inliers: Vec<usize>,
    pca_shares: Vec<f64>,
    pca_rows: Vec<f64>,
    lda_shares: Vec<f64>,
    lda_rows: Vec<f64>,
    importances: Vec<f64>,
}

fn reference() -> (Array2<f64>, Reference) {
    let reference: Reference = serde_json::from_str(include_str!("reference.json")).unwrap();
    (Array2::from_shape_vec((reference.y.len(), 5), reference.x.clone()).unwrap(), reference)
}

#[track_caller]
fn assert_close<'a>(found: impl IntoIterator<Item = &'a f64>, expected: &[f64], tolerance: f64) {
    let found: Vec<f64> = found.into_iter().copied().collect();
    let close = found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(close && found.len() == expected.len(), "{found:?} against {expected:?}");
}

#[test]
fn correlations_and_outliers_match_numpy_and_scipy() {
    let (x, reference) = reference();
    assert_close(&correlations(x.view()).unwrap(), &reference.correlations, 1e-12);
    assert!(reference.inliers.len() < x.nrows());
    assert_eq!(inliers(x.view(), 3.0).unwrap(), reference.inliers);
}

#[test]
fn pca_matches_scikit_learn() {
    let (x, reference) = reference();
    let pca = Projection::pca(x.view(), 3).unwrap();
    assert_close(pca.explained_shares(), &reference.pca_shares, 1e-10);
    assert_close(&pca.transform(x.slice(s![..5, ..])).unwrap(), &reference.pca_rows, 1e-8);
}

#[test]
fn lda_matches_scikit_learn_up_to_sign_even_with_a_repeated_and_a_constant_column() {
    let (x, reference) = reference();
    let padded =
        concatenate![Axis(1), x, x.slice(s![.., 3..4]), Array2::from_elem((x.nrows(), 1), 0.1)];
    for x in [x, padded] {
        let lda = Projection::lda(&Training::new(x.view(), &reference.y, 4).unwrap(), 2).unwrap();
        assert_close(lda.explained_shares(), &reference.lda_shares, 1e-10);
        let rows = lda.transform(x.slice(s![..5, ..])).unwrap();
        let signs = array![0, 1].mapv(|axis| (rows[[0, axis]] * reference.lda_rows[axis]).signum());
        assert_close(&(rows * signs), &reference.lda_rows, 1e-8);
    }
}

#[test]
fn two_classes_give_lda_one_axis() {
    let (x, reference) = reference();
    let y: Vec<usize> = reference.y.iter().map(|&label| label.min(1)).collect();
    let error = Projection::lda(&Training::new(x.view(), &y, 2).unwrap(), 3).unwrap_err();
    assert_eq!(error.to_string(), "the number of axes is 3, but must be at most 1");
}

#[test]
fn extra_trees_rank_columns_as_scikit_learn_does() {
    let (x, reference) = reference();
    let selection =
        Selection::by_extra_trees(&Training::new(x.view(), &reference.y, 3).unwrap(), 2, 0)
            .unwrap();
    assert_close(selection.importances(), &reference.importances, 0.03);
    assert_eq!(selection.columns(), [3, 1]);
    assert_eq!(selection.transform(x.view()).unwrap().column(0), x.column(3));
}

#[test]
fn constant_columns_stay_finite_and_nan_is_refused() {
    let x = array![[1.0, 7.0], [2.0, 7.0], [4.0, 7.0]];
    assert_eq!(correlations(x.view()).unwrap(), Array2::<f64>::eye(2));
    assert_eq!(inliers(x.view(), 3.0).unwrap(), [0, 1, 2]);
    assert_eq!(Projection::pca(x.slice(s![.., 1..]), 1).unwrap().explained_shares(), [0.0]);
    assert_eq!(
        Projection::pca(Array2::ones((3, 3)).view(), 2).unwrap().explained_shares(),
        [0.0, 0.0]
    );
    let error = Projection::pca(array![[1.0, f64::NAN]].view(), 1).unwrap_err();
    assert!(error.to_string().contains("row 0, column 1"), "{error}");
}

#[test]
fn saved_forms_load_unless_they_contradict_themselves() {
    let pca = Projection::pca(reference().0.view(), 2).unwrap();
    assert_eq!(
        rmp_serde::from_slice::<Projection>(&rmp_serde::to_vec_named(&pca).unwrap()).unwrap(),
        pca
    );
    assert!(
        serde_json::from_str::<Projection>(r#"{"centre":[0,0],"weights":[1],"shares":[1]}"#)
            .is_err()
    );
    assert!(serde_json::from_str::<Selection>(r#"{"importances":[1],"columns":[1]}"#).is_err());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn all_principal_components_are_uncorrelated_and_restore_the_rows(
        width in 1..7usize,
        values in prop::collection::vec(-3..4i32, 6..60),
    ) {
        let x = Array2::from_shape_fn((values.len() / width, width), |(i, j)| f64::from(values[i * width + j]));
        let pca = Projection::pca(x.view(), width).unwrap();
        let scores = pca.transform(x.view()).unwrap();
        let restored = scores.dot(&pca.axes().t()) + x.mean_axis(Axis(0)).unwrap();
        assert_close(&restored, x.as_slice().unwrap(), 1e-8);
        let scatter = scores.t().dot(&scores);
        prop_assert!(scatter.indexed_iter().all(|((i, j), value)| i == j || value.abs() < 1e-6), "{scatter}");
    }

    #[test]
    fn resampling_evens_the_classes(labels in prop::collection::vec(0..4usize, 0..40), seed: u64) {
        let sizes = |rows: &[usize]| -> Vec<usize> {
            let size = |class| rows.iter().filter(|&&row| labels[row] == class).count();
            (0..4).filter(|class| labels.contains(class)).map(size).collect()
        };
        let all: Vec<usize> = (0..labels.len()).collect();
        let (up, down) = (Resampling::Up.rows(&labels, seed), Resampling::Down.rows(&labels, seed));
        prop_assert!(sizes(&up).iter().all(|size| Some(size) == sizes(&all).iter().max()));
        prop_assert!(sizes(&down).iter().all(|size| Some(size) == sizes(&all).iter().min()));
        prop_assert!(all.iter().all(|row| up.contains(row)));
        prop_assert!(down.is_sorted_by(|a, b| a < b));
    }
}
