//! The check for input that is unlike the training data, which is also the healthy-only detector.
//!
//! A window's distance to the training windows of its class is held against the distances that
//! groups left out of the fit had.

use std::collections::BTreeMap;
use std::ops::Range;

use ndarray::{Array1, ArrayView2, s};
use serde::{Deserialize, Serialize};
use trafodiag_diagnosis::{Error, Result};
use trafodiag_models::quantile;

use crate::cloud::{Cloud, Memory, moments, spread_floors};
use crate::observation::rows_at;
use crate::pooling::Pooling;
use crate::table::FeatureTable;

/// The most sets of groups, or stretches of time, that are left out in turn.
const GROUP_FOLDS: usize = 10;
const TIME_FOLDS: usize = 5;
/// So many groups show how much groups differ.
const ENOUGH_GROUPS: usize = 3;
/// So many examples show how much examples differ. With fewer, their windows have to show it.
const ENOUGH_EXAMPLES: usize = 3;
/// Beside the false alarms, so many of the farthest examples may be strays.
const STRAYS: usize = 2;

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
    /// Healthy examples that do not come in three named groups may hold a stray or two. Those widen
    /// what is known to be good only up to so many times the median example's distance.
    pub stray_factor: f64,
    /// The examples' own spread is multiplied by this, where they are known to understate it.
    pub spread_margin: f64,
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
            stray_factor: f64::INFINITY,
            spread_margin: 1.0,
        }
    }
}

/// The value that a new draw stays within with probability `share`, as far as the `sorted` ones can show.
fn upper_bound(sorted: &[f64], share: f64) -> f64 {
    let rank = ((sorted.len() + 1) as f64 * share).ceil() as usize;
    sorted[rank.clamp(1, sorted.len()) - 1]
}

/// One class's windows and the distance beyond which a window is unlike them.
#[derive(Clone, Serialize, Deserialize)]
struct Baseline {
    cloud: Cloud,
    threshold: f64,
    /// The mean excess of the left-out distances over their upper quartile.
    tail: f64,
    /// How far the healthy examples lie from one another, if that is less than the threshold.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    own_spread: Option<f64>,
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

/// The usable windows of one class.
struct Members<'a> {
    rows: ArrayView2<'a, f64>,
    groups: Vec<usize>,
    examples: Vec<usize>,
    /// Whether the groups are the user's, and enough to show how much days differ.
    shows_days: bool,
    floors: &'a Array1<f64>,
    params: &'a FamiliarityParams,
}

