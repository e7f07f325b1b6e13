//! Many walks down the trees side by side, so that the processor overlaps their waits for memory.

use multiversion::multiversion;
use ndarray::ArrayView2;

use super::key::keys_by_feature;
use super::tree::{GROUP, Node, Tree};

/// The first levels of a tree are passed by so many rows that it is cheapest to put their questions
/// to all the rows, in vectors.
const CROWN_LEVELS: usize = 5;
const CROWN: usize = (1 << CROWN_LEVELS) - 1;
/// The rows whose places in the crown stay in registers.
const LANES: usize = 64;
/// Beyond the mean depth, the rows that have arrived are taken out after every so many steps.
const STRIDE: usize = 4;
/// The trees that a single row goes down together.
pub(super) const TREES_ABREAST: usize = 10;

/// The node that each row of a group has reached.
type Places = [u32; GROUP];

/// Rows that are ready to walk.
pub(super) struct Walkers {
    /// By group, feature and row.
    keys: Vec<u32>,
    rows: usize,
    features: usize,
}

impl Walkers {
    pub fn new(x: ArrayView2<f64>) -> Self {
        let (rows, features) = x.dim();
        let mut keys = Vec::with_capacity(rows.next_multiple_of(GROUP) * features);
        for first in (0..rows).step_by(GROUP) {
            keys_by_feature::<GROUP>(x, first..rows).iter().for_each(|own| keys.extend(own.0));
        }
        Self { keys, rows, features }
    }

    /// Calls `visit` with the number of the first row of each group, and the leaves of its rows.
    pub fn walk(&self, tree: &Tree, visit: &mut dyn FnMut(usize, &[u32])) {
        if 16 * self.rows > tree.nodes.len() {
            tree.fetch();
        }
        let steps = (tree.mean_depth.round() as usize).saturating_sub(CROWN_LEVELS);
        for (first, keys) in (0..).step_by(GROUP).zip(self.keys.chunks(self.features * GROUP)) {
            let (rows, mut places) = (GROUP.min(self.rows - first), [0; GROUP]);
            cross_crown(&tree.nodes, keys, rows, &mut places);
            if tree.nodes.len() > CROWN {
                step_all(&tree.nodes, keys, rows, steps, &mut places);
                finish(&tree.nodes, keys, rows, &mut places);
            }
            visit(first, &places[..rows]);
        }
    }
}

/// Takes each row from the root to a leaf or out of the crown. Parents come before their children,
/// so one pass over the nodes is enough.
#[multiversion(targets = "simd")]
fn cross_crown(nodes: &[Node], keys: &[u32], rows: usize, places: &mut Places) {
    for (first, places) in (0..rows).step_by(LANES).zip(places.as_chunks_mut().0) {
        let mut reached = [0; LANES];
        for (node, index) in nodes.iter().zip(0..CROWN as u32) {
            if node.left == index {
                continue;
            }
            let keys = &keys[node.start as usize + first..][..LANES];
            for lane in 0..LANES {
                let child = node.child(keys[lane]);
                reached[lane] = if reached[lane] == index { child } else { reached[lane] };
            }
        }
        *places = reached;
    }
}

/// Takes every row so many steps further, whether or not it has arrived.
#[inline(never)]
fn step_all(nodes: &[Node], keys: &[u32], rows: usize, steps: usize, places: &mut Places) {
    const UNROLLED: usize = 8;
    // Slices of one length let the compiler do with one check of each key.
    let length = keys.len() + 1 - GROUP;
    for _ in 0..steps {
        for (first, places) in (0..rows).step_by(UNROLLED).zip(places.as_chunks_mut::<UNROLLED>().0)
        {
            let keys = &keys[first..][..length + UNROLLED - 1];
            for (lane, at) in places.iter_mut().enumerate() {
                let node = &nodes[*at as usize];
                *at = node.child(keys[lane..][..length][node.start as usize]);
            }
        }
    }
}

/// Takes the rows that have not arrived on to their leaves.
#[inline(never)]
fn finish(nodes: &[Node], keys: &[u32], rows: usize, places: &mut Places) {
    const UNROLLED: usize = 4;
    // The place and the number of each row under way. Those beyond the count may be stepped too,
    // which does no harm. Each is written whether or not it stays, since that cannot be predicted.
    let (mut walkers, mut count) = ([[0_u32; 2]; GROUP], 0);
    for (&at, row) in places[..rows].iter().zip(0..) {
        walkers[count % GROUP] = [at, row];
        count += usize::from(nodes[at as usize].left != at);
    }
    while count > 0 {
        for _ in 0..STRIDE {
            for some in
                walkers.as_chunks_mut::<UNROLLED>().0.iter_mut().take(count.div_ceil(UNROLLED))
            {
                for [at, row] in some {
                    let node = &nodes[*at as usize];
                    *at = node.child(keys[(node.start + *row) as usize]);
                }
            }
        }
        for walker in 0..std::mem::take(&mut count).min(GROUP) {
            let [at, row] = walkers[walker];
            (places[row as usize % GROUP], walkers[count % GROUP]) = (at, [at, row]);
            count += usize::from(nodes[at as usize].left != at);
        }
    }
}

/// The leaf of one row, given as its `keys`, in each of at most [`TREES_ABREAST`] trees.
#[inline(always)]
pub(super) fn leaves_of_row<'a>(
    trees: impl Iterator<Item = &'a Tree>,
    keys: &[u32],
) -> [u32; TREES_ABREAST] {
    let mut lists = [&[Node::LONE_LEAF][..]; TREES_ABREAST];
    lists.iter_mut().zip(trees).for_each(|(nodes, tree)| *nodes = &tree.nodes);
    let mut reached = [0; TREES_ABREAST];
    loop {
        let mut moved = 0;
        for (at, nodes) in reached.iter_mut().zip(lists) {
            let node = &nodes[*at as usize];
            moved |= node.left ^ std::mem::replace(at, node.child(keys[node.feature()]));
        }
        if moved == 0 {
            return reached;
        }
    }
}
