//! Search over a closure, and the ROC curve. Nothing here knows a model.
//!
//! | to find | use |
//! |---|---|
//! | the best of a list | [`best_of`] |
//! | the best of every combination of a few values | [`GridSearch`] |
//! | good parameters in few, costly evaluations | [`BayesianSearch`] |
//! | a small subset of many items | [`AntColony`] |
//! | how well scores separate two classes, and where to cut | [`Roc`] |
//!
//! Every search *maximises* its closure. The closure may fail with any error that an [`Error`]
//! converts into, which ends the search. Results depend on the seed, never on the number of threads.
//!
//! ```
//! use trafodiag_optim::{BayesianSearch, Error, Space};
//!
//! let space = Space::new().real("x", -5.0, 5.0).categorical("side", &["left", "right"]);
//! let search = BayesianSearch::new(30).maximise(&space, 7, |point| {
//!     let top = if point.category("side")? == "right" { 1.0 } else { 0.0 };
//!     Ok::<_, Error>(top - (point.real("x")? - 2.0).powi(2))
//! })?;
//! let best = &search.best().candidate;
//! assert_eq!(best.category("side")?, "right");
//! assert!((best.real("x")? - 2.0).abs() < 0.2);
//! # Ok::<(), Error>(())
//! ```

mod bayesian;
mod colony;
mod error;
mod grid;
#[doc(hidden)]
pub mod parallel;
mod roc;
mod search;
mod space;

pub use bayesian::BayesianSearch;
pub use colony::{AntColony, ColonyChoice, Tour};
pub use error::{Error, Result};
pub use grid::GridSearch;
pub use roc::{Roc, RocPoint};
pub use search::{Search, Trial, best_of};
pub use space::{Point, Space, Value};
