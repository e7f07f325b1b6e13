//! Training, validation and model files, for every kind of measurement that learns.
//!
//! A kind implements [`Trainable`], and this crate gives it the rest:
//!
//! | to | use |
//! |---|---|
//! | train, on labelled or on healthy measurements alone | [`Model::train`] |
//! | cross-validate with groups kept together | [`cross_validate`], [`Model::evaluate`] |
//! | diagnose values in memory | [`Model::diagnose`] |
//! | save and load | [`Model::save`], [`Model::load`] |
//! | take part in an assessment | [`judge()`] |
//!
//! A classifier is one source of indications, beside limits and trends. Input that is unusable, or
//! unlike the training data, gets a doubt, and so is never good.

// What is generic over the kind is compiled again for each kind, so those functions are thin, and
// the work is done by functions that are not generic. The larger generic ones are never inlined,
// which lets a program reuse the instances that a kind's own crate has made.

mod case;
mod catalogue;
mod changes;
mod classes;
mod cloud;
pub mod compiled_once;
mod copies;
mod dataset;
mod evaluation;
mod explanation;
mod familiarity;
mod features;
mod fold_examples;
mod folds;
mod groups;
mod judge;
mod learnt;
mod model;
mod model_file;
mod observation;
mod oddities;
mod opinion;
mod pooling;
mod prepared;
mod recipe;
mod simulator;
mod table;
mod trainable;
mod training;
mod verdict;

pub use case::Case;
pub use classes::ANOMALY;
pub use cloud::Memory;
pub use dataset::{Dataset, Example};
pub use evaluation::{Evaluation, Outcome, cross_validate};
pub use familiarity::FamiliarityParams;
pub use features::FeatureSource;
pub use judge::judge;
pub use model::Model;
pub use observation::{Driver, Observation, Predictions, Predictor};
pub use opinion::Opinion;
pub use pooling::Pooling;
pub use recipe::NamedRecipe;
pub use simulator::{Simulator, Written};
pub use table::{FeatureTable, TableClassifier};
pub use trainable::{Observed, Trainable};
pub use training::{TrainOptions, TrainingSet};
