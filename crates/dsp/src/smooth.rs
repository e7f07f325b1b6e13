//! Smoothing a curve.

use crate::error::{Error, Result, require};
use crate::kernels::{add_correlation, mirrored};

/// Smooths a curve with a Gaussian kernel, as SciPy's `gaussian_filter1d` does by default:
/// the kernel is cut at four standard deviations and the curve is mirrored at its ends.
#[derive(Debug, Clone)]
pub struct GaussianSmoother {
    kernel: Vec<f64>,
}

impl GaussianSmoother {
    const MAX_SIGMA: f64 = 1e5;

    /// Plans for a standard deviation of `sigma` points, at most 100,000. With 0 nothing is smoothed.
    pub fn new(sigma: f64) -> Result<Self> {
        let needed = format_args!("from 0 to {} points", Self::MAX_SIGMA);
        require((0.0..=Self::MAX_SIGMA).contains(&sigma), "the smoothing width", sigma, needed)?;
        let radius = (4.0 * sigma + 0.5) as i32;
        let weight = |n| if n == 0 { 1.0 } else { (-0.5 * (f64::from(n) / sigma).powi(2)).exp() };
        let mut kernel: Vec<f64> = (-radius..=radius).map(weight).collect();
        let sum: f64 = kernel.iter().sum();
        kernel.iter_mut().for_each(|weight| *weight /= sum);
        Ok(Self { kernel })
    }

    /// The smoothed curve, as long as `values`.
    ///
    /// # Errors
    /// A value that is NaN, infinite or beyond ±10³⁰⁰, where the sums could overflow.
    pub fn smooth(&self, values: &[f64]) -> Result<Vec<f64>> {
        let mut smoothed = Vec::new();
        self.smooth_into(values, &mut smoothed)?;
        Ok(smoothed)
    }

    /// As [`smooth`](Self::smooth), replacing the contents of `smoothed` and reusing its memory.
    pub fn smooth_into(&self, values: &[f64], smoothed: &mut Vec<f64>) -> Result<()> {
        smoothed.clear();
        let in_range = |value: f64| value.abs() <= 1e300;
        if !values.iter().fold(true, |all, &value| all & in_range(value)) {
            let position = values.iter().take_while(|&&value| in_range(value)).count();
            let value = values[position];
            require(
                !value.is_finite(),
                "a value of the curve",
                format_args!("{value:e}"),
                "within ±1e300",
            )?;
            return Err(Error::NotFinite { position });
        }
        if values.is_empty() {
            return Ok(());
        }
        let (len, radius) = (values.len(), self.kernel.len() as isize / 2);
        let beyond = |position| values[mirrored(position, len)];
        // The mirrored curve is kept behind the result, so one buffer serves for both.
        smoothed.reserve(2 * len + self.kernel.len());
        smoothed.resize(len, 0.0);
        smoothed.extend((-radius..0).map(beyond));
        smoothed.extend_from_slice(values);
        smoothed.extend((len as isize..len as isize + radius).map(beyond));
        let (result, extended) = smoothed.split_at_mut(len);
        add_correlation(extended, &self.kernel, result);
        smoothed.truncate(len);
        Ok(())
    }
}
