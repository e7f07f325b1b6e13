use ndarray::{Array2, array};
use rand::Rng;
use trafodiag_models::*;

use crate::common::*;

fn entropy(labels: &[usize]) -> f64 {
    let share =
        |class| labels.iter().filter(|&&label| label == class).count() as f64 / labels.len() as f64;
    (0..3).map(share).filter(|&share| share > 0.0).map(|share| -share * share.ln()).sum()
}

/// The gain and the gain ratio of a feature's best threshold, found by trying each.
fn slow_best(x: &Array2<f64>, y: &[usize], feature: usize) -> (f64, f64) {
    let scores = x.column(feature).into_iter().map(|threshold| {
        let sides: Vec<usize> =
            x.column(feature).iter().map(|value| usize::from(value > threshold)).collect();
        let remaining = |side| {
            let labels: Vec<usize> =
                (0..y.len()).filter(|&row| sides[row] == side).map(|row| y[row]).collect();
            entropy(&labels) * labels.len() as f64 / y.len() as f64
        };
        let gain = entropy(y) - remaining(0) - remaining(1);
        (gain, gain / entropy(&sides))
    });
    scores.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
}

#[test]
fn stumps_choose_as_the_slow_version_does_at_every_small_size() {
    let mut criteria_differed = 0;
    for rows in 4..150 {
        let (x, y) = blobs(rows, 4, 3, 0.3, rows as u64);
        let scores: Vec<(f64, f64)> = (0..4).map(|feature| slow_best(&x, &y, feature)).collect();
        let mean_gain = scores.iter().map(|score| score.0).sum::<f64>() / 4.0;
        let [by_gain, by_ratio] = [Criterion::Entropy, Criterion::GainRatio].map(|criterion| {
            let stump = train(
                &TreeParams { criterion, max_depth: Some(1), ..TreeParams::unlimited() },
                &x,
                &y,
                3,
            );
            let found = stump.probabilities(x.view()).unwrap();
            let left_over =
                -(0..rows).map(|row| found[[row, y[row]]].ln()).sum::<f64>() / rows as f64;
            let chosen = scores[argmax(stump.feature_importances())];
            assert!((entropy(&y) - left_over - chosen.0).abs() < 1e-5, "{rows} rows");
            chosen
        });
        for (gain, ratio) in scores {
            assert!(
                gain < by_gain.0 + 1e-5 && (gain < mean_gain || ratio < by_ratio.1 + 1e-5),
                "{rows} rows"
            );
        }
        assert!(by_ratio.0 > mean_gain - 1e-4);
        criteria_differed += usize::from(by_gain != by_ratio);
    }
    assert!(criteria_differed > 10);
}

#[test]
fn limits_hold() {
    let (x, y) = blobs(500, 4, 3, 0.5, 1);
    let grown = |params| train(&params, &x, &y, 3);
    let free = TreeParams::unlimited;
    assert_eq!(accuracy(&grown(free()), &x, &y), 1.0);
    assert_eq!(grown(TreeParams::default()).split_count(), 100);
    assert_eq!(grown(TreeParams { max_depth: Some(4), ..free() }).depth(), 4);
    assert_eq!(grown(TreeParams { min_samples_split: 500, ..free() }).split_count(), 1);
    assert_eq!(grown(TreeParams { min_samples_split: 501, ..free() }).split_count(), 0);
    assert_eq!(grown(TreeParams { min_samples_leaf: 167, ..free() }).split_count(), 1);
    assert_eq!(grown(TreeParams { min_samples_leaf: 251, ..free() }).split_count(), 0);
    let boosting = GradientBoostingParams {
        rounds: 2,
        max_depth: None,
        max_splits: Some(9),
        ..Default::default()
    };
    let boosted = train(&boosting, &x, &y, 3);
    assert_eq!((boosted.tree_count(), boosted.split_count()), (6, 54));
}

#[test]
fn binning_keeps_the_gap_between_clusters() {
    for rare in [3, 41, 1777] {
        let mut random = random(2);
        let y: Vec<usize> = (0..5000).map(|row| usize::from(row < rare)).collect();
        let x = Array2::from_shape_fn((5000, 1), |(row, _)| {
            random.r#gen::<f64>() + 3.0 * y[row] as f64
        });
        let tree = train(&TreeParams::unlimited(), &x, &y, 2);
        assert_eq!(tree.split_count(), 1);
        assert_eq!(tree.classify(array![[1.6], [2.8]].view()).unwrap(), [0, 1]);
    }
}

#[test]
fn neighbouring_floats_are_told_apart() {
    let x = Array2::from_shape_fn((8, 1), |(row, _)| {
        f64::from(f32::from_bits(0xbf80_0000 + row as u32))
    });
    let y = [0, 1, 0, 1, 0, 1, 0, 1];
    for thresholds in [Thresholds::Best, Thresholds::Random] {
        let tree = train(&TreeParams { thresholds, ..TreeParams::unlimited() }, &x, &y, 2);
        assert_eq!(accuracy(&tree, &x, &y), 1.0);
    }
}

#[test]
fn extra_trees_ramp_evenly_across_a_gap() {
    let forest = train(&ForestParams::extra_trees(2000), &array![[0.0], [1.0]], &[0, 1], 2);
    let found = forest.probabilities(array![[0.2], [0.7]].view()).unwrap();
    assert_close("ramp", found.view(), array![[0.8, 0.2], [0.3, 0.7]].view(), 0.04);
}

#[test]
fn importances_find_the_informative_features() {
    let (x, y) = blobs(400, 11, 2, 3.0, 3);
    for params in tree_learners() {
        let AnyModel::Trees(model) = train(&params, &x, &y, 2) else { unreachable!() };
        let importances = model.feature_importances();
        assert!((importances.iter().sum::<f64>() - 1.0).abs() < 1e-9);
        assert!(importances[0] + importances[1] > 0.6, "{params:?}");
    }
}

#[test]
fn a_batch_of_any_small_size_matches_single_rows() {
    let (x, y) = blobs(200, 3, 3, 1.0, 4);
    let forest = train(&ForestParams::random_forest(5), &x, &y, 3);
    for rows in 1..70 {
        let new = noise(rows, 3, 5);
        let all = forest.probabilities(new.view()).unwrap();
        for (one, expected) in new.axis_chunks_iter(ndarray::Axis(0), 1).zip(all.outer_iter()) {
            assert_eq!(forest.probabilities(one).unwrap().row(0), expected);
        }
    }
}

#[test]
fn many_rows_reach_the_leaves_that_single_rows_do_in_trees_of_any_depth() {
    // Random labels give trees as deep as they may be.
    let (x, y) = blobs(1500, 4, 3, 0.0, 6);
    let new = noise(300, 4, 7);
    for depth in [1, 4, 5, 6, 9, 100] {
        let mut params = ForestParams::random_forest(11);
        params.tree.max_depth = Some(depth);
        let forest = train(&params, &x, &y, 3);
        for rows in [65, 127, 128, 129, 300] {
            let new = new.slice(ndarray::s![..rows, ..]);
            let all = forest.probabilities(new).unwrap();
            for (one, expected) in new.axis_chunks_iter(ndarray::Axis(0), 1).zip(all.outer_iter()) {
                assert_eq!(forest.probabilities(one).unwrap().row(0), expected, "depth {depth}");
            }
        }
    }
}
