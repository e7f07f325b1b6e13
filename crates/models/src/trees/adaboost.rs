use serde::{Deserialize, Serialize};

use super::class_split::ClassTrees;
use super::ensemble::TreeEnsemble;
use super::params::TreeParams;
use super::sum::{ShapScale, Sum};
use super::walk::Walkers;
use crate::check;
use crate::classifier::Learner;
use crate::error::Result;
use crate::math::ABSENT_SCORE;
use crate::random::{derive_seed, seeded};
use crate::training::Training;

/// AdaBoost for any number of classes (SAMME; Zhu and others, 2009). The default is 50 stumps.
///
/// Probabilities are scikit-learn's, a softmax of the shares of the vote, and so stay near even.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AdaBoostParams {
    /// The most trees. Boosting ends early at a tree that is perfect, or no better than chance.
    pub rounds: usize,
    /// The factor on each tree's say.
    pub learning_rate: f64,
    /// How each tree grows.
    pub tree: TreeParams,
}

impl Default for AdaBoostParams {
    fn default() -> Self {
        let tree = TreeParams { max_depth: Some(1), ..TreeParams::unlimited() };
        Self { rounds: 50, learning_rate: 1.0, tree }
    }
}

impl Learner for AdaBoostParams {
    type Model = TreeEnsemble;

    fn train(&self, data: &Training, seed: u64) -> Result<TreeEnsemble> {
        check::ensemble_size("the number of rounds", self.rounds)?;
        check::share("the learning rate", self.learning_rate, 10.0)?;
        let data = data.weighted_by(&self.tree.class_weights)?;
        let trees = ClassTrees::new(&self.tree, &data)?;
        let (walkers, features) = (Walkers::new(data.x()), data.x().ncols());
        let offsets = data
            .class_totals()
            .into_iter()
            .map(|total| if total > 0.0 { 0.0 } else { ABSENT_SCORE });
        let mut sum = Sum::new(ShapScale::LogOdds, offsets.collect(), features);
        let rivals = data.present_classes().len().max(2) as f64 - 1.0;

        let mut weights = data.weights().to_vec();
        let mut wrong = vec![false; weights.len()];
        for round in 0..self.rounds {
            let mut grown = trees.grow(&weights, seeded(derive_seed(seed, round as u64)));
            grown.tree = grown.tree.voting();
            walkers.walk(&grown.tree, &mut |first, leaves| {
                for (row, &leaf) in (first..).zip(leaves) {
                    wrong[row] = grown.tree.pure_class(leaf as usize) != Some(data.y()[row]);
                }
            });
            let missed: f64 =
                weights.iter().zip(&wrong).map(|(weight, &wrong)| weight * f64::from(wrong)).sum();
            let error = missed / weights.iter().sum::<f64>();
            if error == 0.0 {
                // A perfect tree must outvote all before it.
                let say = 1.0 + sum.members.iter().map(|member| member.weight).sum::<f64>();
                sum.push(grown, say, 0, say as f32);
                break;
            }
            let say = self.learning_rate * ((1.0 - error).ln() - error.ln() + rivals.ln());
            if say < 1e-12 {
                break;
            }
            sum.push(grown, say, 0, say as f32);
            reweigh(&mut weights, &wrong, say);
        }
        let total: f64 = sum.members.iter().map(|member| member.weight).sum();
        for member in &mut sum.members {
            member.weight *= (rivals + 1.0) / (rivals * rivals) / total;
        }
        Ok(TreeEnsemble(sum))
    }
}

/// Makes the wrong rows count e^`say` times more than before, and keeps the mean weight at 1.
fn reweigh(weights: &mut [f64], wrong: &[bool], say: f64) {
    let factor = (-say).exp();
    for (weight, &wrong) in weights.iter_mut().zip(wrong) {
        *weight *= if wrong { 1.0 } else { factor };
    }
    let mean = crate::math::mean(weights);
    weights.iter_mut().for_each(|weight| *weight /= mean);
}
