//! The eight classifiers, and the grid on which each is tuned.

use std::fmt;

use trafodiag_models::{
    AdaBoostParams, AnyParams, Confusion, Fold, ForestParams, GradientBoostingParams, KnnParams,
    LogisticParams, NaiveBayesParams, SvmParams, Training, argmax, out_of_fold_probabilities,
};
use trafodiag_optim::best_of;

use trafodiag_diagnosis::{Error, Result};

/// One of the paper's eight classifiers.
///
/// The paper does not give their parameters. Untuned, they have scikit-learn's defaults.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Member {
    /// Gaussian naive Bayes.
    NaiveBayes,
    /// A support vector machine with a radial basis kernel.
    Svm,
    /// Logistic regression.
    Logistic,
    /// Nearest neighbours.
    Knn,
    /// A random forest.
    Forest,
    /// Bagged decision trees.
    Bagging,
    /// AdaBoost on stumps.
    AdaBoost,
    /// Gradient boosting.
    GradientBoosting,
}

impl Member {
    /// The first block.
    pub const CLASSICAL: [Self; 4] = [Self::NaiveBayes, Self::Svm, Self::Logistic, Self::Knn];
    /// The second block.
    pub const TREES: [Self; 4] =
        [Self::Forest, Self::Bagging, Self::AdaBoost, Self::GradientBoosting];

    pub(super) fn usual(self, data: &Training) -> AnyParams {
        self.grid(data.y().len()).swap_remove(0)
    }

    /// The point of the grid that is most accurate over `folds`; of equals, the first.
    pub(super) fn tuned(self, data: &Training, folds: &[Fold], seed: u64) -> Result<AnyParams> {
        let accuracy = |params: &AnyParams| {
            let probabilities = out_of_fold_probabilities(params, data, folds, seed)?;
            let predicted: Vec<usize> =
                probabilities.outer_iter().map(|row| argmax(row.iter().copied())).collect();
            Ok::<_, Error>(Confusion::new(data.y(), &predicted, data.class_count())?.accuracy())
        };
        let fewest_rows = folds.iter().map(|fold| fold.train.len()).min().unwrap_or(1);
        Ok(best_of(self.grid(fewest_rows), accuracy)?.into_best().candidate)
    }

    /// The parameters to try on so many `rows`, the usual ones first.
    fn grid(self, rows: usize) -> Vec<AnyParams> {
        let pruned = |mut forest: ForestParams, max_depth, min_samples_leaf| {
            (forest.tree.max_depth, forest.tree.min_samples_leaf) = (max_depth, min_samples_leaf);
            forest
        };
        let depths = [None, Some(8), Some(4)];
        match self {
            Self::NaiveBayes => each([1e-9, 1e-2, 1e-1], |smoothing| NaiveBayesParams {
                smoothing,
                ..Default::default()
            }),
            Self::Svm => pairs([1.0, 0.1, 10.0], [None, Some(1.0)], |c, gamma| SvmParams {
                c,
                gamma,
                ..SvmParams::rbf()
            }),
            Self::Logistic => {
                each([1.0, 0.1, 10.0, 100.0], |c| LogisticParams { c, ..Default::default() })
            }
            Self::Knn => each([5, 3, 9, 15, 31], |k| KnnParams::new(k.min(rows))),
            Self::Forest => pairs(depths, [1, 5], |depth, leaf| {
                pruned(ForestParams::random_forest(100), depth, leaf)
            }),
            Self::Bagging => pairs(depths, [10, 50], |depth, trees| {
                pruned(ForestParams::bagging(trees), depth, 1)
            }),
            Self::AdaBoost => pairs([50, 150], [1.0, 0.3], |rounds, learning_rate| {
                AdaBoostParams { rounds, learning_rate, ..Default::default() }
            }),
            Self::GradientBoosting => {
                pairs([3, 1, 2], [0.1, 0.03], |depth, learning_rate| GradientBoostingParams {
                    max_depth: Some(depth),
                    learning_rate,
                    ..Default::default()
                })
            }
        }
    }
}

fn each<A, P: Into<AnyParams>>(
    values: impl IntoIterator<Item = A>,
    params: impl Fn(A) -> P,
) -> Vec<AnyParams> {
    values.into_iter().map(|value| params(value).into()).collect()
}

fn pairs<A: Copy, B: Copy, P: Into<AnyParams>, const M: usize, const N: usize>(
    first: [A; M],
    second: [B; N],
    params: impl Fn(A, B) -> P,
) -> Vec<AnyParams> {
    first.into_iter().flat_map(|a| each(second, |b| params(a, b))).collect()
}

impl fmt::Display for Member {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NaiveBayes => "naive Bayes",
            Self::Svm => "support vector machine",
            Self::Logistic => "logistic regression",
            Self::Knn => "nearest neighbours",
            Self::Forest => "random forest",
            Self::Bagging => "bagged trees",
            Self::AdaBoost => "AdaBoost",
            Self::GradientBoosting => "gradient boosting",
        })
    }
}
