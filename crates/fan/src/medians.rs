//! The usual value of each feature.

use ndarray::{ArrayView2, Axis};
use trafodiag_models::quantile;

/// The median of each column, or nothing if there are no rows.
pub(crate) fn medians(rows: ArrayView2<f64>) -> Vec<f64> {
    let columns = rows.axis_iter(Axis(1)).filter(|column| !column.is_empty());
    columns.map(|column| quantile(&mut column.to_vec(), 0.5)).collect()
}
