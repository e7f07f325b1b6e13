//! The Shapley values of several rows in one pass over a tree, with a vector lane for each row.
//!
//! On the path to a leaf of value v, let z be the share of the training weight that passes the
//! splits on one feature, and o be 1 if the row passes them and otherwise 0. The Shapley weights are
//! beta integrals, so the leaf gives feature i
//!
//! v ∫ (oᵢ − zᵢ) / fᵢ(t) · Π fⱼ(t) dt over 0..1, where f(t) = z (1 − t) + o t.
//!
//! The integrand is a polynomial, which Gauss–Legendre quadrature integrates exactly. With
//! P(t) = Π fⱼ(t) / (1 − t), the integral is oᵢ ∫ P / gᵢ dt − ∫ P dt, where g is the f of a row that
//! passes. P is handed down the tree, and g is the same for all rows.

use std::ops::Range;

use multiversion::multiversion;
use ndarray::ArrayView2;

use super::key::{Keys, keys_by_feature};
use super::sum::{Member, Sum};
use crate::lanes::{Aligned, keep_lanes};

/// A number for each row.
type Lanes<const N: usize> = Aligned<f64, N>;

impl<const N: usize> Lanes<N> {
    #[inline(always)]
    fn add_scaled(&mut self, factor: f64, other: &Self) {
        for lane in 0..N {
            self.0[lane] += factor * other.0[lane];
        }
    }
}

/// The step from a split to one of its children. Depth 0 has a step that every row passes.
#[derive(Clone, Copy, Default)]
struct Step {
    feature: usize,
    /// The depth of the last step above on the same feature, or 0.
    earlier: usize,
    /// The number of different features down to here.
    different: usize,
    /// The feature's z.
    share: f64,
}

/// At most `N` rows on their way through the trees.
pub(super) struct Walk<const N: usize> {
    keys: Vec<Keys<N>>,
    /// The classes that are explained.
    classes: Range<usize>,
    /// The steps from the root down.
    path: Vec<Step>,
    /// The different features on the path.
    met: Vec<usize>,
    /// By feature: the depth of its last step on the path, or 0.
    latest: Vec<usize>,
    /// By depth: the o of that step's feature.
    passes: Vec<Lanes<N>>,
    /// By depth and point: 1 / g of that step's feature.
    inverses: Vec<f64>,
    /// By depth and point: P times the point's weight.
    products: Vec<Lanes<N>>,
    /// The steps still to take: a split, its child and the child's depth.
    waiting: Vec<[usize; 3]>,
    /// The current leaf's values that are not 0, each with its place among the explained classes.
    outputs: Vec<(usize, f64)>,
    /// By feature and explained class.
    values: Vec<Lanes<N>>,
}

impl<const N: usize> Walk<N> {
    /// Fills in the values, by feature and class, of each numbered row of `x`. `rules` has the
    /// places and weights of a quadrature for each tree.
    pub fn explain(
        sum: &Sum,
        rules: &[&[(f64, f64)]],
        x: ArrayView2<f64>,
        classes: Range<usize>,
        rows: &mut [(usize, &mut [f64])],
    ) {
        let steps = 1 + sum.members.iter().map(|member| member.tree.depth).max().unwrap_or(0);
        let points = rules.iter().map(|rule| rule.len()).max().unwrap_or(0);
        let mut walk = Self {
            keys: keys_by_feature(x, rows.iter().map(|&(row, _)| row)),
            path: vec![Step { share: 1.0, ..Step::default() }; steps],
            met: vec![0; steps],
            latest: vec![0; x.ncols()],
            passes: vec![Aligned([1.0; N]); steps],
            inverses: vec![1.0; steps * points],
            products: vec![Aligned([0.0; N]); steps * points],
            waiting: Vec::new(),
            outputs: vec![(0, 0.0); classes.len()],
            values: vec![Aligned([0.0; N]); x.ncols() * classes.len()],
            classes: classes.clone(),
        };
        for (member, rule) in sum.members.iter().zip(rules) {
            let Member { tree, class, .. } = member;
            if tree.depth > 0 && *class < classes.end && classes.start < class + tree.width {
                walk_tree(&mut walk, member, rule);
            }
        }
        for (lane, (_, row)) in rows.iter_mut().enumerate() {
            let features = row.chunks_mut(sum.offsets.len()).zip(walk.values.chunks(classes.len()));
            for (row, found) in features {
                for (value, found) in row[classes.clone()].iter_mut().zip(found) {
                    *value = found.0[lane];
                }
            }
        }
    }

