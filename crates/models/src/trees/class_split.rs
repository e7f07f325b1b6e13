//! Splits that separate classes.

use multiversion::multiversion;
use rand::Rng;

use super::binned::{BINS, Column};
use super::grow::{Grown, Limits, Split, Splitter, grow};
use super::impurity::{Running, best_cut, node_purity};
use super::params::{Criterion, Thresholds, TreeParams};
use crate::error::Result;
use crate::math::x_ln_x;
use crate::random::Random;
use crate::training::Training;

/// What all the classification trees of one model share.
pub(super) struct ClassTrees<'a> {
    columns: Vec<Column>,
    params: &'a TreeParams,
    limits: Limits,
    features_per_node: usize,
    y: &'a [usize],
    classes: usize,
}

impl<'a> ClassTrees<'a> {
    pub fn new(params: &'a TreeParams, data: &'a Training) -> Result<Self> {
        Ok(Self {
            limits: params.limits()?,
            features_per_node: params.max_features.of(data.x().ncols())?,
            columns: super::binned::bin_columns(data.x()),
            params,
            y: data.y(),
            classes: data.class_count(),
        })
    }

    /// Grows one tree on the rows of positive weight. Its leaves hold each class's share.
    pub fn grow(&self, weights: &[f64], random: Random) -> Grown {
        let examples = (self.y.iter().zip(weights))
            .map(|(&class, &weight)| Example {
                class: class as u32,
                weight: (weight as f32).max(1e-15),
            })
            .collect();
        let rows = (0..weights.len() as u32).filter(|&row| weights[row as usize] > 0.0).collect();
        let mut splitter = ClassSplitter {
            shared: self,
            examples,
            random,
            features: (0..self.columns.len()).collect(),
            gathered: Vec::new(),
            present: Vec::new(),
            histogram: Histogram::new(self.classes),
            candidates: Vec::new(),
            spare_summaries: Vec::new(),
        };
        grow(&self.columns, rows, self.limits, self.classes, &mut splitter)
    }
}

#[derive(Clone, Copy)]
struct Example {
    class: u32,
    weight: f32,
}

/// One feature's best split.
struct Candidate {
    split: Split,
    /// The weighted entropy of going left or right, which C4.5 divides by.
    split_entropy: f32,
}

struct ClassSplitter<'a> {
    shared: &'a ClassTrees<'a>,
    examples: Vec<Example>,
    random: Random,
    /// A permutation, of which each node shuffles as much as it needs.
    features: Vec<usize>,
    /// The current node's examples, side by side.
    gathered: Vec<Example>,
    /// The classes in the current node.
    present: Vec<usize>,
    histogram: Histogram,
    candidates: Vec<Candidate>,
    spare_summaries: Vec<Vec<f64>>,
}

impl Splitter for ClassSplitter<'_> {
    /// The weight of each class.
    type Summary = Vec<f64>;

    fn root(&mut self, rows: &[u32]) -> Vec<f64> {
        let mut totals = self.spare_summaries.pop().unwrap_or_default();
        totals.clear();
        totals.resize(self.shared.classes, 0.0);
        for &row in rows {
            let Example { class, weight } = self.examples[row as usize];
            totals[class as usize] += f64::from(weight);
        }
        totals
    }

    fn best_split(&mut self, totals: &Vec<f64>, rows: &[u32]) -> Option<Split> {
        self.present.clear();
        self.present.extend((0..totals.len()).filter(|&class| totals[class] > 0.0));
        if self.present.len() < 2 {
            return None;
        }
        self.gathered.clear();
        self.gathered.extend(rows.iter().map(|&row| self.examples[row as usize]));
        let criterion = self.shared.params.criterion;
        let purity = node_purity(criterion, self.present.iter().map(|&class| totals[class] as f32));
        find_candidates(self, rows, purity);
        choose(criterion, &self.candidates)
    }

    fn children(&mut self, parent: Vec<f64>, sides: [&[u32]; 2], _: bool) -> [Vec<f64>; 2] {
        self.spare_summaries.push(parent);
        sides.map(|rows| self.root(rows))
    }

    fn leaf(&mut self, totals: Vec<f64>, _: &[u32], values: &mut Vec<f32>) -> f32 {
        let cover: f64 = totals.iter().sum();
        // Differences of rounded running shares sum to exactly 1, which rounded shares would not.
        let (mut running, mut before) = (0.0, 0.0);
        values.extend(totals.iter().map(|total| {
            running += total;
            let rounded = (1.0 + running / cover) as f32 - 1.0;
            rounded - std::mem::replace(&mut before, rounded)
        }));
        self.spare_summaries.push(totals);
        cover as f32
    }
}

