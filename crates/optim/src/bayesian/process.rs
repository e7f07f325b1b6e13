//! Gaussian process regression in the unit cube (Rasmussen and Williams, chapters 2 and 5).

use linfa_linalg::cholesky::Cholesky;
use linfa_linalg::triangular::{SolveTriangularInplace, UPLO};
use ndarray::{Array1, Array2};

use crate::error::{Error, Result};

/// Normal priors, as (mean, deviation), on the logarithms of the kernel's parameters. They keep a
/// fit to a handful of standardised scores sensible.
const LENGTH_PRIOR: (f64, f64) = (-0.7, 1.0);
const SIGNAL_PRIOR: (f64, f64) = (0.0, 1.5);
const NOISE_PRIOR: (f64, f64) = (-7.0, 3.0);
/// Added to the noise variance so that the covariance always has a Cholesky factor.
const JITTER: f64 = 1e-6;
/// Steps up the marginal likelihood per fit. Few are needed, as each fit starts from the last.
const FIT_STEPS: usize = 12;

/// The Matérn 5/2 covariance.
#[derive(Debug, Clone)]
pub(super) struct Kernel {
    /// Per dimension, whether two values are only ever equal or different.
    unordered: Vec<bool>,
    /// Logarithms of each length scale, then of the signal variance and the noise variance.
    logs: Vec<f64>,
}

impl Kernel {
    pub(super) fn new(unordered: impl Iterator<Item = bool>) -> Self {
        let mut kernel = Self { unordered: unordered.collect(), logs: Vec::new() };
        kernel.logs = kernel.priors().map(|(mean, _)| mean).collect();
        kernel
    }

    fn priors(&self) -> impl Iterator<Item = (f64, f64)> + use<> {
        std::iter::repeat_n(LENGTH_PRIOR, self.unordered.len()).chain([SIGNAL_PRIOR, NOISE_PRIOR])
    }

    fn signal(&self) -> f64 {
        self.logs[self.unordered.len()].exp()
    }

    fn noise(&self) -> f64 {
        self.logs[self.unordered.len() + 1].exp()
    }

    /// Per dimension, 5 / length².
    fn stiffness(&self) -> Vec<f64> {
        self.logs[..self.unordered.len()].iter().map(|log| 5.0 * (-2.0 * log).exp()).collect()
    }

    /// Each dimension's part of the squared scaled distance between `a` and `b`.
    fn parts(&self, stiffness: &[f64], a: &[f64], b: &[f64]) -> impl Iterator<Item = f64> {
        let gaps = a.iter().zip(b).zip(&self.unordered).map(|((a, b), &unordered)| {
            if unordered { f64::from(a != b) * 0.25 } else { (a - b) * (a - b) }
        });
        gaps.zip(stiffness).map(|(gap, stiffness)| gap * stiffness)
    }

    fn covariance(&self, rows: &[Vec<f64>], columns: &[Vec<f64>]) -> Array2<f64> {
        let (stiffness, signal) = (self.stiffness(), self.signal());
        Array2::from_shape_fn((rows.len(), columns.len()), |(i, j)| {
            let r = self.parts(&stiffness, &rows[i], &columns[j]).sum::<f64>().sqrt();
            signal * (1.0 + r + r * r / 3.0) * (-r).exp()
        })
    }

    /// The inverse of the Cholesky factor of the covariance of noisy scores at `positions`.
    fn whitener(&self, positions: &[Vec<f64>]) -> Result<Array2<f64>> {
        let mut covariance = self.covariance(positions, positions);
        covariance.diag_mut().mapv_inplace(|variance| variance + self.noise() + JITTER);
        let identity = Array2::eye(positions.len());
        covariance
            .cholesky()
            .and_then(|factor| factor.solve_triangular_into(identity, UPLO::Lower))
            .map_err(|cause| Error::invalid("Gaussian process", cause, "a regular covariance"))
    }

    /// The gradient of the log posterior with respect to `logs`: ½·tr((ααᵀ − K⁻¹)·∂K) and the priors.
    fn gradient(&self, positions: &[Vec<f64>], scores: &Array1<f64>) -> Result<Vec<f64>> {
        let whitener = self.whitener(positions)?;
        let precision = whitener.t().dot(&whitener);
        let alpha = precision.dot(scores);
        let (stiffness, signal, noise) = (self.stiffness(), self.signal(), self.noise());
        let dimensions = stiffness.len();
        let priors = self.logs.iter().zip(self.priors());
        let mut gradient: Vec<f64> =
            priors.map(|(log, (mean, sd))| (mean - log) / (sd * sd)).collect();
        for (i, a) in positions.iter().enumerate() {
            let pull = |j: usize| alpha[i] * alpha[j] - precision[[i, j]];
            gradient[dimensions] += 0.5 * pull(i) * signal;
            gradient[dimensions + 1] += 0.5 * pull(i) * noise;
            for (j, b) in positions[..i].iter().enumerate() {
                let r = self.parts(&stiffness, a, b).sum::<f64>().sqrt();
                let decayed = pull(j) * signal * (-r).exp();
                gradient[dimensions] += decayed * (1.0 + r + r * r / 3.0);
                for (slope, part) in gradient.iter_mut().zip(self.parts(&stiffness, a, b)) {
                    *slope += decayed * (1.0 + r) / 3.0 * part;
                }
            }
        }
        Ok(gradient)
    }

