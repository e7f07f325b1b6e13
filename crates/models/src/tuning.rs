//! A search for parameters, as a learner.

use ndarray::{Array2, ArrayView2};
use serde::{Deserialize, Serialize};
use trafodiag_optim::{BayesianSearch, GridSearch, Point, Search, Space};

use crate::classifier::{Classifier, Learner};
use crate::error::Result;
use crate::scoring::Scoring;
use crate::training::Training;
use crate::validate::cross_validate;

/// A learner that cross-validates the learners that `build` makes from the points of a space, and
/// trains the best on all its rows, like scikit-learn's `GridSearchCV`. Every point gets the same
/// folds. Cross-validating it nests the search, so the score is not flattered by the choice.
///
/// ```
/// use trafodiag_models::optim::Space;
/// use trafodiag_models::{KnnParams, LabelledRows, Tuning};
///
/// let x = ndarray::Array2::from_shape_fn((40, 1), |(row, _)| (row / 4 * 10 + row % 4) as f32);
/// let labels = (0..40).map(|row| ["even", "odd"][row / 4 % 2]);
/// let space = Space::new().values("k", &[1.0, 9.0]);
/// let tuning = Tuning::grid(space, |at| Ok(KnnParams::new(at.real("k")? as usize)));
/// let model = LabelledRows::new(&x, labels)?.train(&tuning, 1)?;
/// assert_eq!(model.best().to_string(), "k = 1");
/// # Ok::<(), trafodiag_models::Error>(())
/// ```
#[derive(Clone)]
pub struct Tuning<F> {
    space: Space,
    /// `None` tries the whole grid.
    evaluations: Option<usize>,
    folds: usize,
    scoring: Scoring,
    build: F,
}

impl<L: Learner, F: Fn(&Point) -> Result<L>> Tuning<F> {
    /// Tries every point of the default [`GridSearch`], by accuracy in five folds.
    pub fn grid(space: Space, build: F) -> Self {
        Self { space, evaluations: None, folds: 5, scoring: Scoring::Accuracy, build }
    }

    /// The same, with a [`BayesianSearch`] of so many evaluations.
    pub fn bayesian(space: Space, evaluations: usize, build: F) -> Self {
        Self { evaluations: Some(evaluations), ..Self::grid(space, build) }
    }

    /// Judges each point in this many folds.
    #[must_use]
    pub fn with_folds(self, folds: usize) -> Self {
        Self { folds, ..self }
    }

    /// Judges each point by this score of its out-of-fold probabilities.
    #[must_use]
    pub fn with_scoring(self, scoring: Scoring) -> Self {
        Self { scoring, ..self }
    }
}

impl<L: Learner + Sync, F: Fn(&Point) -> Result<L> + Sync> Learner for Tuning<F> {
    type Model = Tuned<L::Model>;

    fn train(&self, data: &Training, seed: u64) -> Result<Self::Model> {
        let judge = |at: &Point| {
            cross_validate(&(self.build)(at)?, data, self.folds, seed)?.score(self.scoring)
        };
        let search = search(&self.space, self.evaluations, seed, &judge)?;
        Ok(Tuned { model: (self.build)(&search.best().candidate)?.train(data, seed)?, search })
    }
}

/// Not generic, so that each caller does not compile the searches again.
fn search(
    space: &Space,
    evaluations: Option<usize>,
    seed: u64,
    judge: &(dyn Fn(&Point) -> Result<f64> + Sync),
) -> Result<Search> {
    match evaluations {
        Some(evaluations) => BayesianSearch::new(evaluations).maximise(space, seed, judge),
        None => GridSearch::default().maximise(space, judge),
    }
}

/// The model of the best point of a [`Tuning`], with the search that found it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tuned<M> {
    model: M,
    search: Search,
}

impl<M> Tuned<M> {
    /// The point that the model was trained with.
    pub fn best(&self) -> &Point {
        &self.search.best().candidate
    }

    /// Every point that was tried, with its score. The best of many overstates what new rows will give.
    pub fn search(&self) -> &Search {
        &self.search
    }

    /// The model of the best point.
    pub fn best_model(&self) -> &M {
        &self.model
    }
}

impl<M: Classifier> Classifier for Tuned<M> {
    fn class_count(&self) -> usize {
        self.model.class_count()
    }

    fn feature_count(&self) -> usize {
        self.model.feature_count()
    }

    fn probabilities(&self, x: ArrayView2<f64>) -> Result<Array2<f64>> {
        self.model.probabilities(x)
    }
}
