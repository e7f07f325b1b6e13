//! Tests of the classifiers, TreeSHAP, folds and metrics.

mod chains;
mod common;
mod conformance;
mod degenerate;
mod labels;
mod linfa_traps;
mod neighbours;
mod saved;
mod scikit_learn;
mod shap;
mod trees;
mod validation;
