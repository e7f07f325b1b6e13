use linfa::DatasetBase;
use linfa::traits::Fit;
use linfa_logistic::{LogisticRegression, MultiLogisticRegression};
use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis};
use serde::{Deserialize, Serialize};

use crate::check::{self, Validate};
use crate::math::{ABSENT_SCORE, softmax};
use crate::replicate::replicate;
use crate::{ClassWeights, Classifier, Error, Learner, Result, Training};

/// Logistic regression with a squared penalty, multinomial for more than two classes. Scale the
/// features first, since the penalty treats them alike.
///
/// linfa-logistic has no weights, so rows are repeated in proportion to theirs, to the nearest
/// eighth of the mean weight.
#[derive(Clone, Debug, PartialEq)]
pub struct LogisticParams {
    /// The inverse strength of the penalty: the fit minimises C Σ loss + ½ Σ coefficient².
    pub c: f64,
    /// The most steps of the solver.
    pub max_iterations: usize,
    /// How much each class counts.
    pub class_weights: ClassWeights,
}

impl Default for LogisticParams {
    fn default() -> Self {
        Self { c: 1.0, max_iterations: 1000, class_weights: ClassWeights::Uniform }
    }
}

/// A fitted logistic regression: the softmax of a linear score for each class.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Logistic(#[serde(deserialize_with = "check::validated")] Scores);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Scores {
    coefficients: Array2<f64>,
    intercepts: Array1<f64>,
}

impl Validate for Scores {
    fn validate(&self) -> Result<()> {
        check::saved_classes(self.intercepts.len())?;
        check::intact(
            self.coefficients.nrows() == self.intercepts.len(),
            "a class has no coefficients",
        )
    }
}

impl Logistic {
    /// The rise of each class's score per unit of each feature, by class and feature. With two
    /// classes the first's row is 0, so the second's is the usual change in log odds.
    pub fn coefficients(&self) -> ArrayView2<'_, f64> {
        self.0.coefficients.view()
    }

    /// Each class's score where all features are 0.
    pub fn intercepts(&self) -> ArrayView1<'_, f64> {
        self.0.intercepts.view()
    }
}

impl Learner for LogisticParams {
    type Model = Logistic;

    fn train(&self, data: &Training, _seed: u64) -> Result<Logistic> {
        check::positive("C", self.c)?;
        check::at_least("max_iterations", self.max_iterations, 1)?;
        let data = data.weighted_by(&self.class_weights)?;
        let copies = replicate(&data.rows_by_class().concat(), data.weights(), 8);
        let y: Array1<usize> = copies.rows.iter().map(|&row| data.y()[row]).collect();
        let mut present = y.to_vec();
        present.dedup();

        // A shift and one common factor leave the optimum the same, and make it easier to reach.
        let mut x = data.x().select(Axis(0), &copies.rows);
        let centre = x.sum_axis(Axis(0)) / y.len() as f64;
        x -= &centre;
        let spread = (x.pow2().sum() / x.len() as f64).sqrt().max(1e-6);
        check::require(spread.is_finite(), || {
            "a feature's variance overflows; scale the features first".into()
        })?;
        x /= spread;
        let alpha = 1.0 / (self.c * copies.weight * spread * spread);
        let fitted = self.solve(DatasetBase::new(x, y), &present, alpha)?;

        let mut coefficients = Array2::zeros((data.class_count(), centre.len()));
        let mut intercepts = Array1::from_elem(data.class_count(), ABSENT_SCORE);
        for (place, &class) in present.iter().enumerate() {
            let slopes = &fitted.coefficients.row(place) / spread;
            intercepts[class] = fitted.intercepts[place] - slopes.dot(&centre);
            coefficients.row_mut(class).assign(&slopes);
        }
        Ok(Logistic(Scores { coefficients, intercepts }))
    }
}

impl LogisticParams {
    /// The scores of the classes that are present.
    fn solve(
        &self,
        data: DatasetBase<Array2<f64>, Array1<usize>>,
        present: &[usize],
        alpha: f64,
    ) -> Result<Scores> {
        let iterations = self.max_iterations as u64;
        let tolerance = 1e-6 * data.records.nrows() as f64;
        let mut coefficients = Array2::zeros((present.len(), data.records.ncols()));
        let mut intercepts = Array1::zeros(present.len());
        if let [_, second] = present {
            let params = LogisticRegression::new()
                .alpha(alpha)
                .max_iterations(iterations)
                .gradient_tolerance(tolerance);
            let model = params.fit(&data).map_err(Error::linfa)?;
            // linfa takes whichever class is commoner as the positive one.
            let sign = if model.labels().pos.class == *second { 1.0 } else { -1.0 };
            coefficients.row_mut(1).scaled_add(sign, model.params());
            intercepts[1] = sign * model.intercept();
        } else if present.len() > 2 {
            let params = MultiLogisticRegression::new()
                .alpha(alpha)
                .max_iterations(iterations)
                .gradient_tolerance(tolerance);
            let model = params.fit(&data).map_err(Error::linfa)?;
            coefficients.assign(&model.params().t());
            intercepts.assign(model.intercept());
        }
        Ok(Scores { coefficients, intercepts })
    }
}

impl Classifier for Logistic {
    fn class_count(&self) -> usize {
        self.0.intercepts.len()
    }

    fn feature_count(&self) -> usize {
        self.0.coefficients.ncols()
    }

    fn probabilities(&self, x: ArrayView2<f64>) -> Result<Array2<f64>> {
        check::input(x, self.feature_count())?;
        // A plain sum gives a row the same result in any batch and memory order.
        softmax(Array2::from_shape_fn((x.nrows(), self.class_count()), |(row, class)| {
            let terms = x.row(row).into_iter().zip(self.0.coefficients.row(class));
            terms.fold(self.0.intercepts[class], |sum, (value, slope)| sum + value * slope)
        }))
    }
}
