//! A weighted sum of trees, which every fitted tree model is.

use ndarray::{Array2, ArrayView2, Axis};
use serde::{Deserialize, Serialize};

use super::grow::Grown;
use super::key::row_keys;
use super::tree::{GROUP, Tree};
use super::walk::{TREES_ABREAST, Walkers, leaves_of_row};
use crate::check::{self, Validate};
use crate::error::Result;
use crate::parallel;

/// Fewer rows than this go through the trees one by one.
const FEWEST_ABREAST: usize = 16;

/// The output of a model in which its trees add up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ShapScale {
    /// The probability itself: trees and forests.
    Probability,
    /// A score whose softmax over the classes is the probability: boosting.
    LogOdds,
}

/// Each class's score is its offset plus the members' weighted leaf values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Sum {
    pub scale: ShapScale,
    pub offsets: Vec<f64>,
    pub members: Vec<Member>,
    /// One for each feature, not yet scaled to sum to 1.
    pub importances: Vec<f32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Member {
    pub tree: Tree,
    pub weight: f64,
    /// The class that a leaf's first value belongs to.
    pub class: usize,
}

impl Validate for Sum {
    fn validate(&self) -> Result<()> {
        let (classes, features) = (self.offsets.len(), self.importances.len());
        check::saved_classes(classes)?;
        check::intact(
            (1..=crate::check::MAX_FEATURES).contains(&features),
            "the number of features is out of range",
        )?;
        check::intact(check::all_finite(&self.offsets), "a class's offset is not finite")?;
        self.members.iter().try_for_each(|Member { tree, weight, class }| {
            check::intact(weight.is_finite(), "a tree's weight is not finite")?;
            check::intact(
                class.saturating_add(tree.width) <= classes,
                "a tree's class is out of range",
            )?;
            check::intact(tree.features <= features, "a split's feature is out of range")
        })
    }
}

impl Sum {
    pub fn new(scale: ShapScale, offsets: Vec<f64>, features: usize) -> Self {
        Self { scale, offsets, members: Vec::new(), importances: vec![0.0; features] }
    }

    /// Adds a tree, whose splits share `importance` in proportion to their gains.
    pub fn push(
        &mut self,
        Grown { tree, gains }: Grown,
        weight: f64,
        class: usize,
        importance: f32,
    ) {
        let total: f32 = gains.iter().map(|(_, gain)| gain).sum();
        for (feature, gain) in gains {
            self.importances[feature] += importance * (gain / total.max(f32::MIN_POSITIVE));
        }
        self.members.push(Member { tree, weight, class });
    }

    pub fn scores(&self, x: ArrayView2<f64>) -> Array2<f64> {
        let (classes, features) = (self.offsets.len(), x.ncols());
        // Large blocks repay fetching each tree, and must still fit in the caches themselves.
        let most = (65_536 / features).clamp(16, 8192);
        let blocks = x.nrows().div_ceil(most).max(1).next_multiple_of(rayon::current_num_threads());
        let rows = x.nrows().div_ceil(blocks).max(1).next_multiple_of(GROUP);
        let mut scores = self.offsets.repeat(x.nrows());
        parallel::for_each(scores.chunks_mut(rows * classes).enumerate(), |(block, scores)| {
            let start = block * rows;
            let x = x.slice_axis(Axis(0), (start..start + scores.len() / classes).into());
            if x.nrows() < FEWEST_ABREAST {
                self.add_by_row(x, scores);
            } else {
                self.add_by_tree(x, scores);
            }
        });
        Array2::from_shape_vec((x.nrows(), classes), scores).expect("one score per row and class")
    }

    fn add_by_tree(&self, x: ArrayView2<f64>, scores: &mut [f64]) {
        let (walkers, classes) = (Walkers::new(x), self.offsets.len());
        for member in &self.members {
            walkers.walk(&member.tree, &mut |first, leaves| {
                member.add_all(leaves, &mut scores[first * classes..], classes)
            });
        }
    }

    fn add_by_row(&self, x: ArrayView2<f64>, scores: &mut [f64]) {
        let mut keys = vec![0; x.len()];
        for (row, keys) in x.outer_iter().zip(keys.chunks_mut(x.ncols())) {
            row_keys(row, keys);
        }
        for members in self.members.chunks(TREES_ABREAST) {
            for (keys, scores) in keys.chunks(x.ncols()).zip(scores.chunks_mut(self.offsets.len()))
            {
                let leaves = leaves_of_row(members.iter().map(|member| &member.tree), keys);
                for (member, leaf) in members.iter().zip(leaves) {
                    member.add(leaf as usize, scores);
                }
            }
        }
    }
}

impl Member {
    /// Adds each leaf's values to one row of `scores`.
    #[inline(never)]
    fn add_all(&self, leaves: &[u32], scores: &mut [f64], classes: usize) {
        for (&leaf, scores) in leaves.iter().zip(scores.chunks_exact_mut(classes)) {
            self.add(leaf as usize, scores);
        }
    }

    /// Adds a leaf's values to the scores of one row, with which `scores` begins.
    #[inline(always)]
    fn add(&self, leaf: usize, scores: &mut [f64]) {
        let Self { tree, weight, class } = self;
        if let Some(pure) = tree.pure_class(leaf) {
            return scores[class + pure] += weight;
        }
        for (score, &value) in scores[*class..].iter_mut().zip(tree.values(leaf)) {
            *score += weight * f64::from(value);
        }
    }
}
