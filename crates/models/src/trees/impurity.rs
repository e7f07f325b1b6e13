//! The gain of every cut of one feature, computed for many cuts at once.

use super::binned::BINS;
use super::params::Criterion;
use crate::math::x_ln_x;

/// Cuts that are scored together.
pub(super) const LANES: usize = 8;

/// One class's weight in the occupied bins up to each cut.
pub(super) type Running = [f32; BINS];

/// The best of some cuts.
#[derive(Clone, Copy)]
pub(super) struct Cut {
    pub position: usize,
    /// Minus the weighted impurity of both sides, up to a constant of the node.
    pub purity: f32,
}

/// Finds the first of the best cuts in `cuts`. Each class's total stands at `last`.
#[inline(always)]
pub(super) fn best_cut(
    criterion: Criterion,
    classes: &[Running],
    last: usize,
    cuts: std::ops::Range<usize>,
) -> Cut {
    let mut purities = [f32::NEG_INFINITY; LANES];
    let mut positions = [cuts.start as u32; LANES];
    for block in cuts.start / LANES..cuts.end.div_ceil(LANES) {
        let found = match criterion {
            Criterion::Gini => block_purity(classes, last, block, |part| part * part, gini_purity),
            _ => block_purity(classes, last, block, x_ln_x, entropy_purity),
        };
        for lane in 0..LANES {
            let position = (block * LANES + lane) as u32;
            let allowed = (position >= cuts.start as u32) & (position < cuts.end as u32);
            let better = allowed & (found[lane] > purities[lane]);
            purities[lane] = if better { found[lane] } else { purities[lane] };
            positions[lane] = if better { position } else { positions[lane] };
        }
    }
    let purity = purities.into_iter().fold(f32::NEG_INFINITY, |a, b| if b > a { b } else { a });
    let position = (0..LANES)
        .map(|lane| if purities[lane] == purity { positions[lane] } else { u32::MAX })
        .fold(u32::MAX, u32::min);
    Cut { position: position as usize, purity }
}

/// The purity of a node that is not split, on the scale of [`Cut::purity`].
pub(super) fn node_purity(criterion: Criterion, weights: impl Iterator<Item = f32> + Clone) -> f32 {
    let total = weights.clone().sum();
    match criterion {
        Criterion::Gini => gini_purity(weights.map(|part| part * part).sum(), total),
        _ => entropy_purity(weights.map(x_ln_x).sum(), total),
    }
}

#[inline(always)]
fn gini_purity(squares: f32, total: f32) -> f32 {
    squares / (total + f32::MIN_POSITIVE)
}

#[inline(always)]
fn entropy_purity(terms: f32, total: f32) -> f32 {
    terms - x_ln_x(total)
}

#[inline(always)]
fn block_purity(
    classes: &[Running],
    last: usize,
    block: usize,
    term: impl Fn(f32) -> f32,
    purity: impl Fn(f32, f32) -> f32,
) -> [f32; LANES] {
    let [mut left, mut right, mut left_terms, mut right_terms] = [[0.0; LANES]; 4];
    for running in classes {
        let (parts, total) = (running.as_chunks::<LANES>().0[block], running[last]);
        for lane in 0..LANES {
            left[lane] += parts[lane];
            right[lane] += total - parts[lane];
            left_terms[lane] += term(parts[lane]);
            right_terms[lane] += term(total - parts[lane]);
        }
    }
    for lane in 0..LANES {
        left[lane] = purity(left_terms[lane], left[lane]) + purity(right_terms[lane], right[lane]);
    }
    left
}
