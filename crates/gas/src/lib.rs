//! Dissolved gases and paper ageing in transformer liquids, as functions on numbers and dates.
//!
//! A fault inside a transformer cracks its oil into gases. Which gases appear names the fault,
//! and how fast they rise tells its urgency. [`judge_history`] follows one compartment's analyses
//! and says, as of each, how much [`Concern`] they give and how soon to do something.
//!
//! ```
//! use trafodiag_gas::{Analysis, Concern, Equipment, Gases, date, judge_history};
//!
//! // Hydrogen, methane, ethane, ethylene and acetylene, in ppm.
//! let history = [
//!     Analysis::new(date(2025, 3, 1), Gases::of([10.0, 5.0, 4.0, 3.0, 0.0])),
//!     Analysis::new(date(2026, 4, 6), Gases::of([11.0, 5.0, 4.0, 3.0, 0.0])),
//!     Analysis::new(date(2026, 4, 9), Gases::of([60.0, 15.0, 5.0, 16.0, 19.0])),
//! ];
//! let verdicts = judge_history(&Equipment::default().limits(), &history);
//! let (_, newest) = verdicts[2];
//! assert_eq!((newest.concern, newest.within_days), (Concern::Act, Some(0)));
//! assert_eq!(newest.to_string(), "arcing: acetylene 0 → 19 ppm in 3 days, on 2026-04-09");
//! ```
//!
//! The published methods are there to be used alone too: [`ieee`], [`iec`], [`duval`] and
//! [`pentagon`] for gases, [`paper`] for the solid insulation and [`water`] for moisture. Their
//! figures were taken second-hand: check them against your copy of each standard.

mod columns;
pub mod duval;
mod equipment;
mod gases;
mod history;
pub mod iec;
pub mod ieee;
mod limits;
mod naming;
pub mod paper;
pub mod pentagon;
mod rises;
mod signs;
mod trend;
mod verdict;
pub mod water;
mod zone;

pub use columns::{GasColumns, UnequalColumns};
pub use equipment::{Equipment, Liquid, Vessel};
pub use gases::{Analysis, Gas, Gases};
pub use history::{judge_alone, judge_history};
pub use jiff::civil::{Date, date};
pub use limits::{GasLimit, GasLimits};
pub use naming::{NamedFault, name_fault};
pub use trend::{Trend, days_between};
pub use verdict::{Cause, Concern, Course, GasVerdict, Sign};
pub use zone::{FaultFamily, Zone};
