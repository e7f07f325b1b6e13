//! Stored rows, and the choice of how to search them.

use linfa_nn::distance::{Distance as _, LInfDist, LpDist};
use linfa_nn::{KdTree, LinearSearch, NearestNeighbour};
use ndarray::{ArcArray2, Array2, ArrayView, ArrayView2, Dimension, s};
use serde::{Deserialize, Deserializer, Serialize};

use super::box_tree::BoxTree;
use super::metric::{Absolute, Distance, Metric, Nearest, Neighbour, Squared};
use super::points::Points;
use super::{box_search, scan, screen};
use crate::check;
use crate::error::{Error, Result};
use crate::parallel;

/// With more features than this, boxes rule out too few rows to repay their cost.
const FEW_FEATURES: usize = 16;
/// So many queries repay a matrix product.
const FEWEST_SCREENED: usize = 4;
/// So many share one pass over the rows.
const MOST_SCREENED: usize = 192;
const QUERIES_PER_TASK: usize = 18;

/// Rows that can be searched for those nearest to a query. The search is exhaustive in effect.
///
/// Rows are kept as `f32` offsets from a typical row, so distances are good to about a millionth of
/// the data's spread.
#[derive(Clone, Debug)]
pub struct Neighbours {
    points: Points,
    shortcut: Shortcut,
}

/// What spares a search from measuring every row.
#[derive(Clone, Debug)]
enum Shortcut {
    /// For few features.
    Boxes(BoxTree),
    /// For many: the squared length of each row.
    Squares(Vec<f32>),
}

impl<'de> Deserialize<'de> for Neighbours {
    fn deserialize<D: Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
        check::validated(from).map(Self::indexing)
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
        check::shape(rows.dim())?;
        Points::new(rows).map(Self::indexing)
    }

    /// As [`new`](Self::new). Wide rows in row-major order are searched where they lie, without a
    /// copy, unless their size or offset would cost precision or speed.
    ///
    /// # Errors
    /// If the table is empty or not finite.
    pub fn from_f32(rows: impl Into<ArcArray2<f32>>) -> Result<Self> {
        Self::sharing(rows.into())
    }

    fn sharing(rows: ArcArray2<f32>) -> Result<Self> {
        check::shape(rows.dim())?;
        if let Some(values) = rows.as_slice().filter(|_| rows.ncols() > FEW_FEATURES) {
            let squares = screen::squared_lengths(values, rows.ncols());
            if let Some(points) = Points::as_given(&rows, &squares) {
                return Ok(Self { points, shortcut: Shortcut::Squares(squares) });
            }
        }
        Self::new(rows.mapv(f64::from).view())
    }

    fn indexing(points: Points) -> Self {
        let shortcut = match points.features() {
            ..=FEW_FEATURES => Shortcut::Boxes(BoxTree::new(&points)),
            features => Shortcut::Squares(screen::squared_lengths(points.values(), features)),
        };
        Self { points, shortcut }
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
            Distance::Chebyshev => {
                self.search_with_linfa(&placed, k, Exponent(None), &mut found)?
            }
            Distance::Minkowski(p) => {
                self.search_with_linfa(&placed, k, Exponent(Some(p)), &mut found)?
            }
        }
        found.iter_mut().for_each(|neighbour| neighbour.distance *= self.points.unit());
        Ok(Array2::from_shape_vec((queries.nrows(), k), found).expect("k for each query"))
    }

    pub(super) fn check_search(&self, k: usize, distance: Distance) -> Result<()> {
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
        let is_screened =
            euclidean && self.feature_count() > FEW_FEATURES && found.len() >= FEWEST_SCREENED * k;
        let per_task = if is_screened { MOST_SCREENED } else { QUERIES_PER_TASK };
        let tasks = queries.chunks(per_task * self.feature_count());
        parallel::for_each(tasks.zip(found.chunks_mut(per_task * k)), |(queries, found)| {
            let mut keys = vec![Nearest::NONE; found.len()];
            match &self.shortcut {
                Shortcut::Boxes(tree) => box_search::search::<M>(tree, queries, k, &mut keys),
                Shortcut::Squares(squares) if is_screened => {
                    screen::search(&self.points, squares, queries, k, &mut keys)
                }
                Shortcut::Squares(_) => scan::search::<M>(&self.points, queries, k, &mut keys),
            }
            found
                .iter_mut()
                .zip(keys)
                .for_each(|(neighbour, key)| *neighbour = Nearest::unpack::<M>(key));
        });
    }

    /// linfa's index borrows its rows and cannot be saved, so it is built for each search.
    fn search_with_linfa(
        &self,
        queries: &[f32],
        k: usize,
        metric: Exponent,
        found: &mut [Neighbour],
    ) -> Result<()> {
        let features = self.feature_count();
        let widen = |values: &[f32]| {
            Array2::from_shape_fn((values.len() / features, features), |(row, feature)| {
                f64::from(values[row * features + feature])
            })
        };
        let (rows, queries) = (widen(self.points.values()), widen(queries));
        let index = match self.shortcut {
            Shortcut::Boxes(_) => KdTree.from_batch(&rows, metric),
            Shortcut::Squares(_) => LinearSearch.from_batch(&rows, metric),
        };
        let index = index.map_err(Error::linfa)?;
        let outcome = parallel::try_map(found.chunks_mut(k).enumerate(), |(query, found)| {
            let query = queries.slice(s![query, ..]);
            let nearest = index.k_nearest(query, k).map_err(Error::linfa)?;
            for (neighbour, (row, index)) in found.iter_mut().zip(nearest) {
                *neighbour = Neighbour { index, distance: metric.distance(row, query) };
            }
            Ok(())
        });
        outcome.map(drop)
    }
}

/// The Minkowski distance with this exponent, or else the Chebyshev distance. With one type for both,
/// linfa's indices are compiled once.
#[derive(Clone, Copy)]
struct Exponent(Option<f64>);

impl linfa_nn::distance::Distance<f64> for Exponent {
    fn distance<D: Dimension>(&self, a: ArrayView<f64, D>, b: ArrayView<f64, D>) -> f64 {
        match self.0 {
            Some(p) => LpDist(p).distance(a, b),
            None => LInfDist.distance(a, b),
        }
    }
}
