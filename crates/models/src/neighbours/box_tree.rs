//! A k-d tree with sixteen children to a node, so that one vector step measures them all.

use multiversion::multiversion;

use super::metric::{LANES, Lanes, Metric, Nearest};
use super::points::Points;

/// Rows that are worth arranging on another thread.
const ROWS_PER_TASK: usize = 1024;

/// Rows lie in blocks of sixteen. Each lane of a level's node bounds one node of the level below.
#[derive(Clone, Debug)]
pub(super) struct BoxTree {
    features: usize,
    /// By block and feature. Unused lanes are infinitely far away.
    blocks: Vec<Lanes>,
    /// The row number in each lane of each block.
    rows: Vec<u32>,
    /// From the blocks up to the root: the least and greatest values, by node and feature.
    levels: Vec<Vec<[Lanes; 2]>>,
}

impl BoxTree {
    pub fn new(points: &Points) -> Self {
        let features = points.features();
        let mut order: Vec<(f32, u32)> = (0..points.len() as u32).map(|row| (0.0, row)).collect();
        arrange(points, &mut order);
        let rows: Vec<u32> = order.into_iter().map(|(_, row)| row).collect();

        let mut blocks = vec![[f32::INFINITY; LANES]; rows.len().div_ceil(LANES) * features];
        for (place, &row) in rows.iter().enumerate() {
            for (block, &value) in
                blocks[place / LANES * features..].iter_mut().zip(points.row(row as usize))
            {
                block[place % LANES] = value;
            }
        }
        let mut levels = vec![enclose(blocks.iter().map(|block| [block, block]), features)];
        while let Some(top) = levels.last().filter(|top| top.len() > features) {
            levels.push(enclose(top.iter().map(<[Lanes; 2]>::each_ref), features));
        }
        Self { features, blocks, rows, levels }
    }
}

/// Orders rows by halving along the widest feature, always between whole nodes.
fn arrange(points: &Points, order: &mut [(f32, u32)]) {
    if order.len() <= LANES {
        return;
    }
    let widest = crate::classifier::argmax((0..points.features()).map(|feature| {
        let sample = order
            .iter()
            .step_by(order.len() / LANES)
            .map(|&(_, row)| points.row(row as usize)[feature]);
        let (low, high) =
            sample.fold((f32::MAX, f32::MIN), |(low, high), v| (low.min(v), high.max(v)));
        f64::from(high - low)
    }));
    for (key, row) in order.iter_mut() {
        *key = points.row(*row as usize)[widest];
    }
    let node = LANES.pow((order.len() - 1).ilog(LANES));
    let middle = order.len().div_ceil(node) / 2 * node;
    order.select_nth_unstable_by(middle, |a, b| a.0.total_cmp(&b.0));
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
    below: impl ExactSizeIterator<Item = [&'a Lanes; 2]>,
    features: usize,
) -> Vec<[Lanes; 2]> {
    let nodes = (below.len() / features).div_ceil(LANES);
    let mut level = vec![[[f32::INFINITY; LANES]; 2]; nodes * features];
    for (at, [lows, highs]) in below.enumerate() {
        let (child, feature) = (at / features, at % features);
        let [low, high] = &mut level[child / LANES * features + feature];
        low[child % LANES] = lows.iter().copied().fold(f32::MAX, f32::min);
        high[child % LANES] =
            highs.iter().copied().filter(|high| high.is_finite()).fold(f32::MIN, f32::max);
    }
    level
}

/// A node whose children are being visited, nearest first. A child's key is its least possible sum,
/// rounded down to make room for its lane in the lowest bits.
struct Visit {
    node: usize,
    children: [u32; LANES],
}

/// Fills `keys` with the `k` nearest rows of each query.
#[multiversion(targets = "simd")]
pub(super) fn search<M: Metric>(tree: &BoxTree, queries: &[f32], k: usize, keys: &mut [u64]) {
    let features = tree.features;
    let top = tree.levels.len() - 1;
    let mut path: Vec<Visit> = (0..=top).map(|_| Visit { node: 0, children: [0; LANES] }).collect();
    for (query, keys) in queries.chunks_exact(features).zip(keys.chunks_exact_mut(k)) {
        let mut nearest = Nearest(keys);
        let mut level = top;
        path[top].children = box_keys::<M>(&tree.levels[top], query);
        while let Some(visit) = path.get_mut(level) {
            let key = visit.children.into_iter().fold(u32::MAX, u32::min);
            let lane = key as usize % LANES;
            if key - lane as u32 > nearest.reach().to_bits() {
                level += 1;
                continue;
            }
            for child in &mut visit.children {
                *child = if *child == key { u32::MAX } else { *child };
            }
            let node = visit.node * LANES + lane;
            if level == 0 {
                let sums = block_sums::<M>(&tree.blocks[node * features..], query);
                offer_block(&mut nearest, sums, &tree.rows[node * LANES..]);
            } else {
                level -= 1;
                let children = box_keys::<M>(&tree.levels[level][node * features..], query);
                path[level] = Visit { node, children };
            }
        }
    }
}

#[inline(always)]
fn box_keys<M: Metric>(bounds: &[[Lanes; 2]], query: &[f32]) -> [u32; LANES] {
    let larger = |a: f32, b: f32| if a > b { a } else { b };
    let mut sums = [0.0; LANES];
    for ([low, high], &value) in bounds.iter().zip(query) {
        for lane in 0..LANES {
            sums[lane] =
                M::add(sums[lane], larger(larger(low[lane] - value, value - high[lane]), 0.0));
        }
    }
    let mut keys = [0; LANES];
    for lane in 0..LANES {
        keys[lane] = sums[lane].to_bits() & !(LANES as u32 - 1) | lane as u32;
    }
    keys
}

#[inline(always)]
fn block_sums<M: Metric>(block: &[Lanes], query: &[f32]) -> Lanes {
    let mut sums = [0.0; LANES];
    for (values, &value) in block.iter().zip(query) {
        for lane in 0..LANES {
            sums[lane] = M::add(sums[lane], values[lane] - value);
        }
    }
    sums
}

#[inline(always)]
fn offer_block(nearest: &mut Nearest, sums: Lanes, rows: &[u32]) {
    let reach = nearest.reach();
    let mut within = 0_u32;
    for (lane, &sum) in sums.iter().enumerate() {
        within |= u32::from(sum <= reach) << lane;
    }
    while within != 0 {
        let lane = within.trailing_zeros() as usize % LANES;
        within &= within - 1;
        nearest.offer(sums[lane], rows[lane]);
    }
}
