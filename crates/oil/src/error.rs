/// Why a table could not be read or a model fitted.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file, or a row of it, could not be read or written.
    #[error(transparent)]
    Io(#[from] trafodiag_io::Error),
    /// A classifier could not be trained or applied.
    #[error(transparent)]
    Models(#[from] trafodiag_models::Error),
    /// A search for parameters failed.
    #[error(transparent)]
    Optim(#[from] trafodiag_optim::Error),
    /// There is too little to learn from.
    #[error(
        "found {found} samples of mineral oil with a measured interfacial tension, but need at least {needed} \
         that differ in it and in one of acidity, water, dissipation factor, colour and breakdown voltage"
    )]
    TooFewResults {
        /// The samples that have a tension.
        found: usize,
        /// The least number of complete ones.
        needed: usize,
    },
}

/// A result with this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

impl From<Error> for trafodiag_diagnosis::Error {
    fn from(error: Error) -> Self {
        Self::pipeline(error)
    }
}
