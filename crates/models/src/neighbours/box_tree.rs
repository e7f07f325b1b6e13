//! A k-d tree with sixteen children to a node, so that one vector step measures them all.

use super::metric::{LANES, Lanes};
use super::points::Points;
use crate::classifier::argmax;
use crate::lanes::{Aligned, larger, ranked, smaller};

/// Rows that are worth arranging on another thread.
const ROWS_PER_TASK: usize = 1024;

/// One feature of sixteen rows or boxes.
pub(super) type Line = Aligned<f32, LANES>;

/// Rows lie in blocks of sixteen. Each lane of a level's node bounds one node of the level below.
#[derive(Clone, Debug)]
pub(super) struct BoxTree {
    pub features: usize,
    /// By block and feature. Unused lanes are infinitely far away.
    pub blocks: Vec<Line>,
    /// The row number in each lane of each block.
    pub rows: Vec<u32>,
    /// From the blocks up to the root: the least and greatest values, by node and feature.
    pub levels: Vec<Vec<[Line; 2]>>,
}

impl BoxTree {
    pub fn new(points: &Points) -> Self {
        let features = points.features();
        let mut order: Vec<i64> = (0..points.len() as i64).collect();
        arrange(points, &mut order);
        let rows: Vec<u32> = order.into_iter().map(|entry| entry as u32).collect();

        let mut blocks =
            vec![Aligned([f32::INFINITY; LANES]); rows.len().div_ceil(LANES) * features];
        for (place, &row) in rows.iter().enumerate() {
            for (block, &value) in
                blocks[place / LANES * features..].iter_mut().zip(points.row(row as usize))
            {
                block[place % LANES] = value;
            }
        }
        let mut levels = vec![enclose(blocks.iter().map(|block| [block, block]), features)];
        while let Some(top) = levels.last().filter(|top| top.len() > features) {
            levels.push(enclose(top.iter().map(<[Line; 2]>::each_ref), features));
        }
        Self { features, blocks, rows, levels }
    }
}

/// Orders rows by halving along the widest feature, always between whole nodes. The lower half of
/// an entry is the row's number.
fn arrange(points: &Points, order: &mut [i64]) {
    if order.len() <= LANES {
        return;
    }
    let (values, features) = (points.values(), points.features());
    let (mut lows, mut highs) = ([f32::MAX; LANES], [f32::MIN; LANES]);
    for &entry in order.iter().step_by(order.len() / LANES) {
        // What follows the row only fills the vector.
        let from_row = &values[entry as u32 as usize * features..];
        let own: Lanes = from_row
            .first_chunk()
            .copied()
            .unwrap_or_else(|| std::array::from_fn(|lane| from_row[lane.min(features - 1)]));
        for lane in 0..LANES {
            (lows[lane], highs[lane]) =
                (smaller(lows[lane], own[lane]), larger(highs[lane], own[lane]));
        }
    }
    let widest = argmax((0..features).map(|feature| f64::from(highs[feature] - lows[feature])));
    for entry in order.iter_mut() {
        let row = *entry as u32;
        *entry = ranked(values[row as usize * features + widest], row);
    }
    let node = LANES.pow((order.len() - 1).ilog(LANES));
    let middle = order.len().div_ceil(node) / 2 * node;
    order.select_nth_unstable(middle);
    let (left, right) = order.split_at_mut(middle);
    if middle < ROWS_PER_TASK {
        arrange(points, left);
        arrange(points, right);
    } else {
        rayon::join(|| arrange(points, left), || arrange(points, right));
    }
}

/// The level above the given bounds.
fn enclose<'a>(
    below: impl ExactSizeIterator<Item = [&'a Line; 2]>,
    features: usize,
) -> Vec<[Line; 2]> {
    let nodes = (below.len() / features).div_ceil(LANES);
    let mut level = vec![[Aligned([f32::INFINITY; LANES]); 2]; nodes * features];
    for (at, [lows, highs]) in below.enumerate() {
        let (child, feature) = (at / features, at % features);
        let [low, high] = &mut level[child / LANES * features + feature];
        low[child % LANES] = lows.iter().copied().fold(f32::MAX, smaller);
        high[child % LANES] =
            highs.iter().copied().filter(|high| high.is_finite()).fold(f32::MIN, larger);
    }
    level
}
