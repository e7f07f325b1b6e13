//! Rows of either precision with labels of any type, and models that give those labels back.

use std::collections::BTreeSet;
use std::fmt::Debug;
use std::ops::Deref;

use ndarray::{Array2, AsArray, CowArray, Ix2};
use serde::{Deserialize, Deserializer, Serialize};

use crate::check;
use crate::classifier::{Classifier, Learner};
use crate::error::{Error, Result};
use crate::importance::{Importance, permutation_importance};
use crate::real::Real;
use crate::scoring::Scoring;
use crate::training::Training;
use crate::validate::{CrossValidation, cross_validate};

/// The distinct values in rising order, and the place of each given one among them.
pub(crate) fn number<L: Ord + Clone>(values: impl IntoIterator<Item = L>) -> (Vec<L>, Vec<usize>) {
    let values: Vec<L> = values.into_iter().collect();
    // Collecting into the set would first sort all the values, though few of them differ.
    let mut distinct = BTreeSet::new();
    distinct.extend(&values);
    let distinct: Vec<L> = distinct.into_iter().cloned().collect();
    let places =
        values.iter().map(|value| distinct.partition_point(|other| other < value)).collect();
    (distinct, places)
}

/// A table of `f32` or `f64` features with a label for each row: strings, numbers or anything else
/// that sorts. The classes are the distinct labels in rising order.
///
/// ```
/// use trafodiag_models::{ChainParams, KnnParams, LabelledRows, Scaling, Step};
///
/// let x = ndarray::array![[1.0_f32, 900.0], [1.2, 100.0], [1.1, 500.0], [3.0, 400.0], [3.2, 800.0], [3.1, 200.0]];
/// let rows = LabelledRows::new(&x, ["wren", "wren", "wren", "crow", "crow", "crow"])?;
/// let chain = ChainParams::new([Step::SelectByAnova(1), Step::Scale(Scaling::Standard)], KnnParams::new(1));
/// assert_eq!(rows.cross_validate(&chain, 3, 1)?.confusion().accuracy(), 1.0);
/// assert_eq!(rows.train(&chain, 1)?.classify(&ndarray::array![[2.9_f32, 900.0]])?, ["crow"]);
/// # Ok::<(), trafodiag_models::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct LabelledRows<'a, L> {
    x: CowArray<'a, f64, Ix2>,
    labels: Vec<L>,
    y: Vec<usize>,
    weights: Option<Vec<f64>>,
    groups: Option<Vec<usize>>,
}

impl<'a, L: Ord + Clone> LabelledRows<'a, L> {
    /// Takes a table, or a view of one in any memory order, and the label of each row.
    ///
    /// # Errors
    /// If the table is empty or not finite, or the labels do not match it.
    pub fn new<F: Real>(
        x: impl AsArray<'a, F, Ix2>,
        labels: impl IntoIterator<Item = L>,
    ) -> Result<Self> {
        let (labels, y) = number(labels);
        Self { x: F::widen(x.into()), labels, y, weights: None, groups: None }.checked()
    }

    /// As [`Training::with_weights`].
    ///
    /// # Errors
    /// As there.
    pub fn with_weights(self, weights: impl IntoIterator<Item = f64>) -> Result<Self> {
        Self { weights: Some(weights.into_iter().collect()), ..self }.checked()
    }

    /// As [`Training::with_groups`], with groups of any type, such as serial numbers.
    ///
    /// # Errors
    /// As there.
    pub fn with_groups<G: Ord + Clone>(self, groups: impl IntoIterator<Item = G>) -> Result<Self> {
        Self { groups: Some(number(groups).1), ..self }.checked()
    }

    fn checked(self) -> Result<Self> {
        self.training()?;
        Ok(self)
    }

    /// The label of each class.
    pub fn labels(&self) -> &[L] {
        &self.labels
    }

