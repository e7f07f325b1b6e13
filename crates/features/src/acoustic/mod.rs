//! Features of sound: fifteen statistics of each frame, and levels in frequency bands.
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
mod frame;
mod spectrum;

pub use self::bands::BandLevels;
pub use self::frame::FrameFeatures;
use crate::{Error, Result};

fn require_rate(rate_hz: f64) -> Result<()> {
    if rate_hz.is_normal() && rate_hz > 0.0 {
        return Ok(());
    }
    let found = format!("a sample rate of {rate_hz} Hz");
    Err(Error::Unsuitable { found, needed: "a positive one".into() })
}
