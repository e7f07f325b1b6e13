//! A small convolutional network that classifies one-channel images, such as spectrograms.
//!
//! It is the network of Nematirad, Behrang and Pahwa (2024, Table I): three 3×3 convolutions with batch
//! normalisation, 2×2 max pooling after the first two, two dense layers with dropout between them, and a
//! softmax, trained by Adam on the cross-entropy. Its forward and backward passes are matrix products.
//!
//! Weights, batch order and dropout all come from the seed, so a seed gives one network whatever the
//! number of threads. A trained [`Cnn`] is plain named arrays that serde can save, and is checked when it is loaded.
//!
//! ```
//! use ndarray::Array3;
//! use trafodiag_cnn::{CnnParams, Images};
//!
//! // Class 0 has a horizontal line and class 1 a vertical one.
//! let labels: Vec<usize> = (0..16).map(|image| image % 2).collect();
//! let pixels = Array3::from_shape_fn((16, 8, 8), |(image, row, column)| {
//!     f32::from([row, column][image % 2] == image / 2)
//! });
//! let params = CnnParams { channels: [4, 8, 8], dense: [32, 8], max_epochs: 100, ..CnnParams::default() };
//! let network = params.train(&Images::new(pixels.view(), &labels, 2)?, None, 1)?;
//! let probabilities = network.probabilities(pixels.view())?;
//! assert!(probabilities[[0, 0]] > 0.5 && probabilities[[1, 1]] > 0.5);
//! # Ok::<(), trafodiag_cnn::Error>(())
//! ```

mod adam;
mod batch;
mod buffer;
#[cfg(test)]
mod checks;
mod convolution;
mod dense;
mod epochs;
mod error;
mod images;
mod kernel;
mod layout;
mod model;
mod norm;
mod params;
mod pooling;
mod prediction;
mod stage;
mod trainer;

pub use epochs::Hooks;
pub use error::{Error, Result};
pub use images::Images;
pub use model::{Cnn, Epoch};
pub use params::CnnParams;
pub use trainer::Trainer;
