//! How much any model relies on each feature.

use ndarray::{Array1, ArrayView2, aview1};
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use crate::check;
use crate::classifier::Classifier;
use crate::error::Result;
use crate::parallel;
use crate::random::{derive_seed, seeded};
use crate::scoring::Scoring;
use crate::training::Training;

/// By how much a score falls when one feature is shuffled.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Importance {
    /// The mean fall over the shuffles, in the score's unit. It is near 0 for a feature of no use.
    pub mean: f64,
    /// Its standard deviation (over N).
    pub deviation: f64,
}

/// Shuffles each column of `data` in turn, `repeats` times, and notes how far the model's score
/// falls (Breiman, 2001). Give it rows that the model was not trained on. Features that carry the
/// same information can each look unimportant.
///
/// # Errors
/// If `repeats` is 0 or above 10,000, or the model cannot score the data.
pub fn permutation_importance(
    model: &(dyn Classifier + Sync),
    data: &Training,
    scoring: Scoring,
    repeats: usize,
    seed: u64,
) -> Result<Vec<Importance>> {
    check::at_least("the number of shuffles", repeats, 1)?;
    check::at_most("the number of shuffles", repeats, 10_000)?;
    let score = |x: ArrayView2<f64>| scoring.of(data.y(), model.probabilities(x)?.view());
    let intact = score(data.x())?;
    // Each thread's columns share one copy of the table.
    let columns: Vec<usize> = (0..data.x().ncols()).collect();
    let per_task = columns.len().div_ceil(rayon::current_num_threads());
    let parts = parallel::try_map(columns.chunks(per_task), |columns| {
        let mut x = data.x().as_standard_layout().into_owned();
        let of_column = |&column: &usize| {
            let mut random = seeded(derive_seed(seed, column as u64));
            let (mut values, mut falls) = (x.column(column).to_vec(), Array1::zeros(repeats));
            for fall in &mut falls {
                values.shuffle(&mut random);
                x.column_mut(column).assign(&aview1(&values));
                *fall = intact - score(x.view())?;
            }
            x.column_mut(column).assign(&data.x().column(column));
            Ok(Importance { mean: falls.sum() / repeats as f64, deviation: falls.std(0.0) })
        };
        columns.iter().map(of_column).collect::<Result<Vec<_>>>()
    });
    Ok(parts?.concat())
}
