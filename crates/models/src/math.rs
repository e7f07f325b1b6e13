//! Arithmetic that several models share.

use ndarray::{Array2, ArrayView2};

use crate::check;
use crate::error::Result;

/// The score of a class that was absent from training: finite, yet of probability 0.
pub(crate) const ABSENT_SCORE: f64 = -1e300;

/// Adding this, 1.5 × 2²³, rounds a number to a whole one and leaves that in the low bits.
const ROUNDER: f32 = 12_582_912.0;

/// The arithmetic mean, and 0 for no values.
///
/// ```
/// assert_eq!([&[1.0, 4.0][..], &[]].map(trafodiag_models::mean), [2.5, 0.0]);
/// ```
pub fn mean(values: &[f64]) -> f64 {
    // Unlike `sum`, this gives no −0.
    let (sum, count) =
        (values.iter().fold(0.0, |sum, value| sum + value), values.len().max(1) as f64);
    if sum.is_infinite() && check::all_finite(values) {
        return values.iter().map(|value| value / count).sum::<f64>().clamp(f64::MIN, f64::MAX);
    }
    sum / count
}

/// The value of nearest rank to `share` (0 to 1) among `values`, which are reordered. 0 for no values.
///
/// ```
/// let mut values = [5.0, 1.0, 4.0, 2.0, 3.0];
/// assert_eq!([0.0, 0.5, 0.7, 1.0].map(|share| trafodiag_models::quantile(&mut values, share)), [1.0, 3.0, 4.0, 5.0]);
/// ```
pub fn quantile(values: &mut [f64], share: f64) -> f64 {
    let Some(last) = values.len().checked_sub(1) else { return 0.0 };
    let rank = ((last as f64 * share).round() as usize).min(last);
    *values.select_nth_unstable_by(rank, f64::total_cmp).1
}

/// A copy of some rows, in row-major order. ndarray's `select` takes far longer over short rows.
pub(crate) fn pick_rows(x: ArrayView2<f64>, rows: &[usize]) -> Array2<f64> {
    let mut values = Vec::with_capacity(rows.len() * x.ncols());
    for &row in rows {
        match x.row(row).to_slice() {
            Some(row) => values.extend_from_slice(row),
            None => values.extend(x.row(row)),
        }
    }
    Array2::from_shape_vec((rows.len(), x.ncols()), values).expect("each row was copied whole")
}

/// Turns each row of scores into probabilities. Subtracting the row's largest score first keeps
/// them finite far from the training data.
pub(crate) fn softmax(mut scores: Array2<f64>) -> Result<Array2<f64>> {
    for mut row in scores.outer_iter_mut() {
        let largest = row.fold(f64::NEG_INFINITY, |largest, &score| largest.max(score));
        row.mapv_inplace(|score| (score - largest).exp());
    }
    normalise(scores)
}

/// Scales each row to sum to 1.
pub(crate) fn normalise(mut shares: Array2<f64>) -> Result<Array2<f64>> {
    if !shares.is_standard_layout() {
        shares = shares.as_standard_layout().into_owned();
    }
    let classes = shares.ncols().max(1);
    let rows = shares.as_slice_mut().expect("the layout is standard");
    for (index, row) in rows.chunks_mut(classes).enumerate() {
        let sum: f64 = row.iter().sum();
        let is_usable =
            row.iter().fold(sum.is_finite() && sum > 0.0, |all, &share| all & (share >= 0.0));
        check::require(is_usable, || {
            format!(
                "row {index} (counted from 0) lies too far from the training data to be given probabilities"
            )
        })?;
        row.iter_mut().for_each(|share| *share /= sum);
    }
    Ok(shares)
}

/// `x ln x`, and 0 at 0, without a branch or a call so that loops over it vectorise.
#[inline(always)]
pub(crate) fn x_ln_x(x: f32) -> f32 {
    // x = m 2^e with m in [1/√2, √2), and ln m = 2 artanh((m − 1) / (m + 1)).
    let bits = x.to_bits() as i32;
    let exponent = bits.wrapping_sub(std::f32::consts::FRAC_1_SQRT_2.to_bits() as i32) >> 23;
    let mantissa = f32::from_bits(bits.wrapping_sub(exponent << 23) as u32);
    let s = (mantissa - 1.0) / (mantissa + 1.0);
    let s2 = s * s;
    let series = 2.0 + s2 * (2.0 / 3.0 + s2 * (2.0 / 5.0 + s2 * (2.0 / 7.0)));
    x * (exponent as f32 * std::f32::consts::LN_2 + s * series)
}

/// `e^x` for `x` up to 0, shaped to vectorise. It stays above e⁻⁴⁰, clear of slow subnormal products.
#[inline(always)]
pub(crate) fn exp_of_negative(x: f32) -> f32 {
    let x = if x > -40.0 { x } else { -40.0 };
    let shifted = x * std::f32::consts::LOG2_E + ROUNDER;
    let r = x - (shifted - ROUNDER) * std::f32::consts::LN_2;
    let series = 1.0
        + r * (1.0
            + r * (0.5 + r * (1.0 / 6.0 + r * (1.0 / 24.0 + r * (1.0 / 120.0 + r / 720.0)))));
    f32::from_bits(series.to_bits().wrapping_add(shifted.to_bits() << 23))
}

/// As [`exp_of_negative`] in double precision. It stays above e⁻³⁰⁰.
#[inline(always)]
pub(crate) fn precise_exp_of_negative(x: f64) -> f64 {
    const ROUNDER: f64 = 1.5 * (1_u64 << 52) as f64;
    let x = if x > -300.0 { x } else { -300.0 };
    let shifted = x * std::f64::consts::LOG2_E + ROUNDER;
    let r = x - (shifted - ROUNDER) * std::f64::consts::LN_2;
    // The terms are added in pairs, so that few operations wait for one another.
    let (r2, pair) = (r * r, |first: f64, second: f64| first.recip() + second.recip() * r);
    let (r4, low) = (r2 * r2, pair(1.0, 1.0) + r2 * pair(2.0, 6.0));
    let middle = pair(24.0, 120.0) + r2 * pair(720.0, 5040.0);
    let high = pair(40320.0, 362880.0) + r2 * (1.0 / 3628800.0);
    let series = low + r4 * (middle + r4 * high);
    f64::from_bits(series.to_bits().wrapping_add(shifted.to_bits() << 52))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exp_matches_the_library() {
        for step in 0..4000 {
            let x = -0.01 * step as f32;
            assert!((exp_of_negative(x) / x.exp() - 1.0).abs() < 3e-6, "{x}");
            let x = 7.0 * f64::from(x);
            assert!((precise_exp_of_negative(x) / x.exp() - 1.0).abs() < 1e-12, "{x}");
        }
    }

    #[test]
    fn x_ln_x_matches_the_library() {
        assert_eq!(x_ln_x(0.0), 0.0);
        for step in -2000..2000 {
            let x = 1.01_f32.powi(step);
            let exact = f64::from(x) * f64::from(x).ln();
            assert!((f64::from(x_ln_x(x)) - exact).abs() <= 4e-7 * exact.abs(), "{x}");
        }
    }
}
