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
use super::tree::Tree;
use crate::math::narrow;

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

/// Rows that are explained together, one in each vector lane.
const ROWS: usize = 8;
type Lanes = [f64; ROWS];

pub(super) fn explain(sum: &Sum, x: ArrayView2<f64>) -> Shap {
    let (features, classes) = (x.ncols(), sum.offsets.len());
    let depth = sum.members.iter().map(|member| member.tree.depth).max().unwrap_or(0);
    let points = gauss_legendre(depth.min(features).div_ceil(2).max(1));
    let mut values = vec![0.0; x.nrows() * features * classes];
    values.par_chunks_mut(ROWS * features * classes).enumerate().for_each(|(block, values)| {
        let row = |lane: usize| (block * ROWS + lane).min(x.nrows() - 1);
        let columns = x.columns().into_iter();
        let mut walk = Walk {
            points: &points,
            x: columns
                .map(|column| std::array::from_fn(|lane| f64::from(narrow(column[row(lane)]))))
                .collect(),
            passage: vec![Passage { weight: 1.0, row: [1.0; ROWS] }; features],
            classes,
            values: vec![[0.0; ROWS]; features * classes],
        };
        let mut levels = vec![[0.0; ROWS]; (depth + 1) * points.len() * (classes + 2)];
        for member in sum.members.iter().filter(|member| member.tree.depth > 0) {
            levels[..points.len()].fill([member.weight; ROWS]);
            descend(&mut walk, member, 0, &mut levels);
        }
        for (lane, row) in values.chunks_mut(features * classes).enumerate() {
            row.iter_mut().zip(&walk.values).for_each(|(value, lanes)| *value = lanes[lane]);
        }
    });
    let mut base = sum.offsets.clone();
    for Member { tree, weight, class } in &sum.members {
        add_mean(tree, *weight, &mut base[*class..]);
    }
    let values = Array3::from_shape_vec((x.nrows(), features, classes), values);
    Shap { base: base.into(), values: values.expect("sized from the same shape"), scale: sum.scale }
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

/// What has passed the splits on one feature along the current path: z and o.
#[derive(Clone, Copy)]
struct Passage {
    weight: f64,
    row: Lanes,
}

struct Walk<'a> {
    /// The quadrature's places and weights.
    points: &'a [(f64, f64)],
    /// By feature, as is `passage`.
    x: Vec<Lanes>,
    passage: Vec<Passage>,
    classes: usize,
    /// By feature and class.
    values: Vec<Lanes>,
}

/// Visits the subtree of a split. Each level of `levels` holds, by point: the product of f down to
/// its node, the credit of the edge being visited, and for each class the sum over the leaves below.
#[multiversion(targets = "simd")]
fn descend(walk: &mut Walk<'_>, member: &Member, node: usize, levels: &mut [Lanes]) {
    let (tree, count) = (&member.tree, walk.points.len());
    let (products, rest) = levels.split_at_mut(count);
    let (credits, rest) = rest.split_at_mut(count);
    let (sums, below) = rest.split_at_mut(count * tree.width);
    sums.fill([0.0; ROWS]);

    let split = tree.nodes[node];
    let (feature, left) = (split.feature as usize, split.left as usize);
    let before = walk.passage[feature];
    for child in [left, left + 1] {
        let share = share(tree, left, child);
        let mut after = Passage { weight: before.weight * share, row: before.row };
        for (passes, &value) in after.row.iter_mut().zip(&walk.x[feature]) {
            *passes =
                if (value > f64::from(split.threshold)) == (child == left) { 0.0 } else { *passes };
        }
        // A feature met again replaces its earlier factor, and its earlier credit.
        for (point, &(t, weight)) in walk.points.iter().enumerate() {
            let (old, new) = (before.weight * (1.0 - t), after.weight * (1.0 - t));
            let over_old = 1.0 / (old + t);
            let old_credit = (1.0 - before.weight) * over_old;
            let kept =
                ((new + t) * over_old, weight * ((1.0 - after.weight) / (new + t) - old_credit));
            let lost = (new * over_old, weight * (-1.0 / (1.0 - t) - old_credit));
            let (mut product, mut credit) = (products[point], [0.0; ROWS]);
            for lane in 0..ROWS {
                let (passes, fails) = (after.row[lane], before.row[lane] - after.row[lane]);
                product[lane] *=
                    passes * kept.0 + fails * lost.0 + (1.0 - before.row[lane]) * share;
                credit[lane] = passes * kept.1 + fails * lost.1;
            }
            (below[point], credits[point]) = (product, credit);
        }

        let values = &mut walk.values[feature * walk.classes + member.class..][..tree.width];
        if tree.is_leaf(child) {
            for (class, &value) in
                tree.values(child).iter().enumerate().filter(|(_, value)| **value != 0.0)
            {
                let sums = &mut sums[class * count..][..count];
                collect(&below[..count], f64::from(value), credits, sums, &mut values[class]);
            }
        } else {
            walk.passage[feature] = after;
            descend(walk, member, child, below);
            let values = &mut walk.values[feature * walk.classes + member.class..][..tree.width];
            for (class, value) in values.iter_mut().enumerate() {
                let sums = &mut sums[class * count..][..count];
                collect(&below[(2 + class) * count..][..count], 1.0, credits, sums, value);
            }
        }
    }
    walk.passage[feature] = before;
}

/// Adds a child's sums, times `factor`, to its parent's, and their credited integral to `value`.
#[inline(always)]
fn collect(child: &[Lanes], factor: f64, credits: &[Lanes], sums: &mut [Lanes], value: &mut Lanes) {
    let mut total = *value;
    for ((&child, &credit), sum) in child.iter().zip(credits).zip(sums) {
        let mut updated = *sum;
        for lane in 0..ROWS {
            updated[lane] += factor * child[lane];
            total[lane] += factor * child[lane] * credit[lane];
        }
        *sum = updated;
    }
    *value = total;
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
