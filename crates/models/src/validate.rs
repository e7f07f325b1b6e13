use ndarray::{Array2, Axis};
use rayon::prelude::*;

use crate::{Classifier, Fold, Learner, Result, Training, check, derive_seed};

/// Each row's class probabilities from the model that was trained without it. Folds run in parallel.
///
/// # Errors
/// If training fails, or unless every row is tested exactly once and never by a fold that trains on it.
pub fn out_of_fold_probabilities<L: Learner + Sync>(
    learner: &L,
    data: &Training,
    folds: &[Fold],
    seed: u64,
) -> Result<Array2<f64>> {
    check_folds(folds, data.y().len())?;
    let tested = folds.par_iter().enumerate().map(|(index, fold)| {
        let x = data.x().select(Axis(0), &fold.train);
        let (y, weights): (Vec<usize>, Vec<f64>) =
            fold.train.iter().map(|&row| (data.y()[row], data.weights()[row])).unzip();
        let training = Training::new(x.view(), &y, data.class_count())?.with_weights(&weights)?;
        let model = learner.train(&training, derive_seed(seed, index as u64))?;
        model.probabilities(data.x().select(Axis(0), &fold.test).view())
    });
    let mut all = Array2::zeros((data.y().len(), data.class_count()));
    for (fold, probabilities) in folds.iter().zip(tested.collect::<Vec<_>>()) {
        for (&row, found) in fold.test.iter().zip(probabilities?.outer_iter()) {
            all.row_mut(row).assign(&found);
        }
    }
    Ok(all)
}

fn check_folds(folds: &[Fold], rows: usize) -> Result<()> {
    let mut tested_by = vec![None; rows];
    for (index, fold) in folds.iter().enumerate() {
        for &row in fold.test.iter().chain(&fold.train) {
            check::at_most("a fold's row number", row, rows - 1)?;
        }
        for &row in &fold.test {
            let first = tested_by[row].replace(index).is_none();
            check::require(first, || {
                format!("row {row} is tested twice, but must be tested once")
            })?;
        }
        for &row in &fold.train {
            check::require(tested_by[row] != Some(index), || {
                format!("fold {index} trains on row {row}, which it also tests")
            })?;
        }
    }
    check::count("rows that the folds test", tested_by.iter().flatten().count(), rows)
}
