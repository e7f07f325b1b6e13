//! Nearest-neighbour search: a tree of boxes in few dimensions, and a screened scan in many.

mod box_tree;
mod coarse;
mod knn;
mod metric;
mod points;
mod scan;

use linfa_nn::distance::{LInfDist, LpDist};
use linfa_nn::{CommonNearestNeighbour, NearestNeighbour};
use ndarray::{Array2, ArrayView2, s};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Error, Result, check};
use box_tree::BoxTree;
pub use knn::{Knn, KnnParams};
pub use metric::Distance;
use metric::{Absolute, Metric, Nearest, Squared};
use points::Points;

/// With more features than this, boxes rule out too few rows to repay their cost.
const FEW_FEATURES: usize = 16;
/// So many queries repay rounding the rows.
const FEWEST_SCREENED: usize = 4;
/// So many share one rounding, unless the rows are fewer still and so cheap to round again.
const MOST_SCREENED: usize = 192;
const QUERIES_PER_TASK: usize = 18;

/// One of the rows nearest to a query.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Neighbour {
    /// Its row number.
    pub index: usize,
    /// Its distance from the query, in the units of the features.
    pub distance: f64,
}

/// Rows that can be searched for those nearest to a query. The search is exhaustive in effect.
///
/// Rows are kept as `f32` offsets from a typical row, so distances are good to about a millionth of
/// the data's spread.
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "Saved")]
pub struct Neighbours {
    points: Points,
    /// Only for few features.
    boxes: Option<BoxTree>,
}

#[derive(Deserialize)]
#[serde(transparent)]
struct Saved(#[serde(deserialize_with = "check::validated")] Points);

impl From<Saved> for Neighbours {
    fn from(Saved(points): Saved) -> Self {
        Self { boxes: (points.features() <= FEW_FEATURES).then(|| BoxTree::new(&points)), points }
    }
}

impl Serialize for Neighbours {
    fn serialize<S: serde::Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
        self.points.serialize(to)
    }
}

impl Neighbours {
    /// Stores and indexes a copy of `rows`.
    ///
    /// # Errors
    /// If the table is empty or not finite.
    pub fn new(rows: ArrayView2<f64>) -> Result<Self> {
        check::shape(rows)?;
        Ok(Saved(Points::new(rows)?).into())
    }

    /// The number of stored rows.
    pub fn row_count(&self) -> usize {
        self.points.len()
    }

    /// The number of features in a row.
    pub fn feature_count(&self) -> usize {
        self.points.features()
    }

    /// For each query, the `k` nearest rows by Euclidean distance: nearest first, and the earlier
    /// of rows that tie.
    ///
    /// # Errors
    /// If `k` is 0 or above the number of rows, or the queries have the wrong width or are not finite.
    pub fn nearest(&self, queries: ArrayView2<f64>, k: usize) -> Result<Array2<Neighbour>> {
        self.nearest_by(queries, k, Distance::Euclidean)
    }

    /// As [`nearest`](Self::nearest), by any distance.
    ///
    /// # Errors
    /// Also if a Minkowski exponent is out of range.
    pub fn nearest_by(
        &self,
        queries: ArrayView2<f64>,
        k: usize,
        distance: Distance,
    ) -> Result<Array2<Neighbour>> {
        self.check_search(k, distance)?;
        check::count("features", queries.ncols(), self.feature_count())?;
        let placed = self.points.place(queries)?;
        let mut found = vec![Neighbour::default(); queries.nrows() * k];
        match distance {
            Distance::Euclidean => self.search::<Squared>(&placed, k, true, &mut found),
            Distance::Manhattan => self.search::<Absolute>(&placed, k, false, &mut found),
            Distance::Chebyshev => self.search_with_linfa(&placed, k, LInfDist, &mut found)?,
            Distance::Minkowski(p) => self.search_with_linfa(&placed, k, LpDist(p), &mut found)?,
        }
        found.iter_mut().for_each(|neighbour| neighbour.distance *= self.points.unit());
        Ok(Array2::from_shape_vec((queries.nrows(), k), found).expect("k for each query"))
    }

    fn check_search(&self, k: usize, distance: Distance) -> Result<()> {
        check::at_least("k", k, 1)?;
        let rows = self.row_count();
        check::require(k <= rows, || format!("k is {k}, but there are only {rows} training rows"))?;
        distance.check()
    }

    fn search<M: Metric>(
        &self,
        queries: &[f32],
        k: usize,
        euclidean: bool,
        found: &mut [Neighbour],
    ) {
        let is_screened = euclidean && self.boxes.is_none() && found.len() >= FEWEST_SCREENED * k;
        let most = if is_screened { MOST_SCREENED.min(self.row_count()) } else { 0 };
        let per_task = QUERIES_PER_TASK.max(most);
        let tasks = queries.par_chunks(per_task * self.feature_count());
        tasks.zip(found.par_chunks_mut(per_task * k)).for_each(|(queries, found)| {
            let mut keys = vec![Nearest::NONE; found.len()];
            match &self.boxes {
                Some(tree) => box_tree::search::<M>(tree, queries, k, &mut keys),
                None if is_screened => scan::search_screened(&self.points, queries, k, &mut keys),
                None => scan::search::<M>(&self.points, queries, k, &mut keys),
            }
            found
                .iter_mut()
                .zip(keys)
                .for_each(|(neighbour, key)| *neighbour = Nearest::unpack::<M>(key));
        });
    }

    /// linfa's index borrows its rows and cannot be saved, so it is built for each search.
    fn search_with_linfa<D>(
        &self,
        queries: &[f32],
        k: usize,
        metric: D,
        found: &mut [Neighbour],
    ) -> Result<()>
    where
        D: linfa_nn::distance::Distance<f64>,
    {
        let features = self.feature_count();
        let widen = |values: &[f32]| {
            Array2::from_shape_fn((values.len() / features, features), |(row, feature)| {
                f64::from(values[row * features + feature])
            })
        };
        let (rows, queries) = (widen(self.points.values()), widen(queries));
        let kind = match self.boxes {
            Some(_) => CommonNearestNeighbour::KdTree,
            None => CommonNearestNeighbour::LinearSearch,
        };
        let index = kind.from_batch(&rows, metric.clone()).map_err(Error::linfa)?;
        found.par_chunks_mut(k).enumerate().try_for_each(|(query, found)| {
            let query = queries.slice(s![query, ..]);
            let nearest = index.k_nearest(query, k).map_err(Error::linfa)?;
            for (neighbour, (row, index)) in found.iter_mut().zip(nearest) {
                *neighbour = Neighbour { index, distance: metric.distance(row, query) };
            }
            Ok(())
        })
    }
}
