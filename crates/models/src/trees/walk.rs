//! Many walks down the trees side by side, so that the processor overlaps their waits for memory.

use multiversion::multiversion;
use ndarray::ArrayView2;

use super::key::keys_by_feature;
use super::tree::{Node, Tree};

/// The rows that go down a tree together.
pub(super) const GROUP: usize = 96;
/// So many nodes at the top of a tree are passed by so many rows of a group that it is cheapest to
/// put their question to all the rows, in vectors.
const CROWN: usize = 31;
/// Below the crown, as many rows go together as can keep their places in registers.
const ABREAST: usize = 12;
/// The trees that a single row goes down together.
pub(super) const TREES_ABREAST: usize = 10;

/// Rows that are ready to walk.
pub(super) struct Walkers {
    /// By group, feature and row.
    keys: Vec<u32>,
    rows: usize,
    features: usize,
    /// For each node of the current tree: its threshold, and where its feature's keys start in a
    /// group. In this form and with `lefts`, a step needs no arithmetic on addresses.
    questions: Vec<[u32; 2]>,
    lefts: Vec<u32>,
}

impl Walkers {
    pub fn new(x: ArrayView2<f64>) -> Self {
        let (rows, mut keys) =
            (x.nrows(), Vec::with_capacity(x.nrows().next_multiple_of(GROUP) * x.ncols()));
        for first in (0..rows).step_by(GROUP) {
            keys_by_feature::<GROUP>(x, first..rows).iter().for_each(|own| keys.extend(own.0));
        }
        Self { keys, rows, features: x.ncols(), questions: Vec::new(), lefts: Vec::new() }
    }

    /// Calls `visit` with the number of the first row of each group, and the leaves of its rows.
    pub fn walk(&mut self, tree: &Tree, visit: &mut dyn FnMut(usize, &[u32])) {
        let question = |node: &Node| [node.threshold, node.feature * GROUP as u32];
        self.questions.clear();
        self.questions.extend(tree.nodes.iter().map(question));
        self.lefts.clear();
        self.lefts.extend(tree.nodes.iter().map(|node| node.left));
        for (first, keys) in (0..).step_by(GROUP).zip(self.keys.chunks(self.features * GROUP)) {
            let (rows, mut places) = (GROUP.min(self.rows - first), [0; GROUP]);
            cross_crown(&tree.nodes, keys.as_chunks().0, &mut places);
            if tree.nodes.len() > CROWN {
                for (lane, places) in (0..rows).step_by(ABREAST).zip(places.as_chunks_mut().0) {
                    self.finish(&keys[lane..], places);
                }
            }
            visit(first, &places[..rows]);
        }
    }

    /// Takes the rows whose keys come first in `keys` on from their places to their leaves.
    #[inline(never)]
    fn finish(&self, keys: &[u32], places: &mut [u32; ABREAST]) {
        let (questions, lefts) = (&self.questions[..], &self.lefts[..self.questions.len()]);
        let length = keys.len() + 1 - ABREAST;
        let keys: [&[u32]; ABREAST] = std::array::from_fn(|lane| &keys[lane..][..length]);
        let step = |at: u32, lane: usize| {
            let [threshold, start] = questions[at as usize];
            lefts[at as usize] + u32::from(keys[lane][start as usize] > threshold)
        };
        let mut reached = *places;
        loop {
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
        *places = reached;
    }
}

/// Takes each row from the root to a leaf or out of the crown. Parents come before their children,
/// so one pass over the nodes is enough.
#[multiversion(targets = "simd")]
fn cross_crown(nodes: &[Node], keys: &[[u32; GROUP]], places: &mut [u32; GROUP]) {
    for (part, places) in places.as_chunks_mut::<{ GROUP / 2 }>().0.iter_mut().enumerate() {
        let mut reached = [0; GROUP / 2];
        for (node, index) in
            nodes.iter().zip(0..CROWN as u32).filter(|(node, index)| node.left != *index)
        {
            let keys = &keys[node.feature as usize].as_chunks::<{ GROUP / 2 }>().0[part];
            for lane in 0..GROUP / 2 {
                let child = node.child(keys[lane]);
                reached[lane] = if reached[lane] == index { child } else { reached[lane] };
            }
        }
        *places = reached;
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
            moved |= node.left ^ std::mem::replace(at, node.child(keys[node.feature as usize]));
        }
        if moved == 0 {
            return reached;
        }
    }
}
