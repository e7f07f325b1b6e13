//! A guess at the support vectors, so that the solver's first working set is small, and mostly its last.
//!
//! linfa-svm spends some hundred times as long on an entry of its kernel as we do, and starts afresh
//! each round. So rough steps of the same optimisation first sort the rows into those clearly outside
//! the margin, those clearly inside it, and the rest. The solver is given the rest. Every coefficient
//! between its bounds, and the bias, are the solver's, and its solution is checked on all the rows.

use multiversion::multiversion;

use super::kernel::{LANES, add_likeness};
use super::problem::Problem;
use super::working_set::{GUESS_ERROR, keep_lowest, spread};
use crate::error::Result;
use crate::lanes::ranked;

const MOST_ROUNDS: usize = 40;
/// A round that needs more steps than this for each of its rows ends the guessing.
const STEPS_PER_ROW: usize = 10;
/// A round may always take this many violators of each class.
const LEAST_ROOM: usize = 64;
/// A row whose margin is this close to 1 may join a round though it violates nothing.
const NEAR: f64 = 0.5;

/// Leaves rough coefficients in the problem, and returns each row's margin.
pub(super) fn scout(problem: &mut Problem) -> Result<Vec<f64>> {
    let mut margins = vec![0.0; problem.rows.len()];
    for _ in 0..MOST_ROUNDS {
        let Some(rows) = next_rows(problem, &margins) else { break };
        let (alphas, bias, has_settled) = take_steps(problem, &rows);
        margins = problem.update(&rows, &alphas, bias)?;
        if !has_settled {
            break;
        }
    }
    Ok(margins)
}

/// The rows on the margin, some that violate it, and some near it. `None` if none violates it.
fn next_rows(problem: &Problem, margins: &[f64]) -> Option<Vec<usize>> {
    let support = problem.alphas.iter().filter(|&&alpha| alpha != 0.0).count();
    let (room, mut is_violated) = (LEAST_ROOM.max(support / 2), false);
    let (mut rows, mut near) = (Vec::new(), Vec::new());
    let classes = [0..problem.firsts, problem.firsts..margins.len()];
    for (class, bound) in classes.into_iter().zip(problem.bounds) {
        let mut violators = Vec::new();
        for row in class {
            let size = problem.alphas[row].abs();
            let slack = if size == 0.0 { margins[row] - 1.0 } else { 1.0 - margins[row] };
            if size > 0.0 && size < bound {
                rows.push(row);
            } else if slack < -GUESS_ERROR {
                violators.push(row);
            } else if slack < NEAR {
                near.push(row);
            }
        }
        is_violated |= !violators.is_empty();
        rows.extend(spread(&violators, room));
    }
    keep_lowest(&mut near, room / 2, &|row| (margins[row] - 1.0).abs());
    rows.append(&mut near);
    is_violated.then_some(rows)
}

/// Moves the coefficients of `rows` two at a time, chosen as by Fan, Chen and Lin (2005). Returns
/// them, the bias, and whether they came to rest.
fn take_steps(problem: &Problem, rows: &[usize]) -> (Vec<f64>, f64, bool) {
    let (kernel, blocks) = (problem.kernel, problem.blocks_of(rows));
    let mut alphas: Vec<f64> = rows.iter().map(|&row| problem.alphas[row]).collect();
    let filled = |value| vec![value; rows.len().next_multiple_of(LANES)];
    // A row's wish is the bias that would put it on its margin. Its two barriers are infinite if its
    // coefficient may not rise, or may not fall.
    let [mut wishes, mut own, mut rising, mut falling] = [0.0; 4].map(filled);
    let [mut rise, mut fall] = [f64::INFINITY; 2].map(filled);
    let barriers = |at: usize, alpha: f64| {
        let [least, most] = problem.limits(rows[at]);
        [alpha >= most, alpha <= least].map(|is_barred| if is_barred { f64::INFINITY } else { 0.0 })
    };
    for (at, &row) in rows.iter().enumerate() {
        wishes[at] = problem.side(row) - problem.sums[row];
        own[at] = kernel.with_itself(problem.rows[row]);
        [rise[at], fall[at]] = barriers(at, alphas[at]);
    }
    let likeness = |at: usize, values: &mut [f64]| {
        values.fill(0.0);
        add_likeness(kernel, &[(problem.rows[rows[at]], 1.0)], &blocks, values);
    };
    let (mut step, mut bias) = (0.0, 0.0);
    for _ in 0..STEPS_PER_ROW * wishes.len() {
        let [up, lowest] = lower_wishes(&mut wishes, step, [&rising, &falling], [&rise, &fall]);
        let [up, lowest] = [up, lowest].map(|at| at.min(rows.len() - 1));
        bias = wishes[up].midpoint(wishes[lowest]);
        if wishes[up] - wishes[lowest] < GUESS_ERROR || rise[up] + fall[lowest] > 0.0 {
            return (alphas, bias, true);
        }
        likeness(up, &mut rising);
        let down = best_partner(up, &wishes, &fall, &own, &rising).min(rows.len() - 1);
        likeness(down, &mut falling);
        let (most, least) = (problem.limits(rows[up])[1], problem.limits(rows[down])[0]);
        let rooms = [most - alphas[up], alphas[down] - least];
        step = (wishes[up] - wishes[down]) / curvature(own[up], own[down], rising[down]);
        step = step.min(rooms[0]).min(rooms[1]);
        if step <= 0.0 || !bias.is_finite() {
            break;
        }
        // A coefficient that meets its bound must equal it, whatever the rounding.
        alphas[up] = if step == rooms[0] { most } else { alphas[up] + step };
        alphas[down] = if step == rooms[1] { least } else { alphas[down] - step };
        for at in [up, down] {
            [rise[at], fall[at]] = barriers(at, alphas[at]);
        }
    }
    (alphas, bias, false)
}

#[inline(always)]
fn curvature(first: f64, second: f64, between: f64) -> f64 {
    let curvature = first + second - 2.0 * between;
    if curvature > 1e-12 { curvature } else { 1e-12 }
}

/// Applies a step between two rows, given their kernels with all. Then finds the row of highest wish
/// that may rise, and that of lowest wish that may fall.
#[multiversion(targets = "simd")]
fn lower_wishes(
    wishes: &mut [f64],
    step: f64,
    kernels: [&[f64]; 2],
    barriers: [&[f64]; 2],
) -> [usize; 2] {
    let (mut up, mut down) = (i64::MIN, i64::MIN);
    let others = kernels[0].iter().zip(kernels[1]).zip(barriers[0].iter().zip(barriers[1]));
    for (at, (wish, ((rising, falling), (rise, fall)))) in wishes.iter_mut().zip(others).enumerate()
    {
        *wish -= step * (rising - falling);
        up = up.max(ranked((*wish - rise) as f32, at as u32));
        down = down.max(ranked((-*wish - fall) as f32, at as u32));
    }
    [up as u32 as usize, down as u32 as usize]
}

/// The row whose fall gains most when `up` rises.
#[multiversion(targets = "simd")]
fn best_partner(up: usize, wishes: &[f64], fall: &[f64], own: &[f64], rising: &[f64]) -> usize {
    let (mut best, highest, first) = (i64::MIN, wishes[up], own[up]);
    let others = fall.iter().zip(own).zip(rising);
    for (at, (wish, ((fall, &second), &between))) in wishes.iter().zip(others).enumerate() {
        let gap = highest - wish;
        let gain = gap * gap.abs() / curvature(first, second, between) - fall;
        best = best.max(ranked(gain as f32, at as u32));
    }
    best as u32 as usize
}