    /// Climbs the log posterior by resilient propagation, which needs no line search.
    fn tune(&mut self, positions: &[Vec<f64>], scores: &Array1<f64>) -> Result<()> {
        let mut steps = vec![0.0_f64; self.logs.len()];
        for _ in 0..FIT_STEPS {
            let gradient = self.gradient(positions, scores)?;
            let priors = self.priors();
            for (((log, step), slope), (mean, sd)) in
                self.logs.iter_mut().zip(&mut steps).zip(gradient).zip(priors)
            {
                let size = match *step * slope {
                    agreement if agreement > 0.0 => step.abs() * 1.2,
                    agreement if agreement < 0.0 => step.abs() * 0.5,
                    _ => 0.1,
                };
                *step = size.copysign(slope);
                *log = (*log + *step).clamp(mean - 3.0 * sd, mean + 3.0 * sd);
            }
        }
        Ok(())
    }
}

/// A process that has seen some scores. All the scores that it gives are standardised.
pub(super) struct GaussianProcess<'a> {
    kernel: &'a Kernel,
    positions: &'a [Vec<f64>],
    scores: Array1<f64>,
    whitener: Array2<f64>,
}

impl<'a> GaussianProcess<'a> {
    /// Tunes `kernel` to at least one score, and conditions on them.
    pub(super) fn fit(
        kernel: &'a mut Kernel,
        positions: &'a [Vec<f64>],
        scores: &[f64],
    ) -> Result<Self> {
        // Scaled first, so that squares of huge scores do not overflow.
        let largest = scores.iter().fold(f64::MIN_POSITIVE, |most, score| most.max(score.abs()));
        let mut scores: Array1<f64> = scores.iter().map(|score| score / largest).collect();
        scores -= scores.mean().unwrap_or(0.0);
        scores /= scores.std(0.0).max(1e-12);
        kernel.tune(positions, &scores)?;
        let whitener = kernel.whitener(positions)?;
        Ok(Self { kernel, positions, scores, whitener })
    }

    /// The position with the highest score, and that score.
    pub(super) fn best(&self) -> (&'a [f64], f64) {
        let higher = |best, next| if self.scores[next] > self.scores[best] { next } else { best };
        let index = (1..self.scores.len()).fold(0, higher);
        (&self.positions[index], self.scores[index])
    }

    /// The mean and standard deviation of the score at each candidate.
    pub(super) fn predict(&self, candidates: &[Vec<f64>]) -> Vec<(f64, f64)> {
        let whitened = self.kernel.covariance(candidates, self.positions).dot(&self.whitener.t());
        let (scores, signal) = (self.whitener.dot(&self.scores), self.kernel.signal());
        let rows = whitened.rows().into_iter();
        rows.map(|row| (row.dot(&scores), (signal - row.dot(&row)).max(1e-12).sqrt())).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn samples() -> (Vec<Vec<f64>>, Vec<f64>) {
        let positions: Vec<_> =
            (0..12).map(|i| vec![f64::from(i) / 11.0, f64::from(i % 2) * 0.5 + 0.25]).collect();
        let scores = positions.iter().map(|at| (5.0 * at[0]).sin() + at[1]).collect();
        (positions, scores)
    }

    #[test]
    fn gradient_equals_finite_differences_of_the_log_posterior() {
        let (positions, scores) = samples();
        let scores = Array1::from(scores);
        let posterior = |kernel: &Kernel| {
            let whitener = kernel.whitener(&positions).unwrap();
            let priors = kernel.logs.iter().zip(kernel.priors());
            whitener.diag().mapv(f64::ln).sum()
                - 0.5 * whitener.dot(&scores).pow2().sum()
                - 0.5 * priors.map(|(log, (mean, sd))| ((log - mean) / sd).powi(2)).sum::<f64>()
        };
        let kernel = Kernel { unordered: vec![false, true], logs: vec![-1.0, 0.2, 0.3, -4.0] };
        for (index, slope) in kernel.gradient(&positions, &scores).unwrap().into_iter().enumerate()
        {
            let mut moved = kernel.clone();
            moved.logs[index] += 1e-6;
            assert!(((posterior(&moved) - posterior(&kernel)) / 1e-6 - slope).abs() < 1e-3);
        }
    }

    #[test]
    fn passes_through_its_scores_and_doubts_elsewhere() {
        let (positions, scores) = samples();
        let mut kernel = Kernel::new([false, true].into_iter());
        let process = GaussianProcess::fit(&mut kernel, &positions, &scores).unwrap();
        for ((mean, deviation), score) in process.predict(&positions).iter().zip(&process.scores) {
            assert!((mean - score).abs() < 0.05 && *deviation < 0.1);
        }
        assert!(process.predict(&[vec![3.0, 0.25]])[0].1 > 0.5);
    }
}
