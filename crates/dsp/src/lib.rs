//! Signal processing: STFT, wavelets, FIR filters, resampling and augmentation.

mod error;

pub use error::{Error, Result};
