use ndarray::{Array2, ArrayView2};
use serde::{Deserialize, Serialize};

use super::shap::{self, Shap};
use super::sum::{ShapScale, Sum};
use crate::check;
use crate::classifier::Classifier;
use crate::error::Result;
use crate::math::{normalise, softmax};

/// A fitted tree, forest or boosted model: a weighted sum of trees.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct TreeEnsemble(#[serde(deserialize_with = "check::validated")] pub(super) Sum);

impl TreeEnsemble {
    /// The number of trees.
    pub fn tree_count(&self) -> usize {
        self.0.members.len()
    }

    /// The number of splits in all the trees.
    pub fn split_count(&self) -> usize {
        self.0.members.iter().map(|member| member.tree.nodes.len() / 2).sum()
    }

    /// The most splits from a root to a leaf.
    pub fn depth(&self) -> usize {
        self.0.members.iter().map(|member| member.tree.depth).max().unwrap_or(0)
    }

    /// Each feature's share of the fall in impurity or loss during training. The shares sum to 1,
    /// or are all 0 if no split gained anything.
    pub fn feature_importances(&self) -> Vec<f64> {
        let importances = self.0.importances.iter().map(|&importance| f64::from(importance));
        let total = importances.clone().sum::<f64>().max(f64::MIN_POSITIVE);
        importances.map(|importance| importance / total).collect()
    }

    /// The exact Shapley value of each feature, for each row and class.
    ///
    /// # Errors
    /// If `x` has the wrong number of columns, or holds NaN or infinity.
    pub fn shap(&self, x: ArrayView2<f64>) -> Result<Shap> {
        self.explain(x, None)
    }

    pub(crate) fn explain(&self, x: ArrayView2<f64>, wanted: Option<&[usize]>) -> Result<Shap> {
        check::input(x, self.feature_count())?;
        Ok(shap::explain(&self.0, x, wanted))
    }
}

impl Classifier for TreeEnsemble {
    fn class_count(&self) -> usize {
        self.0.offsets.len()
    }

    fn feature_count(&self) -> usize {
        self.0.importances.len()
    }

    fn probabilities(&self, x: ArrayView2<f64>) -> Result<Array2<f64>> {
        check::input(x, self.feature_count())?;
        match self.0.scale {
            ShapScale::Probability => normalise(self.0.scores(x)),
            ShapScale::LogOdds => softmax(self.0.scores(x)),
        }
    }
}
