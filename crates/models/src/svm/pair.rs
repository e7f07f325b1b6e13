//! The machine that tells two classes apart, solved on one working set of rows after another.

use linfa::DatasetBase;
use linfa::traits::Fit;
use ndarray::{Array1, Array2};

use super::kernel::{Kernel, LANES, add_likeness};
use super::probability;
use super::problem::Problem;
use super::scout::scout;
use super::working_set::{MOST_ROWS, WorkingSet};
use crate::check;
use crate::error::{Error, Result};
use crate::replicate::Copies;

/// Wider than any margin, yet narrow enough that targets keep their precision beside it.
const TUBE: f64 = 1e9;

pub(super) struct Solution {
    /// The row and the signed coefficient of each support vector.
    pub support: Vec<(usize, f64)>,
    pub bias: f64,
    /// The log odds of the first class per unit of decision value.
    pub slope: f64,
}

/// `x` has the rows of all the classes.
pub(super) fn solve(
    x: &[&[f64]],
    classes: [&Copies; 2],
    kernel: Kernel,
    c: f64,
) -> Result<Solution> {
    let (rows, firsts) =
        ([&classes[0].rows[..], &classes[1].rows[..]].concat(), classes[0].rows.len());
    let bounds = classes.map(|class| c * class.weight);
    let mut problem =
        Problem::new(kernel, rows.iter().map(|&row| x[row]).collect(), firsts, bounds);
    let [alphas, margins] = scout(&problem);
    let common_bound = (bounds[0] == bounds[1]).then_some(bounds[0]);
    let mut working = WorkingSet::new(&alphas, &margins, firsts, common_bound);
    loop {
        let (alphas, rho) = solve_working_set(&problem, &working)?;
        let margins = problem.update(&working.rows, &alphas, -rho)?;
        if !working.advance(&problem.alphas, &margins) {
            let (first, second) = margins.split_at(firsts);
            let slope =
                probability::slope([(first, classes[0].weight), (second, classes[1].weight)]);
            let support = rows.into_iter().zip(problem.alphas).filter(|&(_, alpha)| alpha != 0.0);
            return Ok(Solution { support: support.collect(), bias: -rho, slope });
        }
    }
}

/// The coefficients of the working rows and the offset, from linfa's solver.
fn solve_working_set(problem: &Problem, working: &WorkingSet) -> Result<(Vec<f64>, f64)> {
    let (Problem { kernel, bounds, .. }, rows) = (problem, &working.rows);
    check::require(rows.len() <= MOST_ROWS, || {
        format!(
            "two classes overlap so much that the SVM needs {} of their rows at once, but can hold {MOST_ROWS}; train on fewer rows, or use trees",
            rows.len()
        )
    })?;
    let shape = (rows.len(), problem.rows[0].len());
    let x = Array2::from_shape_fn(shape, |(at, feature)| problem.rows[rows[at]][feature]);
    if working.held.is_empty() {
        let targets: Array1<bool> = rows.iter().map(|&row| row < problem.firsts).collect();
        let solver = kernel.solver::<bool>().pos_neg_weights(bounds[0], bounds[1]);
        converged(solver.fit(&DatasetBase::new(x, targets)))
    } else {
        let solver = kernel.solver::<f64>().c_svr(bounds[0], Some(TUBE));
        converged(solver.fit(&DatasetBase::new(x, targets_beside_held(problem, rows))))
    }
}

/// linfa's classifier cannot be told what the held rows add to each decision, but its regression
/// can. A target that lies a whole tube beyond ±1 only ever pulls one way, just as a label does.
fn targets_beside_held(problem: &Problem, rows: &[usize]) -> Array1<f64> {
    let mut held: Vec<f64> = rows.iter().map(|&row| problem.sums[row]).collect();
    held.resize(rows.len().next_multiple_of(LANES), 0.0);
    let undone = rows.iter().map(|&row| (problem.rows[row], -problem.alphas[row]));
    let undone: Vec<_> = undone.filter(|&(_, alpha)| alpha != 0.0).collect();
    add_likeness(problem.kernel, &undone, &problem.blocks_of(rows), &mut held);
    rows.iter().zip(held).map(|(&row, held)| problem.side(row) * (1.0 + TUBE) - held).collect()
}

/// The coefficients and the offset of a solution. linfa gives `Ok` when its steps run out too, and
/// only its description of the model tells the two apart.
fn converged<T>(outcome: linfa_svm::Result<linfa_svm::Svm<f64, T>>) -> Result<(Vec<f64>, f64)> {
    let model = outcome.map_err(Error::linfa)?;
    check::require(model.to_string().starts_with("Exited after"), || {
        "the SVM's solver gave up before it reached the optimum; scale the features first, or lower C".into()
    })?;
    Ok((model.alpha, model.rho))
}
