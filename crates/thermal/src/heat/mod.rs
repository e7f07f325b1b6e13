//! What temperatures say by themselves, as plain functions on matrices. `survey` joins the rest.

mod align;
pub(crate) mod anomaly;
mod compare;
pub(crate) mod expectation;
mod like_parts;
pub(crate) mod limits;
mod outline;
pub(crate) mod pair;
mod places;
pub(crate) mod plane;
pub(crate) mod scene;
pub(crate) mod sensor;
mod spots;
pub(crate) mod survey;
