/// Why a search or a ROC curve could not be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting or an input cannot be used.
    #[error("{what}: found {found}, but need {needed}")]
    Invalid {
        /// The setting or input.
        what: String,
        /// What it is.
        found: String,
        /// What it would have to be.
        needed: String,
    },
}

/// A result with this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn invalid(
        what: impl ToString,
        found: impl ToString,
        needed: impl ToString,
    ) -> Self {
        Self::Invalid {
            what: what.to_string(),
            found: found.to_string(),
            needed: needed.to_string(),
        }
    }
}

/// Refuses a value outside `low..=high`.
pub(crate) fn within(what: &str, value: f64, low: f64, high: f64) -> Result<()> {
    if (low..=high).contains(&value) {
        return Ok(());
    }
    Err(Error::invalid(what, value, format!("{low} to {high}")))
}
