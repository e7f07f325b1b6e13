//! Support vector machines: linfa-svm's binary solver for each pair of classes.
//!
//! For each [`pair`], the [`scout`] guesses the solution of its [`problem`], and the solver is then
//! given one [`working_set`] of rows after another.

mod kernel;
mod pair;
mod probability;
mod problem;
mod scout;
mod working_set;

use ndarray::{Array1, Array2, ArrayView2, Axis};
use serde::{Deserialize, Serialize};

use crate::check::{self, Validate};
use crate::classifier::{Classifier, Learner};
use crate::error::Result;
use crate::math::normalise;
use crate::parallel;
use crate::replicate::{Copies, replicate};
use crate::training::{ClassWeights, Training};
pub use kernel::Kernel;
use kernel::{LANES, add_likeness, as_blocks};

/// New rows that are worth handing to another thread.
const ROWS_PER_TASK: usize = 32;
/// New rows whose decisions are added up side by side, so that no sum waits for the one before it.
const ABREAST: usize = 4;

/// A one-against-one support vector machine. The default is the discharge paper's cubic one.
/// Scale the features first.
///
/// Time grows with the rows times the support vectors. A pair of classes is refused if more than
/// about 7,000 support vectors lie on its margin, or with unequal weights, on or inside it. So
/// is one on which linfa's solver gives up, as it may with unscaled features or a huge C.
///
/// Probabilities come from a sigmoid fitted to each pair's training margins, and so are on the
/// confident side. Class weights are exact; weights that differ within a class are met by repeating
/// rows, to the nearest third of their mean.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SvmParams {
    /// The likeness of two rows.
    pub kernel: Kernel,
    /// The cost of a row inside the margin.
    pub c: f64,
    /// The kernel's γ. `None` is 1 / (features × the variance of all values), as in scikit-learn.
    pub gamma: Option<f64>,
    /// How much each class counts.
    pub class_weights: ClassWeights,
}

impl Default for SvmParams {
    fn default() -> Self {
        Self::cubic()
    }
}

impl SvmParams {
    /// The kernel (γ a·b + 1)³, with C = 1.
    pub fn cubic() -> Self {
        Self { kernel: Kernel::Polynomial { degree: 3, constant: 1.0 }, ..Self::rbf() }
    }

    /// The Gaussian kernel, with C = 1.
    pub fn rbf() -> Self {
        Self { kernel: Kernel::Rbf, c: 1.0, gamma: None, class_weights: ClassWeights::Uniform }
    }

    fn gamma_for(&self, x: ArrayView2<f64>) -> Result<f64> {
        let variance = x.as_standard_layout().var(0.0);
        let gamma = match (self.kernel, self.gamma) {
            (Kernel::Linear, _) => 1.0,
            (_, Some(gamma)) => gamma,
            (_, None) if variance == 0.0 => 1.0,
            (_, None) => 1.0 / (x.ncols() as f64 * variance),
        };
        check::positive("gamma", gamma).map(|()| gamma)
    }
}

/// A fitted support vector machine.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Svm(#[serde(deserialize_with = "check::validated")] Machines);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Machines {
    kernel: Kernel,
    /// √γ, by which the vectors have been multiplied.
    factor: f64,
    vectors: Array2<f64>,
    classes: usize,
    present: Vec<usize>,
    /// In the order of [`pairs`].
    machines: Vec<Machine>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Machine {
    /// The place among the vectors and the signed coefficient of each of its support vectors.
    support: Vec<(usize, f64)>,
    bias: f64,
    slope: f64,
}

fn pairs(classes: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..classes).flat_map(move |first| (first + 1..classes).map(move |second| (first, second)))
}

/// The values times `factor`, in row-major order.
fn scaled(x: ArrayView2<f64>, factor: f64) -> Vec<f64> {
    x.iter().map(|value| value * factor).collect()
}

impl Validate for Machines {
    fn validate(&self) -> Result<()> {
        check::saved_classes(self.classes)?;
        self.kernel.check()?;
        let ordered = self.present.is_sorted_by(|a, b| a < b)
            && self.present.last().is_some_and(|&last| last < self.classes);
        check::intact(ordered, "the machine's classes are out of order")?;
        check::intact(
            self.machines.len() == pairs(self.present.len()).count(),
            "a pair of classes has no machine",
        )?;
        let mut support = self.machines.iter().flat_map(|machine| &machine.support);
        let known =
            self.vectors.ncols() > 0 && support.all(|&(place, _)| place < self.vectors.nrows());
        check::intact(known, "a support vector is missing")
    }
}

impl Learner for SvmParams {
    type Model = Svm;

