use plotters::drawing::DrawingAreaErrorKind;

/// Why a chart or a page could not be made or saved.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The plotting, image or template library failed.
    #[error("could not draw: {0}")]
    Drawing(Box<dyn std::error::Error + Send + Sync>),
    /// The destination holds something else, or its folder is missing.
    #[error(transparent)]
    Destination(#[from] trafodiag_diagnosis::Error),
    /// The file could not be written.
    #[error(transparent)]
    Io(#[from] trafodiag_io::Error),
}

impl Error {
    pub(crate) fn drawing(error: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self::Drawing(Box::new(error))
    }
}

/// A result with this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// The result of a call to the plotting library.
pub(crate) type Drawn<T = ()> = std::result::Result<T, DrawingAreaErrorKind<std::io::Error>>;
