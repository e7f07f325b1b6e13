//! Recursive filters, as cascades of second-order sections.

mod butterworth;
mod cascade;
mod plan;

pub use butterworth::Pass;
pub use plan::{Iir, IirStream};
