//! Many rows down one tree at a time, so that the processor overlaps their waits for memory.

use super::tree::Tree;

const WALKERS: usize = 128;

/// Levels that a row descends before it is asked whether it has arrived.
const STRIDE: usize = 4;

/// The rows still on their way: their numbers, where their keys start, and their nodes.
pub(super) struct Walkers {
    row: [u8; WALKERS],
    start: [u32; WALKERS],
    node: [u32; WALKERS],
    /// By row number.
    leaves: [u32; WALKERS],
}

impl Walkers {
    pub fn new() -> Self {
        Self { row: [0; WALKERS], start: [0; WALKERS], node: [0; WALKERS], leaves: [0; WALKERS] }
    }

    /// Calls `visit` with the number and the leaf of each row of the row-major `keys`.
    #[inline(always)]
    pub fn walk(
        &mut self,
        tree: &Tree,
        keys: &[u32],
        features: usize,
        mut visit: impl FnMut(usize, usize),
    ) {
        if 8 * keys.len() > tree.nodes.len() * features {
            // Reading the tree in order fetches it far sooner than the rows' scattered steps would.
            std::hint::black_box(tree.nodes.iter().step_by(4).fold(0, |any, node| any | node.left));
        }
        for (group, keys) in keys.chunks(WALKERS * features).enumerate() {
            let rows = keys.len() / features;
            self.find_leaves(tree, keys, features, rows);
            for (row, &leaf) in self.leaves[..rows].iter().enumerate() {
                visit(group * WALKERS + row, leaf as usize);
            }
        }
    }

    #[inline(never)]
    fn find_leaves(&mut self, tree: &Tree, keys: &[u32], features: usize, rows: usize) {
        let Self { row, start, node, leaves } = self;
        let nodes = &tree.nodes[..];
        let mut count = rows.min(WALKERS);
        for place in 0..count {
            (row[place], start[place], node[place]) = (place as u8, (place * features) as u32, 0);
        }
        // Few rows arrive in the upper part of a tree.
        let mut levels = (tree.depth / 3).max(STRIDE).min(tree.depth);
        while count > 0 {
            // All rows take one step before any takes the next, so no load waits for the one before.
            for _ in 0..levels {
                for (at, &start) in node[..count].iter_mut().zip(&start[..count]) {
                    let node = &nodes[*at as usize];
                    let key = keys[start as usize + node.feature as usize];
                    *at = node.left + u32::from(key > node.threshold);
                }
            }
            levels = STRIDE;
            // Rows that have arrived drop out, without a branch.
            let mut still = 0;
            for place in 0..count.min(WALKERS) {
                let (at, kept) = (node[place], still % WALKERS);
                leaves[usize::from(row[place]) % WALKERS] = at;
                (row[kept], start[kept], node[kept]) = (row[place], start[place], at);
                still += usize::from(nodes[at as usize].left > at);
            }
            count = still;
        }
    }
}
