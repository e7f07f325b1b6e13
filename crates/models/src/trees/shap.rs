//! Exact path-dependent TreeSHAP in one pass over each tree.

use ndarray::{Array1, Array3, ArrayView2};

use super::key::row_keys;
use super::quadrature::gauss_legendre;
use super::shap_walk::{BATCH, Walk};
use super::sum::{Member, ShapScale, Sum};
use super::tree::Tree;
use crate::parallel;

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
    // Rows go through the trees together, unless each wants the trees of its own class.
    let is_split_by_class =
        wanted.is_some() && sum.members.iter().any(|member| member.tree.width < classes);
    let batches = x.nrows().div_ceil(BATCH).max(1).next_multiple_of(rayon::current_num_threads());
    let batch = if is_split_by_class { 1 } else { x.nrows().div_ceil(batches).max(1) };
    let batches = values.chunks_mut(batch * features * classes).zip(keys.chunks(batch * features));
    parallel::for_each(batches.enumerate(), |(index, (values, keys))| {
        let counts = |Member { tree, class, .. }: &&Member| {
            let classes = *class..class + tree.width;
            tree.depth > 0 && wanted.is_none_or(|wanted| classes.contains(&wanted[index * batch]))
        };
        let mut walk = Walk::<N>::new(keys, features, classes, depth);
        for points in points.as_chunks::<N>().0 {
            sum.members.iter().filter(counts).for_each(|member| walk.add(member, points));
        }
        walk.finish(values);
    });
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
                reach[child] = reach[node] * tree.share(left, child);
            }
        }
    }
}
