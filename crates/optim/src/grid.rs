use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::search::{Search, best_of};
use crate::space::{Domain, Point, Space};

/// More combinations than this are a slip rather than a plan.
const MOST_POINTS: usize = 1_000_000;

/// Tries every combination of the parameters' values, in parallel.
///
/// ```
/// use trafodiag_optim::{Error, GridSearch, Space};
///
/// let space = Space::new().values("c", &[0.1, 1.0, 10.0]).integer("depth", 1, 4);
/// let search = GridSearch::default().maximise(&space, |point| {
///     Ok::<_, Error>(f64::from(point.integer::<u8>("depth")?) - point.real("c")?)
/// })?;
/// assert_eq!(search.trials().len(), 12);
/// assert_eq!(search.best().candidate.to_string(), "c = 0.1, depth = 4");
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GridSearch {
    /// How many evenly spread values, ends included, stand for a real, logarithmic or integer
    /// range: at least 2, by default 5. Listed values and categories are all tried.
    pub steps: usize,
}

impl Default for GridSearch {
    fn default() -> Self {
        Self { steps: 5 }
    }
}

impl GridSearch {
    /// Scores the whole grid. The last parameter varies fastest, and the first of ties wins.
    ///
    /// # Errors
    /// When the space is not valid, the grid has over a million points, or `objective` fails.
    pub fn maximise<E: From<Error> + Send>(
        &self,
        space: &Space,
        objective: impl Fn(&Point) -> Result<f64, E> + Sync,
    ) -> Result<Search, E> {
        best_of(self.points(space)?, objective)
    }

    fn points(&self, space: &Space) -> crate::error::Result<Vec<Point>> {
        space.check()?;
        if self.steps < 2 {
            return Err(Error::invalid("grid steps", self.steps, "at least 2"));
        }
        let sizes: Vec<usize> = space.domains().map(|domain| self.size(domain)).collect();
        let count: f64 = sizes.iter().map(|&size| size as f64).product();
        if count > MOST_POINTS as f64 {
            let needed = format!("at most {MOST_POINTS}");
            return Err(Error::invalid("grid", format!("{count} points"), needed));
        }
        let point = |mut index: usize| {
            let mut position = vec![0.0; sizes.len()];
            for (unit, &size) in position.iter_mut().zip(&sizes).rev() {
                *unit = (index % size) as f64 / (size - 1).max(1) as f64;
                index /= size;
            }
            space.point(&position)
        };
        Ok((0..count as usize).map(point).collect())
    }

    fn size(&self, domain: &Domain) -> usize {
        match (domain, domain.cells()) {
            (Domain::Values(_) | Domain::Categorical(_), Some(cells)) => cells as usize,
            (_, Some(cells)) => cells.min(self.steps as u64) as usize,
            (_, None) => self.steps,
        }
    }
}