    fn training(&self) -> Result<Training<'_>> {
        let mut data = Training::new(self.x.view(), &self.y, self.labels.len())?;
        if let Some(weights) = &self.weights {
            data = data.with_weights(weights)?;
        }
        self.groups.iter().try_fold(data, |data, groups| data.with_groups(groups))
    }

    /// Fits a model to all the rows.
    ///
    /// # Errors
    /// As [`Learner::train`].
    pub fn train<P: Learner>(&self, learner: &P, seed: u64) -> Result<LabelledModel<P::Model, L>> {
        LabelledModel::new(learner.train(&self.training()?, seed)?, self.labels.clone())
    }

    /// As [`cross_validate`]. The result's classes are those of [`labels`](Self::labels).
    ///
    /// # Errors
    /// As there.
    pub fn cross_validate(
        &self,
        learner: &(impl Learner + Sync),
        folds: usize,
        seed: u64,
    ) -> Result<CrossValidation> {
        cross_validate(learner, &self.training()?, folds, seed)
    }
}

/// A fitted model with the label of each class. The model's own methods can be called on it too.
#[derive(Clone, Debug, Serialize)]
pub struct LabelledModel<M, L> {
    model: M,
    labels: Vec<L>,
}

impl<'de, M: Classifier + Deserialize<'de>, L: Deserialize<'de>> Deserialize<'de>
    for LabelledModel<M, L>
{
    fn deserialize<D: Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
        #[derive(Deserialize)]
        struct Unchecked<M, L> {
            model: M,
            labels: Vec<L>,
        }
        let Unchecked { model, labels } = Unchecked::deserialize(from)?;
        Self::new(model, labels).map_err(serde::de::Error::custom)
    }
}

impl<M, L> Deref for LabelledModel<M, L> {
    type Target = M;

    fn deref(&self) -> &M {
        &self.model
    }
}

impl<M: Classifier, L> LabelledModel<M, L> {
    /// Gives the classes of a model their labels.
    ///
    /// # Errors
    /// Unless there is one label for each class.
    pub fn new(model: M, labels: Vec<L>) -> Result<Self> {
        check::count("labels", labels.len(), model.class_count())?;
        Ok(Self { model, labels })
    }

    /// The label of each class, and so of each column of [`probabilities`](Self::probabilities).
    pub fn labels(&self) -> &[L] {
        &self.labels
    }

    /// The model alone, which knows its classes by number.
    pub fn into_model(self) -> M {
        self.model
    }

    /// As [`Classifier::probabilities`], for `f32` or `f64`.
    ///
    /// # Errors
    /// If `x` has the wrong number of columns, or holds NaN or infinity.
    pub fn probabilities<'a, F: Real>(&self, x: impl AsArray<'a, F, Ix2>) -> Result<Array2<f64>> {
        self.model.probabilities(F::widen(x.into()).view())
    }

    /// The most probable label of each row.
    ///
    /// # Errors
    /// As [`probabilities`](Self::probabilities).
    pub fn classify<'a, F: Real>(&self, x: impl AsArray<'a, F, Ix2>) -> Result<Vec<L>>
    where
        L: Clone,
    {
        let classes = self.model.classify(F::widen(x.into()).view())?;
        Ok(classes.into_iter().map(|class| self.labels[class].clone()).collect())
    }
}

impl<M: Classifier + Sync, L: PartialEq + Debug> LabelledModel<M, L> {
    /// The model's score on some rows, which need not hold every label.
    ///
    /// # Errors
    /// If they hold a label that the model does not know, or as [`Scoring::of`].
    pub fn score(&self, rows: &LabelledRows<L>, scoring: Scoring) -> Result<f64> {
        scoring.of(&self.classes_of(rows)?, self.model.probabilities(rows.x.view())?.view())
    }

    /// As [`permutation_importance`].
    ///
    /// # Errors
    /// As there, and as [`score`](Self::score).
    pub fn permutation_importance(
        &self,
        rows: &LabelledRows<L>,
        scoring: Scoring,
        repeats: usize,
        seed: u64,
    ) -> Result<Vec<Importance>> {
        let data = Training::new(rows.x.view(), &self.classes_of(rows)?, self.labels.len())?;
        permutation_importance(&self.model, &data, scoring, repeats, seed)
    }

    fn classes_of(&self, rows: &LabelledRows<L>) -> Result<Vec<usize>> {
        let known = rows.labels.iter().map(|label| {
            self.labels.iter().position(|own| own == label).ok_or_else(|| {
                Error::Unsuitable(format!(
                    "found the label {label:?}, but the model knows only {:?}",
                    self.labels
                ))
            })
        });
        let known = known.collect::<Result<Vec<_>>>()?;
        Ok(rows.y.iter().map(|&class| known[class]).collect())
    }
}
