//! Cross-validation.

use ndarray::{Array2, ArrayView2};

use crate::check;
use crate::classifier::{Classifier, Learner, most_probable};
use crate::error::Result;
use crate::folds::{Fold, grouped_folds, stratified_folds};
use crate::math::pick_rows;
use crate::metrics::Confusion;
use crate::parallel;
use crate::random::derive_seed;
use crate::scoring::Scoring;
use crate::training::Training;

/// What a learner made of rows that it was not trained on.
#[derive(Clone, Debug, PartialEq)]
pub struct CrossValidation {
    folds: Vec<Fold>,
    truth: Vec<usize>,
    probabilities: Array2<f64>,
}

/// Trains the learner once for each of so many folds, and tests it on the rows left out. The folds
/// are [`grouped_folds`] if the data has groups, and otherwise [`stratified_folds`].
///
/// # Errors
/// If training fails, or there are fewer than 2 folds, or more than rows or groups.
pub fn cross_validate(
    learner: &(impl Learner + Sync),
    data: &Training,
    folds: usize,
    seed: u64,
) -> Result<CrossValidation> {
    let folds = match data.groups() {
        Some(groups) => grouped_folds(data.y(), groups, folds, seed)?,
        None => stratified_folds(data.y(), folds, seed)?,
    };
    CrossValidation::in_folds(learner, data, folds, seed)
}

impl CrossValidation {
    /// As [`cross_validate`], in folds of the caller's own.
    ///
    /// # Errors
    /// As [`out_of_fold_probabilities`].
    pub fn in_folds(
        learner: &(impl Learner + Sync),
        data: &Training,
        folds: Vec<Fold>,
        seed: u64,
    ) -> Result<Self> {
        let probabilities = out_of_fold_probabilities(learner, data, &folds, seed)?;
        Ok(Self { folds, truth: data.y().to_vec(), probabilities })
    }

    /// Each row's class probabilities from the model that was trained without it.
    pub fn probabilities(&self) -> ArrayView2<'_, f64> {
        self.probabilities.view()
    }

    /// The most probable class of each row.
    pub fn predicted(&self) -> Vec<usize> {
        most_probable(self.probabilities())
    }

    /// The true against the predicted classes of all rows.
    pub fn confusion(&self) -> Confusion {
        Confusion::new(&self.truth, &self.predicted(), self.probabilities.ncols())
            .expect("both have a class of the data for each row")
    }

    /// The score of all rows together.
    ///
    /// # Errors
    /// As [`Scoring::of`].
    pub fn score(&self, scoring: Scoring) -> Result<f64> {
        scoring.of(&self.truth, self.probabilities())
    }

    /// The score of each fold.
    ///
    /// # Errors
    /// As [`Scoring::of`].
    pub fn fold_scores(&self, scoring: Scoring) -> Result<Vec<f64>> {
        let score = |Fold { test, .. }: &Fold| {
            let truth: Vec<usize> = test.iter().map(|&row| self.truth[row]).collect();
            scoring.of(&truth, pick_rows(self.probabilities.view(), test).view())
        };
        self.folds.iter().map(score).collect()
    }

    /// The rows that each round trained and tested on.
    pub fn folds(&self) -> &[Fold] {
        &self.folds
    }
}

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
    run_folds(data, folds, seed, &|training, seed, new| {
        learner.train(training, seed)?.probabilities(new)
    })
}

/// Trains with a seed, and gives the probabilities of new rows.
type Round<'a> = dyn Fn(&Training, u64, ArrayView2<f64>) -> Result<Array2<f64>> + Sync + 'a;

/// Not generic, so that each caller does not compile the parallel loop again.
fn run_folds(data: &Training, folds: &[Fold], seed: u64, round: &Round) -> Result<Array2<f64>> {
    check_folds(folds, data.y().len())?;
    let tested = parallel::try_map(folds.iter().enumerate(), |(index, Fold { train, test })| {
        let [x, new] = [train, test].map(|rows| pick_rows(data.x(), rows));
        round(&data.rows_as(train, x.view())?, derive_seed(seed, index as u64), new.view())
    });
    let mut all = Array2::zeros((data.y().len(), data.class_count()));
    for (fold, probabilities) in folds.iter().zip(tested?) {
        for (&row, found) in fold.test.iter().zip(probabilities.outer_iter()) {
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
