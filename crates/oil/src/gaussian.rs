//! A multivariate normal distribution, fitted to and conditioned on rows with gaps (NaN).

use std::collections::BTreeMap;

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis};

/// The fit stops when no covariance of the standardised columns moves by more than this.
const TOLERANCE: f64 = 1e-7;
const MOST_ROUNDS: usize = 500;

/// Rows of uncorrelated values added to the data, so that a rare test earns its weight.
const PRIOR_ROWS: f64 = 5.0;

/// Which columns are known: bit `i` for column `i`.
pub(crate) type Pattern = u32;

pub(crate) fn pattern_of(row: impl IntoIterator<Item = f64>) -> Pattern {
    row.into_iter()
        .enumerate()
        .fold(0, |known, (i, value)| known | Pattern::from(!value.is_nan()) << i)
}

pub(crate) fn is_known(pattern: Pattern, column: usize) -> bool {
    pattern >> column & 1 == 1
}

/// The mean and covariance of at most 32 columns.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Gaussian {
    pub mean: Array1<f64>,
    pub covariance: Array2<f64>,
}

/// Every column as a linear function of the known ones.
pub(crate) struct Conditional {
    /// The expected deviations from the mean are `slopes` times the known deviations.
    pub slopes: Array2<f64>,
    /// What is left of the covariance.
    pub covariance: Array2<f64>,
}

/// The sums over the rows that share one pattern, with zero in the gaps.
struct Sums {
    rows: f64,
    values: Array1<f64>,
    products: Array2<f64>,
}

impl Gaussian {
    /// Expectation-maximisation. Every column must hold two different values.
    pub fn fit(rows: ArrayView2<f64>) -> Self {
        let width = rows.ncols();
        let (centre, spread): (Vec<f64>, Vec<f64>) =
            rows.columns().into_iter().map(centre_and_spread).unzip();
        let (centre, spread) = (Array1::from(centre), Array1::from(spread));
        let patterns = sums_by_pattern(((&rows - &centre) / &spread).view());
        let count = rows.nrows() as f64;

        let mut fit = Self { mean: Array1::zeros(width), covariance: Array2::eye(width) };
        for _ in 0..MOST_ROUNDS {
            let mut shift = Array1::zeros(width);
            let mut scatter = Array2::eye(width) * PRIOR_ROWS;
            for (&pattern, sums) in &patterns {
                let given = fit.given(pattern);
                let deviations = &sums.values - &(&fit.mean * sums.rows);
                let products =
                    &sums.products - outer(&sums.values, &fit.mean) - outer(&fit.mean, &deviations);
                shift += &(given.slopes.dot(&deviations) / count);
                scatter += &(given.slopes.dot(&products).dot(&given.slopes.t())
                    + given.covariance * sums.rows);
            }
            let scatter = (&scatter + &scatter.t()) / 2.0;
            let covariance = (scatter - outer(&shift, &shift) * count) / (count + PRIOR_ROWS);
            let moved =
                (&covariance - &fit.covariance).fold(0.0_f64, |most, step| most.max(step.abs()));
            fit = Self { mean: fit.mean + shift, covariance };
            if moved < TOLERANCE {
                break;
            }
        }
        Self {
            mean: fit.mean * &spread + centre,
            covariance: fit.covariance * outer(&spread, &spread),
        }
    }

    /// Conditions on the columns in `known`, one after another.
    pub fn given(&self, known: Pattern) -> Conditional {
        let width = self.mean.len();
        let mut slopes = Array2::zeros((width, width));
        let mut covariance = self.covariance.clone();
        for column in (0..width).filter(|&column| is_known(known, column)) {
            let shared = covariance.column(column).to_owned();
            let gain = &shared / shared[column];
            // The news in this column is its value less what the earlier ones predicted of it.
            let mut news = -slopes.row(column).to_owned();
            news[column] += 1.0;
            slopes += &outer(&gain, &news);
            covariance -= &outer(&gain, &shared);
        }
        Conditional { slopes, covariance }
    }

    /// Whether the numbers are finite and the covariance is symmetric and positive definite.
    pub fn is_sound(&self) -> bool {
        let width = self.mean.len();
        let moderate = |value: &f64| value.abs() < 1e9;
        width <= Pattern::BITS as usize
            && self.covariance.dim() == (width, width)
            && self.mean.iter().chain(&self.covariance).all(moderate)
            && self.covariance == self.covariance.t()
            && (0..width).all(|i| self.given((1 << i) - 1).covariance[[i, i]] > 1e-12)
    }
}

/// The mean and standard deviation of the values that are there.
pub(crate) fn centre_and_spread(column: ArrayView1<f64>) -> (f64, f64) {
    let values: Array1<f64> = column.iter().copied().filter(|value| !value.is_nan()).collect();
    values.mean().map_or((0.0, 0.0), |mean| (mean, values.std(0.0)))
}

fn sums_by_pattern(rows: ArrayView2<f64>) -> BTreeMap<Pattern, Sums> {
    let mut members: BTreeMap<Pattern, Vec<usize>> = BTreeMap::new();
    for (index, row) in rows.outer_iter().enumerate() {
        members.entry(pattern_of(row.iter().copied())).or_default().push(index);
    }
    let sums = members.into_iter().map(|(pattern, members)| {
        let rows = rows
            .select(Axis(0), &members)
            .mapv_into(|value| if value.is_nan() { 0.0 } else { value });
        (
            pattern,
            Sums {
                rows: members.len() as f64,
                values: rows.sum_axis(Axis(0)),
                products: rows.t().dot(&rows),
            },
        )
    });
    sums.collect()
}

fn outer(left: &Array1<f64>, right: &Array1<f64>) -> Array2<f64> {
    Array2::from_shape_fn((left.len(), right.len()), |(i, j)| left[i] * right[j])
}

#[cfg(test)]
mod tests {
    use ndarray::array;
    use rand::{Rng, SeedableRng};
    use rand_distr::StandardNormal;
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    #[test]
    fn conditioning_matches_the_closed_form() {
        let covariance = array![[4.0, 2.0, 1.0], [2.0, 3.0, 1.0], [1.0, 1.0, 2.0]];
        let given = Gaussian { mean: Array1::zeros(3), covariance }.given(0b110);
        // [2 1] times the inverse of [[3 1] [1 2]] is [0.6 0.2], and 4 - 1.4 is left.
        let found = [given.slopes[[0, 1]], given.slopes[[0, 2]], given.covariance[[0, 0]]];
        for (found, expected) in found.into_iter().zip([0.6, 0.2, 2.6]) {
            assert!((found - expected).abs() < 1e-12, "{found} against {expected}");
        }
    }

    #[test]
    fn a_test_that_is_done_only_on_poor_samples_does_not_bias_the_fit() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut rows = Array2::zeros((20_000, 2));
        for mut row in rows.outer_iter_mut() {
            let (first, noise): (f64, f64) =
                (rng.sample(StandardNormal), rng.sample(StandardNormal));
            row[0] = first;
            row[1] = if first < 0.0 { 5.0 + 2.0 * first + noise } else { f64::NAN };
        }
        let fit = Gaussian::fit(rows.view());
        assert!(fit.is_sound());
        assert!((fit.mean[1] - 5.0).abs() < 0.06, "{fit:?}");
        assert!((fit.covariance[[0, 1]] - 2.0).abs() < 0.08, "{fit:?}");
    }
}
