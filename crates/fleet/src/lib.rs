//! The dated record of each transformer, and the ranking of a fleet.

mod assessment;
mod finding;
pub mod report_mark;
mod transformer;

pub use assessment::{Assessment, Unused};
pub use finding::{Counts, Finding, Overdue, Visit};
pub use transformer::{Agreement, Transformer};
