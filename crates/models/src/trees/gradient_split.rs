//! Splits that lower a loss, judged by its first two derivatives (Chen and Guestrin, 2016).

use multiversion::multiversion;

use super::binned::{BINS, Column};
use super::grow::{ROWS_PER_TASK, Split, Splitter};
use crate::parallel;

/// Minus the loss's slope, its curvature, a count of rows, and padding to fill a vector.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
pub(super) struct Cell(pub [f32; 4]);

impl Cell {
    #[inline(always)]
    fn combine(self, other: Self, operation: impl Fn(f32, f32) -> f32) -> Self {
        let (a, b) = (self.0, other.0);
        Self([
            operation(a[0], b[0]),
            operation(a[1], b[1]),
            operation(a[2], b[2]),
            operation(a[3], b[3]),
        ])
    }
}

/// Features whose histograms are filled together; theirs fit in the first-level cache.
const GROUP: usize = 5;
/// The spare cells keep the same bin of different features from competing for a place in the cache.
type Histograms = [[Cell; BINS + 20]; GROUP];

#[inline(always)]
fn empty() -> Histograms {
    [[Cell::default(); _]; GROUP]
}

/// A side with less curvature than this would take a step that the data does not support.
const LEAST_CURVATURE: f32 = 1e-3;

/// What all the regression trees of one model share.
pub(super) struct GradientTrees<'a> {
    columns: &'a [Column],
    /// The bins again, by group and row.
    groups: Vec<Vec<[u8; GROUP]>>,
    l2: f32,
    rows_in_leaf: f32,
}

impl<'a> GradientTrees<'a> {
    pub fn new(columns: &'a [Column], l2: f64, rows_in_leaf: usize) -> Self {
        let interleave = |columns: &[Column]| {
            // Unused places get changing bins, since sums into one bin would each wait for the last.
            let mut rows: Vec<_> =
                (0..columns[0].bins.len()).map(|row| [row as u8; GROUP]).collect();
            for (place, column) in columns.iter().enumerate() {
                rows.iter_mut().zip(&column.bins).for_each(|(row, &bin)| row[place] = bin);
            }
            rows
        };
        let groups = parallel::map(columns.chunks(GROUP), interleave);
        Self { columns, groups, l2: l2 as f32, rows_in_leaf: rows_in_leaf as f32 }
    }
}

/// One class's part in boosting. It keeps its buffers from round to round.
pub(super) struct GradientSplitter<'a> {
    shared: &'a GradientTrees<'a>,
    /// Each row's derivatives, to be set before each tree.
    pub cells: Vec<Cell>,
    /// Each row's score, to which each leaf adds its step.
    pub scores: Vec<f32>,
    learning_rate: f64,
    /// The share of a step that each of a leaf's values holds.
    shares: &'static [f32],
    weights: &'a [f64],
    spare: Vec<Vec<Histograms>>,
}

#[derive(Default)]
pub(super) struct Node {
    histograms: Option<Vec<Histograms>>,
    best: Option<Split>,
}

impl<'a> GradientSplitter<'a> {
    pub fn new(
        shared: &'a GradientTrees<'a>,
        weights: &'a [f64],
        score: f64,
        learning_rate: f64,
        shares: &'static [f32],
    ) -> Self {
        let (cells, scores) =
            (vec![Cell::default(); weights.len()], vec![score as f32; weights.len()]);
        Self { shared, cells, scores, learning_rate, shares, weights, spare: Vec::new() }
    }

    fn histograms(&mut self) -> Vec<Histograms> {
        self.spare.pop().unwrap_or_else(|| vec![empty(); self.shared.groups.len()])
    }
}

impl Splitter for GradientSplitter<'_> {
    type Summary = Node;

    fn root(&mut self, rows: &[u32]) -> Node {
        let mut histograms = self.histograms();
        let best = parallel::map(histograms.iter_mut().enumerate(), |(group, histograms)| {
            fill(histograms, &self.shared.groups[group], &self.cells, rows);
            best_of_group(self.shared, group, histograms, &mut empty())
        });
        Node { histograms: Some(histograms), best: best.into_iter().fold(None, better) }
    }

    fn best_split(&mut self, node: &Node, _: &[u32]) -> Option<Split> {
        node.best
    }

    fn children(&mut self, parent: Node, sides: [&[u32]; 2], splittable: bool) -> [Node; 2] {
        let mut larger = parent.histograms.expect("a node that was split has histograms");
        if !splittable {
            self.spare.push(larger);
            return Default::default();
        }
        // Only the smaller side is counted: the larger is what is left of the parent.
        let small_side = usize::from(sides[1].len() < sides[0].len());
        let mut smaller = self.histograms();
        let groups = smaller.iter_mut().zip(&mut larger).enumerate();
        let best = parallel::map(groups, |(group, (smaller, larger))| {
            fill(smaller, &self.shared.groups[group], &self.cells, sides[small_side]);
            subtract(larger, smaller);
            let mut running = empty();
            [smaller, larger].map(|side| best_of_group(self.shared, group, side, &mut running))
        });
        let best = [0, 1].map(|side| best.iter().map(|best| best[side]).fold(None, better));
        let mut nodes = [
            Node { histograms: Some(smaller), best: best[0] },
            Node { histograms: Some(larger), best: best[1] },
        ];
        nodes.swap(0, small_side);
        nodes
    }

    fn leaf(&mut self, node: Node, rows: &[u32], values: &mut Vec<f32>) -> f32 {
        self.spare.extend(node.histograms);
        let sums = parallel::map(rows.chunks(ROWS_PER_TASK), |rows| {
            rows.iter().fold([0.0; 3], |[slope, curvature, cover], &row| {
                let (Cell(cell), weight) = (self.cells[row as usize], self.weights[row as usize]);
                [slope + f64::from(cell[0]), curvature + f64::from(cell[1]), cover + weight]
            })
        });
        // Added in order, so that the number of threads does not change the rounding.
        let [slope, curvature, cover] =
            [0, 1, 2].map(|at| sums.iter().map(|sums| sums[at]).sum::<f64>());
        let step = (self.learning_rate * slope
            / (curvature + f64::from(self.shared.l2)).max(LEAST_CURVATURE.into()))
            as f32;
        rows.iter().for_each(|&row| self.scores[row as usize] += step);
        values.extend(self.shares.iter().map(|share| share * step));
        (cover as f32).max(f32::MIN_POSITIVE)
    }
}

