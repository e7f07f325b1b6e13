//! Kernels as the convolution takes them: by row, column, input and output, with their three rows mixed
//! into Winograd's six. Saved kernels go by output, input, row and column.

use ndarray::{ArrayView2, aview2};
use trafodiag_matrix::multiply;

use crate::buffer::{Buffer, matrix, matrix_mut};
use crate::layout::Stage;

const MIX_ROWS: [[f32; 3]; 6] = [
    [1.0 / 4.0, 0.0, 0.0],
    [-1.0 / 6.0, -1.0 / 6.0, -1.0 / 6.0],
    [-1.0 / 6.0, 1.0 / 6.0, -1.0 / 6.0],
    [1.0 / 24.0, 1.0 / 12.0, 1.0 / 6.0],
    [1.0 / 24.0, -1.0 / 12.0, 1.0 / 6.0],
    [0.0, 0.0, 1.0],
];

pub(crate) struct Kernel {
    values: Buffer,
    outputs: usize,
}

impl Kernel {
    /// The first stage's kernel is one row of nine, and is not mixed.
    pub fn forward(saved: &[f32], stage: Stage) -> Self {
        let mut values = Buffer::zeros(saved.len());
        for (place, &weight) in forward_places(stage).zip(saved) {
            values[place] = weight;
        }
        let values = if stage.is_first() { values } else { mixed(aview2(&MIX_ROWS), &values) };
        Self { values, outputs: stage.channels[1] }
    }

    /// The kernel that carries a gradient back: turned half round, with inputs and outputs exchanged.
    pub fn backward(saved: &[f32], stage: Stage) -> Self {
        let ([inputs, outputs], mut values) = (stage.channels, Buffer::zeros(saved.len()));
        for (pair, taps) in saved.chunks_exact(9).enumerate() {
            for (tap, &weight) in taps.iter().rev().enumerate() {
                values[tap * outputs * inputs + pair] = weight;
            }
        }
        Self { values: mixed(aview2(&MIX_ROWS), &values), outputs: inputs }
    }

    /// The weights of one row, by place in a `window` and output.
    pub fn row(&self, row: usize, window: usize) -> ArrayView2<'_, f32> {
        matrix(&self.values[row * window * self.outputs..], [window, self.outputs])
    }

    /// The number of values of a stage's forward kernel.
    pub fn length(stage: Stage) -> usize {
        stage.channels[0] * stage.channels[1] * if stage.is_first() { 9 } else { 18 }
    }

    /// The gradient by a saved kernel, from that by the values of the forward one.
    pub fn saved_gradient(gradient: Buffer, stage: Stage) -> Vec<f32> {
        let gradient =
            if stage.is_first() { gradient } else { mixed(aview2(&MIX_ROWS).t(), &gradient) };
        forward_places(stage).map(|place| gradient[place]).collect()
    }
}

fn mixed(shares: ArrayView2<f32>, rows: &[f32]) -> Buffer {
    let ((to, from), length) = (shares.dim(), rows.len() / shares.ncols());
    let mut mixed = Buffer::zeros(to * length);
    multiply(shares, matrix(rows, [from, length]), matrix_mut(&mut mixed, [to, length]));
    mixed
}

/// Where each saved weight lies in a forward kernel before it is mixed.
fn forward_places(stage: Stage) -> impl Iterator<Item = usize> {
    let [inputs, outputs] = stage.channels;
    let taps =
        if stage.is_first() { [0, 3, 6, 1, 4, 7, 2, 5, 8] } else { [0, 1, 2, 3, 4, 5, 6, 7, 8] };
    (0..outputs).flat_map(move |output| {
        (0..inputs).flat_map(move |input| taps.map(|tap| (tap * inputs + input) * outputs + output))
    })
}
