use multiversion::multiversion;
use serde::{Deserialize, Serialize};

use crate::check;
use crate::error::Result;
use crate::lanes::{Aligned, keep_lanes, whole};
use crate::math::precise_exp_of_negative;

/// By how much a row may fall short of its margin; libsvm's default.
pub(super) const TOLERANCE: f64 = 1e-3;

/// The likeness of two rows a and b.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kernel {
    /// a·b.
    Linear,
    /// (γ a·b + constant)^degree.
    Polynomial {
        /// From 1 to 10.
        degree: u32,
        /// Not negative. At 0 the kernel has no terms of lower degree.
        constant: f64,
    },
    /// exp(−γ |a − b|²).
    Rbf,
}

impl Kernel {
    pub(super) fn check(self) -> Result<()> {
        let Self::Polynomial { degree, constant } = self else { return Ok(()) };
        check::at_least("the degree", degree as usize, 1)?;
        check::at_most("the degree", degree as usize, 10)?;
        check::not_negative("the kernel's constant", constant)
    }

    /// linfa's solver with this kernel at γ = 1. Its polynomial kernel has no γ, so all rows are
    /// multiplied by √γ instead.
    pub(super) fn solver<T>(self) -> linfa_svm::SvmParams<f64, T> {
        // linfa's shrinking panics, and its own tolerance of 1e-7 takes far longer for the same model.
        let params = linfa_svm::Svm::params().eps(TOLERANCE).shrinking(false);
        match self {
            Self::Linear => params.linear_kernel(),
            Self::Polynomial { degree, constant } => {
                params.polynomial_kernel(constant, degree.into())
            }
            Self::Rbf => params.gaussian_kernel(1.0),
        }
    }

    /// The degree and the constant, unless the kernel is Gaussian.
    fn as_polynomial(self) -> Option<(u32, f64)> {
        match self {
            Self::Linear => Some((1, 0.0)),
            Self::Polynomial { degree, constant } => Some((degree, constant)),
            Self::Rbf => None,
        }
    }
}

/// The rows that are compared with a vector together.
pub(super) const LANES: usize = 32;

/// One feature of [`LANES`] rows.
pub(super) type Line = Aligned<f64, LANES>;

/// Rows laid out for [`add_likeness`]: by block and feature. The last block is filled up with zeros.
pub(super) fn as_blocks<'a>(
    rows: impl ExactSizeIterator<Item = &'a [f64]>,
    features: usize,
) -> Vec<Line> {
    let mut blocks = vec![Aligned([0.0; LANES]); rows.len().div_ceil(LANES) * features];
    for (place, row) in rows.enumerate() {
        for (line, &value) in blocks[place / LANES * features..].iter_mut().zip(row) {
            line[place % LANES] = value;
        }
    }
    blocks
}

/// Adds to the sum of each row of `blocks` its kernel with each of `vectors`, times that vector's factor.
/// There is a sum for every lane of every block.
#[multiversion(targets = "simd")]
pub(super) fn add_likeness(
    kernel: Kernel,
    vectors: &[(&[f64], f64)],
    blocks: &[Line],
    sums: &mut [f64],
) {
    let Some(features) = vectors.first().map(|(vector, _)| vector.len()) else { return };
    for (block, sums) in blocks.chunks_exact(features).zip(sums.as_chunks_mut::<LANES>().0) {
        if let Some(polynomial) = kernel.as_polynomial() {
            for &(vector, factor) in vectors {
                let values = raised(whole(sum_of_terms(vector, block, |a, b| a * b)), polynomial);
                for lane in 0..LANES {
                    sums[lane] += factor * values[lane];
                }
                keep_lanes();
            }
        } else {
            for &(vector, factor) in vectors {
                let squares = whole(sum_of_terms(vector, block, |a, b| (a - b) * (a - b)));
                for lane in 0..LANES {
                    sums[lane] += factor * precise_exp_of_negative(-squares[lane]);
                }
                keep_lanes();
            }
        }
    }
}

/// Each dot product plus the constant, to the power of the degree.
#[inline(always)]
fn raised(mut bases: [f64; LANES], (degree, constant): (u32, f64)) -> [f64; LANES] {
    for base in &mut bases {
        *base += constant;
    }
    let mut powers = bases;
    for _ in 1..degree {
        for lane in 0..LANES {
            powers[lane] *= bases[lane];
        }
        keep_lanes();
    }
    powers
}

#[inline(always)]
fn sum_of_terms(vector: &[f64], block: &[Line], term: impl Fn(f64, f64) -> f64) -> [f64; LANES] {
    let mut sums = [0.0; LANES];
    for (&own, others) in vector.iter().zip(block) {
        for lane in 0..LANES {
            sums[lane] += term(own, others[lane]);
        }
    }
    sums
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_equal_the_formulas_at_every_small_length() {
        let values: Vec<f64> = (0..210).map(|at| f64::from(at * at).sin()).collect();
        let formula = |kernel, a: &[f64], b: &[f64]| {
            let dot: f64 = a.iter().zip(b).map(|(a, b)| a * b).sum();
            match kernel {
                Kernel::Linear => dot,
                Kernel::Polynomial { degree, constant } => (dot + constant).powf(degree.into()),
                Kernel::Rbf => (-a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f64>()).exp(),
            }
        };
        let (first, second) = (&values[..3], &values[30..33]);
        for kernel in [Kernel::Linear, Kernel::Polynomial { degree: 4, constant: 0.5 }, Kernel::Rbf]
        {
            for count in 0..70_usize {
                let rows = values.chunks(3).take(count);
                let mut sums = vec![1.0; count.next_multiple_of(LANES)];
                add_likeness(
                    kernel,
                    &[(first, 2.0), (second, -1.0)],
                    &as_blocks(rows.clone(), 3),
                    &mut sums,
                );
                for (row, sum) in rows.zip(sums) {
                    let expected =
                        1.0 + 2.0 * formula(kernel, first, row) - formula(kernel, second, row);
                    assert!((sum - expected).abs() < 1e-10);
                }
            }
        }
    }
}
