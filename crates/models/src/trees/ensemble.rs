use ndarray::{Array2, ArrayView2, s};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::grow::Grown;
use super::shap::{self, Shap, ShapScale};
use super::tree::Tree;
use super::walk::Walkers;
use crate::check::{self, Validate};
use crate::math::{normalise, softmax};
use crate::{Classifier, Result};

/// A fitted tree, forest or boosted model: a weighted sum of trees.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct TreeEnsemble(#[serde(deserialize_with = "check::validated")] Sum);

/// Each class's score is its offset plus the members' weighted leaf values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Sum {
    pub scale: ShapScale,
    pub offsets: Vec<f64>,
    pub members: Vec<Member>,
    /// One for each feature, not yet scaled to sum to 1.
    pub importances: Vec<f32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Member {
    pub tree: Tree,
    pub weight: f64,
    /// The class that a leaf's first value belongs to.
    pub class: usize,
}

impl Validate for Sum {
    fn validate(&self) -> Result<()> {
        let (classes, features) = (self.offsets.len(), self.importances.len());
        check::saved_classes(classes)?;
        check::intact(
            (1..=crate::MAX_FEATURES).contains(&features),
            "the number of features is out of range",
        )?;
        check::intact(check::all_finite(&self.offsets), "a class's offset is not finite")?;
        self.members.iter().try_for_each(|Member { tree, weight, class }| {
            check::intact(weight.is_finite(), "a tree's weight is not finite")?;
            check::intact(
                class.saturating_add(tree.width) <= classes,
                "a tree's class is out of range",
            )?;
            check::intact(tree.features <= features, "a split's feature is out of range")
        })
    }
}

impl Sum {
    pub fn new(scale: ShapScale, offsets: Vec<f64>, features: usize) -> Self {
        Self { scale, offsets, members: Vec::new(), importances: vec![0.0; features] }
    }

    /// Adds a tree, whose splits share `importance` in proportion to their gains.
    pub fn push(
        &mut self,
        Grown { tree, gains }: Grown,
        weight: f64,
        class: usize,
        importance: f32,
    ) {
        let total: f32 = gains.iter().map(|(_, gain)| gain).sum();
        for (feature, gain) in gains {
            self.importances[feature] += importance * (gain / total.max(f32::MIN_POSITIVE));
        }
        self.members.push(Member { tree, weight, class });
    }

    pub fn finish(self) -> TreeEnsemble {
        TreeEnsemble(self)
    }

    fn scores(&self, x: ArrayView2<f64>) -> Array2<f64> {
        let (classes, features) = (self.offsets.len(), x.ncols());
        // Large blocks repay fetching each tree, and must still fit in the caches themselves.
        let most = (131_072 / features).clamp(16, 8192);
        let blocks = x.nrows().div_ceil(most).max(1).next_multiple_of(rayon::current_num_threads());
        let rows = x.nrows().div_ceil(blocks).max(1).next_multiple_of(16);
        let mut scores = self.offsets.repeat(x.nrows());
        scores.par_chunks_mut(rows * classes).enumerate().for_each(|(block, scores)| {
            let start = block * rows;
            let walkers = Walkers::new(x.slice(s![start..start + scores.len() / classes, ..]));
            for Member { tree, weight, class } in &self.members {
                walkers.walk(tree, |row, leaf| {
                    let first = row * classes + class;
                    if let Some(pure) = tree.pure_class(leaf) {
                        return scores[first + pure] += weight;
                    }
                    for (score, &value) in scores[first..].iter_mut().zip(tree.values(leaf)) {
                        *score += weight * f64::from(value);
                    }
                });
            }
        });
        Array2::from_shape_vec((x.nrows(), classes), scores).expect("one score per row and class")
    }
}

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
