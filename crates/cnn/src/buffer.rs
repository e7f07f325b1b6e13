//! Working memory, and matrix views of it.

use std::ops::{Deref, DerefMut};

use ndarray::{ArrayView2, ArrayViewMut2, ShapeBuilder};

/// The numbers in a cache line, and in the widest vector.
pub(crate) const LINE: usize = 16;

/// Zeros that start on a cache line, because a vector that straddles two lines takes twice as long.
pub(crate) struct Buffer {
    values: Vec<f32>,
    start: usize,
}

impl Buffer {
    pub fn zeros(length: usize) -> Self {
        let mut values = vec![0.0_f32; length + LINE];
        let start = values.as_ptr().align_offset(LINE * size_of::<f32>()).min(LINE);
        values.truncate(start + length);
        Self { values, start }
    }
}

impl Deref for Buffer {
    type Target = [f32];

    fn deref(&self) -> &[f32] {
        &self.values[self.start..]
    }
}

impl DerefMut for Buffer {
    fn deref_mut(&mut self) -> &mut [f32] {
        &mut self.values[self.start..]
    }
}

const PLANNED: &str = "buffers are planned from the same layout as their views";

/// A matrix whose rows start `step` numbers apart. They may overlap.
pub(crate) fn windows(values: &[f32], shape: [usize; 2], step: usize) -> ArrayView2<'_, f32> {
    ArrayView2::from_shape(shape.strides([step, 1]), values).expect(PLANNED)
}

pub(crate) fn matrix(values: &[f32], shape: [usize; 2]) -> ArrayView2<'_, f32> {
    windows(values, shape, shape[1])
}

pub(crate) fn matrix_mut(values: &mut [f32], shape: [usize; 2]) -> ArrayViewMut2<'_, f32> {
    ArrayViewMut2::from_shape(shape, &mut values[..shape[0] * shape[1]]).expect(PLANNED)
}
