/// Why a record or a sensor's table was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A transform refused the record.
    #[error(transparent)]
    Dsp(#[from] trafodiag_dsp::Error),
    /// Its features could not be computed.
    #[error(transparent)]
    Features(#[from] trafodiag_features::Error),
    /// A file could not be read.
    #[error(transparent)]
    Io(#[from] trafodiag_io::Error),
    /// The record lacks frequencies that the model looks at.
    #[error(
        "the record is sampled at {found_hz} Hz, so it lacks the upper part of the band of a model \
         at {needed_hz} Hz: record at that rate or above, or train on records at this one"
    )]
    RateTooLow {
        /// The record's sample rate.
        found_hz: f64,
        /// The model's sample rate.
        needed_hz: f64,
    },
    /// The record is too short for six wavelet levels.
    #[error("found {found} samples, but six wavelet levels need at least {needed} at this rate")]
    TooShort {
        /// Samples in the record.
        found: usize,
        /// The fewest that would do, at the record's own rate.
        needed: usize,
    },
    /// A sensor's response cannot be used.
    #[error("the sensor's response has {found}, but needs {needed}")]
    Sensor {
        /// What the table holds.
        found: String,
        /// What it would have to hold.
        needed: String,
    },
}

/// A result with this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

impl From<Error> for trafodiag_diagnosis::Error {
    fn from(error: Error) -> Self {
        Self::pipeline(error)
    }
}
