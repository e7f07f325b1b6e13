//! Rows in single precision.

use multiversion::multiversion;
use ndarray::{ArrayView1, ArrayView2, s};
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::check::{self, Validate};

/// No stored value is larger, so that no sum of squares overflows.
const FARTHEST: f32 = 1e14;

/// Rows as (x − origin) / unit, which keeps the precision of data of any offset and size.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Points {
    origin: Vec<f64>,
    /// A power of two, so that dividing by it rounds nothing.
    unit: f64,
    /// Row-major.
    values: Vec<f32>,
}

impl Validate for Points {
    fn validate(&self) -> Result<()> {
        let whole = !self.values.is_empty() && self.values.len().is_multiple_of(self.origin.len());
        check::intact(whole, "the stored rows are incomplete")?;
        let usable = self.unit.is_normal() && self.unit > 0.0 && check::all_finite(&self.origin);
        let near = self.values.iter().all(|value| value.abs() <= FARTHEST);
        check::intact(usable && near, "a stored row is out of range")
    }
}

impl Points {
    pub fn new(rows: ArrayView2<f64>) -> Result<Self> {
        // Medians over a few rows are quick to find, and a wild row or two does not move them.
        let sample = rows.slice(s![..;rows.nrows().div_ceil(9), ..]);
        let origin: Vec<f64> =
            sample.columns().into_iter().map(|column| median(column.iter().copied())).collect();
        let spread = |row: ArrayView1<f64>| {
            row.iter()
                .zip(&origin)
                .fold(0.0_f64, |most, (value, origin)| most.max((value - origin).abs()))
        };
        let typical = median(
            sample.outer_iter().chain(rows.outer_iter()).map(spread).filter(|&spread| spread > 0.0),
        );
        let unit = typical.log2().round().clamp(-1000.0, 1000.0).exp2();
        let mut points = Self { origin, unit, values: Vec::new() };
        points.values = points.place(rows)?;
        Ok(points)
    }

    /// Other rows of the same width, in the form of the stored ones.
    pub fn place(&self, rows: ArrayView2<f64>) -> Result<Vec<f32>> {
        let standard = rows.as_standard_layout();
        let values = standard.as_slice().expect("the layout is standard");
        let (placed, finite) = shift_and_scale(values, &self.origin, 1.0 / self.unit);
        if !finite {
            check::finite(rows)?;
        }
        Ok(placed)
    }

    pub fn features(&self) -> usize {
        self.origin.len()
    }

    pub fn len(&self) -> usize {
        self.values.len() / self.features()
    }

    pub fn unit(&self) -> f64 {
        self.unit
    }

    pub fn values(&self) -> &[f32] {
        &self.values
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.features()..][..self.features()]
    }
}

/// The lower median of the first nine values, or 1 if there are none.
fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut first = [1.0; 9];
    let count = first.iter_mut().zip(values).map(|(kept, value)| *kept = value).count().max(1);
    // Counting ranks needs no branch, which matters with thousands of features.
    let rank = |value: f64| first[..count].iter().filter(|&&other| other < value).count();
    first[..count].iter().fold(f64::MIN, |best, &value| {
        best.max(if 2 * rank(value) < count { value } else { f64::MIN })
    })
}

/// Also says whether all values were finite, which saves a second pass over them.
#[multiversion(targets = "simd")]
fn shift_and_scale(values: &[f64], origin: &[f64], factor: f64) -> (Vec<f32>, bool) {
    let mut placed = vec![0.0; values.len()];
    let mut finite = true;
    for (row, placed) in
        values.chunks_exact(origin.len()).zip(placed.chunks_exact_mut(origin.len()))
    {
        for ((value, origin), placed) in row.iter().zip(origin).zip(placed) {
            finite &= value.is_finite();
            *placed = (((value - origin) * factor) as f32).clamp(-FARTHEST, FARTHEST);
        }
    }
    (placed, finite)
}
