//! The gain of every cut of one feature, computed for many cuts at once.

use std::ops::Range;

use super::params::Criterion;
use super::tally::{LANES, Tally};
use crate::lanes::{ordered, ranked, whole};
use crate::math::x_ln_x;

/// The best of some cuts.
#[derive(Clone, Copy)]
pub(super) struct Cut {
    /// The last bin that goes left.
    pub bin: u8,
    /// Its place among the tally's cuts.
    pub place: u8,
    /// Minus the weighted impurity of both sides, up to a constant of the node.
    pub purity: f32,
}

/// Finds the lowest of the best among the tally's cuts that are `allowed`.
#[inline(always)]
pub(super) fn best_cut(criterion: Criterion, tally: &Tally, allowed: Range<u8>) -> Cut {
    let (mut keys, start, count) =
        ([i64::MIN; LANES], u32::from(allowed.start), allowed.len() as u32);
    for block in 0..tally.blocks {
        let found = whole(match criterion {
            Criterion::Gini => block_purity(tally, block, |part| part * part, gini_purity),
            _ => block_purity(tally, block, x_ln_x, entropy_purity),
        });
        let cuts = tally.cuts.block(block);
        for lane in 0..LANES {
            let is_allowed = cuts[lane].wrapping_sub(start) < count;
            let purity = if is_allowed { found[lane] } else { f32::NEG_INFINITY };
            let name = cuts[lane] << 8 | (block * LANES + lane) as u32;
            keys[lane] = keys[lane].max(ranked(purity, !name));
        }
    }
    let key = whole(keys).iter().fold(i64::MIN, |best, &key| best.max(key));
    let purity = f32::from_bits(ordered((key >> 32) as i32) as u32);
    Cut { bin: (!key >> 8) as u8, place: !key as u8, purity }
}

/// The weighted entropy of going left or right at a cut, which C4.5 divides by.
pub(super) fn split_entropy(tally: &Tally, cut: Cut) -> f32 {
    let left = tally.lefts[..tally.classes].iter().map(|lefts| lefts.0[usize::from(cut.place)]);
    let (left, all): (f32, f32) = (left.sum(), tally.totals[..tally.classes].iter().sum());
    x_ln_x(all) - x_ln_x(left) - x_ln_x(all - left)
}

/// The purity of a node that is not split, on the scale of [`Cut::purity`].
pub(super) fn node_purity(criterion: Criterion, tally: &Tally) -> f32 {
    let weights = tally.totals[..tally.classes].iter().copied();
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
    tally: &Tally,
    block: usize,
    term: impl Fn(f32) -> f32,
    purity: impl Fn(f32, f32) -> f32,
) -> [f32; LANES] {
    let [mut left, mut right, mut left_terms, mut right_terms] = [[0.0; LANES]; 4];
    for (lefts, total) in tally.lefts[..tally.classes].iter().zip(&tally.totals) {
        let parts = lefts.block(block);
        for lane in 0..LANES {
            left[lane] += parts[lane];
            right[lane] += total - parts[lane];
            left_terms[lane] += term(parts[lane]);
            right_terms[lane] += term(total - parts[lane]);
        }
    }
    let (mut left, right, left_terms, right_terms) =
        (whole(left), whole(right), whole(left_terms), whole(right_terms));
    for lane in 0..LANES {
        left[lane] = purity(left_terms[lane], left[lane]) + purity(right_terms[lane], right[lane]);
    }
    left
}
