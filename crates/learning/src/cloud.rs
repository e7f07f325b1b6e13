//! The training windows of one class, and the distance to them.

use ndarray::{Array1, Array2, ArrayView2, azip, s};
use serde::{Deserialize, Serialize};
use trafodiag_diagnosis::{Error, Result};
use trafodiag_models::{Neighbours, quantile};

/// A column's spread counts as at least this share of its spread over all classes (if it has none,
/// of the median column's), so that a column that happens to be constant does not decide alone.
const SPREAD_FLOOR: f64 = 0.1;

/// What is kept of the training windows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    /// The mean distance to so many nearest windows counts, of at most `kept` per class.
    Nearest {
        /// How many neighbours.
        neighbours: usize,
        /// The most windows of a class that are kept.
        kept: usize,
    },
    /// The distance to the class's mean counts. The model then holds no training rows.
    Centre,
}

/// The windows of one class, centred and scaled.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Cloud {
    centre: Array1<f64>,
    spread: Array1<f64>,
    points: Neighbours,
    neighbours: usize,
}

/// The mean and standard deviation of each column's measured values.
pub(crate) fn moments(rows: ArrayView2<'_, f64>) -> (Array1<f64>, Array1<f64>) {
    // Whole rows are added up, since the values of a column lie far apart in memory.
    let [mut counts, mut means, mut squares] = [(); 3].map(|()| Array1::zeros(rows.ncols()));
    for row in rows.rows() {
        azip!((&value in &row, count in &mut counts, sum in &mut means) {
            *count += if value.is_finite() { 1.0 } else { 0.0 };
            *sum += if value.is_finite() { value } else { 0.0 };
        });
    }
    counts.mapv_inplace(|count: f64| count.max(1.0));
    means /= &counts;
    for row in rows.rows() {
        azip!((&value in &row, &mean in &means, sum in &mut squares) {
            *sum += if value.is_finite() { (value - mean) * (value - mean) } else { 0.0 };
        });
    }
    (means, (squares / counts).mapv_into(f64::sqrt))
}

/// Centres and scales rows. A value that was not measured lands on the centre.
pub(crate) fn standardised(
    rows: ArrayView2<'_, f64>,
    centre: &Array1<f64>,
    spread: &Array1<f64>,
) -> Array2<f64> {
    ((&rows - centre) / spread)
        .mapv_into(|value| if value.is_nan() { 0.0 } else { value.clamp(-1e12, 1e12) })
}

impl Cloud {
    pub fn fit(
        rows: ArrayView2<'_, f64>,
        floors: &Array1<f64>,
        memory: Memory,
        standardise: bool,
    ) -> Result<Self> {
        let (centre, mut spread) = moments(rows);
        spread.zip_mut_with(floors, |spread, &floor| {
            *spread = if standardise { spread.max(floor) } else { 1.0 }
        });
        let (points, neighbours) = match memory {
            Memory::Centre => (Array2::zeros((1, rows.ncols())), 1),
            Memory::Nearest { neighbours, kept } => {
                let step = rows.nrows().div_ceil(kept.max(1));
                (standardised(rows.slice(s![..;step, ..]), &centre, &spread), neighbours)
            }
        };
        let neighbours = neighbours.clamp(1, points.nrows());
        Ok(Self { centre, spread, points: Neighbours::new(points.view())?, neighbours })
    }

    pub fn distances(&self, rows: ArrayView2<'_, f64>) -> Result<Vec<f64>> {
        if (self.centre.len(), self.spread.len()) != (rows.ncols(), rows.ncols()) {
            return Err(Error::damaged_model("its training data and its features differ in size"));
        }
        let nearest = self
            .points
            .nearest(standardised(rows, &self.centre, &self.spread).view(), self.neighbours)?;
        let total = |row: ndarray::ArrayView1<'_, trafodiag_models::Neighbour>| {
            row.iter().map(|n| n.distance).sum::<f64>()
        };
        Ok(nearest.rows().into_iter().map(|row| total(row) / self.neighbours as f64).collect())
    }
}

/// The least spread of each column, given its spread over all classes.
pub(crate) fn spread_floors(overall: &Array1<f64>) -> Array1<f64> {
    let mut varying: Vec<f64> = overall.iter().copied().filter(|&spread| spread > 1e-12).collect();
    let typical = if varying.is_empty() { 1.0 } else { quantile(&mut varying, 0.5) };
    overall.mapv(|spread| SPREAD_FLOOR * if spread > 1e-12 { spread } else { typical })
}
