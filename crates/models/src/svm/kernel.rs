use multiversion::multiversion;
use ndarray::{Array2, ArrayView1, Axis};
use serde::{Deserialize, Serialize};

use crate::check;
use crate::error::Result;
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
}

/// The kernel at γ = 1 between `vector` and each column of the row-major `columns`.
#[multiversion(targets = "simd")]
pub(super) fn likeness(
    kernel: Kernel,
    vector: ArrayView1<'_, f64>,
    columns: &Array2<f64>,
    out: &mut [f64],
) {
    out.fill(0.0);
    let features =
        columns.as_slice().expect("the columns are row-major").chunks_exact(out.len().max(1));
    for (&own, others) in vector.iter().zip(features) {
        for (sum, other) in out.iter_mut().zip(others) {
            *sum += if kernel == Kernel::Rbf { (own - other) * (own - other) } else { own * other };
        }
    }
    match kernel {
        Kernel::Linear => {}
        Kernel::Polynomial { degree: 3, constant } => {
            out.iter_mut().for_each(|sum| *sum = (*sum + constant).powi(3))
        }
        Kernel::Polynomial { degree, constant } => {
            out.iter_mut().for_each(|sum| *sum = (*sum + constant).powi(degree as i32))
        }
        Kernel::Rbf => out.iter_mut().for_each(|sum| *sum = precise_exp_of_negative(-*sum)),
    }
}

/// Rows laid out for [`likeness`].
pub(super) fn as_columns(rows: ndarray::ArrayView2<f64>) -> Array2<f64> {
    rows.t().as_standard_layout().into_owned()
}

/// The rows of a pair of classes.
pub(super) struct Rows {
    pub x: Array2<f64>,
    /// The same rows, laid out for [`likeness`].
    pub blocks: Vec<Array2<f64>>,
}

impl Rows {
    /// Rows whose sums stay in the first-level cache while every vector passes by.
    pub const PER_BLOCK: usize = 256;

    pub fn new(x: Array2<f64>) -> Self {
        Self { blocks: x.axis_chunks_iter(Axis(0), Self::PER_BLOCK).map(as_columns).collect(), x }
    }
}
