//! Faults and hot spots from thermal pictures.
//!
//! A [`Picture`] holds temperatures (from a FLIR radiometric JPEG or a table) or a palette's
//! colours (from any other picture). [`Thermal`] diagnoses it in two ways, alone or together:
//!
//! - A model names the fault from the pattern of the heat. See [`Recipe`] for the methods.
//! - With temperatures, a [`Survey`] finds local hot spots, compares like parts, and compares the
//!   picture with its references place by place. Each [`Anomaly`] gets a [`HeatGrade`]. That needs no model.
//!
//! The default feature `files` reads picture files. Without it, the crate takes matrices in memory
//! and tables of temperatures.
//!
//! ```
//! use trafodiag_diagnosis::Severity;
//! use trafodiag_learning::{Model, Simulator, TrainOptions};
//! use trafodiag_thermal::{Recipe, Thermal};
//!
//! let thermal = Thermal::default();
//! let set = thermal.simulated_set(90, 1);
//! let model = Model::train(&thermal, &Recipe::default(), &set, &TrainOptions::default())?;
//!
//! let mut inspection = thermal.simulate("short-53", 7, 8)?;
//! assert_eq!(model.diagnose(&inspection)?.severity, Severity::Act);
//!
//! inspection.references.push(thermal.simulate("healthy", 7, 8)?.picture);
//! assert_eq!(thermal.diagnose_without_model(&inspection)?.label, "major-defect");
//! # Ok::<(), trafodiag_diagnosis::Error>(())
//! ```

mod advice;
mod charts;
mod extractor;
mod fitted;
mod grade;
mod group;
mod heat;
mod indications;
mod phases;
mod picture;
mod pipeline;
mod radiometry;
mod read;
mod recipe;
mod region;
mod selection;
mod simulate;
mod training;

pub use extractor::ThermalExtractor;
pub use fitted::ThermalFitted;
pub use grade::HeatGrade;
pub use heat::anomaly::{Anomaly, HeatSign};
pub use heat::expectation::Load;
pub use heat::pair::{Compared, SurveyMethod, SurveyOptions};
pub use heat::survey::Survey;
pub use picture::{Inspection, Picture};
pub use pipeline::Thermal;
pub use radiometry::{Overrides, Radiometry};
pub use read::PictureOptions;
pub use read::matrix::TemperatureUnit;
pub use recipe::Recipe;
pub use region::{HotSpot, Region};
pub use selection::RowSelection;
