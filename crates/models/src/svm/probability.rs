//! From decision values to probabilities.

use multiversion::multiversion;
use ndarray::{Array2, ArrayViewMut1};

use crate::math::precise_exp_of_negative;

#[inline(always)]
pub(super) fn sigmoid(log_odds: f64) -> f64 {
    let odds = precise_exp_of_negative(-log_odds.abs());
    (if log_odds < 0.0 { odds } else { 1.0 }) / (1.0 + odds)
}

#[multiversion(targets = "simd")]
fn sigmoids(margins: &[f64], slope: f64, probabilities: &mut [f64]) {
    for (probability, margin) in probabilities.iter_mut().zip(margins) {
        *probability = sigmoid(slope * margin);
    }
}

/// Fits Platt's sigmoid, with his softened targets, to the margins and the row weight of each of two
/// classes. It has no offset, so that the likelier class is always the one that the machine chose.
pub(super) fn slope(classes: [(&[f64], f64); 2]) -> f64 {
    const LEAST: f64 = 1e-3;
    // The curvature is greatest at 0, so Newton's steps from there rise without overshooting.
    let (mut slope, mut probabilities) =
        (0.0, vec![0.0; classes[0].0.len().max(classes[1].0.len())]);
    for _ in 0..50 {
        let (mut gradient, mut curvature) = (0.0, f64::MIN_POSITIVE);
        for (margins, weight) in classes {
            let target = (margins.len() as f64 + 1.0) / (margins.len() as f64 + 2.0);
            sigmoids(margins, slope, &mut probabilities);
            for (margin, probability) in margins.iter().zip(&probabilities) {
                gradient += weight * margin * (target - probability);
                curvature += weight * margin * margin * probability * (1.0 - probability);
            }
        }
        let step = (gradient / curvature).min(1.0 + slope);
        slope += step;
        if step < 0.01 * slope || step <= 0.0 {
            break;
        }
    }
    slope.max(LEAST)
}

/// The probabilities that best agree with `wins[[i, j]]`, the probability of class i given that the
/// class is i or j (Wu, Lin and Weng, 2004, second method).
pub(super) fn couple(wins: &Array2<f64>, mut shares: ArrayViewMut1<f64>) {
    let count = shares.len();
    let mut q = Array2::<f64>::zeros((count, count));
    for ((i, j), &win) in wins.indexed_iter().filter(|((i, j), _)| i != j) {
        q[[j, j]] += win * win;
        q[[i, j]] = -win * wins[[j, i]];
    }
    shares.fill(1.0 / count as f64);
    if let Some(&win) = wins.get([0, 1]).filter(|_| count == 2) {
        return shares.assign(&ndarray::aview1(&[win, 1.0 - win]));
    }
    let mut pulls: Vec<f64> = q.outer_iter().map(|row| row.dot(&shares)).collect();
    let mut mean_pull = pulls.iter().sum::<f64>() / count as f64;
    for _ in 0..100.max(count) {
        if pulls.iter().all(|pull| (pull - mean_pull).abs() < 1e-4 / count as f64) {
            break;
        }
        for class in 0..count {
            let step = (mean_pull - pulls[class]) / q[[class, class]];
            let shrink = 1.0 / (1.0 + step);
            shares[class] = (shares[class] + step).max(0.0);
            shares *= shrink;
            mean_pull = (mean_pull + step * (step * q[[class, class]] + 2.0 * pulls[class]))
                * shrink
                * shrink;
            pulls
                .iter_mut()
                .zip(q.row(class))
                .for_each(|(pull, q)| *pull = (*pull + step * q) * shrink);
        }
    }
}
