//! The methods and their parameters.

use trafodiag_features::fra::Index;
use trafodiag_models::{AnyParams, Criterion, ForestParams, GradientBoostingParams};

use crate::Extractor;

/// A way from a pair of sweeps to a class.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Recipe {
    /// `default`: boosted trees on what each class does to a trace. Its features are the change
    /// of magnitude and phase along the inductive slope, the shift and damping of the resonances,
    /// and how well one common shift explains them, all placed from the first anti-resonance.
    Physics(GradientBoostingParams),
    /// `paper`: one index in each of four adaptive bands, and a forest of C4.5 trees.
    Paper {
        /// The index. The paper finds CSD best.
        index: Index,
        /// The forest.
        forest: ForestParams,
    },
}

impl Default for Recipe {
    fn default() -> Self {
        Self::Physics(GradientBoostingParams {
            rounds: 120,
            learning_rate: 0.15,
            max_depth: Some(5),
            l2: 5.0,
            ..GradientBoostingParams::default()
        })
    }
}

impl Recipe {
    /// The paper's method with its best index, CSD.
    pub fn paper() -> Self {
        Self::paper_with(Index::Csd)
    }

    /// The paper's method with this index, and 100 trees that split by gain ratio.
    pub fn paper_with(index: Index) -> Self {
        let mut forest = ForestParams::random_forest(100);
        forest.tree.criterion = Criterion::GainRatio;
        Self::Paper { index, forest }
    }

    pub(crate) fn name(&self) -> &'static str {
        match self {
            Self::Physics(_) => "default",
            Self::Paper { .. } => "paper",
        }
    }

    pub(crate) fn extractor(&self) -> Extractor {
        match self {
            Self::Physics(_) => Extractor::Physics,
            Self::Paper { index, .. } => Extractor::Index(*index),
        }
    }

    /// The recipe's classifier, followed when tuning by variants of it.
    pub(crate) fn candidates(&self, tune: bool) -> Vec<AnyParams> {
        let depths = [None, Some(2), Some(3), Some(6)].into_iter();
        depths.take(if tune { usize::MAX } else { 1 }).map(|depth| self.classifier(depth)).collect()
    }

    /// The classifier, with another depth of its trees if one is given.
    fn classifier(&self, depth: Option<usize>) -> AnyParams {
        match self.clone() {
            Self::Physics(mut boosting) => {
                boosting.max_depth = depth.or(boosting.max_depth);
                boosting.into()
            }
            Self::Paper { mut forest, .. } => {
                forest.tree.max_depth = depth.or(forest.tree.max_depth);
                forest.into()
            }
        }
    }
}
