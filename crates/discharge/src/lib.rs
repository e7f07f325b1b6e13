//! Partial discharge and its source, from acoustic records.
//!
//! The method is that of "A Classification Method for Select Defects in Power Transformers Based on
//! the Acoustic Signals": undo the [`Sensor`]'s response, split the record into six wavelet levels,
//! and classify in two steps, first discharge or not and then the source. [`Recipe::paper`] does
//! exactly that. The default recipe adds the spectrum and the spikiness of each level.
//!
//! A measurement is a [`Waveform`]. A long one is searched window by window, and its diagnosis lists
//! the times of its [`bursts`] and whether they repeat with the mains ([`MainsPattern`]). The readers
//! of files are behind the default feature `files`.
//!
//! ```
//! use trafodiag_diagnosis::Severity;
//! use trafodiag_discharge::{Discharge, Recipe};
//! use trafodiag_learning::{Model, Simulator, TrainOptions};
//!
//! let discharge = Discharge::default();
//! let set = discharge.simulated_set(160, 1);
//! let options = TrainOptions { validate: false, ..TrainOptions::default() };
//! let model = Model::train(&discharge, &Recipe::default(), &set, &options)?;
//!
//! let diagnosis = model.diagnose(&discharge.simulate("surface", 7, 7)?)?;
//! assert_eq!(diagnosis.severity, Severity::Act);
//! # Ok::<(), trafodiag_diagnosis::Error>(())
//! ```

mod advice;
mod burst;
mod charts;
mod envelope;
mod evidence;
mod extractor;
mod features;
#[cfg(feature = "files")]
mod files;
mod fitted;
mod mains;
mod pipeline;
mod quality;
mod recipe;
mod sensor;
mod settings;
mod simulate;
mod source;
mod usual;
mod wavelets;
mod weighing;
mod windows;

pub use burst::{Burst, bursts};
pub use extractor::DischargeExtractor;
pub use fitted::DischargeFitted;
pub use mains::{MainsPattern, Repetition};
pub use recipe::{PaperClassifier, Recipe};
pub use sensor::Sensor;
pub use settings::Discharge;
pub use trafodiag_dsp::Waveform;
#[cfg(feature = "files")]
pub use trafodiag_io::WaveformOptions;
