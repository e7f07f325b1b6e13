//! How well a recipe or a model does on examples that it did not learn from.

mod run;
mod scores;
mod views;

pub use run::cross_validate;
pub(crate) use run::of_folds;
pub use scores::{Evaluation, Outcome};
