//! The search of a [`BoxTree`], nearest boxes first.

use multiversion::multiversion;

use super::box_tree::{BoxTree, Line};
use super::metric::{LANES, Lanes, Metric, Nearest};
use crate::lanes::{larger, smaller, whole};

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
    // The visit at each place has children of that level. The last has one, which is the root.
    let top = tree.levels.len() - 1;
    let mut path: Vec<Visit> = (0..=top).map(|_| Visit { node: 0, children: [0; LANES] }).collect();
    let mut found = Found { sums: [[0.0; LANES]; LANES], blocks: [0; LANES], lanes: [0; LANES] };
    for (query, keys) in queries.chunks_exact(features).zip(keys.chunks_exact_mut(k)) {
        let (mut nearest, mut reach, mut level) = (Nearest(keys), f32::MAX, top);
        path[top].children = std::array::from_fn(|lane| if lane == 0 { 0 } else { u32::MAX });
        while let Some(visit) = path.get_mut(level) {
            let key = visit.children.into_iter().fold(u32::MAX, u32::min);
            let lane = key as usize % LANES;
            if key - lane as u32 > reach.to_bits() {
                level += 1;
                continue;
            }
            let mut children = whole(visit.children);
            children.iter_mut().for_each(|child| *child |= u32::from(*child == key).wrapping_neg());
            visit.children = children;
            let node = visit.node * LANES + lane;
            let boxes = box_sums::<M>(&tree.levels[level][node * features..], query);
            if level > 0 {
                level -= 1;
                path[level] = Visit { node, children: as_keys(boxes) };
                continue;
            }
            let blocks = &tree.blocks[node * LANES * features..];
            if reach == f32::MAX && k <= LANES {
                reach = first_reach::<M>(blocks, query, k);
            }
            let count = found.gather::<M>(blocks, within(boxes, reach), query, reach);
            found.offer(count, &tree.rows[node * LANES * LANES..], &mut nearest);
            reach = smaller(reach, nearest.reach());
        }
    }
}

/// A sum that `k` rows of a node's blocks do not pass. It is seldom much above the least such sum,
/// and spares offering rows that nearer ones would only push out again.
#[inline(always)]
fn first_reach<M: Metric>(blocks: &[Line], query: &[f32], k: usize) -> f32 {
    // Sums are not negative, and so sort as their bits do.
    let mut least = [u32::MAX; LANES];
    for block in blocks.chunks_exact(query.len()).take(LANES) {
        let sums = block_sums::<M>(block, query);
        for lane in 0..LANES {
            least[lane] = least[lane].min(sums[lane].to_bits());
        }
    }
    let (least, mut ranks) = (whole(least), [0; LANES]);
    for other in least {
        for lane in 0..LANES {
            ranks[lane] += u32::from(other <= least[lane]);
        }
    }
    let (ranks, mut reach) = (whole(ranks), f32::MAX.to_bits());
    for lane in 0..LANES {
        reach = reach.min(if ranks[lane] >= k as u32 { least[lane] } else { u32::MAX });
    }
    f32::from_bits(reach)
}

/// The blocks of one node that have rows within reach. They are all measured before any row is
/// offered, because two plain loops are predicted far better than one inside the other.
struct Found {
    sums: [Lanes; LANES],
    blocks: [usize; LANES],
    /// A bit for each row within reach.
    lanes: [u16; LANES],
}

impl Found {
    /// Measures the blocks that have a bit in `open`, and returns the number that are kept.
    #[inline(always)]
    fn gather<M: Metric>(
        &mut self,
        blocks: &[Line],
        mut open: u16,
        query: &[f32],
        reach: f32,
    ) -> usize {
        let mut count = 0;
        while open != 0 {
            let (block, at) = (open.trailing_zeros() as usize, count % LANES);
            open &= open - 1;
            let sums = block_sums::<M>(&blocks[block * query.len()..], query);
            (self.sums[at], self.blocks[at], self.lanes[at]) = (sums, block, within(sums, reach));
            count += usize::from(self.lanes[at] != 0);
        }
        count
    }

    #[inline(always)]
    fn offer(&mut self, count: usize, rows: &[u32], nearest: &mut Nearest) {
        let mut at = 0;
        while at < count {
            let lanes = &mut self.lanes[at];
            let lane = lanes.trailing_zeros() as usize % LANES;
            *lanes &= *lanes - 1;
            nearest.offer(self.sums[at][lane], rows[self.blocks[at] * LANES + lane]);
            at += usize::from(*lanes == 0);
        }
    }
}

/// The least possible sum of a row in each box.
#[inline(always)]
fn box_sums<M: Metric>(bounds: &[[Line; 2]], query: &[f32]) -> Lanes {
    let mut sums = [0.0; LANES];
    for ([low, high], &value) in bounds[..query.len()].iter().zip(query) {
        for lane in 0..LANES {
            sums[lane] =
                M::add(sums[lane], larger(larger(low[lane] - value, value - high[lane]), 0.0));
        }
    }
    whole(sums)
}

#[inline(always)]
fn as_keys(sums: Lanes) -> [u32; LANES] {
    let mut keys = [0; LANES];
    for lane in 0..LANES {
        keys[lane] = sums[lane].to_bits() & !(LANES as u32 - 1) | lane as u32;
    }
    whole(keys)
}

#[inline(always)]
fn block_sums<M: Metric>(block: &[Line], query: &[f32]) -> Lanes {
    let mut sums = [0.0; LANES];
    for (values, &value) in block[..query.len()].iter().zip(query) {
        for lane in 0..LANES {
            sums[lane] = M::add(sums[lane], values[lane] - value);
        }
    }
    whole(sums)
}

/// A bit for each sum that is within reach.
#[inline(always)]
fn within(sums: Lanes, reach: f32) -> u16 {
    let mut flags = [0; LANES];
    for lane in 0..LANES {
        flags[lane] = u8::from(sums[lane] <= reach);
    }
    // The product collects the lowest bits of eight bytes in its highest byte.
    let pack = |bytes: u64| (bytes.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u16;
    let flags = u128::from_le_bytes(whole(flags));
    pack(flags as u64) | pack((flags >> 64) as u64) << 8
}
