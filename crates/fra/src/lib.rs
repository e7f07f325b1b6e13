//! Winding faults from frequency response sweeps: two sweeps in, the winding's [`Condition`] out.
//!
//! A [`SweepPair`] is today's [`Sweep`] with its reference. [`Comparison`] gives what engineers
//! already go by: bands, indices, moved resonances and the DL/T 911 grade. [`Fra`] is the pipeline,
//! with a built-in model that was trained only on simulated ladder networks, so no data is needed.
//!
//! [`Recipe::Paper`] is the method of "Transformer Winding Fault Classification and Condition
//! Assessment Based on Random Forest Using FRA".
//!
//! ```
//! use trafodiag_diagnosis::{Model, Severity};
//! use trafodiag_fra::{Condition, Fra, SweepPair};
//!
//! // From files: SweepPair::new(Sweep::read("factory.s2p", &options)?, Sweep::read(..)?)?
//! let pair = SweepPair::simulate(Condition::ShortCircuit, 1, 2)?;
//! let diagnosis = Model::<Fra>::built_in()?.diagnose(&pair)?;
//! assert_eq!((diagnosis.label.as_str(), diagnosis.severity), ("short-circuit", Severity::Act));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod advice;
mod built_in;
mod charts;
mod comparison;
mod condition;
mod error;
mod evidence;
mod extractor;
mod fitted;
mod overlap;
mod pair;
mod pairing;
mod pipeline;
mod read;
mod recipe;
mod screening;
mod signature;
mod simulate;
mod statistics;
mod sweep;
mod units;

pub use comparison::Comparison;
pub use condition::Condition;
pub use error::{Error, Result};
pub use evidence::DIFFERENT_SET_UP;
pub use extractor::Extractor;
pub use fitted::Fitted;
pub use pair::{Baseline, SweepPair};
pub use pipeline::Fra;
pub use recipe::Recipe;
pub use sweep::Sweep;
pub use trafodiag_features::fra::{Band, Bands, Dlt911, Grade, Index, Indices};
