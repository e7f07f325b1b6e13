//! Exact path-dependent TreeSHAP in one pass over each tree.
//!
//! On the path to a leaf of value v, let z be the share of the training weight that passes the
//! splits on one feature, and o be 1 if the row passes them and otherwise 0. The Shapley weights are
//! beta integrals, so the leaf gives feature i
//!
//! v ∫ (oᵢ − zᵢ) / fᵢ(t) · Π fⱼ(t) dt over 0..1, where f(t) = z (1 − t) + o t.
//!
//! The integrand is a polynomial, which Gauss–Legendre quadrature integrates exactly. Products are
//! handed down the tree and summed on the way up, as in Linear TreeShap (Yu and others, 2022).

use multiversion::multiversion;
use ndarray::{Array1, Array3, ArrayView2};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::ensemble::{Member, Sum};
use super::key::row_keys;
use super::tree::Tree;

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

/// The output of a model in which its trees add up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ShapScale {
    /// The probability itself: trees and forests.
    Probability,
    /// A score whose softmax over the classes is the probability: boosting.
    LogOdds,
}

/// With `wanted`, which has a class for each row, the base and the other classes' values are left
/// incomplete: a boosted model then walks only that class's trees.
pub(super) fn explain(sum: &Sum, x: ArrayView2<f64>, wanted: Option<&[usize]>) -> Shap {
    let (features, classes) = (x.ncols(), sum.offsets.len());
    let depth = sum.members.iter().map(|member| member.tree.depth).max().unwrap_or(0);
    let mut values = vec![0.0; x.nrows() * features * classes];
    // Each point takes a vector lane, and n points are exact for paths of 2n different features.
    match depth.min(features).div_ceil(2) {
        ..=4 => explain_rows::<4>(sum, x, wanted, depth, 4, &mut values),
        5..=8 => explain_rows::<8>(sum, x, wanted, depth, 8, &mut values),
        points => {
            explain_rows::<12>(sum, x, wanted, depth, points.next_multiple_of(12), &mut values)
        }
    }
    let mut base = sum.offsets.clone();
    if wanted.is_none() {
        for Member { tree, weight, class } in &sum.members {
            add_mean(tree, *weight, &mut base[*class..]);
        }
    }
    let values = Array3::from_shape_vec((x.nrows(), features, classes), values);
    Shap { base: base.into(), values: values.expect("sized from the same shape"), scale: sum.scale }
}

fn explain_rows<const N: usize>(
    sum: &Sum,
    x: ArrayView2<f64>,
    wanted: Option<&[usize]>,
    depth: usize,
    points: usize,
    values: &mut [f64],
) {
    let (features, classes) = (x.ncols(), sum.offsets.len());
    let (keys, points) = (row_keys(x), gauss_legendre(points));
    values.par_chunks_mut(features * classes).zip(keys.par_chunks(features)).enumerate().for_each(
        |(row, (values, keys))| {
            let counts = |Member { tree, class, .. }: &&Member| {
                let classes = *class..class + tree.width;
                tree.depth > 0 && wanted.is_none_or(|wanted| classes.contains(&wanted[row]))
            };
            let mut sums = vec![[0.0; N]; (depth + 1) * classes];
            let mut passage = vec![1.0; features];
            let mut parts = vec![[0.0; 4]; values.len()];
            for points in points.as_chunks::<N>().0 {
                let (t, weights) = (points.map(|point| point.0), points.map(|point| point.1));
                let mut walk = Walk {
                    t,
                    failed_credit: t.map(|t| -1.0 / (1.0 - t)),
                    keys,
                    passage: &mut passage,
                    classes,
                    values: &mut parts,
                };
                for member in sum.members.iter().filter(counts) {
                    descend(
                        &mut walk,
                        member,
                        0,
                        &weights.map(|weight| weight * member.weight),
                        &mut sums,
                    );
                }
            }
            values.iter_mut().zip(parts).for_each(|(value, parts)| *value = parts.iter().sum());
        },
    );
}

/// The share of a split's weight that goes to `child`, one of `left` and the node after it.
#[inline(always)]
fn share(tree: &Tree, left: usize, child: usize) -> f64 {
    f64::from(tree.covers[child])
        / (f64::from(tree.covers[left]) + f64::from(tree.covers[left + 1]))
}

fn add_mean(tree: &Tree, weight: f64, base: &mut [f64]) {
    let mut reach = vec![weight; tree.nodes.len()];
    for node in 0..tree.nodes.len() {
        if tree.is_leaf(node) {
            for (base, &value) in base.iter_mut().zip(tree.values(node)) {
                *base += reach[node] * f64::from(value);
            }
        } else {
            let left = tree.nodes[node].left as usize;
            for child in [left, left + 1] {
                reach[child] = reach[node] * share(tree, left, child);
            }
        }
    }
}

