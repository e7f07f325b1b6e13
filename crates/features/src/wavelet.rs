//! Features of a wavelet decomposition: how the energy is shared between levels, and how spiky each is.
//!
//! ```
//! use trafodiag_dsp::{Dwt, Wavelet, noise};
//! use trafodiag_features::wavelet;
//!
//! let levels = Dwt::new(Wavelet::Symlet(16), 6)?.decompose(&noise::white(20_000, 1))?;
//! // The finest detail covers the upper half of the band, and so holds half of white noise.
//! assert!((wavelet::energy_shares(&levels)[0] - 0.5).abs() < 0.02);
//! assert_eq!(wavelet::names("share", 6)[0], "share_d1");
//! # Ok::<(), trafodiag_features::Error>(())
//! ```

use std::ops::Range;

use trafodiag_dsp::{Decomposition, Moments, mean_square};

fn energy(coefficients: &[f32]) -> f64 {
    mean_square(coefficients) * coefficients.len() as f64
}

/// The energy Σc² of each detail's coefficients, finest first, in the signal's unit squared.
pub fn energies(decomposition: &Decomposition) -> Vec<f64> {
    decomposition.details().map(energy).collect()
}

/// Each detail's share of the total energy, finest first: Eⱼ / ΣE, from 0 to 1
/// ("A Classification Method for Select Defects in Power Transformers Based on the Acoustic Signals",
/// section 2). In silence all are 0.
///
/// The total includes the approximation, and with it any offset that the signal has.
pub fn energy_shares(decomposition: &Decomposition) -> Vec<f64> {
    let energies = energies(decomposition);
    let total = energies.iter().sum::<f64>() + energy(decomposition.approximation());
    energies.into_iter().map(|energy| energy / total.max(f64::MIN_POSITIVE)).collect()
}

/// The moments of each detail's coefficients, finest first. Their [`kurtosis`](Moments::kurtosis) and
/// [`crest_factor`](Moments::crest_factor) tell bursts from steady noise, band by band.
pub fn level_moments(decomposition: &Decomposition) -> Vec<Moments> {
    decomposition.details().map(Moments::of).collect()
}

/// A name for one statistic at each of `levels` details: `share_d1`, `share_d2` and so on.
pub fn names(statistic: &str, levels: usize) -> Vec<String> {
    (1..=levels).map(|level| format!("{statistic}_d{level}")).collect()
}

/// The octave in Hz that detail `level`, from 1, covers at a sample rate in Hz.
pub fn band_hz(level: usize, rate_hz: f64) -> Range<f64> {
    let top = rate_hz / (level as f64).exp2();
    top / 2.0..top
}
