use ndarray::ArrayView3;

use crate::error::{Error, Result};

/// Labelled one-channel images, checked once.
#[derive(Clone, Copy, Debug)]
pub struct Images<'a> {
    pub(crate) pixels: ArrayView3<'a, f32>,
    pub(crate) labels: &'a [usize],
    pub(crate) classes: usize,
}

impl<'a> Images<'a> {
    /// Pairs `pixels` (image, row, column; best scaled to 0..1) with one label in `0..classes` for each image.
    pub fn new(pixels: ArrayView3<'a, f32>, labels: &'a [usize], classes: usize) -> Result<Self> {
        let images = pixels.dim().0;
        if images == 0 || images != labels.len() {
            return Err(Error::Count { images, labels: labels.len() });
        }
        if let Some(&label) = labels.iter().find(|&&label| label >= classes) {
            return Err(Error::Label { label, classes });
        }
        check_finite(pixels)?;
        Ok(Self { pixels, labels, classes })
    }

    /// A weight for each class, such that every class present counts equally and the mean over images is 1.
    pub(crate) fn class_weights(&self) -> Vec<f32> {
        let mut counts = vec![0usize; self.classes];
        for &label in self.labels {
            counts[label] += 1;
        }
        let present = counts.iter().filter(|&&count| count > 0).count();
        counts
            .iter()
            .map(|&count| self.labels.len() as f32 / (present * count.max(1)) as f32)
            .collect()
    }
}

pub(crate) fn check_finite(pixels: ArrayView3<f32>) -> Result<()> {
    // The search for the place is many times slower than this pass, which has no early exit.
    if pixels.fold(true, |finite, pixel| finite & pixel.is_finite()) {
        return Ok(());
    }
    match pixels.indexed_iter().find(|(_, pixel)| !pixel.is_finite()) {
        Some((position, _)) => Err(Error::NotFinite(position.into())),
        None => Ok(()),
    }
}
