/// Why features could not be computed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A transform refused the signal.
    #[error(transparent)]
    Dsp(#[from] trafodiag_dsp::Error),
    /// The input does not have the size or form that the feature needs.
    #[error("found {found}, but need {needed}")]
    Unsuitable {
        /// What the input is.
        found: String,
        /// What it would have to be.
        needed: String,
    },
}

/// A result with this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

pub(crate) fn require_rate(rate_hz: f64) -> Result<()> {
    if rate_hz.is_normal() && rate_hz > 0.0 {
        return Ok(());
    }
    let found = format!("a sample rate of {rate_hz} Hz");
    Err(Error::Unsuitable { found, needed: "a positive one".into() })
}