/// One row on its way through the trees, at `N` of the quadrature's points.
struct Walk<'a, const N: usize> {
    t: [f64; N],
    /// (o − z) / f where o is 0.
    failed_credit: [f64; N],
    keys: &'a [u32],
    /// For each feature, z along the current path; or [`FAILED`] once o is 0, when z no longer matters.
    passage: &'a mut [f64],
    classes: usize,
    /// By feature and class, each in parts that are added at the end.
    values: &'a mut [[f64; 4]],
}

const FAILED: f64 = -1.0;

/// Visits the subtree of a split, given the product of f down to it. For each class, the sum over
/// its leaves of value times product is left at the start of `sums`.
#[multiversion(targets = "simd")]
fn descend<const N: usize>(
    walk: &mut Walk<'_, N>,
    member: &Member,
    node: usize,
    product: &[f64; N],
    sums: &mut [[f64; N]],
) {
    let tree = &member.tree;
    let (sums, below) = sums.split_at_mut(tree.width);
    sums.fill([0.0; N]);
    let split = tree.nodes[node];
    let (feature, left) = (split.feature as usize, split.left as usize);
    let taken = left + usize::from(walk.keys[feature] > split.threshold);
    let before = walk.passage[feature];
    let first = feature * walk.classes + member.class;

    for child in [taken, 2 * left + 1 - taken] {
        let share = share(tree, left, child);
        let (mut product, mut credit, mut after) = (*product, [0.0; N], FAILED);
        // A feature met again replaces its earlier factor, and its earlier credit.
        if before == FAILED {
            product.iter_mut().for_each(|product| *product *= share);
        } else if child == taken {
            after = before * share;
            for (lane, &t) in walk.t.iter().enumerate() {
                let (old, new) = (before * (1.0 - t) + t, after * (1.0 - t) + t);
                let inverse = 1.0 / (old * new);
                product[lane] *= new * new * inverse;
                credit[lane] = (before - after) * inverse;
            }
        } else {
            for (lane, &t) in walk.t.iter().enumerate() {
                let inverse = 1.0 / (before * (1.0 - t) + t);
                product[lane] *= before * share * (1.0 - t) * inverse;
                credit[lane] = walk.failed_credit[lane] - (1.0 - before) * inverse;
            }
        }

        if !tree.is_leaf(child) {
            walk.passage[feature] = after;
            descend(walk, member, child, &product, below);
            for ((sum, below), value) in sums.iter_mut().zip(&*below).zip(&mut walk.values[first..])
            {
                collect(sum, *below, credit, value);
            }
        } else if let Some(class) = tree.pure_class(child) {
            collect(&mut sums[class], product, credit, &mut walk.values[first + class]);
        } else {
            for ((sum, &leaf), value) in
                sums.iter_mut().zip(tree.values(child)).zip(&mut walk.values[first..])
            {
                let mut scaled = product;
                scaled.iter_mut().for_each(|product| *product *= f64::from(leaf));
                collect(sum, scaled, credit, value);
            }
        }
    }
    walk.passage[feature] = before;
}

/// Adds a child's sum to its parent's, and its integral against the credit to `value`.
#[inline(always)]
fn collect<const N: usize>(
    parent: &mut [f64; N],
    child: [f64; N],
    credit: [f64; N],
    value: &mut [f64; 4],
) {
    let (mut sum, mut integral) = (*parent, *value);
    for lane in 0..N {
        sum[lane] += child[lane];
        integral[lane % 4] += child[lane] * credit[lane];
    }
    (*parent, *value) = (sum, integral);
}

/// The places and weights on 0..1 that integrate every polynomial of degree below `2 * count`.
fn gauss_legendre(count: usize) -> Vec<(f64, f64)> {
    let n = count as f64;
    let legendre_and_slope = |x: f64| {
        let (mut previous, mut value) = (1.0, x);
        for degree in (2..=count).map(|degree| degree as f64) {
            (previous, value) =
                (value, ((2.0 * degree - 1.0) * x * value - (degree - 1.0) * previous) / degree);
        }
        (value, n * (x * value - previous) / (x * x - 1.0))
    };
    (0..count)
        .map(|root| {
            let mut x = (std::f64::consts::PI * (root as f64 + 0.75) / (n + 0.5)).cos();
            for _ in 0..6 {
                let (value, slope) = legendre_and_slope(x);
                x -= value / slope;
            }
            ((1.0 + x) / 2.0, 1.0 / ((1.0 - x * x) * legendre_and_slope(x).1.powi(2)))
        })
        .collect()
}