    fn train(&self, data: &Training, _seed: u64) -> Result<Svm> {
        check::positive("C", self.c)?;
        self.kernel.check()?;
        let data = data.weighted_by(&self.class_weights)?;
        let factor = self.gamma_for(data.x())?.sqrt();
        let (values, features) = (scaled(data.x(), factor), data.x().ncols());
        let x: Vec<&[f64]> = values.chunks(features).collect();
        let (present, rows) = (data.present_classes(), data.rows_by_class());
        let copies: Vec<Copies> =
            present.iter().map(|&class| replicate(&rows[class], data.weights(), 3)).collect();
        let solutions = parallel::try_map(
            Vec::from_iter(pairs(present.len())).into_iter(),
            |(first, second)| {
                pair::solve(&x, [&copies[first], &copies[second]], self.kernel, self.c)
            },
        )?;

        let mut used: Vec<usize> =
            solutions.iter().flat_map(|pair| &pair.support).map(|&(row, _)| row).collect();
        used.sort_unstable();
        used.dedup();
        let machines = solutions.into_iter().map(|pair::Solution { mut support, bias, slope }| {
            support
                .iter_mut()
                .for_each(|(row, _)| *row = used.partition_point(|other| other < row));
            Machine { support, bias, slope }
        });
        Ok(Svm(Machines {
            kernel: self.kernel,
            factor,
            vectors: Array2::from_shape_fn((used.len(), features), |(at, feature)| {
                x[used[at]][feature]
            }),
            classes: data.class_count(),
            present,
            machines: machines.collect(),
        }))
    }
}

impl Svm {
    /// The number of training rows that the model keeps.
    pub fn support_vector_count(&self) -> usize {
        self.0.vectors.nrows()
    }

    /// The decision value of each row for each pair of the classes that were present in training,
    /// in the order (0, 1), (0, 2), … (1, 2), …. It is positive for the first of the pair.
    ///
    /// # Errors
    /// If `x` has the wrong number of columns, or holds NaN, infinity or values that overflow the kernel.
    pub fn decisions(&self, x: ArrayView2<f64>) -> Result<Array2<f64>> {
        check::input(x, self.feature_count())?;
        let Machines { kernel, factor, vectors, machines, .. } = &self.0;
        let mut decisions = vec![0.0; x.nrows() * machines.len()];
        let (features, width) = (x.ncols(), machines.len().max(1));
        let blocks = as_blocks(scaled(vectors.view(), 1.0).chunks(features), features);
        let tasks = x.axis_chunks_iter(Axis(0), ROWS_PER_TASK);
        parallel::for_each(
            tasks.zip(decisions.chunks_mut(ROWS_PER_TASK * width)),
            |(x, decisions)| {
                let (x, length) = (scaled(x, *factor), vectors.nrows().next_multiple_of(LANES));
                let mut values = [(); ABREAST].map(|()| vec![0.0; length]);
                for (x, decisions) in
                    x.chunks(ABREAST * features).zip(decisions.chunks_mut(ABREAST * width))
                {
                    for (row, values) in x.chunks(features).zip(&mut values) {
                        values.fill(0.0);
                        add_likeness(*kernel, &[(row, 1.0)], &blocks, values);
                    }
                    let values = values.each_ref().map(|values| &values[..length]);
                    for (pair, Machine { support, bias, .. }) in machines.iter().enumerate() {
                        let mut sums = [*bias; ABREAST];
                        for &(place, alpha) in support {
                            (0..ABREAST).for_each(|row| sums[row] += alpha * values[row][place]);
                        }
                        decisions
                            .chunks_mut(width)
                            .zip(sums)
                            .for_each(|(row, sum)| row[pair] = sum);
                    }
                }
            },
        );
        let decisions = Array2::from_shape_vec((x.nrows(), machines.len()), decisions);
        check::no_overflow(decisions.expect("one for each row and pair"))
    }
}

impl Classifier for Svm {
    fn class_count(&self) -> usize {
        self.0.classes
    }

    fn feature_count(&self) -> usize {
        self.0.vectors.ncols()
    }

    fn probabilities(&self, x: ArrayView2<f64>) -> Result<Array2<f64>> {
        let Machines { classes, present, machines, .. } = &self.0;
        let mut probabilities = Array2::zeros((x.nrows(), *classes));
        let mut wins = Array2::zeros((present.len(), present.len()));
        let mut shares = Array1::zeros(present.len());
        for (decisions, mut row) in
            self.decisions(x)?.outer_iter().zip(probabilities.outer_iter_mut())
        {
            for (((first, second), machine), decision) in
                pairs(present.len()).zip(machines).zip(decisions)
            {
                let win = probability::sigmoid(machine.slope * decision).clamp(1e-7, 1.0 - 1e-7);
                (wins[[first, second]], wins[[second, first]]) = (win, 1.0 - win);
            }
            probability::couple(&wins, shares.view_mut());
            present.iter().zip(&shares).for_each(|(&class, &share)| row[class] = share);
        }
        normalise(probabilities)
    }
}
