//! Decision trees and their ensembles.
//!
//! Every tree comes from [`grow`], over features [`binned`] once per model. The grower asks a
//! splitter for each node's best split: [`class_split`] for labels, [`gradient_split`] for boosting.
//! A fitted model is a [`sum`] of trees, down which rows [`walk`], and which [`shap`] explains.

mod adaboost;
mod binned;
mod boosting;
mod class_split;
mod ensemble;
mod forest;
mod gradient_split;
mod grow;
mod impurity;
mod key;
mod params;
mod quadrature;
mod saved;
mod shap;
mod shap_walk;
mod sum;
mod tally;
mod tree;
mod walk;

pub use adaboost::AdaBoostParams;
pub use boosting::GradientBoostingParams;
pub use ensemble::TreeEnsemble;
pub use forest::ForestParams;
pub use params::{Criterion, MaxFeatures, Thresholds, TreeParams};
pub use shap::Shap;
pub use sum::ShapScale;