    /// Takes the steps below `depth` off a path that is `from` deep.
    #[inline(always)]
    fn retreat(&mut self, from: usize, depth: usize) {
        for step in self.path[depth + 1..from + 1].iter().rev() {
            self.latest[step.feature] = step.earlier;
        }
    }

    /// Adds a step to the path. A feature met again has its earlier factor of P replaced.
    #[inline(always)]
    fn descend(&mut self, member: &Member, [node, child, depth]: [usize; 3], rule: &[(f64, f64)]) {
        let (split, points) = (member.tree.nodes[node], rule.len());
        let (feature, left) = (split.feature(), member.tree.left(node));
        let earlier = std::mem::replace(&mut self.latest[feature], depth);
        let (portion, different) = (member.tree.share(left, child), self.path[depth - 1].different);
        let share = self.path[earlier].share * portion;
        self.met[different] = feature;
        self.path[depth] =
            Step { feature, earlier, different: different + usize::from(earlier == 0), share };

        let (passed, keys) = (self.passes[earlier].0, &self.keys[feature].0);
        // Inverting the bits of both sides turns the comparison round.
        let flip = if child == left { 0 } else { u32::MAX };
        let bound = (split.threshold ^ flip).wrapping_add(flip);
        let mut passes = [0.0; N];
        for lane in 0..N {
            passes[lane] = if keys[lane] ^ flip <= bound { passed[lane] } else { 0.0 };
        }
        self.passes[depth] = Aligned(passes);
        let (above, below) = self.products[(depth - 1) * points..].split_at_mut(points);
        for (point, ((&(t, _), above), below)) in rule.iter().zip(above).zip(below).enumerate() {
            let (inverse, failing) = (self.inverses[earlier * points + point], share * (1.0 - t));
            self.inverses[depth * points + point] = 1.0 / (failing + t);
            let (if_passed, if_passes) = (failing * inverse - portion, t * inverse);
            let mut product = above.0;
            for lane in 0..N {
                product[lane] *= portion + passed[lane] * if_passed + passes[lane] * if_passes;
            }
            *below = Aligned(product);
            keep_lanes();
        }
    }

    /// Notes the leaf's outputs, and returns their number.
    #[inline(always)]
    fn note_outputs(&mut self, Member { tree, class, .. }: &Member, leaf: usize) -> usize {
        let (values, mut count) = (tree.values(leaf), 0);
        for own in self.classes.start.max(*class)..self.classes.end.min(class + tree.width) {
            self.outputs[count] = (own - self.classes.start, f64::from(values[own - class]));
            count += usize::from(values[own - class] != 0.0);
        }
        count
    }

    /// Gives each feature on the path its part of the first `outputs` of the leaf at `depth`.
    #[inline(always)]
    fn credit(&mut self, depth: usize, points: usize, outputs: usize) {
        let (products, classes) = (&self.products[depth * points..][..points], self.classes.len());
        let mut whole = Aligned([0.0; N]);
        for product in products {
            whole.add_scaled(1.0, product);
        }
        for &feature in &self.met[..self.path[depth].different] {
            let (step, mut part) = (self.latest[feature], Aligned([0.0; N]));
            for (product, &inverse) in products.iter().zip(&self.inverses[step * points..]) {
                part.add_scaled(inverse, product);
            }
            let passes = &self.passes[step].0;
            for ((part, passes), whole) in part.0.iter_mut().zip(passes).zip(&whole.0) {
                *part = passes * *part - whole;
            }
            for &(class, output) in &self.outputs[..outputs] {
                self.values[feature * classes + class].add_scaled(output, &part);
            }
        }
    }
}

#[multiversion(targets = "simd")]
fn walk_tree<const N: usize>(walk: &mut Walk<N>, member: &Member, rule: &[(f64, f64)]) {
    let tree = &member.tree;
    for (point, &(t, weight)) in rule.iter().enumerate() {
        walk.products[point] = Aligned([weight * member.weight / (1.0 - t); N]);
        walk.inverses[point] = 1.0;
    }
    let children = |node: usize, depth: usize| {
        let left = tree.left(node);
        [[node, left + 1, depth + 1], [node, left, depth + 1]]
    };
    walk.waiting.extend(children(0, 0));
    let mut reached = 0;
    while let Some(step @ [_, child, depth]) = walk.waiting.pop() {
        let outputs = tree.is_leaf(child).then(|| walk.note_outputs(member, child));
        if outputs == Some(0) {
            continue;
        }
        walk.retreat(std::mem::replace(&mut reached, depth), depth - 1);
        walk.descend(member, step, rule);
        match outputs {
            Some(outputs) => walk.credit(depth, rule.len(), outputs),
            None => walk.waiting.extend(children(child, depth)),
        }
    }
    walk.retreat(reached, 0);
}
