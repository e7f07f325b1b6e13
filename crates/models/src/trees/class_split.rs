//! Splits that separate classes.

use multiversion::multiversion;
use rand::Rng;

use super::binned::{Column, bin_columns};
use super::grow::{Grown, Limits, Split, Splitter, grow};
use super::impurity::{best_cut, node_purity, split_entropy};
use super::params::{Criterion, Thresholds, TreeParams};
use super::tally::{Example, Tally};
use crate::classifier::argmax;
use crate::error::Result;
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
    /// The rows that have weight, class by class. Splits keep this order.
    order: Vec<u32>,
}

impl<'a> ClassTrees<'a> {
    pub fn new(params: &'a TreeParams, data: &'a Training) -> Result<Self> {
        Ok(Self {
            limits: params.limits()?,
            features_per_node: params.max_features.of(data.x().ncols())?,
            columns: bin_columns(data.x()),
            params,
            y: data.y(),
            classes: data.class_count(),
            order: data.rows_by_class().into_iter().flatten().map(|row| row as u32).collect(),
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
        let (mut rows, mut count) = (self.order.clone(), 0);
        for &row in &self.order {
            // A bootstrap leaves rows out at random, so a branch could not be predicted.
            rows[count] = row;
            count += usize::from(weights[row as usize] > 0.0);
        }
        rows.truncate(count);
        let mut splitter = ClassSplitter {
            shared: self,
            examples,
            random,
            features: (0..self.columns.len()).collect(),
            tally: Tally::new(count, self.classes),
            candidates: Vec::new(),
            totals: vec![0.0; self.classes],
        };
        grow(&self.columns, rows, self.limits, self.classes, &mut splitter)
    }
}

/// One feature's best cut.
#[derive(Clone, Copy)]
struct Candidate {
    feature: usize,
    /// The last bin that goes left, which need not hold a row of the node.
    bin: u8,
    gain: f32,
    /// What the gain is divided by when candidates are compared.
    divisor: f32,
    /// The threshold, if it was drawn at random.
    drawn: Option<f32>,
}

struct ClassSplitter<'a> {
    shared: &'a ClassTrees<'a>,
    examples: Vec<Example>,
    random: Random,
    /// A permutation, of which each node shuffles as much as it needs.
    features: Vec<usize>,
    tally: Tally,
    candidates: Vec<Candidate>,
    /// The weight of each class in a leaf; all zero between uses.
    totals: Vec<f64>,
}

impl Splitter for ClassSplitter<'_> {
    type Summary = ();

    fn root(&mut self, _: &[u32]) {}

    fn best_split(&mut self, (): &(), rows: &[u32]) -> Option<Split> {
        let class = |row: &u32| self.examples[*row as usize].class;
        if rows.first().map(class) == rows.last().map(class) {
            return None;
        }
        find_split(self, rows)
    }

    fn children(&mut self, (): (), _: [&[u32]; 2], _: bool) -> [(); 2] {
        [(); 2]
    }

    fn leaf(&mut self, (): (), rows: &[u32], values: &mut Vec<f32>) -> f32 {
        let (mut class, mut total) = (0, 0.0);
        for &row in rows {
            let example = self.examples[row as usize];
            total = f64::from(example.weight) + if example.class == class { total } else { 0.0 };
            class = example.class;
            self.totals[class as usize] = total;
        }
        let cover: f64 = self.totals.iter().sum();
        // Differences of rounded running shares sum to exactly 1, which rounded shares would not.
        let (mut running, mut before) = (0.0, 0.0);
        values.extend(self.totals.iter_mut().map(|total| {
            running += std::mem::take(total);
            let rounded = (1.0 + running / cover) as f32 - 1.0;
            rounded - std::mem::replace(&mut before, rounded)
        }));
        cover as f32
    }
}

