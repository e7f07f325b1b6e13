use std::path::PathBuf;

/// Why a picture could not be read or used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file or a table of temperatures could not be read or written.
    #[error(transparent)]
    Io(#[from] trafodiag_io::Error),
    /// The decoder refused the picture.
    #[error(
        "the picture is cut short, damaged or in a form that is not read ({0}); save it again as PNG, JPEG, BMP or TIFF, or export its temperatures as CSV"
    )]
    Decoding(Box<dyn std::error::Error + Send + Sync>),
    /// Features could not be computed.
    #[error(transparent)]
    Features(#[from] trafodiag_features::Error),
    /// A classifier refused its data or parameters.
    #[error(transparent)]
    Models(#[from] trafodiag_models::Error),
    /// The ant colony refused its settings.
    #[error(transparent)]
    Optim(#[from] trafodiag_optim::Error),
    /// A picture or a setting does not allow what was asked.
    #[error("found {found}, but need {needed}")]
    Unsuitable {
        /// What there is.
        found: String,
        /// What there would have to be.
        needed: String,
    },
    /// An error about the picture in a file.
    #[error("{}: {cause}", path.display())]
    InFile {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: Box<Error>,
    },
}

/// A result with this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn unsuitable(found: impl Into<String>, needed: impl Into<String>) -> Self {
        Self::Unsuitable { found: found.into(), needed: needed.into() }
    }

    pub(crate) fn decoding(cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self::Decoding(cause.into())
    }
}

impl From<Error> for trafodiag_diagnosis::Error {
    fn from(error: Error) -> Self {
        Self::pipeline(error)
    }
}
