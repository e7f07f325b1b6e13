//! The condition of a transformer's oil and paper, and its dissolved gases, from a laboratory's results.
//!
//! Interfacial tension (IFT) shows ageing first but is the dearest test, so it is predicted from
//! acidity, water, dissipation factor, colour and breakdown voltage, after "Two-Layer
//! Ensemble-Based Soft Voting Classifier for Transformer Oil Interfacial Tension Prediction".
//!
//! A [`Sample`] holds any subset of the [`Test`]s, and [`LabTable`] reads samples from a
//! laboratory's table. A model is built in. In a diagnosis:
//!
//! - the label is `good` or `bad` by IFT, measured if it was and else predicted, or `unknown`;
//! - the indications are of the aspects `quality`, `gases` and `paper`, and the worst sets the severity;
//! - each measured value is held to the [`OilLimits`] of its liquid and voltage class, and a
//!   failure stands until its test is repeated and passes;
//! - gases are judged by their whole history: see [`Oil::diagnose_history`] and `trafodiag-gas`.
//!
//! ```
//! use trafodiag_diagnosis::Severity;
//! use trafodiag_learning::Model;
//! use trafodiag_oil::{Oil, Sample, Test};
//!
//! let model = Model::<Oil>::built_in()?;
//! let fresh = Sample::new().with(Test::Acidity, 0.02).with(Test::Colour, 0.5);
//! assert_eq!(model.diagnose(&fresh)?.severity, Severity::Good);
//!
//! let arcing = fresh.with(Test::Acetylene, 150.0);
//! assert_eq!(model.diagnose(&arcing)?.severity, Severity::Act);
//! # Ok::<(), trafodiag_diagnosis::Error>(())
//! ```

mod charts;
mod extractor;
mod fitted;
mod fleet_tension;
mod gaussian;
mod judge;
mod judging;
mod limit;
mod limits;
mod origin;
mod paper;
mod pipeline;
mod reading;
mod recipe;
mod reservation;
mod results;
mod sample;
mod simulate;
mod table;
mod tension;
mod test;
mod test_set;
mod training_set;

pub use fitted::OilFitted;
pub use fleet_tension::{FleetEstimate, FleetTension};
pub use limit::{Limit, OilGrade};
pub use limits::OilLimits;
pub use origin::{Apparatus, Compartment, Fluid, Preservation, SamplingPoint};
pub use paper::{Ensemble, Member, Reduction, paper_inputs};
pub use pipeline::Oil;
pub use reading::Reading;
pub use recipe::Recipe;
pub use reservation::{Obstacle, Reservation};
pub use sample::{GOOD_TENSION, Sample};
pub use simulate::simulate_fleet;
pub use table::{LabColumn, LabRow, LabTable, Meaning, UnreadRow};
pub use tension::{TensionEstimate, TensionModel};
pub use test::Test;
