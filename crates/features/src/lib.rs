//! Arrays in, named numbers out.

pub mod acoustic;
mod error;
pub mod fra;
pub mod image;
pub mod wavelet;

pub use error::{Error, Result};
