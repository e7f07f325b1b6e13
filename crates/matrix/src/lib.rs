//! Single-precision matrix products on `ndarray` views: the safe face of `gemm`'s `f32` kernels.
//!
//! A product runs on the calling thread, with the widest vector instructions that the processor has.
//! Views may have any strides, so `a.t()` copies nothing. A product is fastest when `out` and `b` both have
//! contiguous rows, or `out` and `a` both have contiguous columns.
//!
//! ```
//! use ndarray::{Array2, array};
//!
//! let rows = array![[1.0, 2.0], [3.0, 4.0]];
//! let mut dots = Array2::zeros((2, 2));
//! trafodiag_matrix::multiply(rows.view(), rows.t(), dots.view_mut());
//! assert_eq!(dots, array![[5.0, 11.0], [11.0, 25.0]]);
//! ```

use ndarray::{ArrayView2, ArrayViewMut2, Axis};

/// Sets `out` to `a × b`.
///
/// # Panics
///
/// If the three shapes do not fit one another.
pub fn multiply(a: ArrayView2<f32>, b: ArrayView2<f32>, out: ArrayViewMut2<f32>) {
    product(a.view(), b.view(), out, false);
}

/// Adds `a × b` to `out`.
///
/// # Panics
///
/// If the three shapes do not fit one another.
pub fn multiply_add(a: ArrayView2<f32>, b: ArrayView2<f32>, out: ArrayViewMut2<f32>) {
    product(a.view(), b.view(), out, true);
}

#[allow(unsafe_code)]
fn product<'a>(
    mut a: ArrayView2<'a, f32>,
    mut b: ArrayView2<'a, f32>,
    mut out: ArrayViewMut2<f32>,
    add: bool,
) {
    assert_eq!(
        (b.nrows(), out.dim()),
        (a.ncols(), (a.nrows(), b.ncols())),
        "the matrices do not fit"
    );
    // The kernels want the output by columns, and they want to go forwards through it and through `a`.
    if out.strides()[1].abs() < out.strides()[0].abs() {
        (a, b, out) = (b.reversed_axes(), a.reversed_axes(), out.reversed_axes());
    }
    for (axis, factor) in [&mut a, &mut b].into_iter().enumerate() {
        if out.strides()[axis] < 0 {
            out.invert_axis(Axis(axis));
            factor.invert_axis(Axis(axis));
        }
    }
    if a.strides()[1] < 0 {
        a.invert_axis(Axis(1));
        b.invert_axis(Axis(0));
    }
    let ((rows, depth), columns) = (a.dim(), b.ncols());
    let start = out.as_mut_ptr();
    // SAFETY: each pointer and its strides come from a view of exactly the shape that is passed, so
    // every element that gemm touches is in that view. `out` is borrowed mutably, so its elements
    // overlap neither one another nor `a` and `b`.
    unsafe {
        gemm_f32::gemm::f32::get_gemm_fn()(
            rows,
            columns,
            depth,
            start,
            out.strides()[1],
            out.strides()[0],
            add,
            a.as_ptr(),
            a.strides()[1],
            a.strides()[0],
            b.as_ptr(),
            b.strides()[1],
            b.strides()[0],
            1.0,
            1.0,
            false,
            false,
            false,
            gemm_common::Parallelism::None,
        );
    }
}

#[cfg(test)]
mod tests {
    use ndarray::{Array2, ShapeBuilder, s};

    use super::*;

    /// Small whole numbers, whose products are exact: by rows, by columns, or reversed with gaps.
    fn matrix(rows: usize, columns: usize, order: usize) -> Array2<f32> {
        let step = if order == 2 { -2 } else { 1_isize };
        let shape = (rows * step.unsigned_abs(), columns * step.unsigned_abs()).set_f(order == 1);
        Array2::from_shape_fn(shape, |(row, column)| ((row * 7 + column * 3) % 11) as f32 - 5.0)
            .slice_move(s![..;step, ..;step])
    }

    #[test]
    fn products_equal_plain_sums_for_every_memory_order_and_awkward_size() {
        let sizes = [0, 1, 2, 7, 67];
        for case in 0..125 * 27 {
            let [rows, depth, columns] = [1, 5, 25].map(|place| sizes[case / place % 5]);
            let order = [1, 3, 9].map(|place| case / 125 / place % 3);
            let (a, b) = (matrix(rows, depth, order[0]), matrix(depth, columns, order[1]));
            let expected = Array2::from_shape_fn((rows, columns), |(row, column)| {
                a.row(row).dot(&b.column(column))
            });
            let mut out = matrix(rows, columns, order[2]);
            out.fill(f32::NAN);
            multiply(a.view(), b.view(), out.view_mut());
            assert_eq!(out, expected);
            multiply_add(a.view(), b.view(), out.view_mut());
            assert_eq!(out, expected * 2.0);
        }
    }

    #[test]
    #[should_panic(expected = "do not fit")]
    fn shapes_that_do_not_fit_never_reach_gemm() {
        multiply(matrix(2, 3, 0).view(), matrix(2, 2, 0).view(), matrix(2, 2, 0).view_mut());
    }
}
