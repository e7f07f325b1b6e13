//! The check for input that is unlike the training data, which is also the healthy-only detector.
//!
//! A window's distance to the training windows of its class is held against the distances that
//! groups left out of the fit had.

use std::ops::Range;

use ndarray::{Array1, Array2, ArrayView2, Axis, s};
use serde::{Deserialize, Serialize};
use trafodiag_diagnosis::{Error, Result};
use trafodiag_models::{Neighbours, quantile};

use crate::table::FeatureTable;

/// The most sets of groups, or stretches of time, that are left out in turn.
const GROUP_FOLDS: usize = 10;
const TIME_FOLDS: usize = 5;
/// So many groups show how much groups differ.
const ENOUGH_GROUPS: usize = 3;
/// A column's spread counts as at least this share of its spread over all classes (if it has none,
/// of the median column's), so that a column that happens to be constant does not decide alone.
const SPREAD_FLOOR: f64 = 0.1;

/// What is kept of the training windows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    /// The mean distance to so many nearest windows counts, of at most `kept` per class.
    Nearest {
        /// How many neighbours.
        neighbours: usize,
        /// The most windows of a class that are kept.
        kept: usize,
    },
    /// The distance to the class's mean counts. The model then holds no training rows.
    Centre,
}

/// How a pipeline tells unfamiliar input.
#[derive(Clone, Debug)]
pub struct FamiliarityParams {
    /// The feature columns to compare; all when `None`.
    pub columns: Option<Range<usize>>,
    /// What is kept of the training windows.
    pub memory: Memory,
    /// Whether each column is divided by its spread in the class. Off for columns of one unit.
    pub standardise: bool,
    /// The share of measurements from groups left out of the fit that may be called unfamiliar.
    pub false_alarm_rate: f64,
    /// The threshold is multiplied by this, for drift that the training groups do not show.
    pub margin: f64,
    /// The least threshold for a class whose examples do not come in three named groups. Such a
    /// set cannot show how much one day differs from another.
    pub least_distance: f64,
}

impl Default for FamiliarityParams {
    fn default() -> Self {
        let memory = Memory::Nearest { neighbours: 3, kept: 1000 };
        Self {
            columns: None,
            memory,
            standardise: true,
            false_alarm_rate: 0.05,
            margin: 1.0,
            least_distance: 0.0,
        }
    }
}

/// The windows of one class, centred and scaled.
#[derive(Clone, Serialize, Deserialize)]
struct Cloud {
    centre: Array1<f64>,
    spread: Array1<f64>,
    points: Neighbours,
    neighbours: usize,
}

/// The mean and standard deviation of each column's measured values.
fn moments(rows: ArrayView2<'_, f64>) -> (Array1<f64>, Array1<f64>) {
    let of_column = |column: ndarray::ArrayView1<'_, f64>| {
        let measured: Array1<f64> =
            column.iter().copied().filter(|value| value.is_finite()).collect();
        measured.mean().map_or((0.0, 0.0), |mean| (mean, measured.std(0.0)))
    };
    let (means, deviations): (Vec<f64>, Vec<f64>) =
        rows.columns().into_iter().map(of_column).unzip();
    (means.into(), deviations.into())
}

/// The value that a new draw stays within with probability `share`, as far as the `sorted` ones can show.
fn upper_bound(sorted: &[f64], share: f64) -> f64 {
    let rank = ((sorted.len() + 1) as f64 * share).ceil() as usize;
    sorted[rank.clamp(1, sorted.len()) - 1]
}

/// Centres and scales rows. A value that was not measured lands on the centre.
fn standardised(
    rows: ArrayView2<'_, f64>,
    centre: &Array1<f64>,
    spread: &Array1<f64>,
) -> Array2<f64> {
    ((&rows - centre) / spread)
        .mapv_into(|value| if value.is_nan() { 0.0 } else { value.clamp(-1e12, 1e12) })
}

impl Cloud {
    fn fit(
        rows: ArrayView2<'_, f64>,
        floors: &Array1<f64>,
        params: &FamiliarityParams,
    ) -> Result<Self> {
        let (centre, mut spread) = moments(rows);
        spread.zip_mut_with(floors, |spread, &floor| {
            *spread = if params.standardise { spread.max(floor) } else { 1.0 }
        });
        let (points, neighbours) = match params.memory {
            Memory::Centre => (Array2::zeros((1, rows.ncols())), 1),
            Memory::Nearest { neighbours, kept } => {
                let step = rows.nrows().div_ceil(kept.max(1));
                (standardised(rows.slice(s![..;step, ..]), &centre, &spread), neighbours)
            }
        };
        let neighbours = neighbours.clamp(1, points.nrows());
        Ok(Self { centre, spread, points: Neighbours::new(points.view())?, neighbours })
    }

    fn distances(&self, rows: ArrayView2<'_, f64>) -> Result<Vec<f64>> {
        if (self.centre.len(), self.spread.len()) != (rows.ncols(), rows.ncols()) {
            return Err(Error::damaged_model("its training data and its features differ in size"));
        }
        let nearest = self
            .points
            .nearest(standardised(rows, &self.centre, &self.spread).view(), self.neighbours)?;
        let total = |row: ndarray::ArrayView1<'_, trafodiag_models::Neighbour>| {
            row.iter().map(|n| n.distance).sum::<f64>()
        };
        Ok(nearest.rows().into_iter().map(|row| total(row) / self.neighbours as f64).collect())
    }
}

