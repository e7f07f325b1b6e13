//! Features of sound: fifteen statistics of each frame, levels in frequency bands, mel spectra and MFCCs.
//!
//! ```
//! use trafodiag_dsp::noise;
//! use trafodiag_features::acoustic::FrameFeatures;
//!
//! let hiss = noise::white(16_000, 1);
//! let rows = FrameFeatures::new(1024, 512, 16_000.0)?.extract(&hiss)?;
//! let centroid = FrameFeatures::NAMES.iter().position(|&name| name == "spectral_centroid");
//! assert!((rows[[0, centroid.unwrap()]] - 4000.0).abs() < 400.0);
//! # Ok::<(), trafodiag_features::Error>(())
//! ```

mod bands;
mod decibels;
mod frame;
mod mel;
mod mfcc;
mod spectrum;
mod tally;
mod weights;

pub use self::bands::BandLevels;
pub use self::decibels::to_decibels;
pub use self::frame::FrameFeatures;
pub use self::mel::{MelBank, MelParams, MelScale};
pub use self::mfcc::Mfcc;
