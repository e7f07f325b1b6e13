//! What is said about a transformer's measurements, whatever their kind.
//!
//! A file holds [`Record`]s. A [`Pipeline`] examines one in the light of its [`History`], and gives
//! [`Indication`]s: each is what one limit, trend, model or doubt says. [`Diagnosis::new`] folds
//! them into a [`Severity`]. Training is in `trafodiag-learning`, and the record of a whole fleet
//! in `trafodiag-fleet`.
//!
//! ```
//! use trafodiag_diagnosis::*;
//!
//! #[derive(Clone)]
//! struct TopOil;
//!
//! impl Pipeline for TopOil {
//!     const KIND: &'static str = "top-oil";
//!     const EXTENSIONS: &'static [&'static str] = &[];
//!     type Measurement = f64;
//!
//!     fn examine(&self, history: &History<'_, f64>) -> Result<Vec<Indication>> {
//!         let celsius = *history.latest.value;
//!         let severity = if celsius <= 105.0 { Severity::Good } else { Severity::Act };
//!         Ok(vec![Indication::new("temperature", severity, Basis::Limit, format!("{celsius} °C"))])
//!     }
//! }
//!
//! let record = Record::new(Source::file("gauge"), Ok(112.0));
//! let history = History::alone(Measured::of(&record).unwrap());
//! assert_eq!(Diagnosis::of(TopOil.examine(&history)?).severity, Severity::Act);
//! # Ok::<(), Error>(())
//! ```

mod card;
mod chart;
mod contents;
mod diagnosis;
mod error;
mod evidence;
mod fault;
mod history;
mod indication;
mod inputs;
mod output;
mod pipeline;
mod progress;
mod record;
#[cfg(feature = "audio")]
mod recording;
mod severity;

pub use card::{Class, ModelCard, Score};
pub use chart::*;
pub use contents::{Contents, Nameplate, RegisterRow, Skipped};
pub use diagnosis::{Classification, Diagnosis};
pub use error::{Error, ErrorKind, Result};
pub use evidence::{Evidence, rounded};
pub use fault::Fault;
pub use history::{History, Measured, References};
pub use indication::{Basis, Indication};
pub use inputs::{InputResult, files_of_kind};
pub use jiff::civil::Date;
pub use output::{check_replaceable, create_empty_folder};
pub use pipeline::{Judge, Means, Pipeline, ReferenceUse, SharedJudge, Unaided};
pub use progress::{Progress, on_all_threads};
pub use record::{Record, Role, Source, Subject};
pub use severity::Severity;
pub use trafodiag_io::Setting;
pub use {ndarray, serde_json};
