//! Arrays in, named numbers out. Nothing here reads a file or learns.
//!
//! | module | describes |
//! |---|---|
//! | [`acoustic`] | sound, frame by frame, in frequency bands and on the mel scale |
//! | [`wavelet`] | the levels of a wavelet decomposition |
//! | [`fra`] | how two frequency responses differ |
//! | [`image`] | a picture's rows, and its pattern of heat |
//!
//! ```
//! use trafodiag_dsp::{Stft, Window};
//! use trafodiag_features::{acoustic::BandLevels, logarithmic_edges};
//!
//! // A tone of 700 Hz is loudest in the third octave from 125 Hz.
//! let tone: Vec<f32> = (0..8000).map(|n| (std::f32::consts::TAU * 700.0 * n as f32 / 8000.0).sin()).collect();
//! let octaves = BandLevels::new(Stft::new(512, 256, Window::Hann)?, 8000.0, logarithmic_edges(125.0, 2000.0, 4))?;
//! let levels_db = octaves.average(&tone)?;
//! assert!(levels_db.iter().all(|&level| level <= levels_db[2]));
//! # Ok::<(), trafodiag_features::Error>(())
//! ```

pub mod acoustic;
mod edges;
mod error;
pub mod fra;
pub mod image;
pub mod wavelet;

pub use edges::{linear_edges, logarithmic_edges};
pub use error::{Error, Result};
