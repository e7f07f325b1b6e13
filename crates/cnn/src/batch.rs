//! A training batch's way through the three stages and back, in memory that is kept from step to step.
//!
//! Normalising by the batch needs every image's map, so all the images finish a stage before any starts the next.

use ndarray::{ArrayView3, Axis};

use crate::adam::{Learned, Step};
use crate::buffer::Buffer;
use crate::convolution::{Band, Bordered};
use crate::dense::Flat;
use crate::kernel::Kernel;
use crate::layout::{Layout, Stage};
use crate::norm::{self, Line, Norm, Sums};
use crate::pooling::unpool;
use crate::stage::{Forward, Input, flatten, share_out};

/// What one image leaves in one stage.
struct Trace {
    map: Buffer,
    winners: Vec<u8>,
    /// The gradient by the normalised map.
    gradient: Buffer,
    kernel_gradient: Buffer,
    /// The sums of the map on the way forward, and of the gradient on the way back.
    sums: Sums,
}

impl Trace {
    fn new(stage: Stage) -> Self {
        let length = stage.output_length();
        Self {
            map: Buffer::zeros(length),
            winners: vec![0; if stage.pools() { length } else { 0 }],
            gradient: Buffer::zeros(length),
            kernel_gradient: Buffer::zeros(Kernel::length(stage)),
            sums: Vec::new(),
        }
    }

    /// Takes one row of the gradient by the stage's rectified output.
    fn receive(&mut self, norm: &Norm, row: usize, gradient: &[f32]) {
        let place = row * norm.row()..(row + 1) * norm.row();
        norm.gate(&self.map[place.clone()], gradient, &mut self.gradient[place]);
    }

    /// Carries the gradient back through the normalisation and the pooling, to the convolution's `output`.
    fn spread(
        &mut self,
        stage: Stage,
        norm: &Norm,
        through_statistics: &Line,
        output: &mut Bordered,
    ) {
        let length = norm.row();
        let rows = self.gradient.chunks_exact_mut(length).zip(self.map.chunks_exact(length));
        for (row, (gradient, map)) in rows.enumerate() {
            norm.carry_back(through_statistics, map, gradient);
            if stage.pools() {
                for half in 0..2 {
                    let out = output.row_mut(2 * row + usize::from(half));
                    unpool(gradient, &self.winners[row * length..], stage.channels[1], half, out);
                }
            } else {
                output.row_mut(row).copy_from_slice(gradient);
            }
        }
    }
}

/// One thread's memory.
struct Memory {
    forward: [Forward; 3],
    /// For each stage, the gradient by the convolution's output, and a band of that by its input.
    backward: [(Bordered, Band); 3],
    /// As long as the last map.
    spare: Buffer,
}

impl Memory {
    fn new(stages: [Stage; 3]) -> Self {
        Self {
            forward: stages.map(Forward::new),
            backward: stages.map(|Stage { size, channels: [inputs, outputs], .. }| {
                (Bordered::new(size, outputs), Band::new(size, [outputs, inputs]))
            }),
            spare: Buffer::zeros(stages[2].output_length()),
        }
    }
}

pub(crate) struct Batch {
    stages: [Stage; 3],
    traces: Vec<[Trace; 3]>,
    memories: Vec<Memory>,
    /// The stages' output after `forward`, which must be replaced by its gradient before `backward`.
    pub flat: Flat,
}

impl Batch {
    pub fn new(layout: &Layout) -> Self {
        let stages = layout.stages();
        let flat = Flat::new(stages[2].output_length());
        Self { stages, traces: Vec::new(), memories: Vec::new(), flat }
    }

