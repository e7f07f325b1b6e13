use std::cmp::Reverse;
use std::collections::BTreeMap;

use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use crate::check::{self, MAX_CLASSES};
use crate::error::Result;
use crate::random::seeded;

/// One round of cross-validation, as rising row numbers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fold {
    /// The rows to train on.
    pub train: Vec<usize>,
    /// The rows to test on.
    pub test: Vec<usize>,
}

/// Shuffles the rows into `k` folds whose sizes differ by at most one, overall and in each class.
///
/// # Errors
/// If `k` is below 2 or above the number of rows.
pub fn stratified_folds(y: &[usize], k: usize, seed: u64) -> Result<Vec<Fold>> {
    check_fold_count(k, y.len(), "rows")?;
    let mut order: Vec<usize> = (0..y.len()).collect();
    order.shuffle(&mut seeded(seed));
    order.sort_by_key(|&row| y[row]);
    let mut fold_of = vec![0; y.len()];
    for (turn, row) in order.into_iter().enumerate() {
        fold_of[row] = turn % k;
    }
    Ok(folds_from(&fold_of, k))
}

/// Makes `k` folds that never split a group, and spreads each class over them as evenly as the
/// groups allow. With as many folds as groups, each group is left out in turn.
///
/// # Errors
/// If `k` is below 2 or above the number of groups, or there is not one group for each row.
pub fn grouped_folds(y: &[usize], groups: &[usize], k: usize, seed: u64) -> Result<Vec<Fold>> {
    check::count("group numbers", groups.len(), y.len())?;
    check::labels(y, MAX_CLASSES)?;
    let mut class_sizes = vec![0.0; y.iter().max().map_or(0, |last| last + 1)];
    let mut members = BTreeMap::<usize, Vec<usize>>::new();
    for (row, &group) in groups.iter().enumerate() {
        members.entry(group).or_default().push(row);
        class_sizes[y[row]] += 1.0;
    }
    check_fold_count(k, members.len(), "groups")?;

    // Large groups go first, each to the fold that holds the least of its classes so far.
    let mut members: Vec<Vec<usize>> = members.into_values().collect();
    members.shuffle(&mut seeded(seed));
    members.sort_by_key(|rows| Reverse(rows.len()));
    let mut shares = vec![vec![0.0; class_sizes.len()]; k];
    let mut sizes = vec![0; k];
    let mut fold_of = vec![0; y.len()];
    for rows in members {
        let overlap = |fold: usize| -> f64 {
            rows.iter().map(|&row| shares[fold][y[row]] / class_sizes[y[row]]).sum()
        };
        let (_, fold) = (0..k)
            .map(|fold| ((overlap(fold), sizes[fold]), fold))
            .fold(((f64::INFINITY, 0), 0), |best, next| if next.0 < best.0 { next } else { best });
        sizes[fold] += rows.len();
        for row in rows {
            shares[fold][y[row]] += 1.0 / class_sizes[y[row]];
            fold_of[row] = fold;
        }
    }
    Ok(folds_from(&fold_of, k))
}

fn check_fold_count(k: usize, available: usize, unit: &str) -> Result<()> {
    check::at_least("the number of folds", k, 2)?;
    check::require(k <= available, || {
        format!("{k} folds need at least {k} {unit}, but found {available}")
    })
}

fn folds_from(fold_of: &[usize], k: usize) -> Vec<Fold> {
    (0..k)
        .map(|fold| {
            let (test, train) = (0..fold_of.len()).partition(|&row| fold_of[row] == fold);
            Fold { train, test }
        })
        .collect()
}
