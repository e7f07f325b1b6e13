//! The rows of a pair of classes, and their coefficients so far.

use super::kernel::{Kernel, LANES, Line, add_likeness, as_blocks};
use crate::check::{self, VALUES_PER_TASK};
use crate::error::Result;
use crate::parallel;

pub(super) struct Problem<'a> {
    pub kernel: Kernel,
    pub rows: Vec<&'a [f64]>,
    /// The same rows, laid out for the kernel.
    pub blocks: Vec<Line>,
    /// The rows below this are of the first class.
    pub firsts: usize,
    /// The bound on the size of the coefficients of each class.
    pub bounds: [f64; 2],
    /// Each row's signed coefficient.
    pub alphas: Vec<f64>,
    /// Each row's decision value without the bias.
    pub sums: Vec<f64>,
}

impl<'a> Problem<'a> {
    pub fn new(kernel: Kernel, rows: Vec<&'a [f64]>, firsts: usize, bounds: [f64; 2]) -> Self {
        let blocks = as_blocks(rows.iter().copied(), rows[0].len());
        let (alphas, sums) = (vec![0.0; rows.len()], vec![0.0; rows.len().next_multiple_of(LANES)]);
        Self { kernel, rows, blocks, firsts, bounds, alphas, sums }
    }

    /// 1 for a row of the first class, and −1 for one of the second.
    pub fn side(&self, row: usize) -> f64 {
        if row < self.firsts { 1.0 } else { -1.0 }
    }

    /// The least and the greatest coefficient that a row may have.
    pub fn limits(&self, row: usize) -> [f64; 2] {
        if row < self.firsts { [0.0, self.bounds[0]] } else { [-self.bounds[1], 0.0] }
    }

    /// Some of the rows, laid out for the kernel.
    pub fn blocks_of(&self, rows: &[usize]) -> Vec<Line> {
        as_blocks(rows.iter().map(|&row| self.rows[row]), self.rows[0].len())
    }

    /// Gives some rows new coefficients, and returns the margin of every row at this bias.
    pub fn update(&mut self, rows: &[usize], alphas: &[f64], bias: f64) -> Result<Vec<f64>> {
        let mut changes = Vec::with_capacity(rows.len());
        for (&row, &alpha) in rows.iter().zip(alphas) {
            changes.push((self.rows[row], alpha - std::mem::replace(&mut self.alphas[row], alpha)));
        }
        changes.retain(|&(_, change)| change != 0.0);
        let per_task = (VALUES_PER_TASK / LANES).div_ceil(changes.len() + 1);
        let blocks = self.blocks.chunks(per_task * self.rows[0].len());
        parallel::for_each(self.sums.chunks_mut(per_task * LANES).zip(blocks), |(sums, blocks)| {
            add_likeness(self.kernel, &changes, blocks, sums);
        });
        let mut margins: Vec<f64> =
            self.sums[..self.rows.len()].iter().map(|sum| sum + bias).collect();
        margins[self.firsts..].iter_mut().for_each(|margin| *margin = -*margin);
        check::require(check::all_finite(&margins), || {
            "the kernel overflows; scale the features first".into()
        })?;
        Ok(margins)
    }
}