    /// `arrays` are each stage's kernel, scale and shift. Returns each one's normalisation, and its mean and variance.
    pub fn forward(
        &mut self,
        arrays: &[&[f32]],
        pixels: ArrayView3<f32>,
    ) -> (Vec<Norm>, Vec<Vec<f32>>) {
        let (stages, images) = (self.stages, pixels.dim().0);
        self.traces.resize_with(self.traces.len().max(images), || stages.map(Trace::new));
        let (traces, new_memory) = (&mut self.traces[..images], || Memory::new(stages));
        let (mut norms, mut statistics) = (Vec::new(), Vec::new());
        for (stage, arrays) in stages.into_iter().zip(arrays.chunks_exact(3)) {
            let kernel = Kernel::forward(arrays[0], stage);
            share_out(traces, &mut self.memories, new_memory, |image, traces, memory| {
                let (before, after) = traces.split_at_mut(stage.number);
                let Trace { map, winners, sums, .. } = &mut after[0];
                let input = input(pixels.view(), image, before, &norms);
                memory.forward[stage.number].run(input, &kernel, map, winners);
                *sums = norm::sums(map, map, stage.output_row(), stage.channels[1]);
            });
            let [mean, variance] =
                norm::statistics(&total(traces, stage), images * stage.output_pixels());
            norms.push(Norm::new([arrays[1], arrays[2], &mean, &variance], stage.output_size()[1]));
            statistics.extend([mean, variance]);
        }
        self.flat.set_images(images);
        let mut rows: Vec<_> = self.flat.rows_mut().collect();
        share_out(&mut rows, &mut self.memories, new_memory, |image, row, memory| {
            flatten(stages[2], &traces[image][2].map, &norms[2], &mut memory.spare, row);
        });
        (norms, statistics)
    }

    /// Updates each stage's kernel, scale and shift.
    pub fn backward(
        &mut self,
        norms: &[Norm],
        pixels: ArrayView3<f32>,
        arrays: &mut [Learned],
        step: Step,
    ) {
        let (stages, images) = (self.stages, pixels.dim().0);
        let (traces, new_memory) = (&mut self.traces[..images], || Memory::new(stages));
        let add_up = |trace: &mut Trace, stage: Stage| {
            trace.sums =
                norm::sums(&trace.gradient, &trace.map, stage.output_row(), stage.channels[1]);
        };
        let (last, flat) = (stages[2], self.flat.rows_mut().collect::<Vec<_>>());
        share_out(
            traces,
            &mut self.memories,
            new_memory,
            |image, [.., trace], Memory { spare, .. }| {
                transpose::transpose(flat[image], spare, last.output_pixels(), last.channels[1]);
                for (row, gradient) in spare.chunks_exact(last.output_row()).enumerate() {
                    trace.receive(&norms[2], row, gradient);
                }
                add_up(trace, last);
            },
        );
        for (stage, arrays) in stages.into_iter().zip(arrays.chunks_exact_mut(3)).rev() {
            let (number, norm) = (stage.number, &norms[stage.number]);
            let ([scales, shifts], through_statistics) =
                norm.gradients(&total(traces, stage), images * stage.output_pixels());
            let kernel = Kernel::backward(&arrays[0].weights, stage);
            share_out(traces, &mut self.memories, new_memory, |image, traces, memory| {
                let ((before, after), (output, band)) =
                    (traces.split_at_mut(number), &mut memory.backward[number]);
                after[0].spread(stage, norm, &through_statistics, output);
                let input = input(pixels.view(), image, before, norms);
                memory.forward[number].kernel_gradient(
                    input,
                    output,
                    &mut after[0].kernel_gradient,
                );
                if let Some(before) = before.last_mut() {
                    let pitch = (stage.size[1] + 1) * stage.channels[0];
                    output.convolve(&kernel, band, |first, band| {
                        for (row, gradient) in (first..).zip(band.chunks_exact(pitch)) {
                            before.receive(&norms[number - 1], row, gradient);
                        }
                    });
                    add_up(before, stages[number - 1]);
                }
            });
            for (array, gradient) in
                arrays.iter_mut().zip([kernel_gradient(traces, stage), scales, shifts])
            {
                array.update(&gradient, step);
            }
        }
    }
}

/// The input of the stage that follows those `before`.
fn input<'a>(
    pixels: ArrayView3<'a, f32>,
    image: usize,
    before: &'a [Trace],
    norms: &'a [Norm],
) -> Input<'a> {
    match before.last() {
        Some(trace) => Input::Map(&trace.map, &norms[before.len() - 1]),
        None => Input::Image(pixels.index_axis_move(Axis(0), image)),
    }
}

fn total(traces: &[[Trace; 3]], stage: Stage) -> Sums {
    norm::total(traces.iter().map(|traces| &traces[stage.number].sums), stage.channels[1])
}

/// The sum over the images, in the order of a saved kernel.
fn kernel_gradient(traces: &[[Trace; 3]], stage: Stage) -> Vec<f32> {
    let mut total = Buffer::zeros(Kernel::length(stage));
    for traces in traces {
        for (total, part) in total.iter_mut().zip(traces[stage.number].kernel_gradient.iter()) {
            *total += part;
        }
    }
    Kernel::saved_gradient(total, stage)
}
