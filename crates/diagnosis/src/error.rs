//! The one error type above the building blocks.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use trafodiag_io::Setting;

/// What kind of thing went wrong, for programs that handle some errors themselves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file could not be read or written, or does not hold what is needed.
    File,
    /// The data or a setting does not allow what was asked.
    Unsuitable,
    /// There is nothing to diagnose with.
    NoModel,
    /// A model file is none, is damaged, is for another kind, or comes from a later release.
    ModelFile,
    /// Writing would destroy something else.
    WouldOverwrite,
    /// The progress callback asked to stop.
    Cancelled,
}

#[derive(Clone, Debug)]
struct Inner {
    kind: ErrorKind,
    message: String,
    setting: Option<Setting>,
    cause: Option<Arc<dyn std::error::Error + Send + Sync>>,
}

/// Why reading, training, a diagnosis or a report failed. Clones are cheap.
///
/// ```
/// use trafodiag_diagnosis::{Error, ErrorKind, Setting};
///
/// let error = Error::unsuitable("no earlier sweep", "one").settled_by(Setting::Reference).about("h1.s2p");
/// assert_eq!(error.to_string(), "h1.s2p: found no earlier sweep, but need one");
/// assert_eq!((error.kind(), error.setting()), (ErrorKind::Unsuitable, Some(Setting::Reference)));
/// ```
#[derive(Clone, Debug)]
pub struct Error(Arc<Inner>);

/// A result with the shared [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// An error of this kind with this whole message.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Arc::new(Inner { kind, message: message.into(), setting: None, cause: None }))
    }

    /// Says what there is, and what there would have to be.
    pub fn unsuitable(found: impl fmt::Display, needed: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Unsuitable, format!("found {found}, but need {needed}"))
    }

    /// Takes over the error of another library, or a message.
    pub fn other(cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        let cause: Arc<dyn std::error::Error + Send + Sync> = cause.into().into();
        Self::new(ErrorKind::Unsuitable, cause.to_string()).with(|inner| inner.cause = Some(cause))
    }

    /// The operating system's refusal to read or write `path`, in the form that `map_err` takes.
    pub fn at(path: &Path) -> impl FnOnce(std::io::Error) -> Self {
        |cause| trafodiag_io::Error::file(path, cause).into()
    }

    /// There is no model for this kind of measurement.
    pub fn no_model(kind: &str) -> Self {
        let message =
            format!("there is no {kind} model: train one on labelled or on healthy measurements");
        Self::new(ErrorKind::NoModel, message).settled_by(Setting::Model)
    }

    /// A model file was cut short or changed.
    pub fn damaged_model(cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::ModelFile, format!("the model file is damaged: {cause}"))
    }

    /// `path` exists and is not `what`, the only thing that may be replaced.
    pub fn would_overwrite(path: &Path, what: &str) -> Self {
        let path = path.display();
        let message = format!(
            "{path} exists and is not {what}, so it is not overwritten: choose another name"
        );
        Self::new(ErrorKind::WouldOverwrite, message)
    }

    fn with(mut self, change: impl FnOnce(&mut Inner)) -> Self {
        change(Arc::make_mut(&mut self.0));
        self
    }

    /// Says what would settle the error.
    #[must_use]
    pub fn settled_by(self, setting: Setting) -> Self {
        self.with(|inner| inner.setting = Some(setting))
    }

    /// Says which example or file the error is about, unless it says so already.
    #[must_use]
    pub fn about(self, name: impl fmt::Display) -> Self {
        let name = name.to_string();
        if self.0.message.contains(&name) {
            return self;
        }
        self.with(|inner| inner.message = format!("{name}: {}", inner.message))
    }

    /// What kind of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// What would settle it, if the caller can.
    pub fn setting(&self) -> Option<Setting> {
        self.0.setting
    }

    /// The building block's own error, if this one took over an `E`.
    pub fn cause<E: std::error::Error + 'static>(&self) -> Option<&E> {
        self.0.cause.as_deref()?.downcast_ref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for Error {}

impl From<trafodiag_io::Error> for Error {
    fn from(cause: trafodiag_io::Error) -> Self {
        let setting = cause.setting();
        Self::other(cause).with(|inner| (inner.kind, inner.setting) = (ErrorKind::File, setting))
    }
}

/// Each conversion is behind a feature, so that a program that only renders results builds no linfa.
macro_rules! take_over {
    ($($feature:literal => $error:ty),*) => {$(
        #[cfg(feature = $feature)]
        impl From<$error> for Error {
            fn from(cause: $error) -> Self {
                Self::other(cause)
            }
        }
    )*};
}

take_over!(
    "dsp" => trafodiag_dsp::Error,
    "features" => trafodiag_features::Error,
    "models" => trafodiag_models::Error,
    "optim" => trafodiag_optim::Error
);
