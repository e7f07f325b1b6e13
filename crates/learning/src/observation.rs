//! The features of one measurement, and what a classifier makes of them.

use ndarray::{Array1, Array2, ArrayView2, Axis};
use serde::{Serialize, de::DeserializeOwned};
use trafodiag_diagnosis::{Error, Result};
use trafodiag_models::argmax;

/// The features of one measurement. Nothing was fitted for them, so folds share them.
#[derive(Clone, Debug)]
pub struct Observation<D: ?Sized = ()> {
    /// A row per window, and at least one. NaN stands for a value that was not measured.
    pub features: Array2<f64>,
    /// For each window, why it shows nothing: silence, a dead sensor.
    pub unusable: Vec<Option<String>>,
    /// A reason not to trust a good result, such as clipping. It lowers no other severity.
    pub doubt: Option<String>,
    /// What the engineer should know, such as a conversion of the sample rate.
    pub notes: Vec<String>,
    /// What the pipeline measured on the way and needs for its evidence. No classifier sees it.
    pub details: D,
}

/// An observation of any kind, for the code that has no use for its details.
pub(crate) type AnyObservation<'a> = Observation<dyn Sync + 'a>;

pub(crate) fn erased<D: Sync>(observations: &[Observation<D>]) -> Vec<&AnyObservation<'_>> {
    observations.iter().map(|observation| observation as _).collect()
}

impl Observation {
    /// A measurement with a row of features per window.
    pub fn windows(features: Array2<f64>) -> Self {
        let unusable = vec![None; features.nrows()];
        Self { unusable, features, doubt: None, notes: Vec::new(), details: () }
    }

    /// A measurement that is one window.
    pub fn single(features: Vec<f64>) -> Self {
        Self::windows(Array1::from(features).insert_axis(Axis(0)))
    }

    /// Adds what the pipeline needs for its evidence.
    pub fn with_details<D>(self, details: D) -> Observation<D> {
        let Self { features, unusable, doubt, notes, .. } = self;
        Observation { features, unusable, doubt, notes, details }
    }
}

impl<D: ?Sized> Observation<D> {
    /// The indices of the windows that show something.
    pub fn usable_windows(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.features.nrows())
            .filter(|&window| self.unusable.get(window).is_none_or(Option::is_none))
    }

    /// The rows of the windows that show something.
    pub fn usable_features(&self) -> Array2<f64> {
        rows_at(self.features.view(), &self.usable_windows().collect::<Vec<_>>())
    }

    /// Why the whole measurement shows nothing, if it does not.
    pub fn why_unusable(&self) -> Option<&str> {
        let reason = self.unusable.first().and_then(Option::as_deref);
        reason.filter(|_| self.usable_windows().next().is_none())
    }
}

/// Puts blocks of rows under one another.
pub(crate) fn stack(blocks: &[ArrayView2<'_, f64>]) -> Result<Array2<f64>> {
    let width = blocks.first().map_or(0, |block| block.ncols());
    if let Some(other) = blocks.iter().find(|block| block.ncols() != width) {
        let found = format!("{} features", other.ncols());
        return Err(Error::unsuitable(found, format!("{width} in every row")));
    }
    let mut rows = Array2::zeros((blocks.iter().map(|block| block.nrows()).sum(), width));
    let given = blocks.iter().flat_map(|block| block.rows());
    rows.rows_mut().into_iter().zip(given).for_each(|(mut row, given)| row.assign(&given));
    Ok(rows)
}

/// These rows of a table. It is several times faster than ndarray's `select`.
pub(crate) fn rows_at(table: ArrayView2<'_, f64>, indices: &[usize]) -> Array2<f64> {
    let mut rows = Array2::zeros((indices.len(), table.ncols()));
    rows.rows_mut().into_iter().zip(indices).for_each(|(mut row, &at)| row.assign(&table.row(at)));
    rows
}

/// What a fitted pipeline makes of a batch of feature rows.
#[derive(Clone, Debug)]
pub struct Predictions {
    /// A row per window and a column per class.
    pub probabilities: Array2<f64>,
    /// The class of each window: the most probable, unless the pipeline has a threshold.
    pub chosen: Vec<usize>,
    /// For each window, why it is not this kind of measurement at all. That makes it unfamiliar.
    pub vetoes: Vec<Option<&'static str>>,
}

impl Predictions {
    /// Chooses the most probable class of each row.
    pub fn most_probable(probabilities: Array2<f64>) -> Self {
        let chosen: Vec<usize> =
            probabilities.rows().into_iter().map(|row| argmax(row.iter().copied())).collect();
        Self { vetoes: vec![None; chosen.len()], chosen, probabilities }
    }

    /// Whether there is an entry for each of so many rows and classes.
    pub(crate) fn fits(&self, rows: usize, classes: usize) -> bool {
        self.probabilities.dim() == (rows, classes)
            && self.probabilities.iter().all(|probability| probability.is_finite())
            && (self.chosen.len(), self.vetoes.len()) == (rows, rows)
            && self.chosen.iter().all(|&class| class < classes)
    }
}

/// How much one feature moved a classifier towards a class: its SHAP value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Driver {
    /// The feature's column in the [`Observation`].
    pub column: usize,
    /// The push, in the classifier's output; negative is away from the class.
    pub contribution: f64,
}

/// What a pipeline has learnt: scaler, selected columns, classifier, threshold.
pub trait Predictor: Serialize + DeserializeOwned + Send + Sync {
    /// Classifies a batch of feature rows, unusable ones among them.
    fn predict(&self, features: ArrayView2<'_, f64>) -> Result<Predictions>;

    /// For each row, how much each feature pushed towards that row's entry in `classes`. Empty
    /// when that is not known.
    fn drivers(
        &self,
        _features: ArrayView2<'_, f64>,
        _classes: &[usize],
    ) -> Result<Vec<Vec<Driver>>> {
        Ok(Vec::new())
    }
}
