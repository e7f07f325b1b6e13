//! The forward pass of a trained network. Each image goes through all three stages while it is in the cache.

use ndarray::{Array2, ArrayView3, Axis};

use crate::buffer::Buffer;
use crate::dense::{Flat, Head};
use crate::error::Result;
use crate::kernel::Kernel;
use crate::layout::Layout;
use crate::norm::Norm;
use crate::stage::{Forward, Input, flatten, share_out};

/// The images that share one reading of the dense weights. It bounds the memory of a prediction.
const BATCH: usize = 48;

/// By image and class. The arrays are in the order of [`Layout::parameters`] and [`Layout::statistics`].
pub(crate) fn log_probabilities(
    layout: &Layout,
    parameters: &[&[f32]],
    statistics: &[&[f32]],
    pixels: ArrayView3<f32>,
) -> Result<Array2<f64>> {
    let stages = layout.stages();
    let kernels = stages.map(|stage| Kernel::forward(parameters[3 * stage.number], stage));
    let norms = stages.map(|stage| {
        let (learned, measured) =
            (&parameters[3 * stage.number..], &statistics[2 * stage.number..]);
        Norm::new([learned[1], learned[2], measured[0], measured[1]], stage.output_size()[1])
    });
    let new_memory = || {
        let maps = [0, 1, 2, 2].map(|number| Buffer::zeros(stages[number].output_length()));
        (stages.map(Forward::new), maps)
    };
    let (mut flat, mut memories) = (Flat::new(stages[2].output_length()), Vec::new());
    let mut logs = Array2::zeros((pixels.dim().0, layout.classes));
    let batches =
        pixels.axis_chunks_iter(Axis(0), BATCH).zip(logs.axis_chunks_iter_mut(Axis(0), BATCH));
    for (images, mut logs) in batches {
        flat.set_images(images.dim().0);
        let mut rows: Vec<_> = flat.rows_mut().collect();
        share_out(&mut rows, &mut memories, new_memory, |image, row, (passes, maps)| {
            let [first, second, third, spare] = maps;
            passes[0].run(
                Input::Image(images.index_axis(Axis(0), image)),
                &kernels[0],
                first,
                &mut [],
            );
            passes[1].run(Input::Map(first, &norms[0]), &kernels[1], second, &mut []);
            passes[2].run(Input::Map(second, &norms[1]), &kernels[2], third, &mut []);
            flatten(stages[2], third, &norms[2], spare, row);
        });
        logs.assign(&Head::forward(flat.view(), &parameters[9..], None)?.log_probabilities);
    }
    Ok(logs)
}
