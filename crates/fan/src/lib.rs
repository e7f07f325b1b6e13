//! Tells from its sound whether a transformer's cooling fan is healthy.
//!
//! It implements Nematirad, Behrang and Pahwa, *Acoustic-Based Online Monitoring of Cooling Fan
//! Malfunction in Air-Forced Transformers Using Learning Techniques* (2024), as [`Recipe::paper`] and,
//! with the Cargo feature `cnn`, its network. The default [`Recipe`] does not depend on gain and
//! tolerates weather. Every recipe notices when no fan is to be heard, and never calls that good.
//!
//! A model knows the fans that it was trained on, so none is built in. Healthy clips alone are enough
//! to train one. [`Monitor`] runs a model on a live stream.
//!
//! The Cargo feature `files`, which is on by default, reads and writes sound files. A program that
//! has its samples in memory can leave it out.
//!
//! ```
//! use trafodiag_diagnosis::Severity;
//! use trafodiag_learning::{Example, Model, Simulator, TrainOptions};
//! use trafodiag_fan::{Fan, Recipe};
//!
//! let (fan, unit) = (Fan::default(), 1);
//! let clip = |label, take| fan.simulate(label, unit, take);
//! let healthy = (0..20).map(|take| {
//!     Ok(Example::new("normal", clip("normal", take)?).in_group(format!("day {}", take / 4)))
//! });
//! let healthy = healthy.collect::<trafodiag_diagnosis::Result<_>>()?;
//! let model = Model::train(&fan, &Recipe::default(), &healthy, &TrainOptions::default())?;
//!
//! assert_eq!(model.diagnose(&clip("normal", 20)?)?.severity, Severity::Good);
//! assert_eq!(model.diagnose(&clip("malfunction", 21)?)?.label, "anomaly");
//! # Ok::<(), trafodiag_diagnosis::Error>(())
//! ```

mod advice;
mod alarm;
mod augment;
mod bands;
mod charts;
mod classifier;
mod columns;
mod evidence;
mod extractor;
#[cfg(feature = "files")]
mod files;
mod fitted;
mod forest;
mod intruders;
mod listener;
mod medians;
mod monitor;
#[cfg(feature = "cnn")]
mod network;
mod other_sounds;
mod pipeline;
mod quality;
mod recipe;
mod settings;
mod signature;
mod simulate;
mod sound;
mod spectrogram;
mod synthesiser;
mod veto;
mod words;

pub use alarm::Alarm;
pub use extractor::FanExtractor;
pub use fitted::FanFitted;
pub use listener::WindowStarts;
pub use monitor::{Monitor, MonitoredWindow, PcmSample};
pub use recipe::{Method, Recipe};
pub use settings::Fan;
pub use sound::Sound;
