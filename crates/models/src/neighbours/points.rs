//! Rows in single precision.

use multiversion::multiversion;
use ndarray::{ArcArray1, ArcArray2, Array1, ArrayView1, ArrayView2, Zip};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::check::{self, VALUES_PER_TASK, Validate};
use crate::error::Result;
use crate::parallel;

/// No stored value is larger, so that no sum of squares overflows.
const FARTHEST: f32 = 1e14;

/// Rows as (x − origin) / unit, which keeps the precision of data of any offset and size.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Points {
    origin: Vec<f64>,
    /// A power of two, so that dividing by it rounds nothing.
    unit: f64,
    /// Row-major.
    #[serde(serialize_with = "save_list", deserialize_with = "load_list")]
    values: ArcArray1<f32>,
}

fn save_list<S: Serializer>(
    values: &ArcArray1<f32>,
    to: S,
) -> std::result::Result<S::Ok, S::Error> {
    to.collect_seq(values)
}

fn load_list<'de, D: Deserializer<'de>>(from: D) -> std::result::Result<ArcArray1<f32>, D::Error> {
    Vec::deserialize(from).map(ArcArray1::from)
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
        let origin = typical_row(rows);
        let spread = |row: ArrayView1<f64>| (&row - &origin).abs().sum();
        let sample = rows.outer_iter().step_by(rows.nrows().div_ceil(5)).chain(rows.outer_iter());
        let mut spreads: Vec<f64> =
            sample.map(spread).filter(|&spread| spread > 0.0).take(5).collect();
        spreads.sort_by(f64::total_cmp);
        let typical = spreads.get(spreads.len().saturating_sub(1) / 2).copied().unwrap_or(1.0);
        let unit = typical.log2().round().clamp(-1000.0, 1000.0).exp2();
        let mut points = Self { origin: origin.to_vec(), unit, values: ArcArray1::zeros(0) };
        points.values = points.place(rows)?.into();
        Ok(points)
    }

    /// Shares row-major rows of these squared lengths, if they are finite, far from overflow and
    /// underflow, and not much further from 0 than from one another.
    pub fn as_given(rows: &ArcArray2<f32>, squares: &[f32]) -> Option<Self> {
        let is_spread = |fifth: usize| {
            let [a, b] = [fifth, fifth + 1].map(|fifth| fifth * rows.nrows() / 5);
            (&rows.row(a) - &rows.row(b)).pow2().sum() >= (0.05 * squares[a]).max(1e-10)
        };
        let suits = squares.iter().all(|&square| square <= 1e20) && (0..4).all(is_spread);
        let values = rows.clone().into_shape_with_order(rows.len()).ok().filter(|_| suits)?;
        Some(Self { origin: vec![0.0; rows.ncols()], unit: 1.0, values })
    }

    /// Other rows of the same width, in the form of the stored ones.
    pub fn place(&self, rows: ArrayView2<f64>) -> Result<Vec<f32>> {
        let standard = rows.as_standard_layout();
        let values = standard.as_slice().expect("the layout is standard");
        let (mut placed, per_task) =
            (vec![0.0; values.len()], VALUES_PER_TASK.next_multiple_of(self.features()));
        let tasks = values.chunks(per_task).zip(placed.chunks_mut(per_task));
        let near = parallel::map(tasks, |(values, placed)| {
            shift_and_scale(values, &self.origin, 1.0 / self.unit, placed)
        });
        if near.contains(&false) {
            check::finite(rows)?;
            placed.iter_mut().for_each(|value| *value = value.clamp(-FARTHEST, FARTHEST));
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
        self.values.as_slice().expect("the values are contiguous")
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[f32] {
        &self.values()[row * self.features()..][..self.features()]
    }
}

/// Each column's median of three medians of three, over nine rows spread through the table: quick
/// to find, and not moved by three wild rows.
pub(super) fn typical_row(rows: ArrayView2<f64>) -> Array1<f64> {
    let middle = |[a, b, c]: [ArrayView1<f64>; 3]| {
        Zip::from(a).and(b).and(c).map_collect(|&a, &b, &c| a.min(b).max(a.max(b).min(c)))
    };
    let thirds = [0, 1, 2]
        .map(|start| middle([0, 3, 6].map(|step| rows.row((start + step) * rows.nrows() / 9))));
    middle(thirds.each_ref().map(Array1::view))
}

/// Also says whether all results are within [`FARTHEST`], which saves a second pass over them.
#[multiversion(targets = "simd")]
fn shift_and_scale(values: &[f64], origin: &[f64], factor: f64, placed: &mut [f32]) -> bool {
    let mut largest = 0;
    for (row, placed) in
        values.chunks_exact(origin.len()).zip(placed.chunks_exact_mut(origin.len()))
    {
        for ((placed, value), origin) in placed.iter_mut().zip(row).zip(origin) {
            *placed = ((value - origin) * factor) as f32;
            largest = largest.max(placed.abs().to_bits());
        }
    }
    largest <= FARTHEST.to_bits()
}
