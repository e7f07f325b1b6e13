//! Filters with a finite impulse response.

mod design;
mod overlap_save;
mod plan;
mod stream;

pub use plan::Fir;
pub use stream::FirStream;