impl Members<'_> {
    fn cloud(&self, rows: ArrayView2<'_, f64>) -> Result<Cloud> {
        Cloud::fit(rows, self.floors, self.params.memory, self.params.standardise)
    }

    /// Each window's distance to those of the other folds, which keep `units` together.
    fn left_out_distances(&self, units: &[usize]) -> Result<Vec<f64>> {
        let folds = calibration_folds(units);
        let mut distances = vec![0.0; folds.len()];
        for fold in 0..GROUP_FOLDS {
            let (left_out, kept): (Vec<usize>, Vec<usize>) =
                (0..folds.len()).partition(|&row| folds[row] == fold);
            if !left_out.is_empty() {
                let cloud = self.cloud(rows_at(self.rows, &kept).view())?;
                let found = cloud.distances(rows_at(self.rows, &left_out).view())?;
                left_out.iter().zip(found).for_each(|(&row, distance)| distances[row] = distance);
            }
        }
        Ok(distances)
    }

    /// With `pooling`, the baseline also learns the examples' own spread.
    fn baseline(&self, pooling: Option<Pooling>) -> Result<Baseline> {
        let FamiliarityParams { false_alarm_rate, margin, least_distance, .. } = *self.params;
        let mut distances = self.left_out_distances(&self.groups)?;
        let own_spread = pooling.map(|pooling| self.own_spread(&distances, pooling)).transpose()?;
        distances.sort_by(f64::total_cmp);
        let least = if self.shows_days { 0.0 } else { least_distance };
        let threshold =
            (upper_bound(&distances, 1.0 - false_alarm_rate) * margin).max(least).max(1e-9);
        let upper = &distances[distances.len() * 3 / 4..];
        Ok(Baseline {
            cloud: self.cloud(self.rows)?,
            threshold,
            tail: upper.iter().map(|distance| distance - upper[0]).sum::<f64>()
                / upper.len() as f64,
            own_spread: own_spread
                .map(|spread| spread * self.params.spread_margin)
                .filter(|&spread| spread < threshold),
        })
    }

    /// The distance within which the examples lie from the others. `by_group` has each window's
    /// distance to the other groups.
    fn own_spread(&self, by_group: &[f64], pooling: Pooling) -> Result<f64> {
        let mut distances = if self.shows_days {
            by_group.to_vec()
        } else {
            self.left_out_distances(&self.examples)?
        };
        let mut by_example = BTreeMap::<usize, Vec<f64>>::new();
        for (&example, &distance) in self.examples.iter().zip(&distances) {
            by_example.entry(example).or_default().push(distance);
        }
        if by_example.len() >= ENOUGH_EXAMPLES {
            distances = by_example.values().map(|windows| pooling.usual(windows)).collect();
        }
        let median = quantile(&mut distances, 0.5).max(1e-9);
        distances.sort_by(|a, b| b.total_cmp(a));
        if self.shows_days {
            return Ok(distances[0].max(median));
        }
        let strays = STRAYS + (distances.len() as f64 * self.params.false_alarm_rate) as usize;
        let without_strays = distances.get(strays).map_or(median, |distance| distance.max(median));
        Ok(distances[0].min(self.params.stray_factor * median).max(without_strays))
    }
}

/// The fitted check.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Familiarity {
    columns: Range<usize>,
    /// `None` for a class with too few windows to say what is like it.
    classes: Vec<Option<Baseline>>,
}

/// The `columns` of these features, which must have them.
pub(crate) fn compared<'a>(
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
    /// `named` says whether the groups are the user's. With `pooling`, each class also learns its
    /// examples' own spread.
    pub fn fit(
        table: &FeatureTable,
        params: &FamiliarityParams,
        named: bool,
        pooling: Option<Pooling>,
    ) -> Result<Self> {
        if !(params.false_alarm_rate > 0.0 && params.false_alarm_rate < 1.0) {
            return Err(Error::unsuitable(
                format!("a false-alarm rate of {}", params.false_alarm_rate),
                "one between 0 and 1",
            ));
        }
        let columns = params.columns.clone().unwrap_or(0..table.features.ncols());
        let features = compared(table.features.view(), &columns)?;
        let floors = spread_floors(&moments(features).1);
        let baseline = |class| {
            let rows: Vec<usize> =
                (0..table.labels.len()).filter(|&row| table.labels[row] == class).collect();
            let groups: Vec<usize> = rows.iter().map(|&row| table.groups[row]).collect();
            if rows.len() < 2 {
                return Ok(None);
            }
            let of_class = rows_at(features, &rows);
            let members = Members {
                rows: of_class.view(),
                shows_days: named && crate::groups::distinct(&groups) >= ENOUGH_GROUPS,
                groups,
                examples: rows.iter().map(|&row| table.examples[row]).collect(),
                floors: &floors,
                params,
            };
            members.baseline(pooling).map(Some)
        };
        Ok(Self { classes: (0..table.classes).map(baseline).collect::<Result<_>>()?, columns })
    }

    /// The strangeness up to which a window lies within the own spread of its class's examples.
    pub fn own_spread(&self, class: usize) -> Option<f64> {
        let baseline = self.classes.get(class)?.as_ref()?;
        Some(baseline.own_spread? / baseline.threshold)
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
                rows.iter().zip(baseline.cloud.distances(rows_at(features, &rows).view())?)
            {
                ratios[row] =
                    distance / (baseline.threshold + baseline.tail * (rivals[row] as f64).ln());
            }
        }
        Ok(ratios)
    }
}
