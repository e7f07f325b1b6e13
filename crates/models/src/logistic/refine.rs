//! Newton steps from linfa's solution to the optimum of the weighted loss.
//!
//! linfa-logistic ignores weights. Its multinomial loss is also wrong for a row whose scores lie 35
//! below another row's, which one far row is enough to cause. Where neither applies, no step is needed.

use ndarray::{Array1, Array2, ArrayView1, Axis, s};

use crate::error::Result;
use crate::math::softmax;

/// Σ weight × log loss + ½ `penalty` Σ coefficient², over a table whose last column is all ones.
/// Its argument has a row of coefficients for each class, ending in the intercept.
pub(super) struct Loss {
    pub x: Array2<f64>,
    pub y: Vec<usize>,
    pub weights: Array1<f64>,
    pub penalty: f64,
}

impl Loss {
    pub fn minimise(&self, mut at: Array2<f64>, most_steps: usize) -> Result<Array2<f64>> {
        let mut penalties = Array1::from_elem(at.ncols(), self.penalty);
        penalties[at.ncols() - 1] = 0.0;
        let squares = self.x.pow2();
        for _ in 0..most_steps {
            let probabilities = softmax(self.x.dot(&at.t()))?;
            let mut errors = probabilities.clone();
            self.y.iter().enumerate().for_each(|(row, &class)| errors[[row, class]] -= 1.0);
            let gradient = self.sum_rows(errors, &self.x) + &at * &penalties;
            let diagonal =
                self.sum_rows(probabilities.mapv(|p| p * (1.0 - p)), &squares) + &penalties + 1e-12;
            let step = conjugate_gradients(&gradient, &diagonal, |direction| {
                let change = self.x.dot(&direction.t());
                let mean = (&change * &probabilities).sum_axis(Axis(1)).insert_axis(Axis(1));
                self.sum_rows((change - mean) * &probabilities, &self.x) + direction * &penalties
            });
            let (value, promised) = (self.value(&at, penalties.view()), (&gradient * &step).sum());
            let mut lengths = (0..40).map(|halvings| 0.5_f64.powi(halvings));
            let falls = |&length: &f64| {
                self.value(&(&at - &step * length), penalties.view())
                    < value - 1e-4 * length * promised
            };
            match (promised > 1e-11 * self.y.len() as f64).then(|| lengths.find(falls)).flatten() {
                Some(length) => at.scaled_add(-length, &step),
                None => break,
            }
        }
        Ok(at)
    }

    fn value(&self, at: &Array2<f64>, penalties: ArrayView1<f64>) -> f64 {
        let scores = self.x.dot(&at.t());
        let losses = scores.outer_iter().zip(&self.y).map(|(scores, &class)| {
            let largest = scores.fold(f64::MIN, |largest, &score| largest.max(score));
            scores.fold(0.0, |sum, score| sum + (score - largest).exp()).ln() + largest
                - scores[class]
        });
        losses.zip(&self.weights).map(|(loss, weight)| loss * weight).sum::<f64>()
            + 0.5 * (at.pow2() * penalties).sum()
    }

    /// By class and column, the weighted sum over the rows of `factors` times `table`.
    fn sum_rows(&self, factors: Array2<f64>, table: &Array2<f64>) -> Array2<f64> {
        let mut sums = (factors * self.weights.view().insert_axis(Axis(1))).t().dot(table);
        if sums.nrows() == 2 {
            // Of two classes only the second has coefficients; the first's stay at 0.
            sums.slice_mut(s![0, ..]).fill(0.0);
        }
        sums
    }
}

/// Solves `curvature(step) = gradient` roughly, preconditioned by the curvature's `diagonal`.
fn conjugate_gradients(
    gradient: &Array2<f64>,
    diagonal: &Array2<f64>,
    curvature: impl Fn(&Array2<f64>) -> Array2<f64>,
) -> Array2<f64> {
    let mut step = Array2::zeros(gradient.dim());
    let mut residual = gradient.clone();
    let mut direction = &residual / diagonal;
    let mut size = (&residual * &direction).sum();
    let enough = 1e-4 * size;
    for _ in 0..(2 * gradient.len()).min(200) {
        let bent = curvature(&direction);
        let length = size / (&direction * &bent).sum();
        if size <= enough || !length.is_normal() || length < 0.0 {
            break;
        }
        step.scaled_add(length, &direction);
        residual.scaled_add(-length, &bent);
        let scaled = &residual / diagonal;
        let before = std::mem::replace(&mut size, (&residual * &scaled).sum());
        direction = scaled + direction * (size / before);
    }
    step
}