#[multiversion(targets = "simd")]
fn find_split(node: &mut ClassSplitter<'_>, rows: &[u32]) -> Option<Split> {
    find_candidates(node, rows);
    let Candidate { feature, bin, gain, drawn, .. } =
        choose(node.shared.params.criterion, &node.candidates)?;
    let column = &node.shared.columns[feature];
    node.tally.set_feature(rows, column);
    let [above, below] = node.tally.ends_from(bin + 1);
    // A drawn threshold that falls inside a bin moves to the bin's edge, so that training rows go
    // where new rows would.
    let threshold = drawn.map_or(column.between(below, above), |drawn| {
        let [below, above] = [below, above].map(|bin| column.ranges[usize::from(bin)]);
        drawn.min(above[0].next_down()).max(below[1])
    });
    Some(Split { feature, bin, threshold, gain })
}

/// Draws features until enough of them vary in the node, and notes the best cut of each.
#[inline(always)]
fn find_candidates(node: &mut ClassSplitter<'_>, rows: &[u32]) {
    let ClassTrees { columns, params, features_per_node, limits, .. } = node.shared;
    let (tally, criterion) = (&mut node.tally, params.criterion);
    tally.set_node(rows, &node.examples);
    node.candidates.clear();
    let (mut varying, mut unsplit) = (0, None);
    for taken in 0..columns.len() {
        let pick = node.random.gen_range(taken as u64..columns.len() as u64);
        node.features.swap(taken, pick as usize);
        let feature = node.features[taken];
        tally.set_feature(rows, &columns[feature]);
        let [lowest, highest] = tally.ends_from(0);
        if lowest == highest {
            continue;
        }
        let allowed = match limits.rows_in_leaf {
            1 => lowest..highest,
            least => tally.cuts_leaving(least),
        };
        let drawn = (params.thresholds == Thresholds::Random)
            .then(|| random_cut(&columns[feature], [lowest, highest], &mut node.random));
        if drawn.map_or(!allowed.is_empty(), |(bin, _)| allowed.contains(&bin)) {
            match drawn {
                Some((bin, _)) => tally.weigh_one(bin),
                None => tally.weigh_all(),
            }
            let cut = best_cut(criterion, tally, allowed);
            let unsplit = *unsplit.get_or_insert_with(|| node_purity(criterion, tally));
            let is_ratio = criterion == Criterion::GainRatio;
            node.candidates.push(Candidate {
                feature,
                bin: cut.bin,
                gain: (cut.purity - unsplit).max(0.0),
                divisor: if is_ratio { split_entropy(tally, cut).max(1e-30) } else { 1.0 },
                drawn: drawn.map(|(_, threshold)| threshold),
            });
        }
        varying += 1;
        if varying == *features_per_node {
            break;
        }
    }
}

fn choose(criterion: Criterion, candidates: &[Candidate]) -> Option<Candidate> {
    let mut least_gain = 0.0;
    if criterion == Criterion::GainRatio {
        let sum: f32 = candidates.iter().map(|candidate| candidate.gain).sum();
        // The margin keeps equal gains from all rounding to below their own mean.
        least_gain = 0.9999 * sum / candidates.len() as f32;
    }
    let merits =
        candidates.iter().map(
            |&Candidate { gain, divisor, .. }| {
                if gain >= least_gain { f64::from(gain / divisor) } else { -1.0 }
            },
        );
    candidates.get(argmax(merits)).copied()
}

/// A threshold drawn evenly from the node's `lowest` bin to its `highest`, after the last bin below it.
fn random_cut(column: &Column, [lowest, highest]: [u8; 2], random: &mut Random) -> (u8, f32) {
    let ranges = &column.ranges[usize::from(lowest)..=usize::from(highest)];
    let (low, high) = (f64::from(ranges[0][0]), f64::from(ranges[ranges.len() - 1][1]));
    let drawn = (low + random.r#gen::<f64>() * (high - low)) as f32;
    let below = ranges.partition_point(|[least, greatest]| least.midpoint(*greatest) <= drawn);
    (lowest + (below.clamp(1, ranges.len() - 1) - 1) as u8, drawn)
}
