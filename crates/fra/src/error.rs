use std::path::PathBuf;

/// Why sweeps could not be read, paired or compared.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written.
    #[error(transparent)]
    Io(#[from] trafodiag_io::Error),
    /// A trace could not be smoothed.
    #[error(transparent)]
    Dsp(#[from] trafodiag_dsp::Error),
    /// Bands or indices could not be computed.
    #[error(transparent)]
    Features(#[from] trafodiag_features::Error),
    /// The sweeps do not have the form that a comparison needs.
    #[error("found {found}, but need {needed}")]
    Unsuitable {
        /// What there is.
        found: String,
        /// What there would have to be.
        needed: String,
    },
    /// There is nothing to compare a sweep with, or the names leave open what.
    #[error("no reference for {}: {problem}", path.display())]
    NoReference {
        /// The sweep.
        path: PathBuf,
        /// What was found, and what would settle it.
        problem: String,
    },
}

/// A result with this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn unsuitable(found: impl Into<String>, needed: impl Into<String>) -> Self {
        Self::Unsuitable { found: found.into(), needed: needed.into() }
    }
}

impl From<Error> for trafodiag_diagnosis::Error {
    fn from(error: Error) -> Self {
        Self::pipeline(error)
    }
}
