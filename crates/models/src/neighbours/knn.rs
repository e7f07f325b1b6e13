use ndarray::{ArcArray2, Array2, ArrayView2};
use serde::{Deserialize, Serialize};

use super::index::Neighbours;
use super::metric::Distance;
use crate::check::{self, Validate};
use crate::classifier::{Classifier, Learner};
use crate::error::Result;
use crate::math::{normalise, pick_rows};
use crate::training::Training;

/// The vote of the `k` nearest training rows, each with its weight. The default is the thermal
/// paper's: five, by Euclidean distance.
///
/// linfa's `fit` on an `ArcArray2<f32>` shares wide rows and copies nothing: see
/// [`Neighbours::from_f32`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KnnParams {
    /// The number of rows that vote; at most the number of training rows.
    pub k: usize,
    /// How nearness is measured.
    pub distance: Distance,
}

impl Default for KnnParams {
    fn default() -> Self {
        Self::new(5)
    }
}

impl KnnParams {
    /// The `k` nearest by Euclidean distance.
    pub fn new(k: usize) -> Self {
        Self { k, distance: Distance::Euclidean }
    }

    /// As `train` with equal weights, on rows that [`Neighbours::from_f32`] may keep as they are.
    pub(crate) fn train_on_f32(
        &self,
        x: ArcArray2<f32>,
        y: &[usize],
        classes: usize,
    ) -> Result<Knn> {
        let rows = Neighbours::from_f32(x)?;
        check::count("labels", y.len(), rows.row_count())?;
        check::labels(y, classes)?;
        self.with_voters(rows, y.iter().map(|&label| (label, 1.0)).collect(), classes)
    }

    fn with_voters(
        &self,
        rows: Neighbours,
        votes: Vec<(usize, f32)>,
        classes: usize,
    ) -> Result<Knn> {
        rows.check_search(self.k, self.distance)?;
        Ok(Knn(Voters { k: self.k, distance: self.distance, classes, rows, votes }))
    }
}

/// A fitted nearest-neighbour classifier, which holds its training rows.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Knn(#[serde(deserialize_with = "check::validated")] Voters);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Voters {
    k: usize,
    distance: Distance,
    classes: usize,
    rows: Neighbours,
    /// The label and the weight of each row.
    votes: Vec<(usize, f32)>,
}

impl Validate for Voters {
    fn validate(&self) -> Result<()> {
        check::saved_classes(self.classes)?;
        self.rows.check_search(self.k, self.distance)?;
        let known = self.votes.iter().all(|&(label, weight)| label < self.classes && weight > 0.0);
        check::intact(
            known && self.votes.len() == self.rows.row_count(),
            "the labels do not match the rows",
        )
    }
}

impl Learner for KnnParams {
    type Model = Knn;

    fn train(&self, data: &Training, _seed: u64) -> Result<Knn> {
        let used = data.weighted_rows();
        let rows = if used.len() == data.y().len() {
            Neighbours::new(data.x())?
        } else {
            Neighbours::new(pick_rows(data.x(), &used).view())?
        };
        let vote =
            |&row: &usize| (data.y()[row], (data.weights()[row] as f32).max(f32::MIN_POSITIVE));
        self.with_voters(rows, used.iter().map(vote).collect(), data.class_count())
    }
}

impl Classifier for Knn {
    fn class_count(&self) -> usize {
        self.0.classes
    }

    fn feature_count(&self) -> usize {
        self.0.rows.feature_count()
    }

    fn probabilities(&self, x: ArrayView2<f64>) -> Result<Array2<f64>> {
        let Voters { k, distance, classes, rows, votes } = &self.0;
        let (found, mut shares) =
            (rows.nearest_by(x, *k, *distance)?, vec![0.0; x.nrows() * classes]);
        let found = found.as_slice().expect("the neighbours are listed query by query");
        for (neighbours, shares) in found.chunks(*k).zip(shares.chunks_mut(*classes)) {
            for neighbour in neighbours {
                let (label, weight) = votes[neighbour.index];
                shares[label] += f64::from(weight);
            }
        }
        let shares =
            Array2::from_shape_vec((x.nrows(), *classes), shares).expect("one for each class");
        normalise(shares)
    }
}
