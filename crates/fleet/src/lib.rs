//! The dated record of each transformer, and the ranking of a fleet.
//!
//! | to | use |
//! |---|---|
//! | assess a folder or a laboratory's table | [`assess()`] |
//! | read and judge in separate steps, or build the records in memory | [`Fleet`] |
//! | get a diagnosis for each measurement in some files | [`Diagnoser`] |
//!
//! Good is earned. A part is good only if it has a current measurement, that measurement was judged
//! by something that could have found the fault, and nothing that concerns it was left unread.
//!
//! ```
//! use trafodiag_diagnosis::*;
//! use trafodiag_fleet::{AssessOptions, Fleet, PipelineAssessor};
//! # #[derive(Clone)]
//! # struct TopOil;
//! # impl Pipeline for TopOil {
//! #     const KIND: &'static str = "top-oil";
//! #     const EXTENSIONS: &'static [&'static str] = &[];
//! #     type Measurement = f64;
//! #     fn examine(&self, history: &History<'_, f64>) -> Result<Vec<Indication>> {
//! #         let celsius = *history.latest.value;
//! #         let severity = if celsius <= 105.0 { Severity::Good } else { Severity::Act };
//! #         Ok(vec![Indication::new("temperature", severity, Basis::Limit, format!("{celsius} °C"))])
//! #     }
//! # }
//!
//! let record = |unit, year, celsius| {
//!     Record::new(Source::file("gauge"), Ok(celsius)).of(Subject::unit(unit)).on(Date::constant(year, 7, 1))
//! };
//! let mut fleet = Fleet::new(&[PipelineAssessor::boxed(TopOil)]);
//! fleet.add::<TopOil>(vec![record("T1", 2023, 112.0), record("T1", 2024, 80.0), record("T2", 2010, 80.0)])?;
//!
//! let options = AssessOptions { as_of: Some(Date::constant(2025, 1, 1)), ..AssessOptions::default() };
//! let ranking: Vec<_> = fleet.assess(&options)?.transformers.into_iter().map(|one| (one.name, one.severity)).collect();
//! // T1 was repaired, and nothing is known of T2 today.
//! assert_eq!(ranking, [("T2".into(), Severity::Unknown), ("T1".into(), Severity::Good)]);
//! # Ok::<(), Error>(())
//! ```

mod assessment;
mod assessor;
mod calendar;
mod clues;
mod diagnoser;
mod directory;
mod filing;
mod finding;
mod fleet;
mod histories;
mod homes;
mod inputs;
mod judges;
mod location;
mod names;
mod options;
mod pairing;
mod parts;
mod placing;
pub mod report_mark;
mod results;
mod roster;
mod rounds;
mod rows;
mod shelf;
mod sorting;
mod standing;
mod subjects;
mod summing;
mod survey;
mod transformer;
mod unit;
mod verdicts;

pub use assessment::{Assessment, Unused};
pub use assessor::{Assessor, PipelineAssessor};
pub use calendar::today;
pub use diagnoser::{DiagnoseOptions, Diagnoser};
pub use finding::{Counts, Finding, Overdue, Visit};
pub use fleet::Fleet;
pub use inputs::Inputs;
pub use options::AssessOptions;
pub use survey::assess;
pub use transformer::{Agreement, Transformer};
