//! The machine that tells two classes apart, solved on one working set of rows after another.

use linfa::DatasetBase;
use linfa::traits::Fit;
use ndarray::{Array1, Array2, ArrayView2, Axis};

use super::kernel::{Kernel, Rows, as_columns, likeness};
use super::scout::scout;
use super::working_set::{MOST_ROWS, WorkingSet};
use crate::check::{self, VALUES_PER_TASK};
use crate::error::{Error, Result};
use crate::parallel;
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

/// The rows of two classes, and a solution so far.
struct Problem {
    kernel: Kernel,
    rows: Rows,
    /// The rows below this are of the first class.
    firsts: usize,
    /// The bound on the coefficients of each class.
    bounds: [f64; 2],
    /// Each row's signed coefficient.
    alphas: Vec<f64>,
    /// Each row's decision value without the bias.
    sums: Vec<f64>,
}

pub(super) fn solve(
    x: ArrayView2<f64>,
    classes: [&Copies; 2],
    kernel: Kernel,
    c: f64,
) -> Result<Solution> {
    let rows = [&classes[0].rows[..], &classes[1].rows[..]].concat();
    let (own, firsts) = (Rows::new(x.select(Axis(0), &rows)), classes[0].rows.len());
    let (bounds, zeros) = (classes.map(|class| c * class.weight), vec![0.0; rows.len()]);
    let [alphas, margins] = scout(kernel, &own, firsts, bounds);
    let mut problem =
        Problem { kernel, rows: own, firsts, bounds, alphas: zeros.clone(), sums: zeros };
    let common_bound = (bounds[0] == bounds[1]).then_some(bounds[0]);
    let mut working = WorkingSet::new(&alphas, &margins, firsts, common_bound);
    loop {
        let bias = problem.improve(&working)?;
        let margin = |(row, sum): (usize, &f64)| problem.side(row) * (sum + bias);
        let margins: Vec<f64> = problem.sums.iter().enumerate().map(margin).collect();
        check::require(check::all_finite(&margins), || {
            "the kernel overflows; scale the features first".into()
        })?;
        if !working.advance(&problem.alphas, &margins) {
            let (first, second) = margins.split_at(firsts);
            let slope = super::probability::slope([
                (first, classes[0].weight),
                (second, classes[1].weight),
            ]);
            let support = rows.into_iter().zip(problem.alphas).filter(|&(_, alpha)| alpha != 0.0);
            return Ok(Solution { support: support.collect(), bias, slope });
        }
    }
}

impl Problem {
    fn side(&self, row: usize) -> f64 {
        if row < self.firsts { 1.0 } else { -1.0 }
    }

    /// Solves for the coefficients of the working rows, and returns the bias.
    fn improve(&mut self, working: &WorkingSet) -> Result<f64> {
        let rows = &working.rows;
        check::require(rows.len() <= MOST_ROWS, || {
            format!(
                "two classes overlap so much that the SVM needs {} of their rows at once, but can hold {MOST_ROWS}; train on fewer rows, or use trees",
                rows.len()
            )
        })?;
        let x = self.rows.x.select(Axis(0), rows);
        let (alphas, rho) = if working.held.is_empty() {
            let targets: Array1<bool> = rows.iter().map(|&row| row < self.firsts).collect();
            let solver =
                self.kernel.solver::<bool>().pos_neg_weights(self.bounds[0], self.bounds[1]);
            converged(solver.fit(&DatasetBase::new(x, targets)))?
        } else {
            let targets = self.targets_beside_held(rows, x.view());
            let solver = self.kernel.solver::<f64>().c_svr(self.bounds[0], Some(TUBE));
            converged(solver.fit(&DatasetBase::new(x, targets)))?
        };
        let mut changes = Vec::new();
        for (&row, alpha) in rows.iter().zip(alphas) {
            changes.push((row, alpha - std::mem::replace(&mut self.alphas[row], alpha)));
        }
        changes.retain(|&(_, change)| change != 0.0);
        let per_task = (VALUES_PER_TASK / Rows::PER_BLOCK).div_ceil(changes.len() + 1);
        let tasks =
            self.sums.chunks_mut(per_task * Rows::PER_BLOCK).zip(self.rows.blocks.chunks(per_task));
        parallel::for_each(tasks, |(sums, blocks)| {
            for (sums, block) in sums.chunks_mut(Rows::PER_BLOCK).zip(blocks) {
                add_vectors(self.kernel, &self.rows.x, &changes, block, sums);
            }
        });
        Ok(-rho)
    }

    /// linfa's classifier cannot be told what the held rows add to each decision, but its regression
    /// can. A target that lies a whole tube beyond ±1 only ever pulls one way, just as a label does.
    fn targets_beside_held(&self, rows: &[usize], x: ArrayView2<f64>) -> Array1<f64> {
        let mut held: Vec<f64> = rows.iter().map(|&row| self.sums[row]).collect();
        let undone = rows.iter().map(|&row| (row, -self.alphas[row]));
        let undone: Vec<_> = undone.filter(|&(_, alpha)| alpha != 0.0).collect();
        add_vectors(self.kernel, &self.rows.x, &undone, &as_columns(x), &mut held);
        rows.iter().zip(held).map(|(&row, held)| self.side(row) * (1.0 + TUBE) - held).collect()
    }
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

/// Adds to each of `sums` its column's likeness to some rows of `x`, each times its factor.
fn add_vectors(
    kernel: Kernel,
    x: &Array2<f64>,
    vectors: &[(usize, f64)],
    columns: &Array2<f64>,
    sums: &mut [f64],
) {
    let mut values = vec![0.0; sums.len()];
    for &(row, factor) in vectors {
        likeness(kernel, x.row(row), columns, &mut values);
        sums.iter_mut().zip(&values).for_each(|(sum, value)| *sum += factor * value);
    }
}
