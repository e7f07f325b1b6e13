//! Finds healthy examples that are unlike the rest. One fault among the references would make
//! every later fault of its kind familiar.

use ndarray::{Array1, Array2, ArrayView2, Axis, s};
use trafodiag_diagnosis::Result;
use trafodiag_models::Neighbours;

use crate::cloud::{moments, spread_floors, standardised};
use crate::pooling::Pooling;

/// Among fewer examples there is no saying which is the odd one.
const FEWEST_EXAMPLES: usize = 4;
/// An example with so many like it shows a condition of its own, such as another speed.
const MOST_COMPANIONS: usize = 4;
/// A smaller set needs one companion for every so many examples.
const EXAMPLES_PER_COMPANION: usize = 5;
/// An odd example is so many times as far from its companions as the median example is from its own.
const TIMES_THE_USUAL: f64 = 2.5;
/// It is also so many times as far as the next one, since the tail of a wide spread is not odd.
const TIMES_THE_NEXT: f64 = 1.3;
/// The most examples that are searched for companions, which keeps the work linear.
const MOST_SEARCHED: usize = 2000;

/// How examples are compared.
pub(crate) struct Comparison {
    /// Whether each column is divided by its spread.
    pub standardise: bool,
    /// The distance by which healthy days may differ, or 0 for a kind that has no such figure.
    pub day_to_day: f64,
    pub pooling: Pooling,
}

impl Comparison {
    /// The odd ones among `examples`, each of which is one or more rows of features.
    pub fn odd_ones(&self, examples: &[Array2<f64>]) -> Result<Vec<usize>> {
        let count = examples.len();
        if count < FEWEST_EXAMPLES {
            return Ok(Vec::new());
        }
        let mut means = Array2::zeros((count, examples[0].ncols()));
        for (mut mean, rows) in means.rows_mut().into_iter().zip(examples) {
            mean.assign(&moments(rows.view()).0);
        }
        let (centre, spread) = self.scale(means.view());
        let step = count.div_ceil(MOST_SEARCHED);
        let searched = standardised(means.slice(s![..;step, ..]), &centre, &spread);
        let companions = (count / EXAMPLES_PER_COMPANION).clamp(1, MOST_COMPANIONS);
        let searched = Neighbours::new(searched.view())?;
        let distance = |(example, rows): (usize, &Array2<f64>)| -> Result<f64> {
            let rows = standardised(rows.view(), &centre, &spread);
            let nearest = searched.nearest(rows.view(), companions + 1)?;
            let to_last_companion = |window: usize| {
                let others = nearest.row(window).into_iter().filter(|n| n.index * step != example);
                others.take(companions).last().map_or(0.0, |neighbour| neighbour.distance)
            };
            Ok(self
                .pooling
                .worst_that_lasts(&Vec::from_iter((0..rows.nrows()).map(to_last_companion))))
        };
        let distances = examples.iter().enumerate().map(distance).collect::<Result<Vec<_>>>()?;
        let mut sorted = distances.clone();
        sorted.sort_by(f64::total_cmp);
        let limit = self.limit(sorted[count / 2]);
        // At most a quarter can be odd. A set in which more are is merely varied.
        let candidates = sorted[count - count / FEWEST_EXAMPLES - 1..].windows(2);
        let nearest_odd = candidates
            .map(|pair| (pair[0], pair[1]))
            .find(|&(next, far)| {
                far > limit && far > (TIMES_THE_NEXT * next).min(TIMES_THE_USUAL * limit)
            })
            .map_or(f64::INFINITY, |(_, far)| far);
        Ok((0..count).filter(|&example| distances[example] >= nearest_odd).collect())
    }

    /// The distance beyond which an example can be odd, given the `usual` one.
    fn limit(&self, usual: f64) -> f64 {
        let limit = TIMES_THE_USUAL * usual;
        if self.day_to_day.is_nan() || self.day_to_day <= 0.0 {
            return limit;
        }
        // However alike the rest are, what is well within the difference between days is not odd.
        // What is well beyond it need not stand out so far.
        limit.clamp(0.5 * self.day_to_day, (1.5 * self.day_to_day).max(1.8 * usual))
    }

    /// The centre and spread of the three quarters of the rows that lie nearest the middle, so that
    /// the odd ones do not set the scale by which they are judged.
    fn scale(&self, rows: ArrayView2<'_, f64>) -> (Array1<f64>, Array1<f64>) {
        let (centre, overall) = moments(rows);
        if !self.standardise {
            return (centre, Array1::ones(rows.ncols()));
        }
        let floors = spread_floors(&overall);
        let scaled = standardised(rows, &centre, &(&overall + &floors));
        let sizes = scaled.map_axis(Axis(1), |row| row.dot(&row));
        let mut core: Vec<usize> = (0..rows.nrows()).collect();
        core.sort_by(|&a, &b| sizes[a].total_cmp(&sizes[b]));
        core.truncate(rows.nrows() - rows.nrows() / FEWEST_EXAMPLES);
        let (centre, mut spread) = moments(rows.select(Axis(0), &core).view());
        spread.zip_mut_with(&floors, |spread, &floor| *spread = spread.max(floor));
        (centre, spread)
    }
}
