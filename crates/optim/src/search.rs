use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::parallel;
use crate::space::Point;

/// A candidate and the score that the closure gave it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Trial<T = Point> {
    /// What was tried.
    pub candidate: T,
    /// Its score; higher is better.
    pub score: f64,
}

impl<T> Trial<T> {
    pub(crate) fn new(candidate: T, score: f64) -> crate::error::Result<Self> {
        if !score.is_finite() {
            return Err(Error::invalid("a candidate's score", score, "a finite number"));
        }
        Ok(Self { candidate, score })
    }
}

/// Everything that a search tried: at least one trial.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked<T>")]
pub struct Search<T = Point> {
    trials: Vec<Trial<T>>,
    #[serde(skip_serializing)]
    best: usize,
}

#[derive(Deserialize)]
struct Unchecked<T> {
    trials: Vec<Trial<T>>,
}

impl<T> TryFrom<Unchecked<T>> for Search<T> {
    type Error = Error;

    fn try_from(Unchecked { trials }: Unchecked<T>) -> crate::error::Result<Self> {
        Self::new(trials)
    }
}

impl<T> Search<T> {
    pub(crate) fn new(trials: Vec<Trial<T>>) -> crate::error::Result<Self> {
        let best = (0..trials.len())
            .reduce(|best, next| if trials[next].score > trials[best].score { next } else { best })
            .ok_or_else(|| Error::invalid("search", "no candidates", "at least one"))?;
        Ok(Self { trials, best })
    }

    /// The trial with the highest score; the first of ties.
    pub fn best(&self) -> &Trial<T> {
        &self.trials[self.best]
    }

    /// The best trial, by value.
    pub fn into_best(mut self) -> Trial<T> {
        self.trials.swap_remove(self.best)
    }

    /// Every trial, in the order of the search.
    pub fn trials(&self) -> &[Trial<T>] {
        &self.trials
    }
}

/// Scores every candidate, in parallel.
///
/// # Errors
/// The error of the first candidate that fails or whose score is not finite; also when there are
/// no candidates.
///
/// ```
/// use trafodiag_optim::{Error, best_of};
///
/// let search = best_of(["oak", "willow", "ash"], |name| Ok::<_, Error>(name.len() as f64))?;
/// assert_eq!(search.best().candidate, "willow");
/// # Ok::<(), Error>(())
/// ```
pub fn best_of<T: Send, E: From<Error> + Send>(
    candidates: impl IntoIterator<Item = T>,
    objective: impl Fn(&T) -> Result<f64, E> + Sync,
) -> Result<Search<T>, E> {
    let candidates: Vec<T> = candidates.into_iter().collect();
    let trials = parallel::try_map(candidates.into_iter(), |candidate| {
        let score = objective(&candidate)?;
        Ok::<_, E>(Trial::new(candidate, score)?)
    });
    Ok(Search::new(trials?)?)
}
