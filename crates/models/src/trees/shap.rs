//! Exact path-dependent TreeSHAP in one pass over each tree.

use std::collections::BTreeMap;

use ndarray::{Array1, Array3, ArrayView2};

use super::quadrature::gauss_legendre;
use super::shap_walk::Walk;
use super::sum::{Member, ShapScale, Sum};
use super::tree::Tree;
use crate::parallel;

/// The most rows that go through a tree together, and share the work that depends on no row.
const BATCH: usize = 64;
/// The same for the rest, if it would leave half of a batch empty.
const SMALL_BATCH: usize = 16;

/// How much each feature moved each prediction away from the average one.
///
/// For every row and class, the base plus the values of all features is the model's output.
#[derive(Clone, Debug, PartialEq)]
pub struct Shap {
    /// The average output over the training rows, by class.
    pub base: Array1<f64>,
    /// The contributions, by row, feature and class.
    pub values: Array3<f64>,
    /// Which output is explained.
    pub scale: ShapScale,
}

/// With `wanted`, which has a class for each row, only that class's values are worked out.
pub(super) fn explain(sum: &Sum, x: ArrayView2<f64>, wanted: Option<&[usize]>) -> Shap {
    let (features, classes) = (x.ncols(), sum.offsets.len());
    let (mut base, mut rules, mut orders) = (sum.offsets.clone(), BTreeMap::new(), Vec::new());
    for Member { tree, weight, class } in &sum.members {
        // A quadrature of n points is exact for paths of 2n different features.
        let order = survey(tree, *weight, &mut base[*class..]).min(features).div_ceil(2);
        rules.entry(order).or_insert_with(|| gauss_legendre(order));
        orders.push(order);
    }
    let rules: Vec<&[(f64, f64)]> = orders.iter().map(|order| &rules[order][..]).collect();

    let mut values = vec![0.0; x.nrows() * features * classes];
    let mut groups: Vec<Vec<_>> = (0..classes).map(|_| Vec::new()).collect();
    for (row, values) in values.chunks_mut(features * classes).enumerate() {
        groups[wanted.map_or(0, |wanted| wanted[row])].push((row, values));
    }
    let mut batches = Vec::new();
    for (class, rows) in groups.iter_mut().enumerate() {
        let explained = if wanted.is_some() { class..class + 1 } else { 0..classes };
        batches.extend(rows.chunks_mut(BATCH).map(|rows| (explained.clone(), rows)));
    }
    parallel::for_each(batches.into_iter(), |(explained, rows)| {
        if rows.len() > BATCH / 2 {
            Walk::<BATCH>::explain(sum, &rules, x, explained, rows);
        } else {
            for rows in rows.chunks_mut(SMALL_BATCH) {
                Walk::<SMALL_BATCH>::explain(sum, &rules, x, explained.clone(), rows);
            }
        }
    });
    let values = Array3::from_shape_vec((x.nrows(), features, classes), values);
    Shap { base: base.into(), values: values.expect("sized from the same shape"), scale: sum.scale }
}

/// Adds the tree's mean output to `base`, and returns a bound on the different features of a path.
fn survey(tree: &Tree, weight: f64, base: &mut [f64]) -> usize {
    // For each node: the weight that reaches it, a bit for each feature above it, and their number.
    // A feature that has no bit counts each time that it is met.
    let mut paths = vec![(weight, 0_u64, 0); tree.nodes.len()];
    let mut most = 0;
    for (index, node) in tree.nodes.iter().enumerate() {
        let (reach, seen, count) = paths[index];
        if tree.is_leaf(index) {
            most = most.max(count);
            for (base, &value) in base.iter_mut().zip(tree.values(index)) {
                *base += reach * f64::from(value);
            }
        } else {
            let (left, bit) = (tree.left(index), 1_u64.unbounded_shl(node.feature() as u32));
            let count = count + usize::from(seen & bit == 0);
            for child in [left, left + 1] {
                paths[child] = (reach * tree.share(left, child), seen | bit, count);
            }
        }
    }
    most
}
