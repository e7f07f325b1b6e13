//! Logistic regression.

mod refine;

use linfa::DatasetBase;
use linfa::traits::Fit;
use linfa_logistic::{LogisticRegression, MultiLogisticRegression};
use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis, s};
use serde::{Deserialize, Serialize};

use crate::check::{self, Validate};
use crate::classifier::{Classifier, Learner};
use crate::error::{Error, Result};
use crate::math::{ABSENT_SCORE, pick_rows, softmax};
use crate::training::{ClassWeights, Training};
use refine::Loss;

/// Logistic regression with a squared penalty, multinomial for more than two classes. Scale the
/// features first, since the penalty treats them alike.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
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
        Self { c: 1.0, max_iterations: 100, class_weights: ClassWeights::Uniform }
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
        let (rows, present) = (data.weighted_rows(), data.present_classes());
        let y: Vec<usize> = rows
            .iter()
            .map(|&row| present.partition_point(|&class| class < data.y()[row]))
            .collect();

        // A shift and one common factor leave the optimum the same, and make it easier to reach.
        let mut x = pick_rows(data.x(), &rows);
        let (features, centre) = (x.ncols(), x.sum_axis(Axis(0)) / rows.len() as f64);
        x -= &centre;
        let spread = (x.pow2().sum() / x.len() as f64).sqrt().max(1e-6);
        check::require(spread.is_finite(), || {
            "a feature's variance overflows; scale the features first".into()
        })?;
        let mut with_ones = Array2::ones((rows.len(), features + 1));
        with_ones.slice_mut(s![.., ..features]).assign(&(x / spread));
        let weights = rows.iter().map(|&row| data.weights()[row]).collect();
        let loss = Loss { x: with_ones, y, weights, penalty: 1.0 / (self.c * spread * spread) };
        let fitted =
            loss.minimise(self.unweighted_fit(&loss, present.len())?, self.max_iterations)?;

        let mut coefficients = Array2::zeros((data.class_count(), features));
        let mut intercepts = Array1::from_elem(data.class_count(), ABSENT_SCORE);
        for (fitted, &class) in fitted.outer_iter().zip(&present) {
            let slopes = &fitted.slice(s![..features]) / spread;
            intercepts[class] = fitted[features] - slopes.dot(&centre);
            coefficients.row_mut(class).assign(&slopes);
        }
        Ok(Logistic(Scores { coefficients, intercepts }))
    }
}

impl LogisticParams {
    /// linfa's solution, in the form that [`Loss`] takes.
    fn unweighted_fit(&self, loss: &Loss, classes: usize) -> Result<Array2<f64>> {
        let features = loss.x.ncols() - 1;
        let data = DatasetBase::new(loss.x.slice(s![.., ..features]), ndarray::aview1(&loss.y));
        let (iterations, tolerance) = (self.max_iterations as u64, 1e-6 * loss.y.len() as f64);
        let mut fitted = Array2::zeros((classes, features + 1));
        if classes == 2 {
            let params =
                LogisticRegression::new().alpha(loss.penalty).gradient_tolerance(tolerance);
            let model = params.max_iterations(iterations).fit(&data).map_err(Error::linfa)?;
            // linfa takes whichever class is commoner as the positive one.
            let sign = if model.labels().pos.class == 1 { 1.0 } else { -1.0 };
            fitted.slice_mut(s![1, ..features]).scaled_add(sign, model.params());
            fitted[[1, features]] = sign * model.intercept();
        } else if classes > 2 {
            let params =
                MultiLogisticRegression::new().alpha(loss.penalty).gradient_tolerance(tolerance);
            let model = params.max_iterations(iterations).fit(&data).map_err(Error::linfa)?;
            fitted.slice_mut(s![.., ..features]).assign(&model.params().t());
            fitted.column_mut(features).assign(model.intercept());
        }
        Ok(fitted)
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
