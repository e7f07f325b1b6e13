//! Bands, indices, resonances and the DL/T 911 grade of frequency response sweeps.
//!
//! Every function takes magnitudes in dB on one rising grid of frequencies in Hz.
//! [`interpolate`] brings a second sweep onto that grid.
//!
//! ```
//! use trafodiag_features::fra::{Bands, Index};
//!
//! let hz: Vec<f64> = (0..500).map(|i| 20.0 * 1.023_f64.powi(i)).collect();
//! let reference: Vec<f64> = hz.iter().map(|f| -50.0 + 20.0 * (2.0 * f.ln()).cos()).collect();
//! let today: Vec<f64> = reference.iter().map(|db| db + 3.0).collect();
//!
//! let [lfb1, ..] = Bands::find(&hz, &reference)?.indices(&hz, &reference, &today)?;
//! assert!((lfb1.unwrap().get(Index::Se) - 3.0).abs() < 1e-9);
//! # Ok::<(), trafodiag_features::Error>(())
//! ```

mod bands;
mod grade;
mod grid;
mod indices;
mod resonances;

pub use bands::{Band, Bands};
pub use grade::{Dlt911, Dlt911Grade};
pub use grid::{Interpolation, are_within, interpolate, is_rising};
pub use indices::{Index, Indices};
pub use resonances::{Extremum, Resonance, ResonanceShift, resonance_shifts, resonances};
