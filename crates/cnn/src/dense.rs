//! The three dense layers and the softmax.
//!
//! The first layer holds nearly all the weights, far more than a cache does. So each pass goes through them
//! once, piece by piece, and their gradient is never stored whole.

use ndarray::{Array2, ArrayView1, ArrayView2, ArrayViewMut2, Axis, s};
use rayon::prelude::*;
use trafodiag_matrix::{multiply, multiply_add};

use crate::adam::{Learned, Step};
use crate::buffer::{Buffer, LINE, matrix, matrix_mut};
use crate::error::{Error, Result};

/// With only eight units in the second dense layer, plain rectifiers can all die in the first steps.
const LEAK: f32 = 0.1;
/// The inputs whose weights make one piece.
const PIECE: usize = 96;
/// A forward pass is a sum of at most so many parts. It is fixed, so that threads do not change the rounding.
const PARTS: usize = 16;

/// The input of the first dense layer, one row for each image.
pub(crate) struct Flat {
    values: Buffer,
    shape: [usize; 2],
}

impl Flat {
    pub fn new(length: usize) -> Self {
        Self { values: Buffer::zeros(0), shape: [0, length] }
    }

    /// Rows a power of two apart would all compete for the same places in the cache.
    fn pitch(&self) -> usize {
        self.shape[1].next_multiple_of(2 * LINE) + LINE
    }

    pub fn set_images(&mut self, images: usize) {
        self.shape[0] = images;
        if self.values.len() < images * self.pitch() {
            self.values = Buffer::zeros(images * self.pitch());
        }
    }

    pub fn rows_mut(&mut self) -> impl Iterator<Item = &mut [f32]> {
        let ([images, length], pitch) = (self.shape, self.pitch());
        self.values.chunks_mut(pitch).take(images).map(move |row| &mut row[..length])
    }

    pub fn view(&self) -> ArrayView2<'_, f32> {
        matrix(&self.values, [self.shape[0], self.pitch()]).slice_move(s![.., ..self.shape[1]])
    }

    pub fn view_mut(&mut self) -> ArrayViewMut2<'_, f32> {
        let shape = [self.shape[0], self.pitch()];
        matrix_mut(&mut self.values, shape).slice_move(s![.., ..self.shape[1]])
    }
}

/// What a forward pass through the dense layers leaves.
pub(crate) struct Head {
    /// The outputs of the two hidden layers, each with its slopes by what entered the rectifier.
    hidden: [(Array2<f32>, Array2<f32>); 2],
    /// By image and class.
    pub log_probabilities: Array2<f64>,
}

impl Head {
    /// `arrays` are the weights and biases of the three layers. `keep` multiplies the first one's output.
    pub fn forward(
        flat: ArrayView2<f32>,
        arrays: &[&[f32]],
        keep: Option<Array2<f32>>,
    ) -> Result<Self> {
        let rectified = |values: Array2<f32>, keep: Option<Array2<f32>>| {
            let mut slopes = values.mapv(|value| if value > 0.0 { 1.0 } else { LEAK });
            if let Some(keep) = keep {
                slopes *= &keep;
            }
            (values * &slopes, slopes)
        };
        let first = rectified(forward(flat, arrays[0], arrays[1]), keep);
        let second = rectified(forward(first.0.view(), arrays[2], arrays[3]), None);
        let mut logs = forward(second.0.view(), arrays[4], arrays[5]).mapv(f64::from);
        if !logs.iter().all(|value| value.is_finite()) {
            return Err(Error::Diverged);
        }
        for mut row in logs.rows_mut() {
            row -= row.fold(f64::MIN, |largest, &value| largest.max(value));
            row -= row.fold(0.0, |sum, value| sum + value.exp()).ln();
        }
        Ok(Self { hidden: [first, second], log_probabilities: logs })
    }

    /// Updates the three layers from the `gradient` at the softmax, and replaces `flat` by its own gradient.
    pub fn backward(
        self,
        mut gradient: Array2<f32>,
        flat: ArrayViewMut2<f32>,
        arrays: &mut [Learned],
        step: Step,
    ) {
        for (layer, (mut values, slopes)) in self.hidden.into_iter().enumerate().rev() {
            backward(values.view_mut(), &gradient, &mut arrays[2 * layer + 2..], step);
            gradient = values * slopes;
        }
        backward(flat, &gradient, arrays, step);
    }
}

fn forward(inputs: ArrayView2<f32>, weights: &[f32], bias: &[f32]) -> Array2<f32> {
    let ((images, length), units) = (inputs.dim(), bias.len());
    let weights = matrix(weights, [length, units]);
    let part = length.div_ceil(PARTS).next_multiple_of(4 * PIECE);
    let sum_from = |first: usize| {
        let (mut sum, end) = (Buffer::zeros(images * units), length.min(first + part));
        for start in (first..end).step_by(PIECE) {
            let piece = start..end.min(start + PIECE);
            let (inputs, weights) =
                (inputs.slice(s![.., piece.clone()]), weights.slice(s![piece, ..]));
            multiply_add(inputs, weights, matrix_mut(&mut sum, [images, units]));
        }
        sum
    };
    let parts: Vec<_> = (0..length).into_par_iter().step_by(part).map(sum_from).collect();
    let biases = Array2::zeros((images, units)) + ArrayView1::from(bias);
    parts.iter().fold(biases, |sum, part| sum + matrix(part, [images, units]))
}

/// Updates the weights and the bias that `arrays` begins with, and replaces `inputs` by their gradient.
fn backward(
    mut inputs: ArrayViewMut2<f32>,
    gradient: &Array2<f32>,
    arrays: &mut [Learned],
    step: Step,
) {
    let (images, units) = gradient.dim();
    // With the images along the vectors, the weights are read where they lie and need no transposing.
    let lanes = images.next_multiple_of(LINE);
    let mut by_unit = Buffer::zeros(units * lanes);
    matrix_mut(&mut by_unit, [units, lanes]).slice_mut(s![.., ..images]).assign(&gradient.t());
    let pieces: Vec<_> = inputs.axis_chunks_iter_mut(Axis(1), PIECE).collect();
    arrays[0].pieces(PIECE * units).zip(pieces).for_each_init(
        || [units, lanes].map(|width| Buffer::zeros(PIECE * width)),
        |[of_weights, of_inputs], (piece, mut inputs)| {
            let shape = [inputs.ncols(), units];
            let mut of_inputs = matrix_mut(of_inputs, [shape[0], lanes]);
            multiply(
                matrix(piece.weights, shape),
                matrix(&by_unit, [units, lanes]),
                of_inputs.view_mut(),
            );
            multiply(inputs.t(), gradient.view(), matrix_mut(of_weights, shape));
            piece.update(of_weights, step);
            for (mut row, gradient) in inputs.rows_mut().into_iter().zip(of_inputs.columns()) {
                row.assign(&gradient);
            }
        },
    );
    arrays[1].update(&gradient.sum_axis(Axis(0)).to_vec(), step);
}
