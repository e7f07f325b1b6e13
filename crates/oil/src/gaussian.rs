//! A multivariate normal distribution, fitted to and conditioned on rows with gaps (NaN).

use std::collections::BTreeMap;

use ndarray::{Array1, Array2};

const MOST_ROUNDS: usize = 500;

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

fn known_columns(mut left: Pattern) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let column = left.trailing_zeros() as usize;
        left &= left.checked_sub(1)?;
        Some(column)
    })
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

/// All that a fit needs of any number of rows.
#[derive(Default)]
pub(crate) struct Tally(BTreeMap<Pattern, Sums>);

impl Tally {
    /// Adds a row, of which only the `known` columns are looked at.
    pub fn add(&mut self, row: &[f64], known: Pattern) {
        let width = row.len();
        let sums = self.0.entry(known).or_insert_with(|| Sums {
            rows: 0.0,
            values: Array1::zeros(width),
            products: Array2::zeros((width, width)),
        });
        sums.rows += 1.0;
        for i in known_columns(known) {
            sums.values[i] += row[i];
            known_columns(known).for_each(|j| sums.products[[i, j]] += row[i] * row[j]);
        }
    }

    /// How many values a column has, their mean and their variance.
    pub fn column(&self, column: usize) -> (usize, f64, f64) {
        let having = || self.0.iter().filter(|(known, _)| is_known(**known, column));
        let total = |part: &dyn Fn(&Sums) -> f64| having().map(|(_, sums)| part(sums)).sum::<f64>();
        let count = total(&|sums| sums.rows);
        let mean = total(&|sums| sums.values[column]) / count.max(1.0);
        let square = total(&|sums| sums.products[[column, column]]) / count.max(1.0);
        (count as usize, mean, square - mean * mean)
    }

    /// The sums of these columns alone.
    fn select(&self, columns: &[usize]) -> Vec<(Pattern, Sums)> {
        let select = |(&known, sums): (&Pattern, &Sums)| {
            let bits = columns.iter().enumerate();
            let values = vector(columns.len(), &|i| sums.values[columns[i]]);
            let products = matrix(columns.len(), &|i, j| sums.products[[columns[i], columns[j]]]);
            (
                bits.map(|(bit, &column)| Pattern::from(is_known(known, column)) << bit).sum(),
                Sums { rows: sums.rows, values, products },
            )
        };
        self.0.iter().map(select).collect()
    }
}

/// How a fit holds to what was believed before it.
pub(crate) struct Belief {
    /// The rows that the earlier mean counts for.
    pub mean_rows: f64,
    /// The rows that the earlier covariance counts for, so that a rare test earns its weight.
    pub covariance_rows: f64,
    /// The fit stops when no correlation moves by more than this.
    pub tolerance: f64,
}

impl Gaussian {
    /// This distribution after seeing these `columns` of the rows, by expectation-maximisation.
    pub fn updated(&self, tally: &Tally, columns: &[usize], belief: &Belief) -> Self {
        let patterns = tally.select(columns);
        let rows: f64 = patterns.iter().map(|(_, sums)| sums.rows).sum();
        let (width, count) = (columns.len(), rows + belief.mean_rows);
        let total = |term: &dyn Fn(usize) -> f64| (0..width).map(term).sum::<f64>();
        let spread = vector(width, &|i| self.covariance[[i, i]].sqrt());
        let mut fit = self.clone();
        for _ in 0..MOST_ROUNDS {
            let mean = &fit.mean;
            let drift = vector(width, &|i| self.mean[i] - mean[i]);
            let mut shift = vector(width, &|i| drift[i] * belief.mean_rows / count);
            let mut scatter = matrix(width, &|i, j| {
                self.covariance[[i, j]] * belief.covariance_rows
                    + drift[i] * drift[j] * belief.mean_rows
            });
            for (pattern, Sums { rows, values, products }) in &patterns {
                let Conditional { slopes, covariance } = fit.given(*pattern);
                let deviations = vector(width, &|i| values[i] - mean[i] * rows);
                let centred = matrix(width, &|i, j| {
                    products[[i, j]] - values[i] * mean[j] - mean[i] * deviations[j]
                });
                // The expected products of all columns are slopes × centred × slopes transposed.
                let half = matrix(width, &|i, j| total(&|k| slopes[[i, k]] * centred[[k, j]]));
                for i in 0..width {
                    shift[i] += total(&|k| slopes[[i, k]] * deviations[k]) / count;
                    for j in 0..width {
                        scatter[[i, j]] +=
                            total(&|k| half[[i, k]] * slopes[[j, k]]) + covariance[[i, j]] * rows;
                    }
                }
            }
            let covariance = matrix(width, &|i, j| {
                let symmetric = (scatter[[i, j]] + scatter[[j, i]]) / 2.0;
                (symmetric - shift[i] * shift[j] * count) / (rows + belief.covariance_rows)
            });
            let step = |i: usize, j: usize| {
                (covariance[[i, j]] - fit.covariance[[i, j]]) / (spread[i] * spread[j])
            };
            let has_settled =
                (0..width).all(|i| (0..width).all(|j| step(i, j).abs() < belief.tolerance));
            fit = Self { mean: vector(width, &|i| mean[i] + shift[i]), covariance };
            if has_settled {
                break;
            }
        }
        fit
    }

    /// Conditions on the columns in `known`, one after another.
    pub fn given(&self, known: Pattern) -> Conditional {
        let width = self.mean.len();
        let mut slopes = Array2::zeros((width, width));
        let mut covariance = self.covariance.clone();
        for column in known_columns(known) {
            let shared = vector(width, &|i| covariance[[i, column]]);
            // The news in this column is its value less what the earlier ones predicted of it.
            let news = vector(width, &|j| f64::from(j == column) - slopes[[column, j]]);
            for i in 0..width {
                let gain = shared[i] / shared[column];
                for j in 0..width {
                    slopes[[i, j]] += gain * news[j];
                    covariance[[i, j]] -= gain * shared[j];
                }
            }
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
            && (0..width)
                .all(|i| (0..i).all(|j| self.covariance[[i, j]] == self.covariance[[j, i]]))
            && (0..width).all(|i| self.given((1 << i) - 1).covariance[[i, i]] > 1e-12)
    }
}

// The arrays are tiny, and each of ndarray's operators takes long to compile, so these two serve.
pub(crate) fn vector(width: usize, value: &dyn Fn(usize) -> f64) -> Array1<f64> {
    (0..width).map(value).collect()
}

pub(crate) fn matrix(width: usize, value: &dyn Fn(usize, usize) -> f64) -> Array2<f64> {
    Array2::from_shape_fn((width, width), |(i, j)| value(i, j))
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
        let mut tally = Tally::default();
        for _ in 0..20_000 {
            let (first, noise): (f64, f64) =
                (rng.sample(StandardNormal), rng.sample(StandardNormal));
            tally.add(&[first, 5.0 + 2.0 * first + noise], if first < 0.0 { 0b11 } else { 0b01 });
        }
        let belief = Belief { mean_rows: 0.0, covariance_rows: 5.0, tolerance: 1e-7 };
        let start = Gaussian { mean: Array1::zeros(2), covariance: Array2::eye(2) };
        let fit = start.updated(&tally, &[0, 1], &belief);
        assert!(fit.is_sound());
        assert!((fit.mean[1] - 5.0).abs() < 0.06, "{fit:?}");
        assert!((fit.covariance[[0, 1]] - 2.0).abs() < 0.08, "{fit:?}");
    }
}
