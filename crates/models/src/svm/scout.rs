//! A guess at the support vectors, so that the solver's first working set is nearly its last.
//!
//! linfa-svm spends some hundred times as long on an entry of its kernel as we do, and starts afresh
//! each round. A few crude steps of the same optimisation show which rows it will need. Only their
//! numbers are kept: every coefficient of the model is the solver's.

use multiversion::multiversion;

use super::kernel::add_likeness;
use super::problem::Problem;
use crate::lanes::ranked;

const MOST_STEPS: usize = 100;
/// The guessing stops when no two rows are further than this from agreeing on the bias.
const GAP: f64 = 0.1;

/// A rough coefficient and margin for each row.
pub(super) fn scout(problem: &Problem) -> [Vec<f64>; 2] {
    let (count, padded) = (problem.rows.len(), problem.sums.len());
    let mut alphas = vec![0.0; count];
    // A row's wish is the bias that would put it on its margin.
    let mut wishes: Vec<f64> = (0..count).map(|row| problem.side(row)).collect();
    // Its two barriers are infinite if its coefficient may not rise, or may not fall.
    let barriers = |row: usize, alpha: f64| {
        let [least, most] = problem.limits(row);
        [alpha >= most, alpha <= least].map(|is_barred| if is_barred { f32::INFINITY } else { 0.0 })
    };
    let (mut rise, mut fall): (Vec<f32>, Vec<f32>) =
        (0..count).map(|row| barriers(row, 0.0)).map(|[rise, fall]| (rise, fall)).unzip();
    let (mut differences, mut step, mut taken) = (vec![0.0; padded], 0.0, 0);
    let bias = loop {
        let [up, down] = lower_wishes(&mut wishes, step, &mut differences, [&rise, &fall]);
        let gap = wishes[up] - wishes[down];
        if gap < GAP || taken == MOST_STEPS {
            break wishes[up].midpoint(wishes[down]);
        }
        taken += 1;
        let pair = [(problem.rows[up], 1.0), (problem.rows[down], -1.0)];
        add_likeness(problem.kernel, &pair, &problem.blocks, &mut differences);
        let curvature = (differences[up] - differences[down]).max(1e-12);
        let room = (problem.limits(up)[1] - alphas[up]).min(alphas[down] - problem.limits(down)[0]);
        step = (gap / curvature).min(room);
        alphas[up] += step;
        alphas[down] -= step;
        for row in [up, down] {
            [rise[row], fall[row]] = barriers(row, alphas[row]);
        }
    };
    let margin = |(row, wish): (usize, &f64)| 1.0 + problem.side(row) * (bias - wish);
    [alphas, wishes.iter().enumerate().map(margin).collect()]
}

/// Applies a step between two rows, given the differences of their kernels with all rows, and clears
/// those. It finds the row of highest wish that may rise, and that of lowest wish that may fall.
#[multiversion(targets = "simd")]
fn lower_wishes(
    wishes: &mut [f64],
    step: f64,
    differences: &mut [f64],
    barriers: [&[f32]; 2],
) -> [usize; 2] {
    let (mut up, mut down) = (i64::MIN, i64::MIN);
    let others = differences.iter_mut().zip(barriers[0].iter().zip(barriers[1]));
    for (row, (wish, (difference, (rise, fall)))) in wishes.iter_mut().zip(others).enumerate() {
        *wish -= step * std::mem::take(difference);
        up = up.max(ranked(*wish as f32 - rise, row as u32));
        down = down.max(ranked(-*wish as f32 - fall, row as u32));
    }
    [up as u32 as usize, down as u32 as usize]
}
