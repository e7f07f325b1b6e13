//! One image's way through one stage, and the memory that a thread needs for it.
//!
//! A stage's map is its convolution after pooling, which leaves a quarter of the values to normalise. It is
//! normalised and rectified on its way into the next stage, so the activations are never stored.

use ndarray::ArrayView2;
use rayon::prelude::*;

use crate::convolution::{Band, Bordered};
use crate::kernel::Kernel;
use crate::layout::Stage;
use crate::norm::Norm;
use crate::pooling::pool;

/// What enters a stage.
#[derive(Clone, Copy)]
pub(crate) enum Input<'a> {
    Image(ArrayView2<'a, f32>),
    /// The map of the stage before.
    Map(&'a [f32], &'a Norm),
}

/// One thread's memory for the forward pass of one stage.
pub(crate) struct Forward {
    stage: Stage,
    input: Bordered,
    band: Band,
}

impl Forward {
    pub fn new(stage: Stage) -> Self {
        let Stage { size, channels: [inputs, outputs], .. } = stage;
        let input =
            if stage.is_first() { Bordered::for_image(size) } else { Bordered::new(size, inputs) };
        Self { stage, input, band: Band::new(size, [inputs, outputs]) }
    }

    fn load(&mut self, input: Input) {
        match input {
            Input::Image(image) => self.input.set_image(image),
            Input::Map(map, norm) => {
                for (row, values) in map.chunks_exact(norm.row()).enumerate() {
                    norm.activate(values, self.input.row_mut(row));
                }
            }
        }
    }

    /// The gradient by the values of the stage's kernel, from that by its convolution's `output`.
    pub fn kernel_gradient(&mut self, input: Input, output: &Bordered, gradient: &mut [f32]) {
        self.load(input);
        self.input.kernel_gradient(output, &mut self.band, gradient);
    }

    /// Makes the stage's map. `winners` is as long as the map to note where pooling took each value, or empty.
    pub fn run(&mut self, input: Input, kernel: &Kernel, map: &mut [f32], winners: &mut [u8]) {
        self.load(input);
        let (stage, channels, length) =
            (self.stage, self.stage.channels[1], self.stage.output_row());
        let pitch = (stage.size[1] + 1) * channels;
        let (mut rows, mut winners) =
            (map.chunks_exact_mut(length), winners.chunks_exact_mut(length));
        self.input.convolve(kernel, &mut self.band, |_, band| {
            let taken = band.chunks_exact(if stage.pools() { 2 * pitch } else { pitch });
            for (values, row) in taken.zip(&mut rows) {
                if stage.pools() {
                    pool(
                        values.split_at(pitch).into(),
                        channels,
                        row,
                        winners.next().unwrap_or_default(),
                    );
                } else {
                    row.copy_from_slice(&values[..length]);
                }
            }
        });
    }
}

/// Normalises and rectifies the last map into the order of the dense weights: by channel, row and column.
pub(crate) fn flatten(stage: Stage, map: &[f32], norm: &Norm, spare: &mut [f32], flat: &mut [f32]) {
    for (values, out) in map.chunks_exact(norm.row()).zip(spare.chunks_exact_mut(norm.row())) {
        norm.activate(values, out);
    }
    transpose::transpose(spare, flat, stage.channels[1], stage.output_pixels());
}

/// Does `work` on each item with its number. Each thread takes a run of items, and one of `memories` for them.
pub(crate) fn share_out<T: Send, M: Send>(
    items: &mut [T],
    memories: &mut Vec<M>,
    new_memory: impl FnMut() -> M,
    work: impl Fn(usize, &mut T, &mut M) + Sync,
) {
    let run = items.len().div_ceil(rayon::current_num_threads()).max(1);
    memories.resize_with(memories.len().max(items.len().div_ceil(run)), new_memory);
    items.par_chunks_mut(run).zip(memories).enumerate().for_each(|(task, (items, memory))| {
        for (number, item) in (task * run..).zip(items) {
            work(number, item, memory);
        }
    });
}
