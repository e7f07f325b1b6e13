//! What every transformer diagnosis shares.
//!
//! A kind of measurement implements [`Pipeline`], and this crate gives it the rest:
//!
//! | to | use |
//! |---|---|
//! | train, on labelled or on healthy measurements alone | [`Model::train`] |
//! | cross-validate with groups kept together | [`cross_validate`], [`Model::evaluate`] |
//! | diagnose values in memory, or files | [`Model::diagnose`], [`Diagnoser`] |
//! | save and load | [`Model::save`], [`Model::load`] |
//! | assess and rank a fleet | [`assess()`] |
//!
//! Two rules hold for every pipeline. Input that is unusable, or unlike the training data, is
//! never [`Severity::Good`]. And the worst finding leads:
//!
//! ```
//! use trafodiag_diagnosis::{Diagnosis, Finding, Severity, Transformer};
//!
//! let finding = |kind: &str, label: &str, severity| {
//!     let (evidence, action) = (Vec::new(), String::new());
//!     let diagnosis = Diagnosis { label: label.into(), probability: 0.9, familiar: true, severity, evidence, action };
//!     Finding::new(kind, "today", diagnosis)
//! };
//! let findings = vec![finding("oil", "good", Severity::Good), finding("fra", "short-circuit", Severity::Act)];
//! let transformer = Transformer::new("T1", findings, &["fra", "oil", "fan"]);
//! assert_eq!(transformer.severity, Severity::Act);
//! assert_eq!(transformer.not_measured, ["fan"]);
//! ```

mod assess;
mod card;
mod chart;
mod classes;
mod dataset;
mod diagnosis;
mod error;
mod evaluation;
mod explanation;
mod familiarity;
mod files;
mod folds;
mod model;
mod model_file;
mod observation;
mod output;
mod pipeline;
mod progress;
mod reading;
mod simulator;
mod table;
mod training;
mod verdict;

pub use assess::{
    AssessOptions, Assessment, Assessor, Counts, Finding, Fleet, PipelineAssessor, Site,
    Transformer, assess,
};
pub use card::{ModelCard, Score};
pub use chart::{Chart, Marks, Plot, Rule, Series};
pub use classes::{ANOMALY, Class};
pub use dataset::{Dataset, Example};
pub use diagnosis::{Diagnosis, Evidence, Severity, rounded};
pub use error::{Error, Result};
pub use evaluation::{Evaluation, Outcome, cross_validate};
pub use explanation::Case;
pub use familiarity::{FamiliarityParams, Memory};
pub use files::{Diagnoser, FeatureFiles, InputResult};
pub use model::Model;
pub use observation::{Observation, Predictions};
pub use output::{check_replaceable, create_empty_folder};
pub use pipeline::{Pipeline, ReferenceUse, Repeats};
pub use progress::Progress;
pub use reading::Reading;
pub use simulator::{Simulator, Written};
pub use table::{Driver, FeatureTable, TableClassifier};
pub use training::{TrainOptions, TrainingSet};
pub use verdict::Pooling;
pub use {ndarray, serde_json};
