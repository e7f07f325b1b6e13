use ndarray::{Array2, ArrayView2};
use serde::{Deserialize, Serialize};

use crate::check;
use crate::error::Result;

/// Checked training data: a row of features, a label and a weight for each example.
#[derive(Clone, Debug)]
pub struct Training<'a> {
    x: ArrayView2<'a, f64>,
    y: Vec<usize>,
    weights: Vec<f64>,
    classes: usize,
    groups: Option<Vec<usize>>,
}

impl<'a> Training<'a> {
    /// Takes features in any memory order and labels in `0..classes`. A class need not occur.
    ///
    /// # Errors
    /// If the table is empty or not finite, or the labels do not match it.
    pub fn new(x: ArrayView2<'a, f64>, y: &[usize], classes: usize) -> Result<Self> {
        check::table(x)?;
        check::count("labels", y.len(), x.nrows())?;
        check::labels(y, classes)?;
        Ok(Self { x, y: y.to_vec(), weights: vec![1.0; y.len()], classes, groups: None })
    }

    /// Gives each row a weight. Only their ratios matter, and a row of weight 0 is not learned.
    ///
    /// # Errors
    /// Unless there is one finite weight per row, none negative and one at least positive.
    pub fn with_weights(mut self, weights: &[f64]) -> Result<Self> {
        check::count("weights", weights.len(), self.y.len())?;
        check::weights("weights", weights)?;
        let used = weights.iter().filter(|&&weight| weight > 0.0).count() as f64;
        let sum: f64 = weights.iter().sum();
        self.weights = weights.iter().map(|weight| weight / sum * used).collect();
        Ok(self)
    }

    /// Gives each row a group, such as the machine that it was measured on. Cross-validation and
    /// tuning then keep a group's rows in one fold.
    ///
    /// # Errors
    /// Unless there is one group per row.
    pub fn with_groups(self, groups: &[usize]) -> Result<Self> {
        check::count("groups", groups.len(), self.y.len())?;
        Ok(Self { groups: Some(groups.to_vec()), ..self })
    }

    /// The group of each row, if they were given any.
    pub fn groups(&self) -> Option<&[usize]> {
        self.groups.as_deref()
    }

    /// Some of the rows, with `x` as their features.
    pub(crate) fn rows_as<'b>(
        &self,
        rows: &[usize],
        x: ArrayView2<'b, f64>,
    ) -> Result<Training<'b>> {
        let pick = |values: &[usize]| rows.iter().map(|&row| values[row]).collect::<Vec<_>>();
        let weights: Vec<f64> = rows.iter().map(|&row| self.weights[row]).collect();
        let some = Training::new(x, &pick(&self.y), self.classes)?.with_weights(&weights)?;
        Ok(Training { groups: self.groups().map(pick), ..some })
    }

    /// The features, a row per example.
    pub fn x(&self) -> ArrayView2<'a, f64> {
        self.x
    }

    /// The label of each row.
    pub fn y(&self) -> &[usize] {
        &self.y
    }

    /// The weight of each row, scaled so that the positive ones average 1.
    pub fn weights(&self) -> &[f64] {
        &self.weights
    }

    /// The number of classes, whether or not they occur.
    pub fn class_count(&self) -> usize {
        self.classes
    }

    /// The summed weight of each class's rows.
    pub(crate) fn class_totals(&self) -> Vec<f64> {
        let mut totals = vec![0.0; self.classes];
        for (&label, weight) in self.y.iter().zip(&self.weights) {
            totals[label] += weight;
        }
        totals
    }

    /// The weighted mean of each class's rows of `x`, which stands in for the features; 0 for none.
    pub(crate) fn class_means(&self, x: ArrayView2<f64>) -> Array2<f64> {
        let (totals, mut means) = (self.class_totals(), Array2::zeros((self.classes, x.ncols())));
        for ((row, &label), weight) in x.outer_iter().zip(&self.y).zip(&self.weights) {
            means.row_mut(label).scaled_add(weight / totals[label].max(f64::MIN_POSITIVE), &row);
        }
        means
    }

    /// The rows that have any weight.
    pub(crate) fn weighted_rows(&self) -> Vec<usize> {
        (0..self.y.len()).filter(|&row| self.weights[row] > 0.0).collect()
    }

    /// The same, for each class.
    pub(crate) fn rows_by_class(&self) -> Vec<Vec<usize>> {
        let mut rows = vec![Vec::new(); self.classes];
        self.weighted_rows().into_iter().for_each(|row| rows[self.y[row]].push(row));
        rows
    }

    /// The classes that have any weight, in order.
    pub(crate) fn present_classes(&self) -> Vec<usize> {
        let totals = self.class_totals();
        (0..self.classes).filter(|&class| totals[class] > 0.0).collect()
    }

    /// The same rows with their weights multiplied by those of their classes.
    pub(crate) fn weighted_by(&self, class_weights: &ClassWeights) -> Result<Self> {
        let factors = match class_weights {
            ClassWeights::Uniform => return Ok(self.clone()),
            ClassWeights::Balanced => {
                self.class_totals().iter().map(|total| 1.0 / total.max(1e-300)).collect()
            }
            ClassWeights::Given(factors) => {
                check::count("class weights", factors.len(), self.classes)?;
                check::weights("class weights", factors)?;
                factors.clone()
            }
        };
        let weights: Vec<f64> = self
            .y
            .iter()
            .zip(&self.weights)
            .map(|(&label, weight)| weight * factors[label])
            .collect();
        self.clone().with_weights(&weights)
    }
}

/// How much the rows of each class count, on top of the rows' own weights.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum ClassWeights {
    /// Every row counts the same, so a common class counts for more than a rare one.
    #[default]
    Uniform,
    /// Every class counts the same, however many rows it has.
    Balanced,
    /// A factor for each class.
    Given(Vec<f64>),
}