/// One class's windows and the distance beyond which a window is unlike them.
#[derive(Clone, Serialize, Deserialize)]
struct Baseline {
    cloud: Cloud,
    threshold: f64,
    /// The mean excess of the left-out distances over their upper quartile.
    tail: f64,
}

/// The fold of each window: by group, or by stretch of time when there is only one group.
fn calibration_folds(groups: &[usize]) -> Vec<usize> {
    let mut distinct = groups.to_vec();
    distinct.sort_unstable();
    distinct.dedup();
    if distinct.len() == 1 {
        return (0..groups.len()).map(|window| window * TIME_FOLDS / groups.len()).collect();
    }
    // Neighbouring groups share a fold: files without groups are usually in the order of time.
    groups
        .iter()
        .map(|group| distinct.partition_point(|other| other < group) * GROUP_FOLDS / distinct.len())
        .collect()
}

impl Baseline {
    fn fit(
        rows: ArrayView2<'_, f64>,
        groups: &[usize],
        floors: &Array1<f64>,
        params: &FamiliarityParams,
    ) -> Result<Self> {
        let folds = calibration_folds(groups);
        let mut distances = Vec::with_capacity(folds.len());
        for fold in 0..GROUP_FOLDS {
            let (left_out, kept): (Vec<usize>, Vec<usize>) =
                (0..folds.len()).partition(|&row| folds[row] == fold);
            if !left_out.is_empty() {
                let cloud = Cloud::fit(rows.select(Axis(0), &kept).view(), floors, params)?;
                distances.extend(cloud.distances(rows.select(Axis(0), &left_out).view())?);
            }
        }
        distances.sort_by(f64::total_cmp);
        let upper = &distances[distances.len() * 3 / 4..];
        Ok(Self {
            cloud: Cloud::fit(rows, floors, params)?,
            threshold: (upper_bound(&distances, 1.0 - params.false_alarm_rate) * params.margin)
                .max(1e-9),
            tail: upper.iter().map(|distance| distance - upper[0]).sum::<f64>()
                / upper.len() as f64,
        })
    }
}

/// The fitted check.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Familiarity {
    columns: Range<usize>,
    /// `None` for a class with too few windows to say what is like it.
    classes: Vec<Option<Baseline>>,
}

fn compared<'a>(
    features: ArrayView2<'a, f64>,
    columns: &Range<usize>,
) -> Result<ArrayView2<'a, f64>> {
    if columns.is_empty() || columns.end > features.ncols() {
        return Err(Error::unsuitable(
            format!("{} features", features.ncols()),
            format!("the columns {columns:?}"),
        ));
    }
    Ok(features.slice_move(s![.., columns.clone()]))
}

impl Familiarity {
    /// `named` says whether the groups are the user's.
    pub fn fit(table: &FeatureTable, params: &FamiliarityParams, named: bool) -> Result<Self> {
        if !(params.false_alarm_rate > 0.0 && params.false_alarm_rate < 1.0) {
            return Err(Error::unsuitable(
                format!("a false-alarm rate of {}", params.false_alarm_rate),
                "one between 0 and 1",
            ));
        }
        let columns = params.columns.clone().unwrap_or(0..table.features.ncols());
        let features = compared(table.features.view(), &columns)?;
        let overall = moments(features).1;
        let mut varying: Vec<f64> =
            overall.iter().copied().filter(|&spread| spread > 1e-12).collect();
        let typical = if varying.is_empty() { 1.0 } else { quantile(&mut varying, 0.5) };
        let floors =
            overall.mapv(|spread| SPREAD_FLOOR * if spread > 1e-12 { spread } else { typical });
        let baseline = |class| {
            let rows: Vec<usize> =
                (0..table.labels.len()).filter(|&row| table.labels[row] == class).collect();
            let groups: Vec<usize> = rows.iter().map(|&row| table.groups[row]).collect();
            if rows.len() < 2 {
                return Ok(None);
            }
            let mut baseline =
                Baseline::fit(features.select(Axis(0), &rows).view(), &groups, &floors, params)?;
            if !named || crate::folds::distinct(&groups) < ENOUGH_GROUPS {
                baseline.threshold = baseline.threshold.max(params.least_distance);
            }
            Ok(Some(baseline))
        };
        Ok(Self { classes: (0..table.classes).map(baseline).collect::<Result<_>>()?, columns })
    }

    /// Each window's distance to its class over the threshold: above 1 is unfamiliar.
    ///
    /// The worst of many windows lies further out by chance alone. `rivals` says of how many each
    /// is one, and the threshold follows the maximum of an exponential tail.
    pub fn strangeness(
        &self,
        features: ArrayView2<'_, f64>,
        classes: &[usize],
        rivals: &[usize],
    ) -> Result<Vec<f64>> {
        let features = compared(features, &self.columns)?;
        let mut ratios = vec![f64::INFINITY; classes.len()];
        for (class, baseline) in self.classes.iter().enumerate() {
            let rows: Vec<usize> =
                (0..classes.len()).filter(|&row| classes[row] == class).collect();
            let Some(baseline) = baseline.as_ref().filter(|_| !rows.is_empty()) else { continue };
            for (&row, distance) in
                rows.iter().zip(baseline.cloud.distances(features.select(Axis(0), &rows).view())?)
            {
                ratios[row] =
                    distance / (baseline.threshold + baseline.tail * (rivals[row] as f64).ln());
            }
        }
        Ok(ratios)
    }
}
