use linfa_linalg::eigh::{EigSort, EighInto};
use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis, s};
use serde::{Deserialize, Serialize};

use crate::check::{self, Validate};
use crate::classifier::argmax;
use crate::error::{Error, Result};
use crate::scale::{Scaler, Scaling};
use crate::training::Training;

/// The work grows with the cube of the number of columns.
const MOST_COLUMNS: usize = 4096;

/// Directions with less of the variance than this are rounding error, as from a repeated column.
const NEGLIGIBLE: f64 = 1e-10;

/// A linear map to fewer columns, found by principal component or linear discriminant analysis.
///
/// Each axis points the way in which its largest weight is positive.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Projection(#[serde(deserialize_with = "check::validated")] Axes);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Axes {
    centre: Vec<f64>,
    /// A row per feature and a column per axis.
    weights: Vec<f64>,
    shares: Vec<f64>,
}

impl Validate for Axes {
    fn validate(&self) -> Result<()> {
        let sized = (1..=self.centre.len()).contains(&self.shares.len())
            && self.centre.len().checked_mul(self.shares.len()) == Some(self.weights.len());
        let finite = check::all_finite(&self.centre) && check::all_finite(&self.weights);
        check::intact(sized && finite, "a projection's axes do not match its features")
    }
}

impl Projection {
    /// Principal component analysis: the `count` perpendicular axes of greatest variance.
    /// Columns are centred but not scaled.
    ///
    /// # Errors
    /// If `x` is empty, not finite or wider than 4,096, or `count` is 0 or more than its width.
    pub fn pca(x: ArrayView2<f64>, count: usize) -> Result<Self> {
        check::table(x)?;
        check_sizes(x.ncols(), count, x.ncols())?;
        let centre = x.sum_axis(Axis(0)) / x.nrows() as f64;
        let centred = &x - &centre;
        if count < x.nrows() && x.nrows() < x.ncols() {
            // The rows' products have the same eigenvalues as the columns', and are far fewer.
            let (variances, mixtures) = eigen(centred.dot(&centred.t()))?;
            if variances[count - 1] > 1e-6 * variances[0] {
                let axes = centred.t().dot(&mixtures.slice(s![.., ..count]))
                    / variances.slice(s![..count]).sqrt();
                return Ok(Self::new(centre, axes, variances, count));
            }
        }
        let (variances, axes) = eigen(centred.t().dot(&centred))?;
        Ok(Self::new(centre, axes, variances, count))
    }

    /// Fisher's linear discriminant analysis: the `count` axes that best part the classes' means,
    /// scaled so that the variance within classes (over N) is 1. Rows count by their weights.
    ///
    /// # Errors
    /// If `count` is 0, or not below the number of classes that occur (two classes have one axis),
    /// or more than the number of independent columns.
    pub fn lda(data: &Training, count: usize) -> Result<Self> {
        let (x, present) = (data.x(), data.present_classes().len());
        check_sizes(x.ncols(), count, x.ncols().min(present - 1))?;
        // Standard scores keep a column in small units from being lost as rounding error.
        let mut within = Scaler::fit(x, Scaling::Standard)?.transform(x)?;
        let per_unit =
            x.std_axis(Axis(0), 0.0).mapv(|spread| if spread > 0.0 { 1.0 / spread } else { 0.0 });
        let (weights, totals) =
            (ArrayView1::from(data.weights()), Array1::from(data.class_totals()));
        let total = totals.sum();

        let means = data.class_means(within.view());
        for ((mut row, &label), weight) in within.outer_iter_mut().zip(data.y()).zip(weights) {
            row -= &means.row(label);
            row *= (weight / total).sqrt();
        }
        let (variances, axes) = eigen(within.t().dot(&within))?;
        let rank = variances.iter().filter(|&&variance| variance > NEGLIGIBLE).count();
        check::at_most("the number of axes", count, rank)?;
        let whitening = &axes.slice(s![.., ..rank]) / &variances.slice(s![..rank]).mapv(f64::sqrt);

        let offsets =
            (&means - totals.dot(&means) / total) * totals.mapv(f64::sqrt).insert_axis(Axis(1));
        let between = offsets.dot(&whitening);
        let (separations, turn) = eigen(between.t().dot(&between))?;
        let axes = whitening.dot(&turn) * per_unit.insert_axis(Axis(1));
        Ok(Self::new(weights.dot(&x) / total, axes, separations, count))
    }

    fn new(
        centre: Array1<f64>,
        mut axes: Array2<f64>,
        variances: Array1<f64>,
        count: usize,
    ) -> Self {
        for mut axis in axes.columns_mut() {
            let sign = axis[argmax(axis.iter().map(|weight| weight.abs()))].signum();
            axis *= sign;
        }
        let total = variances.sum().max(f64::MIN_POSITIVE);
        Self(Axes {
            centre: centre.to_vec(),
            weights: axes.slice(s![.., ..count]).iter().copied().collect(),
            shares: variances.iter().take(count).map(|variance| variance / total).collect(),
        })
    }

    /// Each axis's share of the variance: of the rows for PCA, of the classes' means for LDA.
    pub fn explained_shares(&self) -> &[f64] {
        &self.0.shares
    }

    /// The weights, a row per feature and a column per axis.
    pub fn axes(&self) -> ArrayView2<'_, f64> {
        let Axes { centre, weights, shares } = &self.0;
        ArrayView2::from_shape((centre.len(), shares.len()), weights)
            .expect("checked when made or loaded")
    }

    /// The rows of `x` along the axes.
    ///
    /// # Errors
    /// If `x` has the wrong number of columns, is not finite, or is so large that the result overflows.
    pub fn transform(&self, x: ArrayView2<f64>) -> Result<Array2<f64>> {
        check::input(x, self.0.centre.len())?;
        check::no_overflow((&x - &ArrayView1::from(&self.0.centre)).dot(&self.axes()))
    }
}

fn check_sizes(columns: usize, count: usize, most: usize) -> Result<()> {
    check::at_most("the number of features", columns, MOST_COLUMNS)?;
    check::at_least("the number of axes", count, 1)?;
    check::at_most("the number of axes", count, most)
}

/// The eigenvalues of a scatter matrix, largest first, and its eigenvectors as columns.
fn eigen(scatter: Array2<f64>) -> Result<(Array1<f64>, Array2<f64>)> {
    check::require(scatter.iter().all(|value| value.is_finite()), || {
        "the features' variance overflows: scale them first".into()
    })?;
    let (values, vectors) = scatter.eigh_into().map_err(Error::linfa)?.sort_eig_desc();
    Ok((values.mapv_into(|value| value.max(0.0)), vectors))
}
