//! The tree grower: which node is split next, when to stop, and where each row goes.

use std::collections::{BinaryHeap, VecDeque};
use std::ops::Range;

use super::binned::Column;
use super::tree::{Tree, TreeBuilder};
use crate::parallel;

/// Rows for which one pass is worth handing to another thread.
pub(super) const ROWS_PER_TASK: usize = 2048;

#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub depth: usize,
    pub splits: Option<usize>,
    pub rows_to_split: usize,
    pub rows_in_leaf: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Split {
    pub feature: usize,
    /// Rows in this bin or a lower one go left.
    pub bin: u8,
    pub threshold: f32,
    /// The fall in weighted impurity or loss; not negative.
    pub gain: f32,
}

/// What a tree is to predict, and so what makes a split good.
pub(super) trait Splitter {
    /// What is known about a node's rows.
    type Summary;

    fn root(&mut self, rows: &[u32]) -> Self::Summary;

    fn best_split(&mut self, node: &Self::Summary, rows: &[u32]) -> Option<Split>;

    /// The summaries of both sides. Unless `splittable`, both will be leaves.
    fn children(
        &mut self,
        parent: Self::Summary,
        sides: [&[u32]; 2],
        splittable: bool,
    ) -> [Self::Summary; 2];

    /// Appends the leaf's output to `values` and returns the weight of its rows.
    fn leaf(&mut self, node: Self::Summary, rows: &[u32], values: &mut Vec<f32>) -> f32;
}

pub(super) struct Grown {
    pub tree: Tree,
    /// The feature and the gain of each split.
    pub gains: Vec<(usize, f32)>,
}

/// Grows a tree on `rows` whose leaves hold `width` values.
pub(super) fn grow<S: Splitter>(
    columns: &[Column],
    rows: Vec<u32>,
    limits: Limits,
    width: usize,
    splitter: &mut S,
) -> Grown {
    let (root, all) = (splitter.root(&rows), 0..rows.len());
    let mut grower = Grower {
        limits,
        splitter,
        spare: vec![0; rows.len()],
        rows,
        drafts: Vec::new(),
        queue: BinaryHeap::new(),
        values: Vec::new(),
        gains: Vec::new(),
    };
    grower.add(root, all, 0);
    while let Some((_, index)) = grower.queue.pop() {
        grower.settle(index, columns);
    }
    Grown { tree: grower.breadth_first(width), gains: grower.gains }
}

enum Draft<Summary> {
    Waiting { summary: Summary, rows: Range<usize>, depth: usize, split: Split },
    Split { feature: usize, threshold: f32, left: usize },
    Leaf { cover: f32, values: usize },
}

struct Grower<'a, S: Splitter> {
    limits: Limits,
    splitter: &'a mut S,
    /// Each node's rows lie together, in the order in which they were given.
    rows: Vec<u32>,
    spare: Vec<u32>,
    drafts: Vec<Draft<S::Summary>>,
    /// The waiting nodes, by urgency and then newest first.
    queue: BinaryHeap<(u32, usize)>,
    values: Vec<f32>,
    gains: Vec<(usize, f32)>,
}

