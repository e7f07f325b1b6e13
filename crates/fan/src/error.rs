/// Why a fan's sound could not be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The clip is too short to hold several turns of a slow fan.
    #[error("the clip lasts {found_seconds:.3} s, but at least {needed_seconds} s is needed")]
    TooShort {
        /// The clip's duration.
        found_seconds: f64,
        /// The least duration.
        needed_seconds: f64,
    },
    /// The clip lacks the upper part of the band that the model listens to.
    #[error(
        "the clip's sample rate is {found_hz} Hz, but at least {needed_hz} Hz is needed: the sound above {} Hz is missing",
        found_hz / 2.0
    )]
    RateTooLow {
        /// The clip's rate.
        found_hz: f64,
        /// The least rate.
        needed_hz: f64,
    },
    /// A signal or a transform was refused.
    #[error(transparent)]
    Dsp(#[from] trafodiag_dsp::Error),
    /// A feature could not be computed.
    #[error(transparent)]
    Features(#[from] trafodiag_features::Error),
    /// The network refused its data or parameters.
    #[cfg(feature = "cnn")]
    #[error(transparent)]
    Cnn(#[from] trafodiag_cnn::Error),
    /// Reading, training or diagnosing failed.
    #[error(transparent)]
    Diagnosis(#[from] trafodiag_diagnosis::Error),
}

/// A result with this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

impl From<Error> for trafodiag_diagnosis::Error {
    fn from(error: Error) -> Self {
        match error {
            Error::Diagnosis(error) => error,
            own => Self::pipeline(own),
        }
    }
}

impl From<trafodiag_io::Error> for Error {
    fn from(error: trafodiag_io::Error) -> Self {
        Self::Diagnosis(error.into())
    }
}

impl From<trafodiag_optim::Error> for Error {
    fn from(error: trafodiag_optim::Error) -> Self {
        Self::Diagnosis(error.into())
    }
}

impl Error {
    pub(crate) fn unsuitable(found: impl Into<String>, needed: impl Into<String>) -> Self {
        Self::Diagnosis(trafodiag_diagnosis::Error::unsuitable(found, needed))
    }
}
