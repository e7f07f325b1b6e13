//! The forward pass, on flat tensors in the order of [`Layout::parameters`] and [`Layout::statistics`].

use burn::tensor::activation::{leaky_relu, log_softmax, relu};
use burn::tensor::module::{batch_norm, batch_norm_train, conv2d, linear, max_pool2d};
use burn::tensor::ops::{ConvOptions, MaxPoolOptions};
use burn::tensor::{Device, Tensor, TensorData};
use ndarray::ArrayView3;

use crate::layout::Layout;
use crate::{Error, Result};

const NORM_EPSILON: f64 = 1e-5;
/// With only eight units in the second dense layer, plain rectifiers can all die in the first steps.
const LEAK: f64 = 0.1;
/// The unpooled maps of more images are so large that each would be fetched anew from the system.
const IMAGES_AT_ONCE: usize = 8;

pub(crate) enum Pass<'a> {
    /// Normalises by the batch, whose statistics are collected, and multiplies the first dense layer by `keep`.
    Training {
        keep: &'a Tensor<2>,
        statistics: &'a mut Vec<Tensor<1>>,
    },
    Inference {
        statistics: &'a [Tensor<1>],
    },
}

/// The logarithm of each class's probability, by image.
pub(crate) fn forward(
    layout: &Layout,
    parameters: &[Tensor<1>],
    images: Tensor<4>,
    mut pass: Pass,
) -> Tensor<2> {
    let (convolutions, dense) = parameters.split_at(9);
    let mut maps = images;
    for (layer, [inputs, outputs]) in layout.convolutions().into_iter().enumerate() {
        let [kernel, scale, shift] = [0, 1, 2].map(|part| convolutions[3 * layer + part].clone());
        let kernel = kernel.reshape([outputs, inputs, 3, 3]);
        let convolve = |maps| {
            let maps =
                conv2d(maps, kernel.clone(), None, ConvOptions::new([1, 1], [1, 1], [1, 1], 1));
            // Pooling first leaves a quarter of the values to normalise and rectify.
            if layer < 2 { max_pool2d(maps, MaxPoolOptions::new([2, 2])) } else { maps }
        };
        maps = Tensor::cat(maps.split(IMAGES_AT_ONCE, 0).into_iter().map(convolve).collect(), 0);
        maps = relu(match &mut pass {
            Pass::Training { statistics, .. } => {
                let normalised = batch_norm_train(maps, scale, shift, NORM_EPSILON);
                statistics
                    .extend([normalised.mean, normalised.variance].map(Tensor::without_autodiff));
                normalised.output
            }
            Pass::Inference { statistics } => {
                let [mean, variance] = [0, 1].map(|part| statistics[2 * layer + part].clone());
                batch_norm(maps, scale, shift, mean, variance, NORM_EPSILON)
            }
        });
    }
    let mut values = maps.flatten::<2>(1, 3);
    for (layer, shape) in layout.dense_layers().into_iter().enumerate() {
        values = linear(
            values,
            dense[2 * layer].clone().reshape(shape),
            Some(dense[2 * layer + 1].clone()),
        );
        if layer < 2 {
            values = leaky_relu(values, LEAK);
        }
        if let (0, Pass::Training { keep, .. }) = (layer, &pass) {
            values = values * Tensor::clone(keep);
        }
    }
    log_softmax(values, 1)
}

pub(crate) fn tensor<const D: usize>(values: Vec<f32>, shape: [usize; D]) -> Tensor<D> {
    from_data(TensorData::new(values, shape))
}

pub(crate) fn from_data<const D: usize>(data: TensorData) -> Tensor<D> {
    Tensor::from_data(data, &Device::flex())
}

pub(crate) fn vector(values: Vec<f32>) -> Tensor<1> {
    let length = values.len();
    tensor(values, [length])
}

pub(crate) fn batch(pixels: ArrayView3<f32>) -> Tensor<4> {
    let (images, rows, columns) = pixels.dim();
    tensor(pixels.iter().copied().collect(), [images, 1, rows, columns])
}

pub(crate) fn values<const D: usize>(tensor: Tensor<D>) -> Result<Vec<f32>> {
    let values = tensor.try_into_vec_as::<f32>().map_err(Error::tensor)?;
    if values.iter().all(|value| value.is_finite()) { Ok(values) } else { Err(Error::Diverged) }
}
