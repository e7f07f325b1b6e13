//! Classifiers for tables of numbers, with what is needed to validate and explain them. Nothing
//! here knows about transformers.
//!
//! Parameters are a [`Learner`], which turns [`Training`] data and a seed into a [`Classifier`].
//! [`AnyParams`] and [`AnyModel`] hold any of them. Both are saved with serde, and models are
//! checked when loaded. [`LabelledRows`] takes `f32` or `f64` features with labels of any type, as
//! do linfa's `Fit` and `Predict`.
//!
//! | parameters | method | built on |
//! |---|---|---|
//! | [`TreeParams`] | CART or C4.5 tree | our tree grower |
//! | [`ForestParams`] | random forest, extra trees, bagging | the same |
//! | [`AdaBoostParams`], [`GradientBoostingParams`] | boosted trees | the same |
//! | [`SvmParams`] | one-against-one SVM | linfa-svm, on a small working set |
//! | [`KnnParams`] | nearest neighbours | [`Neighbours`]; linfa-nn for the rarer [`Distance`]s |
//! | [`NaiveBayesParams`] | Gaussian naive Bayes | linfa-bayes |
//! | [`LogisticParams`] | logistic regression | linfa-logistic, refined for weights |
//! | [`VoteParams`] | weighted soft vote, which nests | any of these |
//! | [`ChainParams`] | scaling, selection, PCA and resampling before a classifier | [`Scaler`], [`analysis`] |
//! | [`Tuning`] | the best parameters for any of these | [`optim`] |
//! | [`ForeignParams`] | any other linfa classifier | for example linfa-trees |
//!
//! The trees are our own because linfa-trees 0.8 mishandles tied values, is not repeatable, and has
//! no probabilities, gain ratio or sampling of features. Every tree model gives exact [`Shap`] values.
//!
//! [`cross_validate`] measures a learner, by a [`Scoring`] or a [`Confusion`], and
//! [`permutation_importance`] tells which features a model relies on.
//!
//! ```
//! use trafodiag_models::ndarray::{Array2, array};
//! use trafodiag_models::{Classifier, ForestParams, Learner, Training};
//!
//! // The class depends on the second feature alone.
//! let x = Array2::from_shape_fn((60, 2), |(row, feature)| [row % 7, row][feature] as f64);
//! let y: Vec<usize> = (0..60).map(|row| usize::from(row >= 30)).collect();
//! let forest = ForestParams::random_forest(50).train(&Training::new(x.view(), &y, 2)?, 7)?;
//!
//! let new = array![[3.0, 52.0]];
//! assert_eq!(forest.classify(new.view())?, [1]);
//! let shap = forest.shap(new.view())?;
//! assert!(shap.values[[0, 1, 1]] > shap.values[[0, 0, 1]].abs());
//! # Ok::<(), trafodiag_models::Error>(())
//! ```

pub mod analysis;
mod any;
mod bayes;
mod chain;
mod check;
mod classifier;
mod error;
mod folds;
mod foreign;
mod importance;
mod labelled;
mod lanes;
mod linfa_traits;
mod logistic;
mod math;
mod metrics;
mod neighbours;
mod random;
mod real;
mod replicate;
mod scale;
mod scoring;
mod svm;
mod training;
mod trees;
mod tuning;
mod validate;
mod vote;

use trafodiag_optim::parallel;

pub use any::{AnyModel, AnyParams};
pub use bayes::{NaiveBayes, NaiveBayesParams};
pub use chain::{Chain, ChainParams, FittedStep, Step};
pub use check::{MAX_CLASSES, MAX_FEATURES};
pub use classifier::{Classifier, Learner, argmax};
pub use error::{Error, Result};
pub use folds::{Fold, grouped_folds, stratified_folds};
pub use foreign::{Foreign, ForeignParams};
pub use importance::{Importance, permutation_importance};
pub use labelled::{LabelledModel, LabelledRows};
pub use logistic::{Logistic, LogisticParams};
pub use math::{mean, quantile};
pub use metrics::{ClassScores, Confusion};
pub use neighbours::{Distance, Knn, KnnOnSubsets, KnnParams, Neighbour, Neighbours};
pub use random::derive_seed;
pub use real::Real;
pub use scale::{Scaler, Scaling};
pub use scoring::Scoring;
pub use svm::{Kernel, Svm, SvmParams};
pub use training::{ClassWeights, Training};
pub use trees::{
    AdaBoostParams, Criterion, ForestParams, GradientBoostingParams, MaxFeatures, Shap, ShapScale,
    Thresholds, TreeEnsemble, TreeParams,
};
pub use tuning::{Tuned, Tuning};
pub use validate::{CrossValidation, cross_validate, out_of_fold_probabilities};
pub use vote::{Vote, VoteParams};
pub use {linfa, ndarray, trafodiag_optim as optim};
