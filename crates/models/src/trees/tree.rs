//! One fitted tree: a flat list of nodes.

use super::key::{from_key, key_of};
use crate::check::MAX_CLASSES;

pub(super) const MAX_DEPTH: usize = 1000;

/// A row goes to `left` if its feature's key is at most `threshold`, and otherwise to the node after that.
/// A leaf leads to itself, so walkers that arrive early need no branch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Node {
    pub threshold: u32,
    pub feature: u32,
    pub left: u32,
    /// A pure leaf's class; or the width plus the place where another leaf's values start.
    values: u32,
}

impl Node {
    /// The only node of a tree without splits.
    pub const LONE_LEAF: Self = Self { threshold: u32::MAX, feature: 0, left: 0, values: 0 };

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
    /// The training weight that reached each node.
    pub covers: Vec<f32>,
    /// The values of the leaves that are not pure.
    mixed: Vec<f32>,
    /// One more than the highest feature of any node.
    pub features: usize,
    pub width: usize,
    pub depth: usize,
}

impl Tree {
    pub fn is_leaf(&self, node: usize) -> bool {
        self.nodes[node].left as usize == node
    }

    #[inline(always)]
    pub fn values(&self, leaf: usize) -> &[f32] {
        match self.pure_class(leaf) {
            Some(class) => &PURE[MAX_CLASSES - class..][..self.width],
            None => &self.mixed[self.nodes[leaf].values as usize - self.width..][..self.width],
        }
    }

    /// The class of a leaf whose values are one 1 and otherwise 0.
    #[inline(always)]
    pub fn pure_class(&self, leaf: usize) -> Option<usize> {
        Some(self.nodes[leaf].values as usize).filter(|&class| class < self.width)
    }

    /// The share of a split's weight that goes to `child`, one of `left` and the node after it.
    #[inline(always)]
    pub fn share(&self, left: usize, child: usize) -> f64 {
        f64::from(self.covers[child])
            / (f64::from(self.covers[left]) + f64::from(self.covers[left + 1]))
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
                let class =
                    crate::classifier::argmax(self.values(index).iter().map(|&share| share.into()));
                builder.pure_leaf(self.covers[index], class);
            } else {
                builder.split(node.feature, from_key(node.threshold));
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
        let (nodes, covers) = (Vec::with_capacity(nodes), Vec::with_capacity(nodes));
        Self {
            tree: Tree { nodes, covers, mixed: Vec::new(), features: 1, width, depth: 0 },
            next_child: 1,
        }
    }

    pub fn split(&mut self, feature: u32, threshold: f32) {
        self.tree.nodes.push(Node {
            threshold: key_of(threshold.into()),
            feature,
            left: self.next_child,
            values: 0,
        });
        self.tree.covers.push(0.0);
        self.tree.features = self.tree.features.max(feature as usize + 1);
        self.next_child += 2;
    }

    pub fn leaf(&mut self, cover: f32, values: &[f32]) {
        let zeros = values.iter().filter(|&&value| value == 0.0).count();
        match values.iter().position(|&value| value == 1.0) {
            Some(class) if zeros + 1 == values.len() => self.pure_leaf(cover, class),
            _ => {
                self.leaf_at(cover, self.tree.width + self.tree.mixed.len());
                self.tree.mixed.extend_from_slice(values);
            }
        }
    }

    pub fn pure_leaf(&mut self, cover: f32, class: usize) {
        self.leaf_at(cover, class);
    }

    fn leaf_at(&mut self, cover: f32, values: usize) {
        let left = self.tree.nodes.len() as u32;
        self.tree.nodes.push(Node { left, values: values as u32, ..Node::LONE_LEAF });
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
