//! Each fault of the linfa 0.8.1 crates that we work round. Those that the conformance suite or the
//! comparison with scikit-learn already catch (NaN, memory order, weights, repeatable bytes, saving,
//! the kernels' γ) are not repeated here.

use ndarray::{Array2, array};
use rand::Rng;
use trafodiag_models::*;

use crate::common::*;

#[test]
fn trees_fit_noise_free_integers() {
    let mut random = random(1);
    let x = Array2::from_shape_simple_fn((600, 3), || f64::from(random.gen_range(0..5)));
    let y: Vec<usize> = x.outer_iter().map(|row| (row[0] + 2.0 * row[1]) as usize % 3).collect();
    for criterion in [Criterion::Gini, Criterion::Entropy, Criterion::GainRatio] {
        let tree = train(&TreeParams { criterion, ..TreeParams::unlimited() }, &x, &y, 3);
        assert_eq!(accuracy(&tree, &x, &y), 1.0);
    }
}

#[test]
fn trees_learn_and_and_xor_gates_in_every_row_order() {
    let orders = (0..256).map(|code| [0, 2, 4, 6].map(|shift| code >> shift & 3));
    for order in orders.filter(|order| (0..4).all(|row| order.contains(&row))) {
        let x = Array2::from_shape_fn((4, 2), |(row, bit)| (order[row] >> bit & 1) as f64);
        for y in [
            order.map(|row| usize::from(row == 3)),
            order.map(|row: usize| row.count_ones() as usize % 2),
        ] {
            assert_eq!(accuracy(&train(&TreeParams::default(), &x, &y, 2), &x, &y), 1.0);
        }
    }
}

#[test]
fn an_svm_trains_on_more_rows_than_a_dense_kernel_could_hold() {
    // The whole kernel would take 20 GB.
    let (x, y) = blobs(50_000, 3, 2, 7.0, 2);
    let svm = train(&SvmParams::cubic(), &x, &y, 2);
    assert!(svm.support_vector_count() < 200);
    assert!(accuracy(&svm, &x, &y) > 0.9999);
}

#[test]
fn an_svm_of_overlapping_classes_reaches_the_optimum() {
    let linear = SvmParams { kernel: Kernel::Linear, ..SvmParams::rbf() };
    for (seed, params) in (0..9).zip([SvmParams::rbf(), SvmParams::cubic(), linear].iter().cycle())
    {
        let (x, y) = blobs(300 + 200 * seed, 3, 2, 1.0, seed as u64);
        let svm = train(params, &x, &y, 2);
        let saved = serde_json::to_value(&svm).unwrap();
        let vectors: Array2<f64> = serde_json::from_value(saved["vectors"].clone()).unwrap();
        let machine = &saved["machines"][0];
        let support: Vec<(usize, f64)> =
            serde_json::from_value(machine["support"].clone()).unwrap();
        assert!(support.iter().all(|(_, alpha)| alpha.abs() <= 1.0 + 1e-12));
        assert!(support.iter().map(|(_, alpha)| alpha).sum::<f64>().abs() < 1e-9);

        // Only at the optimum do the primal and the dual objective meet.
        let own = svm.decisions((vectors / saved["factor"].as_f64().unwrap()).view()).unwrap();
        let norm: f64 = support.iter().map(|&(place, alpha)| alpha * own[[place, 0]]).sum();
        let hinge =
            |(decision, &class): (&f64, &usize)| (1.0 - [1.0, -1.0][class] * decision).max(0.0);
        let loss: f64 = svm.decisions(x.view()).unwrap().iter().zip(&y).map(hinge).sum();
        let dual = support.iter().map(|(_, alpha)| alpha.abs()).sum::<f64>() - norm / 2.0;
        assert!(support.len() > 50 && (norm / 2.0 + loss - dual).abs() < 1e-3 * dual, "{params:?}");
    }
}

#[test]
fn an_svm_that_needs_many_steps_finishes() {
    // linfa's shrinking, which panics, would start after as many steps as there are rows.
    let (x, y) = blobs(200, 2, 2, 1.0, 3);
    let svm = train(&SvmParams { c: 100.0, ..SvmParams::rbf() }, &x, &y, 2);
    let sides = svm.decisions(x.view()).unwrap().mapv(|decision| usize::from(decision < 0.0));
    assert_eq!(svm.classify(x.view()).unwrap(), sides.column(0).to_vec());
    assert!(accuracy(&svm, &x, &y) > 0.75);
}

#[test]
fn an_svm_whose_solver_gives_up_is_refused() {
    // No line parts these, and each step moves the coefficients by about 1 on their way to C.
    let (x, y) = (array![[0.0], [1.0], [2.0]], [0, 1, 0]);
    let stubborn = SvmParams { kernel: Kernel::Linear, c: 1e12, ..SvmParams::rbf() };
    assert_refused(
        stubborn.train(&Training::new(x.view(), &y, 2).unwrap(), 0),
        &["gave up", "lower C"],
    );
}

#[test]
fn naive_bayes_is_finite_far_from_the_data() {
    let model = train(
        &NaiveBayesParams::default(),
        &array![[0.0], [2.0], [10.0], [12.0]],
        &[0, 0, 1, 1],
        2,
    );
    assert_eq!(
        model.probabilities(array![[-1e4], [1e4]].view()).unwrap(),
        array![[1.0, 0.0], [0.0, 1.0]]
    );
}

#[test]
fn logistic_coefficients_keep_their_sign_whichever_class_is_commoner() {
    let x = Array2::from_shape_fn((40, 1), |(row, _)| row as f64);
    for first_of_class_one in [8, 20, 32] {
        let y: Vec<usize> = (0..40).map(|row| usize::from(row >= first_of_class_one)).collect();
        let model = train(&LogisticParams::default(), &x, &y, 2);
        assert!(model.coefficients()[[1, 0]] > 0.0 && model.intercepts()[1] < 0.0);
        assert_eq!(accuracy(&model, &x, &y), 1.0);
    }
}

fn linfa_tree() -> ForeignParams {
    ForeignParams::new::<_, linfa::Error>(linfa_trees::DecisionTree::params().max_depth(Some(2)))
}

#[test]
fn our_tree_agrees_with_linfas_on_continuous_data() {
    let (x, y) = blobs(240, 3, 3, 3.0, 4);
    let ours = train(&TreeParams { max_depth: Some(2), ..TreeParams::default() }, &x, &y, 3);
    assert!(
        accuracy(&train(&linfa_tree(), &x, &y, 3), &x, &ours.classify(x.view()).unwrap()) > 0.98
    );
}

#[test]
fn a_foreign_classifier_is_validated_and_votes_but_is_not_saved() {
    let (x, y) = blobs(90, 3, 3, 8.0, 5);
    let data = Training::new(x.view(), &y, 3).unwrap();
    let vote = AnyParams::from(VoteParams::new([linfa_tree().into(), KnnParams::default().into()]));
    let found =
        out_of_fold_probabilities(&vote, &data, &stratified_folds(&y, 3, 0).unwrap(), 0).unwrap();
    assert!((0..90).filter(|&row| found[[row, y[row]]] == 1.0).count() > 85);
    let described = serde_json::to_string(&vote).unwrap();
    let refusal = serde_json::from_str::<AnyParams>(&described).unwrap_err().to_string();
    assert!(refusal.contains("DecisionTree") && refusal.contains("cannot be loaded"), "{refusal}");
    let refusal = rmp_serde::to_vec_named(&vote.train(&data, 0).unwrap()).unwrap_err().to_string();
    assert!(refusal.contains("DecisionTree") && refusal.contains("cannot be saved"), "{refusal}");
}
