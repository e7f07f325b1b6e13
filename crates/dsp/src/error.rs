//! The error type, and the checks that raise it.

use std::fmt::Display;

/// The largest magnitude of a sample.
pub(crate) const MAX_AMPLITUDE: f32 = 1e12;

/// Why a signal or a parameter was refused.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A sample is NaN or infinite.
    #[error("sample {position} is not a finite number")]
    NotFinite {
        /// Index of the first such sample, from 0.
        position: usize,
    },
    /// A sample is so large that its spectrum would overflow.
    #[error("sample {position} is {value:e}, but must be within ±{MAX_AMPLITUDE:e}")]
    OutOfRange {
        /// Index of the first such sample, from 0.
        position: usize,
        /// Its value.
        value: f32,
    },
    /// The signal is too short for the transform.
    #[error("found {found} samples, but need at least {needed}")]
    TooShort {
        /// Samples in the signal.
        found: usize,
        /// The fewest that would do.
        needed: usize,
    },
    /// A setting, or the size of a buffer, is not one that the transform can work with.
    #[error("{name} is {found}, but must be {needed}")]
    Parameter {
        /// Which setting.
        name: &'static str,
        /// Its value.
        found: String,
        /// What it would have to be.
        needed: String,
    },
}

/// A result with this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// Refuses the setting `name` unless it is `acceptable`.
pub(crate) fn require(
    acceptable: bool,
    name: &'static str,
    found: impl Display,
    needed: impl Display,
) -> Result<()> {
    if acceptable {
        return Ok(());
    }
    Err(Error::Parameter { name, found: found.to_string(), needed: needed.to_string() })
}

pub(crate) fn require_length(found: usize, needed: usize) -> Result<()> {
    if found < needed { Err(Error::TooShort { found, needed }) } else { Ok(()) }
}

pub(crate) fn require_rate(rate_hz: f64) -> Result<()> {
    let acceptable = rate_hz.is_normal() && rate_hz > 0.0;
    require(acceptable, "the sample rate", rate_hz, "a positive number of hertz")
}
