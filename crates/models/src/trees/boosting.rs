use multiversion::multiversion;
use serde::{Deserialize, Serialize};

use super::binned::bin_columns;
use super::ensemble::TreeEnsemble;
use super::gradient_split::{Cell, GradientSplitter, GradientTrees};
use super::grow::{ROWS_PER_TASK, grow};
use super::params::TreeParams;
use super::sum::{ShapScale, Sum};
use crate::check;
use crate::classifier::Learner;
use crate::error::Result;
use crate::math::{ABSENT_SCORE, exp_of_negative};
use crate::parallel;
use crate::training::{ClassWeights, Training};

/// Gradient-boosted trees on the log loss, with Newton steps. The default is 100 rounds of depth 3
/// at a rate of 0.1.
///
/// Two classes take one tree a round, and more take one each. Features are binned as for [`TreeParams`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GradientBoostingParams {
    /// The number of rounds.
    pub rounds: usize,
    /// The share of each Newton step that is taken.
    pub learning_rate: f64,
    /// The most splits from the root to a leaf.
    pub max_depth: Option<usize>,
    /// The most splits in a tree. Those that gain most are made first.
    pub max_splits: Option<usize>,
    /// The fewest rows that a split may leave on either side.
    pub min_samples_leaf: usize,
    /// Added to a leaf's curvature, so that a leaf of few rows takes a short step.
    pub l2: f64,
    /// How much each class counts.
    pub class_weights: ClassWeights,
}

impl Default for GradientBoostingParams {
    fn default() -> Self {
        Self {
            rounds: 100,
            learning_rate: 0.1,
            max_depth: Some(3),
            max_splits: None,
            min_samples_leaf: 1,
            l2: 1.0,
            class_weights: ClassWeights::Uniform,
        }
    }
}

impl Learner for GradientBoostingParams {
    type Model = TreeEnsemble;

    fn train(&self, data: &Training, _seed: u64) -> Result<TreeEnsemble> {
        check::ensemble_size("the number of rounds", self.rounds)?;
        check::share("the learning rate", self.learning_rate, 10.0)?;
        check::not_negative("l2", self.l2)?;
        // Beyond this a count of rows is no longer exact in the histograms.
        check::at_most("the number of rows", data.y().len(), 1 << f32::MANTISSA_DIGITS)?;
        let data = data.weighted_by(&self.class_weights)?;
        // Inside the pool, handing out each node's small pieces of work is cheap.
        rayon::scope(|_| self.boost(&data))
    }
}

impl GradientBoostingParams {
    fn boost(&self, data: &Training) -> Result<TreeEnsemble> {
        let Self { max_depth, max_splits, min_samples_leaf, .. } = *self;
        let limits =
            TreeParams { max_depth, max_splits, min_samples_leaf, ..TreeParams::unlimited() }
                .limits()?;
        let offsets: Vec<f64> =
            data.class_totals().iter().map(|total| total.ln().max(ABSENT_SCORE)).collect();
        let present = data.present_classes();
        let binary = offsets.len() == 2;
        // The boosted classes, each with its first score and the first class that its leaves add to.
        let (boosted, shares): (Vec<(usize, f64, usize)>, &[f32]) = match present[..] {
            [_] => (Vec::new(), &[]),
            [_, second] if binary => (vec![(second, offsets[1] - offsets[0], 0)], &[-0.5, 0.5]),
            _ => (present.iter().map(|&class| (class, offsets[class], class)).collect(), &[1.0]),
        };

        let columns = bin_columns(data.x());
        let shared = GradientTrees::new(&columns, self.l2, min_samples_leaf);
        let rows = data.weighted_rows().into_iter().map(|row| row as u32).collect::<Vec<_>>();
        let targets: Vec<Target> = (data.y().iter().zip(data.weights()))
            .map(|(&class, &weight)| Target { class: class as u32, weight: weight as f32 })
            .collect();
        let mut splitters: Vec<GradientSplitter> = (boosted.iter())
            .map(|&(_, score, _)| {
                GradientSplitter::new(&shared, data.weights(), score, self.learning_rate, shares)
            })
            .collect();
        let mut softmax: Vec<Softmax> = targets.chunks(ROWS_PER_TASK).map(Softmax::new).collect();
        let mut sum = Sum::new(ShapScale::LogOdds, offsets, columns.len());
        for _ in 0..self.rounds {
            parallel::for_each(softmax.iter_mut().enumerate(), |(part, softmax)| {
                prepare(softmax, part * ROWS_PER_TASK, &splitters)
            });
            let trees =
                parallel::map(splitters.iter_mut().zip(&boosted), |(splitter, &(class, ..))| {
                    let GradientSplitter { cells, scores, .. } = splitter;
                    let parts = cells.chunks_mut(ROWS_PER_TASK).zip(scores.chunks(ROWS_PER_TASK));
                    parallel::for_each(parts.zip(&softmax), |((cells, scores), softmax)| {
                        derivatives(cells, scores, class as u32, softmax)
                    });
                    grow(&columns, rows.clone(), limits, shares.len(), splitter)
                });
            for (tree, &(.., first)) in trees.into_iter().zip(&boosted) {
                let gain = tree.gains.iter().map(|(_, gain)| gain).sum();
                sum.push(tree, 1.0, first, gain);
            }
        }
        Ok(TreeEnsemble(sum))
    }
}

struct Target {
    class: u32,
    weight: f32,
}

/// For each of some rows, the largest score and the sum of e^(score − largest) over the classes.
struct Softmax<'a> {
    targets: &'a [Target],
    largest: Vec<f32>,
    total: Vec<f32>,
}

impl<'a> Softmax<'a> {
    fn new(targets: &'a [Target]) -> Self {
        Self { targets, largest: vec![0.0; targets.len()], total: vec![0.0; targets.len()] }
    }
}

#[multiversion(targets = "simd")]
fn prepare(softmax: &mut Softmax<'_>, first_row: usize, classes: &[GradientSplitter<'_>]) {
    let Softmax { largest, total, .. } = softmax;
    // A class that is boosted alone competes with one whose score is 0.
    let unboosted = if classes.len() == 1 { 0.0 } else { f32::MIN };
    largest.fill(unboosted);
    for class in classes {
        for (largest, &score) in largest.iter_mut().zip(&class.scores[first_row..]) {
            *largest = largest.max(score);
        }
    }
    for (total, largest) in total.iter_mut().zip(&*largest) {
        *total = exp_of_negative(unboosted - largest);
    }
    for class in classes {
        for ((total, largest), score) in
            total.iter_mut().zip(&*largest).zip(&class.scores[first_row..])
        {
            *total += exp_of_negative(score - largest);
        }
    }
}

#[multiversion(targets = "simd")]
fn derivatives(cells: &mut [Cell], scores: &[f32], class: u32, softmax: &Softmax<'_>) {
    let rows = scores.iter().zip(&softmax.largest).zip(&softmax.total).zip(softmax.targets);
    for (cell, (((score, largest), total), target)) in cells.iter_mut().zip(rows) {
        let probability = exp_of_negative(score - largest) / total;
        let truth = if target.class == class { 1.0 } else { 0.0 };
        *cell = Cell([
            target.weight * (truth - probability),
            target.weight * probability * (1.0 - probability),
            1.0,
            0.0,
        ]);
    }
}
