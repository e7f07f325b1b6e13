use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use trafodiag_optim::Roc;

use crate::reference;

#[test]
fn agrees_with_scikit_learn_on_tied_scores() {
    let (scores, positive): (Vec<f64>, Vec<bool>) =
        (reference("/roc/scores"), reference("/roc/positive"));
    let roc = Roc::new(&scores, &positive).unwrap();
    let points: Vec<_> = roc.points()[1..]
        .iter()
        .map(|point| [point.threshold, point.false_positive_rate, point.true_positive_rate])
        .collect();
    assert_eq!(points, reference::<Vec<[f64; 3]>>("/roc/points"));
    assert!((roc.auc() - reference::<f64>("/roc/auc")).abs() < 1e-12);
    assert_eq!(roc.nearest_corner().threshold, reference::<f64>("/roc/corner"));
}

#[test]
fn separated_classes_are_cut_in_the_middle_of_the_gap() {
    let roc = Roc::new(&[0.0, 0.25, 0.75, 1.0], &[false, false, true, true]).unwrap();
    assert_eq!((roc.nearest_corner().threshold, roc.corner_threshold()), (0.75, 0.5));
}

#[test]
fn useless_scores_miss_nothing() {
    let roc = Roc::new(&[0.5, 0.5], &[false, true]).unwrap();
    assert_eq!((roc.auc(), roc.corner_threshold()), (0.5, 0.5));
}

#[test]
fn bad_input_is_named() {
    let message =
        |scores: &[f64], positive: &[bool]| Roc::new(scores, positive).unwrap_err().to_string();
    assert!(message(&[0.1], &[true, false]).contains("1 scores for 2 cases"));
    assert!(message(&[0.1, f64::NAN], &[true, false]).contains("score 1: found NaN"));
    assert!(message(&[0.1, 0.2], &[true, true]).contains("0 negative"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]
    #[test]
    fn auc_is_the_share_of_pairs_in_order(
        high in prop::collection::vec(0..8_i32, 1..20),
        low in prop::collection::vec(0..8_i32, 1..20),
    ) {
        let scores: Vec<f64> = high.iter().chain(&low).map(|&score| f64::from(score)).collect();
        let positive: Vec<bool> = (0..scores.len()).map(|case| case < high.len()).collect();
        let wins: i32 = high.iter().flat_map(|a| low.iter().map(move |b| 1 + a.cmp(b) as i32)).sum();
        let expected = f64::from(wins) / (2 * high.len() * low.len()) as f64;
        prop_assert!((Roc::new(&scores, &positive).unwrap().auc() - expected).abs() < 1e-12);
    }
}
