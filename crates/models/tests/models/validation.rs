use std::collections::BTreeSet;

use ndarray::{Array2, array};
use rand::Rng;
use trafodiag_models::*;

use crate::common::*;

#[track_caller]
fn assert_partition(folds: &[Fold], rows: usize) {
    let sorted = |mut rows: Vec<usize>| {
        rows.sort_unstable();
        rows
    };
    let all: Vec<usize> = (0..rows).collect();
    assert_eq!(sorted(folds.iter().flat_map(|fold| fold.test.clone()).collect()), all);
    for Fold { train, test } in folds {
        assert!(!test.is_empty());
        assert_eq!(sorted([&train[..], test].concat()), all);
    }
}

fn counts(folds: &[Fold], counted: impl Fn(usize) -> bool) -> BTreeSet<usize> {
    folds.iter().map(|fold| fold.test.iter().filter(|&&row| counted(row)).count()).collect()
}

#[test]
fn folds_partition_the_rows_and_respect_classes_and_groups() {
    for seed in 0..200 {
        let mut random = random(seed);
        let (rows, k) = (random.gen_range(12..60), random.gen_range(2..7));
        let y: Vec<usize> =
            (0..rows).map(|_| random.gen_range(0..4) * random.gen_range(0..2)).collect();
        let folds = stratified_folds(&y, k, seed).unwrap();
        assert_partition(&folds, rows);
        for class in 0..5 {
            let sizes = counts(&folds, |row| class == 4 || y[row] == class);
            assert!(sizes.last().unwrap() - sizes.first().unwrap() <= 1);
        }

        let groups: Vec<usize> = (0..rows)
            .map(|row| 1000 * if row < 6 { row } else { random.gen_range(0..6) })
            .collect();
        let folds = grouped_folds(&y, &groups, k, seed).unwrap();
        assert_partition(&folds, rows);
        for Fold { train, test } in &folds {
            assert!(test.iter().all(|&a| train.iter().all(|&b| groups[a] != groups[b])));
        }
    }
}

#[test]
fn groups_of_each_class_spread_over_the_folds() {
    let groups: Vec<usize> = (0..15).flat_map(|group| vec![group; 2 + group * 7 % 5]).collect();
    let y: Vec<usize> = groups.iter().map(|group| group % 3).collect();
    for seed in 0..20 {
        let folds = grouped_folds(&y, &groups, 5, seed).unwrap();
        assert!((0..3).all(|class| !counts(&folds, |row| y[row] == class).contains(&0)));
    }
}

#[test]
fn too_many_folds_are_refused() {
    assert_refused(stratified_folds(&[0, 1, 0], 4, 0), &["4 folds", "found 3"]);
    assert_refused(stratified_folds(&[0, 1, 0], 1, 0), &["at least 2"]);
    assert_refused(grouped_folds(&[0, 1, 0], &[5, 5, 6], 3, 0), &["3 groups", "found 2"]);
}

#[test]
fn out_of_fold_rows_never_see_themselves() {
    // Each row's nearest other row has the other label, and class 2 is absent from its own fold's training.
    let (x, y) = (array![[0.0], [1.0], [5.0], [6.0], [20.0]], [0, 1, 0, 1, 2]);
    let data = Training::new(x.view(), &y, 3).unwrap();
    let mut folds = stratified_folds(&y, 5, 0).unwrap();
    let found = out_of_fold_probabilities(&KnnParams::new(1), &data, &folds, 0).unwrap();
    assert_eq!(
        found,
        Array2::from_shape_fn((5, 3), |(row, class)| f64::from(class == [1, 0, 1, 0, 1][row]))
    );

    assert_refused(
        out_of_fold_probabilities(&KnnParams::new(1), &data, &folds[1..], 0),
        &["found 4"],
    );
    folds[0].train = (0..5).collect();
    assert_refused(
        out_of_fold_probabilities(&KnnParams::new(1), &data, &folds, 0),
        &["also tests"],
    );
}

#[test]
fn confusion_has_truth_by_row_and_skips_classes_without_support() {
    let confusion = Confusion::new(&[0, 0, 0, 0, 1, 1], &[0, 0, 0, 1, 1, 2], 3).unwrap();
    assert_eq!(confusion.counts(), array![[3, 1, 0], [0, 1, 1], [0, 0, 0]]);
    assert_eq!((confusion.accuracy(), confusion.balanced_accuracy()), (4.0 / 6.0, 0.625));
    assert_eq!(
        confusion.class(1),
        ClassScores { support: 2, precision: 0.5, recall: 0.5, specificity: 0.75, f1: 0.5 }
    );
    assert_eq!(confusion.class(2).recall, 0.0);
    assert_refused(Confusion::new(&[0], &[3], 3), &["label 3"]);
}

#[test]
fn a_constant_column_scales_to_zero() {
    let x = array![[0.1, 0.3], [0.1, 0.1 + 0.2], [0.1, 0.3]];
    for scaling in [Scaling::Standard, Scaling::MinMax] {
        let scaled = Scaler::fit(x.view(), scaling).unwrap().transform(x.view()).unwrap();
        assert!(scaled.iter().all(|value| value.abs() < 1e-15));
    }
}

#[test]
fn derived_seeds_differ_and_argmax_takes_the_first_of_ties() {
    let seeds: BTreeSet<u64> =
        (0..10_000).map(|pair| derive_seed(pair / 100, pair % 100)).collect();
    assert_eq!(seeds.len(), 10_000);
    assert_eq!(argmax([f64::NAN, 2.0, 2.0, 1.0]), 1);
}
