//! One fitted tree: flat for walking, and compact when saved.

use serde::{Deserialize, Serialize};

use crate::{Error, Result, check};

pub(super) const MAX_DEPTH: usize = 1000;

/// Rows that walk a tree together, so that the processor overlaps their waits for memory.
const WALKERS: usize = 16;

/// A row goes to `left` if its feature is at most `threshold`, and otherwise to the node after that.
/// A leaf leads to itself, so walkers that arrive early need no branch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Node {
    pub threshold: f32,
    pub feature: u32,
    pub left: u32,
    /// Where a leaf's values start.
    values: u32,
}

/// Nodes are in breadth-first order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "SavedTree", into = "SavedTree")]
pub(super) struct Tree {
    pub nodes: Vec<Node>,
    /// The training weight that reached each node.
    pub covers: Vec<f32>,
    /// A 1 with `width - 1` zeros on each side, of which every pure leaf is a window; then the
    /// values of the other leaves.
    values: Vec<f32>,
    pub width: usize,
    pub depth: usize,
}

impl Tree {
    pub fn is_leaf(&self, node: usize) -> bool {
        self.nodes[node].left as usize == node
    }

    #[inline(always)]
    pub fn values(&self, leaf: usize) -> &[f32] {
        &self.values[self.nodes[leaf].values as usize..][..self.width]
    }

    /// The class of a leaf whose values are one 1 and otherwise 0.
    fn pure_class(&self, leaf: usize) -> Option<usize> {
        (self.width - 1).checked_sub(self.nodes[leaf].values as usize)
    }

    /// The same tree with each leaf voting wholly for its likeliest class.
    pub fn voting(&self) -> Self {
        let mut builder = TreeBuilder::new(self.nodes.len(), self.width);
        for (index, node) in self.nodes.iter().enumerate() {
            if self.is_leaf(index) {
                let class = crate::argmax(self.values(index).iter().map(|&share| share.into()));
                builder.pure_leaf(self.covers[index], class);
            } else {
                builder.split(node.feature, node.threshold);
            }
        }
        builder.finish()
    }

    /// Calls `visit` with the number and the leaf's values of each row of the row-major `x`.
    #[inline(always)]
    pub fn walk(&self, x: &[f32], features: usize, mut visit: impl FnMut(usize, &[f32])) {
        let groups = x.chunks_exact(WALKERS * features);
        let rest = groups.remainder().chunks_exact(features);
        let mut row = 0;
        for group in groups {
            for leaf in self.leaves::<WALKERS>(group, features) {
                visit(row, self.values(leaf as usize));
                row += 1;
            }
        }
        for (offset, one) in rest.enumerate() {
            visit(row + offset, self.values(self.leaves::<1>(one, features)[0] as usize));
        }
    }

    #[inline(always)]
    fn leaves<const N: usize>(&self, x: &[f32], features: usize) -> [u32; N] {
        let mut at = [0_u32; N];
        for _ in 0..self.depth {
            let mut moved = 0;
            for (row, at) in at.iter_mut().enumerate() {
                let node = &self.nodes[*at as usize];
                let next = node.left
                    + u32::from(x[row * features + node.feature as usize] > node.threshold);
                moved |= next ^ *at;
                *at = next;
            }
            if moved == 0 {
                break;
            }
        }
        at
    }
}

/// Takes nodes in breadth-first order, in which the places of a node's children are implied.
pub(super) struct TreeBuilder {
    tree: Tree,
    next_child: u32,
}

impl TreeBuilder {
    pub fn new(nodes: usize, width: usize) -> Self {
        let mut values = vec![0.0; 2 * width - 1];
        values[width - 1] = 1.0;
        let (nodes, covers) = (Vec::with_capacity(nodes), Vec::with_capacity(nodes));
        Self { tree: Tree { nodes, covers, values, width, depth: 0 }, next_child: 1 }
    }

    pub fn split(&mut self, feature: u32, threshold: f32) {
        self.tree.nodes.push(Node { threshold, feature, left: self.next_child, values: 0 });
        self.tree.covers.push(0.0);
        self.next_child += 2;
    }

