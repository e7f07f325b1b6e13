//! Analysis and preparation of tables of features: correlations, outliers, fewer columns and
//! balanced classes. Fit all of these on training rows only.
//!
//! ```
//! use trafodiag_models::analysis::Projection;
//! use trafodiag_models::ndarray::array;
//!
//! let x = array![[1.0, 2.1], [2.0, 3.9], [3.0, 6.0], [4.0, 8.1]];
//! let pca = Projection::pca(x.view(), 1)?;
//! assert!(pca.explained_shares()[0] > 0.99);
//! assert_eq!(pca.transform(x.view())?.dim(), (4, 1));
//! # Ok::<(), trafodiag_models::Error>(())
//! ```

mod balance;
mod projection;
mod selection;
mod statistics;

pub use balance::Resampling;
pub use projection::Projection;
pub use selection::Selection;
pub use statistics::{correlations, inliers};
