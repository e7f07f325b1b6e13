/// Why a signal or a parameter was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A sample is NaN or infinite.
    #[error("sample {position} is not a finite number")]
    NotFinite {
        /// Index of the first such sample, from 0.
        position: usize,
    },
}

/// A result with this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;
