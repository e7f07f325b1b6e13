/// Why a model could not be trained, applied or loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A table of features holds NaN or infinity.
    #[error(
        "found {value} at row {row}, column {column} (counted from 0), but features must be finite"
    )]
    NotFinite {
        /// The row of the first such value.
        row: usize,
        /// Its column.
        column: usize,
        /// The value.
        value: f64,
    },
    /// Two sizes that must agree do not.
    #[error("found {found} {what}, but need {needed}")]
    Mismatch {
        /// What was counted.
        what: &'static str,
        /// How many were given.
        found: usize,
        /// How many there must be.
        needed: usize,
    },
    /// A label is not one of the classes.
    #[error(
        "found label {label} at row {row} (counted from 0), but labels must be below {classes}"
    )]
    Label {
        /// The row of the first such label.
        row: usize,
        /// The label.
        label: usize,
        /// The number of classes.
        classes: usize,
    },
    /// The data or a parameter does not suit the method. The text says what was found and what was needed.
    #[error("{0}")]
    Unsuitable(String),
    /// A saved model contradicts itself.
    #[error("the saved model is damaged: {0}")]
    Damaged(&'static str),
    /// A search for parameters, or a ROC curve, could not be made.
    #[error(transparent)]
    Search(#[from] trafodiag_optim::Error),
    /// A linfa algorithm failed.
    #[error("linfa could not fit the model: {0}")]
    Linfa(String),
}

/// The result of everything in this crate that can fail.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn linfa(error: impl std::fmt::Display) -> Self {
        Self::Linfa(error.to_string())
    }
}

impl From<linfa::Error> for Error {
    fn from(error: linfa::Error) -> Self {
        Self::linfa(error)
    }
}
