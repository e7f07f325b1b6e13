//! Finds examples that are copies of one another, such as one file under two names.

use ndarray::{Array2, Axis};

use crate::cloud::{moments, standardised};

/// Copies differ by less than this share of each feature's spread over the set.
const TOLERANCE: f64 = 1e-3;
/// So few numbers can be equal by chance, as two laboratory results can.
pub(crate) const FEWEST_FEATURES: usize = 16;
/// Copies lie side by side once the rows are sorted, so each row is compared with only so many.
const LOOK_BACK: usize = 16;

/// For each row of features, the first row that it is a copy of, or else itself.
pub(crate) fn originals(rows: &Array2<f64>) -> Vec<usize> {
    let mut originals: Vec<usize> = (0..rows.nrows()).collect();
    if rows.ncols() < FEWEST_FEATURES {
        return originals;
    }
    let (centre, spread) = moments(rows.view());
    let scaled = standardised(rows.view(), &centre, &spread.mapv(|spread| spread.max(1e-9)));
    let measured = |row: &usize| {
        rows.row(*row).iter().filter(|value| value.is_finite()).count() >= FEWEST_FEATURES
    };
    let sums = scaled.sum_axis(Axis(1));
    let mut order: Vec<usize> = (0..rows.nrows()).filter(measured).collect();
    order.sort_by(|&a, &b| sums[a].total_cmp(&sums[b]));
    for (place, &row) in order.iter().enumerate() {
        let is_copy = |&&other: &&usize| {
            scaled.row(row).iter().zip(scaled.row(other)).all(|(a, b)| (a - b).abs() < TOLERANCE)
        };
        if let Some(&other) = order[..place].iter().rev().take(LOOK_BACK).find(is_copy) {
            originals[row] = originals[other];
        }
    }
    // The sort need not have put the first of the copies first.
    let mut first = vec![None; rows.nrows()];
    originals.iter().enumerate().map(|(row, &kin)| *first[kin].get_or_insert(row)).collect()
}
