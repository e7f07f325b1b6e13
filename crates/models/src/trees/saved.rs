//! The form in which a tree is saved, and the checks on loading it.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::key::from_key;
use super::tree::{MAX_DEPTH, Node, Tree, TreeBuilder};
use crate::check;
use crate::error::{Error, Result};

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

impl Serialize for Tree {
    fn serialize<S: Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
        SavedTree::from(self).serialize(to)
    }
}

impl<'de> Deserialize<'de> for Tree {
    fn deserialize<D: Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
        SavedTree::deserialize(from)?.try_into().map_err(serde::de::Error::custom)
    }
}

impl From<&Tree> for SavedTree {
    fn from(tree: &Tree) -> Self {
        let describe = |(index, node): (usize, &Node)| {
            if !tree.is_leaf(index) {
                return (node.feature() as i32, from_key(node.threshold));
            }
            let kind =
                tree.pure_class(index).map_or(MIXED_LEAF, |class| MIXED_LEAF - 1 - class as i32);
            (kind, tree.covers[index])
        };
        let (nodes, numbers) = tree.nodes.iter().enumerate().map(describe).unzip();
        Self { width: tree.width, nodes, numbers, values: tree.mixed_values().to_vec() }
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
