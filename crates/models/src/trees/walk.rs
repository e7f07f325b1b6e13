//! Several rows down one tree at a time, so that the processor overlaps their waits for memory.

use ndarray::ArrayView2;

use super::key::row_keys;
use super::tree::Tree;

/// As many rows as can keep their nodes in registers.
const ABREAST: usize = 8;

/// Rows that are ready to walk.
pub(super) struct Walkers {
    /// By group of rows and feature. The last group is filled up with the last row.
    keys: Vec<[u32; ABREAST]>,
    rows: usize,
    features: usize,
}

impl Walkers {
    pub fn new(x: ArrayView2<f64>) -> Self {
        let ((rows, features), by_row) = (x.dim(), row_keys(x));
        let mut keys = Vec::with_capacity(rows.div_ceil(ABREAST) * features);
        for first in (0..rows).step_by(ABREAST) {
            let starts: [usize; ABREAST] =
                std::array::from_fn(|lane| (first + lane).min(rows - 1) * features);
            keys.extend((0..features).map(|feature| starts.map(|start| by_row[start + feature])));
        }
        Self { keys, rows, features }
    }

    /// Calls `visit` with the number and the leaf of each row.
    #[inline(always)]
    pub fn walk(&self, tree: &Tree, mut visit: impl FnMut(usize, usize)) {
        if 8 * self.rows > tree.nodes.len() {
            // Reading the tree in order fetches it far sooner than the rows' scattered steps would.
            std::hint::black_box(tree.nodes.iter().step_by(4).fold(0, |any, node| any | node.left));
        }
        for (first, keys) in (0..).step_by(ABREAST).zip(self.keys.chunks_exact(self.features)) {
            for (row, leaf) in (first..self.rows).zip(find_leaves(tree, keys)) {
                visit(row, leaf as usize);
            }
        }
    }
}

#[inline(never)]
fn find_leaves(tree: &Tree, keys: &[[u32; ABREAST]]) -> [u32; ABREAST] {
    let nodes = &tree.nodes[..];
    let step = |at: u32, lane: usize| {
        let node = &nodes[at as usize];
        node.left + u32::from(keys[node.feature as usize][lane] > node.threshold)
    };
    let mut reached = [0; ABREAST];
    for _ in 0..tree.depth.div_ceil(2) {
        let mut moved = 0;
        for (lane, at) in reached.iter_mut().enumerate() {
            *at = step(*at, lane);
        }
        for (lane, at) in reached.iter_mut().enumerate() {
            let next = step(*at, lane);
            moved |= next ^ std::mem::replace(at, next);
        }
        if moved == 0 {
            break;
        }
    }
    reached
}
