//! Buffers for vector loops.

use std::ops::{Deref, DerefMut};

const LINE_BYTES: usize = 64;

/// A slice that starts on a cache line, so that no vector load from it straddles two.
#[derive(Debug)]
pub(crate) struct Aligned<T> {
    storage: Vec<T>,
    start: usize,
}

impl<T: Copy + Default> Aligned<T> {
    pub(crate) fn zeros(len: usize) -> Self {
        let line = LINE_BYTES / size_of::<T>();
        let mut storage = vec![T::default(); len + line];
        let start = storage.as_ptr().align_offset(LINE_BYTES).min(line);
        storage.truncate(start + len);
        Self { storage, start }
    }

    pub(crate) fn copy_of(values: &[T]) -> Self {
        let mut copy = Self::zeros(values.len());
        copy.copy_from_slice(values);
        copy
    }
}

impl<T: Copy + Default> Clone for Aligned<T> {
    fn clone(&self) -> Self {
        Self::copy_of(self)
    }
}

impl<T> Deref for Aligned<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.storage[self.start..]
    }
}

impl<T> DerefMut for Aligned<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.storage[self.start..]
    }
}