impl<S: Splitter> Grower<'_, S> {
    fn has_splits_left(&self) -> bool {
        self.limits.splits.is_none_or(|most| self.gains.len() < most)
    }

    fn may_split(&self, rows: usize, depth: usize) -> bool {
        rows >= self.limits.rows_to_split && depth < self.limits.depth && self.has_splits_left()
    }

    fn add(&mut self, summary: S::Summary, rows: Range<usize>, depth: usize) {
        let split = self
            .may_split(rows.len(), depth)
            .then(|| self.splitter.best_split(&summary, &self.rows[rows.clone()]));
        let draft = match split.flatten() {
            Some(split) => {
                // Without a limit on splits the order is free, and depth first stays in the cache.
                let urgency = self.limits.splits.map_or(0, |_| split.gain.abs().to_bits());
                self.queue.push((urgency, self.drafts.len()));
                Draft::Waiting { summary, rows, depth, split }
            }
            None => self.leaf(summary, rows),
        };
        self.drafts.push(draft);
    }

    fn leaf(&mut self, summary: S::Summary, rows: Range<usize>) -> Draft<S::Summary> {
        let values = self.values.len();
        Draft::Leaf {
            cover: self.splitter.leaf(summary, &self.rows[rows], &mut self.values),
            values,
        }
    }

    /// Splits a waiting node, or makes it a leaf if the splits are used up.
    fn settle(&mut self, index: usize, columns: &[Column]) {
        let waiting =
            std::mem::replace(&mut self.drafts[index], Draft::Leaf { cover: 0.0, values: 0 });
        let Draft::Waiting { summary, rows, depth, split } = waiting else {
            unreachable!("only waiting nodes are queued");
        };
        if !self.has_splits_left() {
            self.drafts[index] = self.leaf(summary, rows);
            return;
        }
        let Split { feature, threshold, bin, gain } = split;
        self.gains.push((feature, gain));
        self.drafts[index] = Draft::Split { feature, threshold, left: self.drafts.len() };

        let bins = &columns[feature].bins;
        let middle =
            rows.start + partition(&mut self.rows[rows.clone()], &mut self.spare, bins, bin);
        let (left, right) = (rows.start..middle, middle..rows.end);
        let splittable = self.may_split(left.len().max(right.len()), depth + 1);
        let sides = [&self.rows[left.clone()], &self.rows[right.clone()]];
        let [left_summary, right_summary] = self.splitter.children(summary, sides, splittable);
        self.add(left_summary, left, depth + 1);
        self.add(right_summary, right, depth + 1);
    }

    fn breadth_first(&self, width: usize) -> Tree {
        let mut builder = TreeBuilder::new(self.drafts.len(), width);
        let mut next = VecDeque::from([0]);
        while let Some(index) = next.pop_front() {
            match self.drafts[index] {
                Draft::Split { feature, threshold, left } => {
                    builder.split(feature as u32, threshold);
                    next.extend([left, left + 1]);
                }
                Draft::Leaf { cover, values } => {
                    builder.leaf(cover, &self.values[values..][..width])
                }
                Draft::Waiting { .. } => unreachable!("the queue was emptied"),
            }
        }
        builder.finish()
    }
}

/// Moves the rows up to `last_left` to the front, keeping their order, and returns their number.
fn partition(rows: &mut [u32], spare: &mut [u32], bins: &[u8], last_left: u8) -> usize {
    let len = rows.len();
    let divide = |(rows, spare): (&mut [u32], &mut [u32])| divide(rows, spare, bins, last_left);
    if len <= ROWS_PER_TASK {
        let left = divide((&mut *rows, &mut *spare));
        rows[left..].copy_from_slice(&spare[..len - left]);
        return left;
    }
    let parts = rows.chunks_mut(ROWS_PER_TASK).zip(spare.chunks_mut(ROWS_PER_TASK));
    let lefts: Vec<usize> = parallel::map(parts, divide);
    let (parts, mut end) = ((0..len).step_by(ROWS_PER_TASK).zip(&lefts), 0);
    for (start, left) in parts.clone() {
        rows.copy_within(start..start + left, end);
        end += left;
    }
    for (start, left) in parts {
        let right = ROWS_PER_TASK.min(len - start) - left;
        rows[end..][..right].copy_from_slice(&spare[start..][..right]);
        end += right;
    }
    lefts.iter().sum()
}

/// Moves the rows that go left to the front and the others to `spare`, and counts the former.
fn divide(rows: &mut [u32], spare: &mut [u32], bins: &[u8], last_left: u8) -> usize {
    let (mut left, spare) = (0, &mut spare[..rows.len()]);
    for at in 0..rows.len() {
        // Writing to both sides costs less than a branch that cannot be predicted.
        let row = rows[at];
        rows[left] = row;
        spare[at - left] = row;
        left += usize::from(bins[row as usize] <= last_left);
    }
    left
}
