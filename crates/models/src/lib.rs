//! Classifiers, TreeSHAP, preprocessing, folds and metrics.

pub mod analysis;
mod any;
mod check;
mod classifier;
mod error;
mod folds;
mod math;
mod metrics;
mod neighbours;
mod random;
mod scale;
mod training;
mod trees;
mod validate;

pub use any::{AnyModel, AnyParams};
pub use check::MAX_CLASSES;
pub use classifier::{Classifier, Learner, argmax};
pub use error::{Error, Result};
pub use folds::{Fold, grouped_folds, stratified_folds};
pub use metrics::{ClassScores, Confusion};
pub use neighbours::{Distance, Knn, KnnParams, Neighbour, Neighbours};
pub use random::derive_seed;
pub use scale::{Scaler, Scaling};
pub use training::{ClassWeights, Training};
pub use trees::{
    Criterion, ForestParams, MaxFeatures, Shap, ShapScale, Thresholds, TreeEnsemble, TreeParams,
};
pub use validate::out_of_fold_probabilities;
pub use {linfa, ndarray};
