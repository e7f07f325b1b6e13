//! Tells how a power transformer is doing, from five measurements.
//!
//! | measurement | Cargo feature and module | pipeline | needs |
//! |---|---|---|---|
//! | the sound of cooling fans | `fan` | `Fan` | healthy recordings, or a labelled set |
//! | acoustic partial-discharge records | `discharge` | `Discharge` | healthy records, or a labelled set |
//! | thermal images | `thermal` | `Thermal` | a similar component to compare with, or a labelled set |
//! | frequency response sweeps | `fra` | `Fra` | an earlier sweep; the model is built in |
//! | oil tests | `oil` | `Oil` | nothing; the model is built in |
//!
//! Those features, `gas` (dissolved gases as plain functions) and `report` are on by default. `cnn`
//! adds the fan's neural network, and `demo` a simulated fleet. `fan-core`, `discharge-core`,
//! `thermal-core`, `fra-core` and `oil-core` are those kinds without their file readers.
//!
//! Every pipeline is trained, validated, saved and used through [`Model`]. [`assess`] and [`Fleet`]
//! keep the dated record of each transformer, and rank them. [`dsp`], [`features`], [`models`] and
//! [`optim`] know nothing of transformers and can be used alone.
//!
//! ```
//! # #[cfg(feature = "fra")] {
//! use trafodiag::{Fra, Model, Severity, Simulator};
//!
//! let sweeps = Fra::default().simulate("short-circuit", 1, 2)?;
//! let diagnosis = Model::<Fra>::built_in()?.diagnose(&sweeps)?;
//! assert_eq!(diagnosis.severity, Severity::Act);
//! # }
//! # Ok::<(), trafodiag::Error>(())
//! ```

#[cfg(feature = "demo")]
mod demo;

#[cfg(feature = "demo")]
pub use demo::demo;
pub use ndarray;
#[cfg(feature = "cnn")]
pub use trafodiag_cnn as cnn;
#[doc(no_inline)]
pub use trafodiag_diagnosis::{Diagnosis, Error, Pipeline, Progress, Result, Severity};
#[cfg(feature = "discharge-core")]
pub use trafodiag_discharge::{self as discharge, Discharge};
pub use trafodiag_dsp as dsp;
#[cfg(feature = "fan-core")]
pub use trafodiag_fan::{self as fan, Fan};
pub use trafodiag_features as features;
#[doc(no_inline)]
pub use trafodiag_fleet::{self as fleet, AssessOptions, Assessment, Diagnoser, Fleet, assess};
#[cfg(feature = "fra-core")]
pub use trafodiag_fra::{self as fra, Fra};
#[cfg(feature = "gas")]
pub use trafodiag_gas as gas;
pub use trafodiag_io as io;
#[doc(no_inline)]
pub use trafodiag_learning::{
    self as learning, Dataset, Example, Model, Simulator, TrainOptions, Trainable, cross_validate,
};
pub use trafodiag_models as models;
#[cfg(feature = "oil-core")]
pub use trafodiag_oil::{self as oil, Oil};
pub use trafodiag_optim as optim;
#[cfg(feature = "report")]
pub use trafodiag_report as report;
#[cfg(feature = "thermal-core")]
pub use trafodiag_thermal::{self as thermal, Thermal};

/// What is said about measurements, together with all of [`learning`] and [`fleet`].
pub mod diagnosis {
    pub use trafodiag_diagnosis::*;
    #[doc(no_inline)]
    pub use {trafodiag_fleet::*, trafodiag_learning::*};
}

/// The assessors of all enabled pipelines with their default settings, for [`assess`]. Push
/// another to add a kind of measurement.
pub fn assessors() -> Vec<Box<dyn diagnosis::Assessor>> {
    vec![
        #[cfg(feature = "fan-core")]
        diagnosis::PipelineAssessor::boxed(Fan::default()),
        #[cfg(feature = "discharge-core")]
        diagnosis::PipelineAssessor::boxed(Discharge::default()),
        #[cfg(feature = "thermal-core")]
        diagnosis::PipelineAssessor::boxed(Thermal::default()),
        #[cfg(feature = "fra-core")]
        diagnosis::PipelineAssessor::boxed(Fra::default()),
        #[cfg(feature = "oil-core")]
        diagnosis::PipelineAssessor::boxed(Oil::default()),
    ]
}

#[cfg(all(doctest, feature = "fra", feature = "report"))]
#[doc = include_str!("../../../README.md")]
struct Readme;

#[cfg(all(doctest, feature = "fra", feature = "oil", feature = "report"))]
#[doc = include_str!("../../../docs/guide-fleet.md")]
struct FleetGuide;

#[cfg(all(doctest, feature = "fan-core"))]
#[doc = include_str!("../../../docs/guide-model.md")]
struct ModelGuide;
