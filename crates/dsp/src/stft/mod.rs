//! The short-time Fourier transform.

mod complex;
mod plan;
mod stream;

pub(crate) use complex::{Analysis, Synthesis};
pub use plan::{Frame, Stft, StftBuffers};
pub use stream::StftStream;
