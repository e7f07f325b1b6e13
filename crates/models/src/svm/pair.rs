//! The machine that tells two classes apart.
//!
//! linfa-svm holds the kernel of every pair of rows, so it is given only a working set: the support
//! vectors so far and some rows that violate their margin. When no row does, the solution is that
//! of the whole problem.

use linfa::DatasetBase;
use linfa::traits::Fit;
use ndarray::{Array1, Array2, ArrayView2, Axis};

use super::kernel::{Kernel, as_columns, likeness};
use crate::replicate::Copies;
use crate::{Error, Result, check};

/// By how much a row may fall short of its margin; libsvm's default.
pub(super) const TOLERANCE: f64 = 1e-3;

/// The kernel of this many rows takes 800 MB.
const LARGEST_WORKING_SET: usize = 10_000;
const FIRST_ROWS_PER_CLASS: usize = 8;

/// After this many rounds no row leaves the working set, so the search must end.
const ROUNDS_THAT_DROP: usize = 20;

pub(super) struct Solution {
    /// The row and the signed coefficient of each support vector.
    pub support: Vec<(usize, f64)>,
    pub bias: f64,
    /// The log odds of the first class per unit of decision value.
    pub slope: f64,
}

pub(super) fn solve(
    x: ArrayView2<f64>,
    classes: [&Copies; 2],
    kernel: Kernel,
    c: f64,
) -> Result<Solution> {
    let rows = [&classes[0].rows[..], &classes[1].rows[..]].concat();
    let firsts = classes[0].rows.len();
    let x = x.select(Axis(0), &rows);
    let columns = as_columns(x.view());
    let solver = kernel.solver().pos_neg_weights(c * classes[0].weight, c * classes[1].weight);

    let mut working: Vec<usize> = spread(firsts, FIRST_ROWS_PER_CLASS).collect();
    working.extend(spread(rows.len() - firsts, FIRST_ROWS_PER_CLASS).map(|at| firsts + at));
    for round in 0.. {
        check::require(working.len() <= LARGEST_WORKING_SET, || {
            format!(
                "two classes overlap so much that the SVM needs {} of their rows at once, but can hold {LARGEST_WORKING_SET}; train on fewer rows, or use trees",
                working.len()
            )
        })?;
        let targets: Array1<bool> = working.iter().map(|&at| at < firsts).collect();
        let model = solver
            .fit(&DatasetBase::new(x.select(Axis(0), &working), targets))
            .map_err(Error::linfa)?;
        let support: Vec<(usize, f64)> =
            working.iter().copied().zip(model.alpha).filter(|&(_, alpha)| alpha != 0.0).collect();
        let mut margins = decisions(kernel, &x, &columns, &support, -model.rho);
        margins[firsts..].iter_mut().for_each(|margin| *margin = -*margin);
        check::require(check::all_finite(&margins), || {
            "the kernel overflows; scale the features first".into()
        })?;
        match next_working_set(&working, &support, &margins, round < ROUNDS_THAT_DROP) {
            Some(next) => working = next,
            None => {
                let (first, second) = margins.split_at(firsts);
                let slope = super::probability::slope([
                    (first, classes[0].weight),
                    (second, classes[1].weight),
                ]);
                let support = support.into_iter().map(|(at, alpha)| (rows[at], alpha)).collect();
                return Ok(Solution { support, bias: -model.rho, slope });
            }
        }
    }
    unreachable!("the rounds have no end")
}

/// At most `wanted` evenly spaced positions below `count`.
fn spread(count: usize, wanted: usize) -> impl Iterator<Item = usize> {
    let taken = wanted.min(count);
    (0..taken).map(move |step| step * count / taken)
}

fn decisions(
    kernel: Kernel,
    x: &Array2<f64>,
    columns: &Array2<f64>,
    support: &[(usize, f64)],
    bias: f64,
) -> Vec<f64> {
    let (mut decisions, mut values) = (vec![bias; x.nrows()], vec![0.0; x.nrows()]);
    for &(row, alpha) in support {
        likeness(kernel, x.row(row), columns, &mut values);
        decisions.iter_mut().zip(&values).for_each(|(decision, value)| *decision += alpha * value);
    }
    decisions
}

/// `None` if no row outside the working set violates its margin.
fn next_working_set(
    working: &[usize],
    support: &[(usize, f64)],
    margins: &[f64],
    may_drop: bool,
) -> Option<Vec<usize>> {
    let mut member = vec![false; margins.len()];
    working.iter().for_each(|&row| member[row] = true);
    let violators: Vec<usize> =
        (0..margins.len()).filter(|&row| !member[row] && margins[row] < 1.0 - TOLERANCE).collect();
    if violators.is_empty() {
        return None;
    }
    // A fair sample of the violators steers better than the worst, which are mostly outliers.
    let free = LARGEST_WORKING_SET.saturating_sub(3 * support.len() / 2);
    let room = support.len().min(free).max(2 * FIRST_ROWS_PER_CLASS);
    let mut next: Vec<usize> = spread(violators.len(), room).map(|at| violators[at]).collect();
    if may_drop {
        // Rows just outside the margin are the likeliest to violate it next.
        let mut near: Vec<usize> =
            (0..margins.len()).filter(|&row| margins[row] >= 1.0 - TOLERANCE).collect();
        let wanted = FIRST_ROWS_PER_CLASS / 2 + support.len() / 3;
        if near.len() > wanted {
            near.select_nth_unstable_by(wanted, |&a, &b| margins[a].total_cmp(&margins[b]));
            near.truncate(wanted);
        }
        next.extend(near.into_iter().chain(support.iter().map(|&(row, _)| row)));
    } else {
        next.extend(working);
    }
    next.sort_unstable();
    next.dedup();
    Some(next)
}
