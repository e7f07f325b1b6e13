//! Tables of either precision.

use ndarray::{ArrayView2, CowArray, Ix2};

/// The numbers that a table of features may hold: `f32` or `f64`.
pub trait Real: Copy + 'static {
    /// The table in double precision, which is a copy only for `f32`.
    fn widen(x: ArrayView2<'_, Self>) -> CowArray<'_, f64, Ix2>;
}

impl Real for f64 {
    fn widen(x: ArrayView2<'_, Self>) -> CowArray<'_, f64, Ix2> {
        x.into()
    }
}

impl Real for f32 {
    fn widen(x: ArrayView2<'_, Self>) -> CowArray<'_, f64, Ix2> {
        x.mapv(f64::from).into()
    }
}
