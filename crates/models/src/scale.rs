use ndarray::{Array2, ArrayView2, Zip};
use serde::{Deserialize, Serialize};

use crate::check::{self, Validate};
use crate::error::Result;

/// A way to bring features to a common scale. A constant column is shifted to 0 and not stretched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scaling {
    /// (x − mean) / standard deviation, the latter over N.
    Standard,
    /// (x − minimum) / (maximum − minimum). New rows may fall outside 0 to 1.
    MinMax,
}

/// A [`Scaling`] fitted to the columns of a table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scaler {
    #[serde(deserialize_with = "check::validated")]
    columns: Vec<Column>,
}

/// The origin and the unit of one column.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Column(f64, f64);

impl Validate for Vec<Column> {
    fn validate(&self) -> Result<()> {
        let usable =
            |&Column(origin, unit): &Column| origin.is_finite() && unit.is_finite() && unit > 0.0;
        check::intact(self.iter().all(usable), "a feature's scale is not a positive number")
    }
}

impl Scaler {
    /// Measures each column of `x`.
    ///
    /// # Errors
    /// If `x` is empty or not finite, or a column's range overflows.
    pub fn fit(x: ArrayView2<f64>, scaling: Scaling) -> Result<Self> {
        check::table(x)?;
        let columns = x.columns().into_iter().enumerate().map(|(index, column)| {
            let (low, high) =
                column.fold((f64::MAX, f64::MIN), |(low, high), &v| (low.min(v), high.max(v)));
            let range = high - low;
            check::require(range.is_finite(), || {
                format!("column {index} spans {low:e} to {high:e}, which is too wide to scale")
            })?;
            // A spread of a few rounding errors is no signal, and must not be blown up to one.
            if range <= (8.0 * f64::EPSILON * high.abs()).max(f64::MIN_POSITIVE) {
                return Ok(Column(low, 1.0));
            }
            Ok(match scaling {
                Scaling::MinMax => Column(low, range),
                Scaling::Standard => {
                    let shares = column.mapv(|value| (value - low) / range);
                    let mean = shares.sum() / shares.len() as f64;
                    Column(low + mean * range, shares.std(0.0) * range)
                }
            })
        });
        Ok(Self { columns: columns.collect::<Result<_>>()? })
    }

    /// The number of columns that it was fitted to.
    pub fn feature_count(&self) -> usize {
        self.columns.len()
    }

    /// The scaled copy of `x`, in row-major order.
    ///
    /// # Errors
    /// If `x` has the wrong number of columns or is not finite.
    pub fn transform(&self, x: ArrayView2<f64>) -> Result<Array2<f64>> {
        check::input(x, self.columns.len())?;
        let mut scaled = x.as_standard_layout().into_owned();
        for row in scaled.outer_iter_mut() {
            Zip::from(row).and(&self.columns[..]).for_each(|value, &Column(origin, unit)| {
                *value = ((*value - origin) / unit).clamp(f64::MIN, f64::MAX);
            });
        }
        Ok(scaled)
    }
}