/// Draws features until enough of them vary in the node, and notes the best split of each.
#[multiversion(targets = "simd")]
fn find_candidates(node: &mut ClassSplitter<'_>, rows: &[u32], purity: f32) {
    let ClassTrees { columns, params, features_per_node, limits, .. } = node.shared;
    let histogram = &mut node.histogram;
    node.candidates.clear();
    let mut varying = 0;
    for drawn in 0..columns.len() {
        let pick = node.random.gen_range(drawn as u64..columns.len() as u64);
        node.features.swap(drawn, pick as usize);
        let feature = node.features[drawn];
        let column = &columns[feature];
        histogram.fill(&column.bins, rows, &node.gathered, &node.present);
        if histogram.used < 2 {
            continue;
        }
        let mut cuts = histogram.cuts_leaving(limits.rows_in_leaf);
        let mut drawn_threshold = None;
        if params.thresholds == Thresholds::Random {
            let (position, threshold) = random_cut(column, histogram.occupied(), &mut node.random);
            cuts = cuts.start.max(position)..cuts.end.min(position + 1);
            drawn_threshold = Some(threshold);
        }
        if !cuts.is_empty() {
            let (running, last) = (&histogram.running[..node.present.len()], histogram.used - 1);
            let cut = best_cut(params.criterion, running, last, cuts);
            let (bin, next) =
                (histogram.occupied[cut.position], histogram.occupied[cut.position + 1]);
            let threshold = drawn_threshold.unwrap_or_else(|| column.between(bin, next));
            let split = Split { feature, bin, threshold, gain: (cut.purity - purity).max(0.0) };
            let split_entropy = if params.criterion == Criterion::GainRatio {
                let [left, all] =
                    [cut.position, last].map(|at| running.iter().map(|sums| sums[at]).sum());
                x_ln_x(all) - x_ln_x(left) - x_ln_x(all - left)
            } else {
                1.0
            };
            node.candidates.push(Candidate { split, split_entropy });
        }
        varying += 1;
        if varying == *features_per_node {
            break;
        }
    }
}

fn choose(criterion: Criterion, candidates: &[Candidate]) -> Option<Split> {
    let mut least_gain = 0.0;
    if criterion == Criterion::GainRatio {
        let sum: f32 = candidates.iter().map(|candidate| candidate.split.gain).sum();
        // The margin keeps equal gains from all rounding to below their own mean.
        least_gain = 0.9999 * sum / candidates.len() as f32;
    }
    let merits = candidates.iter().map(|Candidate { split, split_entropy }| {
        if split.gain >= least_gain {
            f64::from(split.gain / split_entropy.max(1e-30))
        } else {
            -1.0
        }
    });
    candidates.get(crate::classifier::argmax(merits)).map(|candidate| candidate.split)
}

/// A threshold drawn evenly over the node's range, and the position of the last bin below it. One
/// that falls inside a bin moves to the bin's edge, so that training rows go where new rows would.
fn random_cut(column: &Column, occupied: &[u8], random: &mut Random) -> (usize, f32) {
    let range = |position: usize| column.ranges[usize::from(occupied[position])];
    let (low, high) = (f64::from(range(0)[0]), f64::from(range(occupied.len() - 1)[1]));
    let drawn = (low + random.r#gen::<f64>() * (high - low)) as f32;
    let below = occupied.partition_point(|&bin| {
        let [least, greatest] = column.ranges[usize::from(bin)];
        least.midpoint(greatest) <= drawn
    });
    let position = below.clamp(1, occupied.len() - 1) - 1;
    (position, drawn.min(range(position + 1)[0].next_down()).max(range(position)[1]))
}

/// One feature's histogram in one node, as running sums over the bins that hold rows.
struct Histogram {
    /// By class and bin; all zero between uses, as is `counts`.
    weights: Vec<[f32; BINS]>,
    counts: [u32; BINS],
    occupied: [u8; BINS],
    used: usize,
    /// By class present in the node.
    running: Vec<Running>,
    running_count: [u32; BINS],
}

impl Histogram {
    fn new(classes: usize) -> Self {
        Self {
            weights: vec![[0.0; BINS]; classes],
            counts: [0; BINS],
            occupied: [0; BINS],
            used: 0,
            running: vec![[0.0; BINS]; classes],
            running_count: [0; BINS],
        }
    }

    fn occupied(&self) -> &[u8] {
        &self.occupied[..self.used]
    }

    #[inline(always)]
    fn fill(&mut self, bins: &[u8], rows: &[u32], examples: &[Example], present: &[usize]) {
        for (&row, example) in rows.iter().zip(examples) {
            let bin = usize::from(bins[row as usize]);
            self.weights[example.class as usize][bin] += example.weight;
            self.counts[bin] += 1;
        }
        let mut used = 0;
        let mut count = 0;
        for (word, counts) in self.counts.as_chunks_mut::<64>().0.iter_mut().enumerate() {
            let mut marks = 0_u64;
            for (bit, &count) in counts.iter().enumerate() {
                marks |= u64::from(count != 0) << bit;
            }
            while marks != 0 {
                let bit = marks.trailing_zeros() as usize;
                marks &= marks - 1;
                count += std::mem::take(&mut counts[bit]);
                self.occupied[used % BINS] = (word * 64 + bit) as u8;
                self.running_count[used % BINS] = count;
                used += 1;
            }
        }
        self.used = used;
        for (&class, running) in present.iter().zip(&mut self.running) {
            let weights = &mut self.weights[class];
            let mut sum = 0.0;
            for (&bin, running) in self.occupied[..used].iter().zip(running) {
                sum += std::mem::take(&mut weights[usize::from(bin)]);
                *running = sum;
            }
        }
    }

    /// The cuts that leave at least `rows` on both sides.
    #[inline(always)]
    fn cuts_leaving(&self, rows: usize) -> std::ops::Range<usize> {
        if rows == 1 {
            return 0..self.used - 1;
        }
        let counts = &self.running_count[..self.used];
        let all = counts[self.used - 1] as usize;
        counts.partition_point(|&left| (left as usize) < rows)
            ..counts.partition_point(|&left| all - left as usize >= rows)
    }
}