    pub fn leaf(&mut self, cover: f32, values: &[f32]) {
        let zeros = values.iter().filter(|&&value| value == 0.0).count();
        match values.iter().position(|&value| value == 1.0) {
            Some(class) if zeros + 1 == values.len() => self.pure_leaf(cover, class),
            _ => {
                self.leaf_at(cover, self.tree.values.len());
                self.tree.values.extend_from_slice(values);
            }
        }
    }

    fn pure_leaf(&mut self, cover: f32, class: usize) {
        self.leaf_at(cover, self.tree.width - 1 - class);
    }

    fn leaf_at(&mut self, cover: f32, values: usize) {
        let left = self.tree.nodes.len() as u32;
        self.tree.nodes.push(Node {
            threshold: f32::INFINITY,
            feature: 0,
            left,
            values: values as u32,
        });
        self.tree.covers.push(cover);
    }

    /// Whether some split, or the root's place, still lacks a node.
    fn is_open(&self) -> bool {
        self.tree.nodes.len() < self.next_child as usize
    }

    pub fn finish(self) -> Tree {
        let mut tree = self.tree;
        // The last node is a deepest one, and a parent always comes before its children.
        let mut deepest = tree.nodes.len() - 1;
        for node in (0..tree.nodes.len()).rev() {
            let left = tree.nodes[node].left as usize;
            if left != node {
                tree.covers[node] = tree.covers[left] + tree.covers[left + 1];
                if deepest == left || deepest == left + 1 {
                    deepest = node;
                    tree.depth += 1;
                }
            }
        }
        tree
    }
}

/// A tree without what can be worked out again. It holds no node numbers, so it cannot hold a loop.
#[derive(Serialize, Deserialize)]
struct SavedTree {
    width: usize,
    /// For each node: a split's feature, `MIXED_LEAF`, or `MIXED_LEAF - 1 - class` for a pure leaf.
    nodes: Vec<i32>,
    /// For each node: a split's threshold or a leaf's cover.
    numbers: Vec<f32>,
    /// The values of the mixed leaves.
    values: Vec<f32>,
}

const MIXED_LEAF: i32 = -1;

impl From<Tree> for SavedTree {
    fn from(tree: Tree) -> Self {
        let describe = |(index, node): (usize, &Node)| {
            if !tree.is_leaf(index) {
                return (node.feature as i32, node.threshold);
            }
            let kind =
                tree.pure_class(index).map_or(MIXED_LEAF, |class| MIXED_LEAF - 1 - class as i32);
            (kind, tree.covers[index])
        };
        let (nodes, numbers) = tree.nodes.iter().enumerate().map(describe).unzip();
        Self {
            width: tree.width,
            nodes,
            numbers,
            values: tree.values[2 * tree.width - 1..].to_vec(),
        }
    }
}

impl TryFrom<SavedTree> for Tree {
    type Error = Error;

    fn try_from(SavedTree { width, nodes, numbers, values }: SavedTree) -> Result<Self> {
        check::saved_classes(width)?;
        check::intact(nodes.len() == numbers.len(), "a tree's lists differ in length")?;
        let finite = numbers.iter().chain(&values).all(|number| number.is_finite());
        check::intact(finite, "a tree holds a number that is not finite")?;
        let mut builder = TreeBuilder::new(nodes.len(), width);
        let mut mixed = values.chunks_exact(width);
        for (kind, number) in nodes.into_iter().zip(numbers) {
            check::intact(builder.is_open(), "a tree has a node without a parent")?;
            check::intact(kind >= 0 || number > 0.0, "a leaf has no weight")?;
            match kind {
                0.. => builder.split(kind as u32, number),
                MIXED_LEAF => builder
                    .leaf(number, mixed.next().ok_or(Error::Damaged("a leaf has no values"))?),
                _ => {
                    let class = (MIXED_LEAF - 1 - kind) as usize;
                    check::intact(class < width, "a leaf's class is out of range")?;
                    builder.pure_leaf(number, class);
                }
            }
        }
        check::intact(!builder.is_open(), "a tree is cut short")?;
        let tree = builder.finish();
        check::intact(
            tree.depth <= MAX_DEPTH && tree.covers[0].is_finite(),
            "a tree is too large",
        )?;
        Ok(tree)
    }
}
