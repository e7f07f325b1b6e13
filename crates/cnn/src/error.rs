/// Why a network could not be trained, loaded or used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A parameter is out of its range.
    #[error("{name} is {found}, but must be {needed}")]
    Parameter {
        /// The parameter.
        name: &'static str,
        /// Its value.
        found: f64,
        /// Its range.
        needed: &'static str,
    },
    /// There is not one label for each image, or there are no images.
    #[error("found {images} images and {labels} labels, but need as many of each and at least one")]
    Count {
        /// The number of images.
        images: usize,
        /// The number of labels.
        labels: usize,
    },
    /// A label names no class of the network.
    #[error("found label {label}, but labels must be below {classes}")]
    Label {
        /// The label.
        label: usize,
        /// The number of classes.
        classes: usize,
    },
    /// A pixel is NaN or infinite.
    #[error("the pixel at image, row and column {0:?} is not a finite number")]
    NotFinite([usize; 3]),
    /// The images are not of the network's size.
    #[error("found images of {found:?} pixels, but the network needs {needed:?}")]
    Size {
        /// Rows and columns of the images.
        found: [usize; 2],
        /// Rows and columns of the network's input.
        needed: [usize; 2],
    },
    /// A saved array is missing, of the wrong length or not finite.
    #[error("the network's array `{name}` must hold {needed} usable numbers")]
    Array {
        /// The array.
        name: String,
        /// The length it must have.
        needed: usize,
    },
    /// The arithmetic overflowed.
    #[error(
        "the network's output is not finite: scale the images to about 0 to 1, or lower the learning rate"
    )]
    Diverged,
}

/// A result whose error is this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

pub(crate) fn require(
    holds: bool,
    name: &'static str,
    found: f64,
    needed: &'static str,
) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::Parameter { name, found, needed }) }
}
