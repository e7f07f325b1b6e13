//! Winding faults from frequency response sweeps: two sweeps in, the winding's [`Condition`] out.
//!
//! A [`SweepPair`] is today's [`Sweep`] with its reference. [`Comparison`] gives what engineers
//! already go by: bands, indices, moved resonances, the DL/T 911 grade and the change of leakage
//! inductance. [`Fra`] is the pipeline, with a built-in model that was trained only on simulated
//! ladder networks, so no data is needed. It reads a file as one [`Trace`] for each of its sweeps.
//!
//! [`Recipe::paper`] is the method of "Transformer Winding Fault Classification and Condition
//! Assessment Based on Random Forest Using FRA".
//!
//! The file readers are behind the feature `files`, which is on by default.
//!
//! ```
//! use trafodiag_diagnosis::Severity;
//! use trafodiag_fra::{Condition, Fra, SweepPair};
//! use trafodiag_learning::Model;
//!
//! // From files: Fra::default().read_sweeps(Sweeps { today: "today.s2p", reference: "factory.s2p" })?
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
mod coverage;
mod evidence;
mod extractor;
#[cfg(feature = "files")]
mod files;
mod leakage;
mod limits;
mod name;
mod overlap;
mod pair;
mod pairing;
mod pipeline;
#[cfg(feature = "files")]
mod read;
mod recipe;
mod screening;
mod settings;
mod signature;
mod simulate;
mod statistics;
mod sweep;
mod trace;
mod units;
mod verdict;
mod wording;

pub use comparison::Comparison;
pub use condition::Condition;
pub use extractor::FraExtractor;
pub use leakage::LeakageChange;
pub use pair::{Baseline, Connection, SweepPair, Sweeps};
pub use recipe::Recipe;
pub use settings::Fra;
pub use sweep::Sweep;
pub use trace::Trace;
pub use trafodiag_features::fra::{Band, Bands, Dlt911, Dlt911Grade, Index, Indices};
pub use verdict::DIFFERENT_SET_UP;
