use rand::Rng;
use serde::{Deserialize, Serialize};

use super::class_split::ClassTrees;
use super::ensemble::TreeEnsemble;
use super::params::{Criterion, MaxFeatures, Thresholds, TreeParams};
use super::sum::{ShapScale, Sum};
use crate::check;
use crate::classifier::Learner;
use crate::error::Result;
use crate::parallel;
use crate::random::{Random, derive_seed, seeded};
use crate::training::{ClassWeights, Training};

/// Trees grown independently, whose probabilities are averaged: a random forest, extra trees or bagging.
///
/// The default is the fan paper's forest: 200 trees, entropy, depth 50, 20 rows to split and
/// balanced classes. The constructors give the textbook methods, with trees grown until pure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ForestParams {
    /// The number of trees, at most a million.
    pub trees: usize,
    /// Whether each tree sees its own draw of the rows, with replacement, and not all of them.
    pub bootstrap: bool,
    /// How each tree grows. Its limits on rows count a row drawn twice as one.
    pub tree: TreeParams,
}

impl Default for ForestParams {
    fn default() -> Self {
        let mut forest = Self::random_forest(200);
        forest.tree.criterion = Criterion::Entropy;
        forest.tree.max_depth = Some(50);
        forest.tree.min_samples_split = 20;
        forest.tree.class_weights = ClassWeights::Balanced;
        forest
    }
}

impl ForestParams {
    /// Breiman's bagging: bootstrapped rows, and all features at each node.
    pub fn bagging(trees: usize) -> Self {
        Self { trees, bootstrap: true, tree: TreeParams::unlimited() }
    }

    /// Breiman's random forest: bootstrapped rows, and the square root of the features at each node.
    pub fn random_forest(trees: usize) -> Self {
        let mut forest = Self::bagging(trees);
        forest.tree.max_features = MaxFeatures::Sqrt;
        forest
    }

    /// Geurts's extra trees: all rows, and a random threshold for the square root of the features.
    pub fn extra_trees(trees: usize) -> Self {
        let mut forest = Self::random_forest(trees);
        forest.bootstrap = false;
        forest.tree.thresholds = Thresholds::Random;
        forest
    }
}

impl Learner for ForestParams {
    type Model = TreeEnsemble;

    fn train(&self, data: &Training, seed: u64) -> Result<TreeEnsemble> {
        check::ensemble_size("the number of trees", self.trees)?;
        let data = data.weighted_by(&self.tree.class_weights)?;
        let trees = ClassTrees::new(&self.tree, &data)?;
        let grown = parallel::map(0..self.trees, |index| {
            let mut random = seeded(derive_seed(seed, index as u64));
            if self.bootstrap {
                trees.grow(&bootstrap(data.weights(), &mut random), random)
            } else {
                trees.grow(data.weights(), random)
            }
        });
        let mut sum =
            Sum::new(ShapScale::Probability, vec![0.0; data.class_count()], data.x().ncols());
        for tree in grown {
            sum.push(tree, 1.0 / self.trees as f64, 0, 1.0);
        }
        Ok(TreeEnsemble(sum))
    }
}

impl Learner for TreeParams {
    type Model = TreeEnsemble;

    fn train(&self, data: &Training, seed: u64) -> Result<TreeEnsemble> {
        ForestParams { trees: 1, bootstrap: false, tree: self.clone() }.train(data, seed)
    }
}

/// Each weight times the number of times that its row is drawn, among the rows that have weight.
fn bootstrap(weights: &[f64], random: &mut Random) -> Vec<f64> {
    let rows: Vec<usize> = (0..weights.len()).filter(|&row| weights[row] > 0.0).collect();
    let mut drawn = vec![0.0; weights.len()];
    for _ in 0..rows.len() {
        let row = rows[random.gen_range(0..rows.len() as u64) as usize];
        drawn[row] += weights[row];
    }
    drawn
}
