use serde::{Deserialize, Serialize};

use super::grow::Limits;
use super::tree::MAX_DEPTH;
use crate::check;
use crate::error::Result;
use crate::training::ClassWeights;

/// What makes one split better than another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Criterion {
    /// The fall in Gini impurity, 1 − Σp² (CART).
    Gini,
    /// The fall in entropy, −Σp ln p: the information gain.
    Entropy,
    /// Information gain over the entropy of the split itself (C4.5). As in Quinlan's program, each
    /// feature's threshold is chosen by gain, and only features of at least average gain compete.
    GainRatio,
}

/// How many features, drawn afresh at each node, compete for the split. Features that are constant
/// in the node do not count.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum MaxFeatures {
    /// All of them.
    All,
    /// The square root of their number, rounded down.
    Sqrt,
    /// This share of them, above 0 and at most 1; at least one feature.
    Share(f64),
    /// This many, or all if there are fewer.
    Count(usize),
}

impl MaxFeatures {
    pub(super) fn of(self, features: usize) -> Result<usize> {
        let count = match self {
            Self::All => features,
            Self::Sqrt => features.isqrt(),
            Self::Share(share) => {
                check::share("the share of features", share, 1.0)?;
                ((share * features as f64) as usize).max(1)
            }
            Self::Count(count) => count.min(features),
        };
        check::at_least("max_features", count, 1)?;
        Ok(count)
    }
}

/// Which thresholds of a feature are tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Thresholds {
    /// All, and the best is set midway between the values on its two sides.
    Best,
    /// One, drawn evenly between the node's least and greatest value (extra trees).
    Random,
}

/// A decision tree. The default is the discharge paper's: Gini, with at most 100 splits.
///
/// Trees compare features as `f32`. A feature with more than 256 distinct values is first cut into
/// 256 bins of about equal count, each cut at the widest gap nearby.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TreeParams {
    /// What a split is judged by.
    pub criterion: Criterion,
    /// The most splits from the root to a leaf. No tree grows deeper than 1,000.
    pub max_depth: Option<usize>,
    /// The most splits in the tree. Those that gain most are made first.
    pub max_splits: Option<usize>,
    /// The fewest rows that a node needs to be split.
    pub min_samples_split: usize,
    /// The fewest rows that a split may leave on either side.
    pub min_samples_leaf: usize,
    /// How many features compete at each node.
    pub max_features: MaxFeatures,
    /// Which thresholds are tried.
    pub thresholds: Thresholds,
    /// How much each class counts.
    pub class_weights: ClassWeights,
}

impl Default for TreeParams {
    fn default() -> Self {
        Self { max_splits: Some(100), ..Self::unlimited() }
    }
}

impl TreeParams {
    /// A Gini tree that grows until its leaves are pure.
    pub fn unlimited() -> Self {
        Self {
            criterion: Criterion::Gini,
            max_depth: None,
            max_splits: None,
            min_samples_split: 2,
            min_samples_leaf: 1,
            max_features: MaxFeatures::All,
            thresholds: Thresholds::Best,
            class_weights: ClassWeights::Uniform,
        }
    }

    pub(super) fn limits(&self) -> Result<Limits> {
        check::at_least("min_samples_split", self.min_samples_split, 2)?;
        check::at_least("min_samples_leaf", self.min_samples_leaf, 1)?;
        check::at_least("max_depth", self.max_depth.unwrap_or(1), 1)?;
        check::at_least("max_splits", self.max_splits.unwrap_or(1), 1)?;
        Ok(Limits {
            depth: self.max_depth.unwrap_or(MAX_DEPTH).min(MAX_DEPTH),
            splits: self.max_splits,
            rows_to_split: self.min_samples_split.max(self.min_samples_leaf.saturating_mul(2)),
            rows_in_leaf: self.min_samples_leaf,
        })
    }
}