/// The earlier split wins a tie.
fn better(earlier: Option<Split>, later: Option<Split>) -> Option<Split> {
    let gain = |split: Option<Split>| split.map_or(0.0, |split| split.gain);
    if gain(later) > gain(earlier) { later } else { earlier }
}

#[multiversion(targets = "simd")]
fn fill(histograms: &mut Histograms, bins: &[[u8; GROUP]], cells: &[Cell], rows: &[u32]) {
    histograms.as_flattened_mut().fill(Cell::default());
    let cells = &cells[..bins.len()];
    for &row in rows {
        let (bins, cell) = (&bins[row as usize], cells[row as usize]);
        for (histogram, &bin) in histograms.iter_mut().zip(bins) {
            let sum = &mut histogram[usize::from(bin)];
            *sum = sum.combine(cell, |a, b| a + b);
        }
    }
}

#[multiversion(targets = "simd")]
fn subtract(whole: &mut Histograms, part: &Histograms) {
    for (whole, &part) in whole.as_flattened_mut().iter_mut().zip(part.as_flattened()) {
        *whole = whole.combine(part, |a, b| a - b);
    }
}

/// The best split among a group's features. `running` is room for their running sums.
#[multiversion(targets = "simd")]
fn best_of_group(
    shared: &GradientTrees<'_>,
    group: usize,
    histograms: &Histograms,
    running: &mut Histograms,
) -> Option<Split> {
    let GradientTrees { l2, rows_in_leaf, .. } = *shared;
    let (mut best, mut gains) = (None, [0.0; BINS]);
    let columns = &shared.columns[group * GROUP..];
    let most = columns.iter().take(GROUP).map(|column| column.ranges.len()).max().unwrap_or(0);
    // The features take turns, so that no sum waits for the one before it.
    let mut sums = [Cell::default(); GROUP];
    for bin in 0..most.min(BINS) {
        for place in 0..GROUP {
            sums[place] = sums[place].combine(histograms[place][bin], |a, b| a + b);
            running[place][bin] = sums[place];
        }
    }
    for (((feature, column), histogram), running) in
        (group * GROUP..).zip(columns).zip(histograms).zip(running)
    {
        let used = column.ranges.len();
        let Cell([slope, curvature, count, _]) = running[used - 1];
        let unsplit = slope * slope / (curvature + l2);
        // Positive floats sort as their bits do, and the lowest byte is given over to the bin.
        let mut top = 0_i32;
        for ((Cell(left), gain), bin) in running[..used].iter().zip(&mut gains).zip(0..BINS as i32)
        {
            let right = [slope - left[0], curvature - left[1], count - left[2]];
            *gain = left[0] * left[0] / (left[1] + l2) + right[0] * right[0] / (right[1] + l2)
                - unsplit;
            let allowed = (left[2] >= rows_in_leaf)
                & (right[2] >= rows_in_leaf)
                & (left[1] >= LEAST_CURVATURE)
                & (right[1] >= LEAST_CURVATURE);
            top = top.max(if allowed { gain.to_bits() as i32 & !0xff | (0xff - bin) } else { 0 });
        }
        // Were only the allowed gains in use, the compiler would fetch their cells by slow gathers.
        std::hint::black_box(&gains);
        let gain = f32::from_bits(top as u32 & !0xff);
        if gain > best.map_or(0.0, |split: Split| split.gain) {
            // Empty bins can hold rounding residue, so the cut is tied to the bins that hold rows.
            let cut = usize::from(0xff - top as u8);
            let holds_rows = |&bin: &usize| histogram[bin].0[2] > 0.0;
            if let (Some(bin), Some(next)) =
                ((0..=cut).rfind(holds_rows), (cut + 1..used).find(holds_rows))
            {
                best = Some(Split {
                    feature,
                    bin: bin as u8,
                    threshold: column.between(bin as u8, next as u8),
                    gain,
                });
            }
        }
    }
    best
}
