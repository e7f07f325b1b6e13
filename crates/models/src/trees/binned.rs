//! Features as one byte per value, so that a split is found from a histogram and not by sorting.

use ndarray::{ArrayView1, ArrayView2};

use super::key::{from_key, key_of};
use crate::parallel;

pub(super) const BINS: usize = 256;

/// One feature of every training row.
pub(super) struct Column {
    /// The bin of each row.
    pub bins: Vec<u8>,
    /// The least and the greatest value in each bin.
    pub ranges: Vec<[f32; 2]>,
}

pub(super) fn bin_columns(x: ArrayView2<f64>) -> Vec<Column> {
    parallel::map(0..x.ncols(), |feature| Column::new(x.column(feature)))
}

impl Column {
    fn new(values: ArrayView1<f64>) -> Self {
        let mut keyed: Vec<u64> = (values.iter().zip(0..))
            .map(|(&value, row)| u64::from(key_of(value)) << 32 | row)
            .collect();
        keyed.sort_unstable();
        let sorted: Vec<f32> = keyed.iter().map(|entry| from_key((entry >> 32) as u32)).collect();

        let mut column = Self { bins: vec![0; sorted.len()], ranges: Vec::new() };
        let mut start = 0;
        for end in cuts(&sorted).into_iter().chain([sorted.len()]) {
            for &entry in &keyed[start..end] {
                column.bins[entry as u32 as usize] = column.ranges.len() as u8;
            }
            column.ranges.push([sorted[start], sorted[end - 1]]);
            start = end;
        }
        column
    }

    /// The threshold midway between two bins: at or above all of `left`, and below all of `right`.
    pub fn between(&self, left: u8, right: u8) -> f32 {
        let (below, above) =
            (self.ranges[usize::from(left)][1], self.ranges[usize::from(right)][0]);
        let middle = below.midpoint(above);
        if middle < above { middle } else { below }
    }
}

/// The positions in `sorted` at which a new bin starts.
fn cuts(sorted: &[f32]) -> Vec<usize> {
    let steps: Vec<usize> = (1..sorted.len()).filter(|&at| sorted[at] > sorted[at - 1]).collect();
    if steps.len() < BINS {
        return steps;
    }
    // Cutting each stretch at its widest gap keeps clusters apart, which fixed quantiles would not.
    let widest = |stretch: &[usize]| {
        let gaps = stretch.iter().map(|&at| f64::from(sorted[at] - sorted[at - 1]));
        stretch[crate::classifier::argmax(gaps)]
    };
    let edge = |cut: usize| cut * steps.len() / (BINS - 1);
    (0..BINS - 1).map(|cut| widest(&steps[edge(cut)..edge(cut + 1)])).collect()
}
