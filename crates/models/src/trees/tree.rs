//! One fitted tree: a flat list of nodes.

use super::key::{from_key, key_of};
use crate::check::MAX_CLASSES;
use crate::classifier::argmax;

pub(super) const MAX_DEPTH: usize = 1000;

/// The rows that go down a tree together. Their keys lie side by side, feature after feature.
pub(super) const GROUP: usize = 128;

/// A row goes to `left` if its feature's key is at most `threshold`, and otherwise to the node after that.
/// A leaf leads to itself, so walkers that arrive early need no branch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Node {
    pub threshold: u32,
    /// Where the feature starts among the keys of a [`GROUP`], which saves each step a multiplication.
    pub start: u32,
    pub left: u32,
}

impl Node {
    /// The only node of a tree without splits.
    pub const LONE_LEAF: Self = Self { threshold: u32::MAX, start: 0, left: 0 };

    #[inline(always)]
    pub fn feature(&self) -> usize {
        self.start as usize / GROUP
    }

    /// Where a row goes whose feature has this key.
    #[inline(always)]
    pub fn child(&self, key: u32) -> u32 {
        self.left + u32::from(key > self.threshold)
    }
}

/// A 1 between zeros, of which the values of every pure leaf are a window.
static PURE: [f32; 2 * MAX_CLASSES] = {
    let mut values = [0.0; 2 * MAX_CLASSES];
    values[MAX_CLASSES] = 1.0;
    values
};

/// Nodes are in breadth-first order.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Tree {
    pub nodes: Vec<Node>,
    /// For each leaf: its class if it is pure, or else the width plus the place where its values start.
    outputs: Vec<u32>,
    /// The training weight that reached each node.
    pub covers: Vec<f32>,
    /// The values of the leaves that are not pure.
    mixed: Vec<f32>,
    /// One more than the highest feature of any node.
    pub features: usize,
    pub width: usize,
    pub depth: usize,
    /// The splits that the training rows passed, on average.
    pub mean_depth: f32,
}

impl Tree {
    #[inline(always)]
    pub fn left(&self, node: usize) -> usize {
        self.nodes[node].left as usize
    }

    #[inline(always)]
    pub fn is_leaf(&self, node: usize) -> bool {
        self.left(node) == node
    }

    #[inline(always)]
    pub fn values(&self, leaf: usize) -> &[f32] {
        match self.pure_class(leaf) {
            Some(class) => &PURE[MAX_CLASSES - class..][..self.width],
            None => &self.mixed[self.outputs[leaf] as usize - self.width..][..self.width],
        }
    }

    /// The class of a leaf whose values are one 1 and otherwise 0.
    #[inline(always)]
    pub fn pure_class(&self, leaf: usize) -> Option<usize> {
        Some(self.outputs[leaf] as usize).filter(|&class| class < self.width)
    }

    /// The share of a split's weight that goes to `child`, one of `left` and the node after it.
    #[inline(always)]
    pub fn share(&self, left: usize, child: usize) -> f64 {
        f64::from(self.covers[child])
            / (f64::from(self.covers[left]) + f64::from(self.covers[left + 1]))
    }

    /// Reads the tree in order, which brings it into the cache far sooner than scattered steps would.
    pub fn fetch(&self) {
        let nodes = self.nodes.iter().step_by(5).fold(0, |any, node| any | node.left);
        std::hint::black_box(
            self.outputs.iter().step_by(16).fold(nodes, |any, output| any | output),
        );
    }

    /// The values of all leaves that are not pure, in order.
    pub fn mixed_values(&self) -> &[f32] {
        &self.mixed
    }

    /// The same tree with each leaf voting wholly for its likeliest class.
    pub fn voting(&self) -> Self {
        let mut builder = TreeBuilder::new(self.nodes.len(), self.width);
        for (index, node) in self.nodes.iter().enumerate() {
            if self.is_leaf(index) {
                let class = argmax(self.values(index).iter().map(|&share| share.into()));
                builder.pure_leaf(self.covers[index], class);
            } else {
                builder.split(node.feature() as u32, from_key(node.threshold));
            }
        }
        builder.finish()
    }
}

/// Takes nodes in breadth-first order, in which the places of a node's children are implied.
pub(super) struct TreeBuilder {
    tree: Tree,
    next_child: u32,
}

impl TreeBuilder {
    pub fn new(nodes: usize, width: usize) -> Self {
        let tree = Tree {
            nodes: Vec::with_capacity(nodes),
            outputs: Vec::with_capacity(nodes),
            covers: Vec::with_capacity(nodes),
            mixed: Vec::new(),
            features: 1,
            width,
            depth: 0,
            mean_depth: 0.0,
        };
        Self { tree, next_child: 1 }
    }

    pub fn split(&mut self, feature: u32, threshold: f32) {
        // Only a damaged file has a feature that overflows here, and `features` gives it away.
        let start = feature.saturating_mul(GROUP as u32);
        self.push(
            Node { threshold: key_of(threshold.into()), start, left: self.next_child },
            0,
            0.0,
        );
        self.tree.features = self.tree.features.max(feature as usize + 1);
        self.next_child += 2;
    }

    pub fn leaf(&mut self, cover: f32, values: &[f32]) {
        // The class is found without a branch, since it cannot be predicted.
        let (mut used, mut class) = (0, 0);
        for (place, &value) in values.iter().enumerate() {
            used += usize::from(value != 0.0);
            class += place * usize::from(value != 0.0);
        }
        if used == 1 && values[class] == 1.0 {
            return self.pure_leaf(cover, class);
        }
        self.leaf_at(cover, self.tree.width + self.tree.mixed.len());
        self.tree.mixed.extend_from_slice(values);
    }

    pub fn pure_leaf(&mut self, cover: f32, class: usize) {
        self.leaf_at(cover, class);
    }

    fn leaf_at(&mut self, cover: f32, output: usize) {
        self.push(
            Node { left: self.tree.nodes.len() as u32, ..Node::LONE_LEAF },
            output as u32,
            cover,
        );
    }

    fn push(&mut self, node: Node, output: u32, cover: f32) {
        self.tree.nodes.push(node);
        self.tree.outputs.push(output);
        self.tree.covers.push(cover);
    }

    /// Whether some split, or the root's place, still lacks a node.
    pub fn is_open(&self) -> bool {
        self.tree.nodes.len() < self.next_child as usize
    }

    pub fn finish(self) -> Tree {
        assert_eq!(self.tree.nodes.len(), self.next_child as usize, "every child must exist");
        let mut tree = self.tree;
        // The last node is a deepest one, and a parent always comes before its children.
        let (mut deepest, mut passed) = (tree.nodes.len() - 1, 0.0);
        for node in (0..tree.nodes.len()).rev() {
            let left = tree.left(node);
            if left != node {
                tree.covers[node] = tree.covers[left] + tree.covers[left + 1];
                passed += f64::from(tree.covers[node]);
                if deepest == left || deepest == left + 1 {
                    deepest = node;
                    tree.depth += 1;
                }
            }
        }
        tree.mean_depth = (passed / f64::from(tree.covers[0])) as f32;
        tree
    }
}
