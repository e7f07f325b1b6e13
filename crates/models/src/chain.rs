//! Steps that prepare the rows, and a classifier, as one learner.
//!
//! This module and `any` use each other because a chain is a classifier that holds a classifier.

use ndarray::{Array2, Array3, ArrayView2, Axis, CowArray, Ix2};
use serde::{Deserialize, Serialize};

use crate::analysis::{Projection, Resampling, Selection};
use crate::any::{AnyModel, AnyParams};
use crate::check::{self, Validate};
use crate::classifier::{Classifier, Learner};
use crate::error::Result;
use crate::math::pick_rows;
use crate::random::derive_seed;
use crate::scale::{Scaler, Scaling};
use crate::training::Training;
use crate::trees::Shap;

/// One step of a [`ChainParams`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Step {
    /// Brings the columns to a common scale: [`Scaler`].
    Scale(Scaling),
    /// Keeps this many columns: [`Selection::by_extra_trees`].
    Select(usize),
    /// Keeps this many columns: [`Selection::by_anova`].
    SelectByAnova(usize),
    /// Projects on this many principal axes: [`Projection::pca`].
    Pca(usize),
    /// Projects on this many discriminant axes: [`Projection::lda`].
    Lda(usize),
    /// Gives every class as many training rows. New rows pass unchanged.
    Resample(Resampling),
}

/// Steps and a classifier that are trained together, like scikit-learn's `Pipeline`. Every step is
/// fitted in `train`, so in cross-validation none sees a row that it is tested on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ChainParams {
    /// Each works on the result of the one before.
    pub steps: Vec<Step>,
    /// What learns from the result of the last.
    pub classifier: Box<AnyParams>,
}

impl ChainParams {
    /// The steps in order, and then the classifier.
    pub fn new(steps: impl IntoIterator<Item = Step>, classifier: impl Into<AnyParams>) -> Self {
        Self { steps: steps.into_iter().collect(), classifier: Box::new(classifier.into()) }
    }
}

/// A fitted step that changes the columns.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum FittedStep {
    /// From [`Step::Scale`].
    Scale(Scaler),
    /// From [`Step::Select`] or [`Step::SelectByAnova`].
    Select(Selection),
    /// From [`Step::Pca`] or [`Step::Lda`].
    Project(Projection),
}

impl FittedStep {
    fn transform(&self, x: ArrayView2<f64>) -> Result<Array2<f64>> {
        match self {
            Self::Scale(scaler) => scaler.transform(x),
            Self::Select(selection) => selection.transform(x),
            Self::Project(projection) => projection.transform(x),
        }
    }

    /// The columns that it takes, and those that it gives.
    fn widths(&self) -> (usize, usize) {
        match self {
            Self::Scale(scaler) => (scaler.feature_count(), scaler.feature_count()),
            Self::Select(selection) => (selection.importances().len(), selection.columns().len()),
            Self::Project(projection) => projection.axes().dim(),
        }
    }
}

/// A fitted chain.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Chain(#[serde(deserialize_with = "check::validated")] Links);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Links {
    steps: Vec<FittedStep>,
    model: Box<AnyModel>,
}

impl Validate for Links {
    fn validate(&self) -> Result<()> {
        let taken =
            self.steps.iter().map(|step| step.widths().0).chain([self.model.feature_count()]);
        let joined = taken.skip(1).eq(self.steps.iter().map(|step| step.widths().1));
        check::intact(joined, "a step of a chain does not give the columns that the next takes")
    }
}

impl Learner for ChainParams {
    type Model = Chain;

    fn train(&self, data: &Training, seed: u64) -> Result<Chain> {
        let mut steps = Vec::new();
        let mut rows = data.weighted_rows();
        let mut x = pick_rows(data.x(), &rows);
        for (step, index) in self.steps.iter().zip(0..) {
            let (seen, seed) = (data.rows_as(&rows, x.view())?, derive_seed(seed, index));
            let fitted = match *step {
                Step::Scale(scaling) => FittedStep::Scale(Scaler::fit(x.view(), scaling)?),
                Step::Select(count) => {
                    FittedStep::Select(Selection::by_extra_trees(&seen, count, seed)?)
                }
                Step::SelectByAnova(count) => {
                    FittedStep::Select(Selection::by_anova(&seen, count)?)
                }
                Step::Pca(count) => FittedStep::Project(Projection::pca(x.view(), count)?),
                Step::Lda(count) => FittedStep::Project(Projection::lda(&seen, count)?),
                Step::Resample(resampling) => {
                    let drawn = resampling.rows(seen.y(), seed);
                    rows = drawn.iter().map(|&at| rows[at]).collect();
                    x = pick_rows(x.view(), &drawn);
                    continue;
                }
            };
            x = fitted.transform(x.view())?;
            steps.push(fitted);
        }
        let model = self.classifier.train(&data.rows_as(&rows, x.view())?, seed)?;
        Ok(Chain(Links { steps, model: Box::new(model) }))
    }
}

impl Chain {
    /// The fitted steps in order. Resampling leaves none.
    pub fn steps(&self) -> &[FittedStep] {
        &self.0.steps
    }

    /// The classifier at the end.
    pub fn classifier(&self) -> &AnyModel {
        &self.0.model
    }

    /// The rows as the classifier sees them.
    ///
    /// # Errors
    /// If `x` has the wrong number of columns, or holds NaN or infinity.
    pub fn transform(&self, x: ArrayView2<f64>) -> Result<Array2<f64>> {
        check::input(x, self.feature_count())?;
        let through =
            |x: CowArray<f64, Ix2>, step: &FittedStep| step.transform(x.view()).map(CowArray::from);
        Ok(self.0.steps.iter().try_fold(x.into(), through)?.into_owned())
    }

    /// A column that was not selected moves nothing. A projection mixes them all, and gives `None`.
    pub(crate) fn explain(
        &self,
        x: ArrayView2<f64>,
        wanted: Option<&[usize]>,
    ) -> Result<Option<Shap>> {
        let x = self.transform(x)?;
        if self.0.steps.iter().any(|step| matches!(step, FittedStep::Project(_))) {
            return Ok(None);
        }
        let Some(mut shap) = self.0.model.explain(x.view(), wanted)? else { return Ok(None) };
        for step in self.0.steps.iter().rev() {
            if let FittedStep::Select(selection) = step {
                let mut all = Array3::zeros((x.nrows(), step.widths().0, self.class_count()));
                for (&column, values) in
                    selection.columns().iter().zip(shap.values.axis_iter(Axis(1)))
                {
                    all.index_axis_mut(Axis(1), column).assign(&values);
                }
                shap.values = all;
            }
        }
        Ok(Some(shap))
    }
}

impl Classifier for Chain {
    fn class_count(&self) -> usize {
        self.0.model.class_count()
    }

    fn feature_count(&self) -> usize {
        self.0.steps.first().map_or_else(|| self.0.model.feature_count(), |step| step.widths().0)
    }

    fn probabilities(&self, x: ArrayView2<f64>) -> Result<Array2<f64>> {
        self.0.model.probabilities(self.transform(x)?.view())
    }
}
