use ndarray::{Array2, ArrayView2};

use crate::check;
use crate::error::Result;
use crate::scale::{Scaler, Scaling};

/// Pearson's correlation between every two columns.
///
/// A constant column has correlation 0 with the others and 1 with itself.
///
/// # Errors
/// If `x` is empty or not finite.
pub fn correlations(x: ArrayView2<f64>) -> Result<Array2<f64>> {
    let scores = standard_scores(x)?;
    let mut matrix =
        scores.t().dot(&scores).mapv_into(|sum| (sum / x.nrows() as f64).clamp(-1.0, 1.0));
    matrix.diag_mut().fill(1.0);
    Ok(matrix)
}

/// The numbers of the rows that lie within `sigmas` standard deviations (over N) of the mean in
/// every column. With 3, this is three-sigma outlier removal.
///
/// # Errors
/// If `x` is empty or not finite, or `sigmas` is not positive.
pub fn inliers(x: ArrayView2<f64>, sigmas: f64) -> Result<Vec<usize>> {
    check::positive("the number of standard deviations", sigmas)?;
    let scores = standard_scores(x)?;
    Ok((0..x.nrows())
        .filter(|&row| scores.row(row).iter().all(|score| score.abs() <= sigmas))
        .collect())
}

fn standard_scores(x: ArrayView2<f64>) -> Result<Array2<f64>> {
    Scaler::fit(x, Scaling::Standard)?.transform(x)
}
