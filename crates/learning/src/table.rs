//! A table of features and a classifier: all that most recipes need.

use ndarray::{Array2, ArrayView2, CowArray, Ix2};
use serde::{Deserialize, Serialize};
use trafodiag_diagnosis::{Error, Result};
use trafodiag_models::{
    AnyModel, AnyParams, Classifier, Confusion, Fold, Learner, Training, grouped_folds,
};
use trafodiag_optim::best_of;

use crate::observation::{Driver, Predictions, Predictor, rows_at};

const TUNING_FOLDS: usize = 3;

/// The usable windows of a training fold. All fields but `classes` have an entry per row.
#[derive(Clone, Debug)]
pub struct FeatureTable {
    /// A row per window.
    pub features: Array2<f64>,
    /// The class of each row.
    pub labels: Vec<usize>,
    /// The group of each row. An example without a group is a group of its own.
    pub groups: Vec<usize>,
    /// The example that each row comes from, as an index into its [`TrainingSet`](crate::TrainingSet).
    pub examples: Vec<usize>,
    /// Whether each row comes from augmentation, and so must not be scored.
    pub augmented: Vec<bool>,
    /// The number of classes.
    pub classes: usize,
}

impl FeatureTable {
    /// The table of these rows.
    ///
    /// # Panics
    /// If a row is out of range.
    pub fn select(&self, rows: &[usize]) -> Self {
        fn pick<T: Copy>(values: &[T], rows: &[usize]) -> Vec<T> {
            rows.iter().map(|&row| values[row]).collect()
        }
        Self {
            features: rows_at(self.features.view(), rows),
            labels: pick(&self.labels, rows),
            groups: pick(&self.groups, rows),
            examples: pick(&self.examples, rows),
            augmented: pick(&self.augmented, rows),
            classes: self.classes,
        }
    }

    /// At most `count` folds of rows, for tuning and thresholds inside a training fold. Groups stay
    /// together where there are enough, examples always do, and no augmented row is tested.
    pub fn folds(&self, count: usize, seed: u64) -> Result<Vec<Fold>> {
        let by_group = crate::groups::can_split_by(&self.groups, &self.labels);
        let units = if by_group { &self.groups } else { &self.examples };
        let mut folds =
            grouped_folds(&self.labels, units, count.min(crate::groups::distinct(units)), seed)?;
        folds.iter_mut().for_each(|fold| fold.test.retain(|&row| !self.augmented[row]));
        Ok(folds)
    }
}

/// A classifier fitted on some columns of a [`FeatureTable`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TableClassifier {
    columns: Vec<usize>,
    #[serde(with = "crate::compiled_once")]
    model: AnyModel,
}

fn select<'a>(features: ArrayView2<'a, f64>, columns: &[usize]) -> Result<CowArray<'a, f64, Ix2>> {
    if let Some(column) = columns.iter().find(|&&column| column >= features.ncols()) {
        return Err(Error::unsuitable(
            format!("{} features", features.ncols()),
            format!("the column {column}"),
        ));
    }
    if columns.iter().copied().eq(0..features.ncols()) {
        return Ok(features.into());
    }
    Ok(Array2::from_shape_fn((features.nrows(), columns.len()), |(row, index)| {
        features[[row, columns[index]]]
    })
    .into())
}

impl TableClassifier {
    /// Trains on these columns of the table.
    pub fn fit(
        params: impl Into<AnyParams>,
        table: &FeatureTable,
        columns: impl IntoIterator<Item = usize>,
        seed: u64,
    ) -> Result<Self> {
        Self::fit_on(&params.into(), table, columns.into_iter().collect(), seed)
    }

    fn fit_on(
        params: &AnyParams,
        table: &FeatureTable,
        columns: Vec<usize>,
        seed: u64,
    ) -> Result<Self> {
        let features = select(table.features.view(), &columns)?;
        let model =
            params.train(&Training::new(features.view(), &table.labels, table.classes)?, seed)?;
        Ok(Self { columns, model })
    }

    /// Trains the candidate with the best balanced accuracy over folds of the table. The first of
    /// equals wins, and a single candidate is trained without any validation.
    pub fn fit_best(
        candidates: Vec<AnyParams>,
        table: &FeatureTable,
        columns: impl IntoIterator<Item = usize>,
        seed: u64,
    ) -> Result<Self> {
        Self::fit_best_on(candidates, table, columns.into_iter().collect(), seed)
    }

    fn fit_best_on(
        candidates: Vec<AnyParams>,
        table: &FeatureTable,
        columns: Vec<usize>,
        seed: u64,
    ) -> Result<Self> {
        let best = match <[_; 1]>::try_from(candidates) {
            Ok([only]) => only,
            Err(candidates) => {
                let folds = table.folds(TUNING_FOLDS, seed)?;
                best_of(candidates, |params| Self::score(params, table, &columns, &folds, seed))?
                    .into_best()
                    .candidate
            }
        };
        Self::fit_on(&best, table, columns, seed)
    }

    /// The balanced accuracy of these parameters on the test rows of `folds`.
    pub fn score(
        params: &AnyParams,
        table: &FeatureTable,
        columns: &[usize],
        folds: &[Fold],
        seed: u64,
    ) -> Result<f64> {
        let (mut truth, mut predicted) = (Vec::new(), Vec::new());
        for fold in folds.iter().filter(|fold| !fold.test.is_empty()) {
            let (classifier, test) = (
                Self::fit_on(params, &table.select(&fold.train), columns.to_vec(), seed)?,
                table.select(&fold.test),
            );
            predicted.extend(classifier.predict(test.features.view())?.chosen);
            truth.extend(test.labels);
        }
        Ok(Confusion::new(&truth, &predicted, table.classes)?.balanced_accuracy())
    }

    /// The columns that the classifier sees.
    pub fn columns(&self) -> &[usize] {
        &self.columns
    }

    /// A row of class probabilities for each whole row of features.
    pub fn probabilities(&self, features: ArrayView2<'_, f64>) -> Result<Array2<f64>> {
        Ok(self.model.probabilities(select(features, &self.columns)?.view())?)
    }
}

impl Predictor for TableClassifier {
    /// The most probable class of each whole row of features.
    fn predict(&self, features: ArrayView2<'_, f64>) -> Result<Predictions> {
        self.probabilities(features).map(Predictions::most_probable)
    }

    /// Empty unless the classifier is made of trees.
    fn drivers(
        &self,
        features: ArrayView2<'_, f64>,
        classes: &[usize],
    ) -> Result<Vec<Vec<Driver>>> {
        let shap = self.model.shap_towards(select(features, &self.columns)?.view(), classes)?;
        let driver = |(&column, &contribution)| Driver { column, contribution };
        let rows = shap.iter().flat_map(Array2::rows);
        Ok(rows.map(|row| self.columns.iter().zip(row).map(driver).collect()).collect())
    }
}
