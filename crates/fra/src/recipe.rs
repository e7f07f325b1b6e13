//! The methods and their parameters.

use trafodiag_features::fra::Index;
use trafodiag_learning::NamedRecipe;
use trafodiag_models::{AnyParams, Criterion, ForestParams, GradientBoostingParams};

use crate::extractor::FraExtractor;

/// A way from a pair of sweeps to a class. Either part can be swapped.
///
/// The default is boosted trees on [`FraExtractor::Physics`], and [`Recipe::paper`] is the paper's.
///
/// ```
/// use trafodiag_fra::Recipe;
/// use trafodiag_models::ForestParams;
///
/// let recipe = Recipe { classifier: ForestParams::random_forest(300).into(), ..Recipe::default() };
/// assert_eq!(recipe.features, Recipe::default().features);
/// ```
#[derive(Clone, Debug)]
pub struct Recipe {
    /// What the classifier reads.
    pub features: FraExtractor,
    /// The classifier. Tuning tries other depths if it is made of trees.
    pub classifier: AnyParams,
}

impl Default for Recipe {
    fn default() -> Self {
        let boosting = GradientBoostingParams {
            rounds: 120,
            learning_rate: 0.15,
            max_depth: Some(5),
            l2: 5.0,
            ..GradientBoostingParams::default()
        };
        Self { features: FraExtractor::Physics, classifier: boosting.into() }
    }
}

impl Recipe {
    /// The paper's method with its best index, CSD.
    pub fn paper() -> Self {
        Self::paper_with(Index::Csd)
    }

    /// The paper's method: this index in four adaptive bands, and 100 trees that split by gain ratio.
    pub fn paper_with(index: Index) -> Self {
        let mut forest = ForestParams::random_forest(100);
        forest.tree.criterion = Criterion::GainRatio;
        Self { features: FraExtractor::Index(index), classifier: forest.into() }
    }

    /// The recipe's classifier, followed when tuning by variants of it.
    pub(crate) fn candidates(&self, tune: bool) -> Vec<AnyParams> {
        let with_depth = |depth| {
            let mut variant = self.classifier.clone();
            match &mut variant {
                AnyParams::GradientBoosting(boosting) => boosting.max_depth = Some(depth),
                AnyParams::Forest(forest) => forest.tree.max_depth = Some(depth),
                _ => return None,
            }
            Some(variant)
        };
        let variants = [2, 3, 6].into_iter().filter(|_| tune).filter_map(with_depth);
        [self.classifier.clone()].into_iter().chain(variants).collect()
    }
}

impl NamedRecipe for Recipe {
    fn all() -> Vec<Self> {
        vec![Self::default(), Self::paper()]
    }

    fn name(&self) -> &'static str {
        match self.features {
            FraExtractor::Physics => "default",
            FraExtractor::Index(_) => "paper",
        }
    }
}
