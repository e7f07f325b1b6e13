use std::path::PathBuf;

/// Why training, validation or a diagnosis failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written.
    #[error(transparent)]
    Io(#[from] trafodiag_io::Error),
    /// A classifier refused its data or parameters.
    #[error(transparent)]
    Models(#[from] trafodiag_models::Error),
    /// A search or a ROC curve refused its input.
    #[error(transparent)]
    Optim(#[from] trafodiag_optim::Error),
    /// A pipeline's own error. Downcast it to that crate's `Error`.
    #[error(transparent)]
    Pipeline(Box<dyn std::error::Error + Send + Sync>),
    /// The file system refused.
    #[error("{}: {source}", path.display())]
    FileSystem {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        source: std::io::Error,
    },
    /// An error about one named example or model file.
    #[error("{name}: {source}")]
    Named {
        /// The example or file.
        name: String,
        /// What is wrong with it.
        source: Box<Error>,
    },
    /// The data or a setting does not allow what was asked.
    #[error("found {found}, but need {needed}")]
    Unsuitable {
        /// What there is.
        found: String,
        /// What there would have to be.
        needed: String,
    },
    /// There is nothing to diagnose with.
    #[error("there is no {kind} model: train one on labelled or on healthy measurements")]
    NoModel {
        /// The kind of measurement.
        kind: &'static str,
    },
    /// The bytes do not begin as a model file does.
    #[error("this is not a trafodiag model file")]
    NotAModel,
    /// The model file was cut short or changed.
    #[error("the model file is damaged: {0}")]
    DamagedModel(String),
    /// The model file comes from a later release.
    #[error(
        "the model file has format {found}, newer than format {supported}, which this release reads: upgrade trafodiag"
    )]
    NewerModel {
        /// The file's format version.
        found: u32,
        /// The latest version that this release reads.
        supported: u32,
    },
    /// The model is for another measurement.
    #[error("this is a model of the wrong kind: it is for {found}, and one for {needed} is needed")]
    WrongKind {
        /// The model's kind.
        found: String,
        /// The pipeline's kind.
        needed: &'static str,
    },
    /// Writing would destroy something else.
    #[error("{} exists and is not {what}, so it is not overwritten: choose another name", path.display())]
    WouldOverwrite {
        /// The destination.
        path: PathBuf,
        /// What may be replaced.
        what: String,
    },
}

impl Error {
    /// Wraps a pipeline's own error.
    pub fn pipeline(error: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self::Pipeline(error.into())
    }

    /// An [`Error::Unsuitable`].
    pub fn unsuitable(found: impl Into<String>, needed: impl Into<String>) -> Self {
        Self::Unsuitable { found: found.into(), needed: needed.into() }
    }

    /// Says which example or file the error is about, unless it says so already.
    pub fn about(self, name: impl ToString) -> Self {
        let name = name.to_string();
        if self.to_string().contains(&name) {
            self
        } else {
            Self::Named { name, source: Box::new(self) }
        }
    }

    pub(crate) fn at(path: impl Into<PathBuf>) -> impl FnOnce(std::io::Error) -> Self {
        |source| Self::FileSystem { path: path.into(), source }
    }
}

/// A result with this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;
