//! The sizes of a network, and the arrays that follow from them.

use ndarray::ArrayView3;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, require};

const MAX_SIDE: usize = 4096;
/// Bounds both the weights of one layer and the activations of one image.
const MAX_VALUES: u64 = 1 << 27;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Layout {
    pub size: [usize; 2],
    pub channels: [usize; 3],
    pub dense: [usize; 2],
    pub classes: usize,
}

/// A convolution with its pooling, normalisation and rectifier.
#[derive(Clone, Copy)]
pub(crate) struct Stage {
    /// From 0.
    pub number: usize,
    /// Rows and columns of the input.
    pub size: [usize; 2],
    /// Input and output channels.
    pub channels: [usize; 2],
}

impl Stage {
    pub fn is_first(&self) -> bool {
        self.number == 0
    }

    pub fn pools(&self) -> bool {
        self.number < 2
    }

    /// Rows and columns of the output.
    pub fn output_size(&self) -> [usize; 2] {
        self.size.map(|side| if self.pools() { side / 2 } else { side })
    }

    pub fn output_pixels(&self) -> usize {
        self.output_size().iter().product()
    }

    /// The numbers in a row of the output.
    pub fn output_row(&self) -> usize {
        self.output_size()[1] * self.channels[1]
    }

    pub fn output_length(&self) -> usize {
        self.output_pixels() * self.channels[1]
    }
}

/// How an array starts out.
#[derive(Clone, Copy)]
pub(crate) enum Start {
    Constant(f32),
    Random { fan_in: usize },
}

pub(crate) struct ArraySpec {
    pub name: String,
    pub length: usize,
    pub start: Start,
}

impl Layout {
    pub fn check(&self) -> Result<()> {
        for side in self.size {
            require(
                (4..=MAX_SIDE).contains(&side),
                "an image's side",
                side as f64,
                "4 to 4096 pixels",
            )?;
        }
        for &width in self.channels.iter().chain(&self.dense).chain([&self.classes]) {
            require((1..=MAX_SIDE).contains(&width), "a layer's width", width as f64, "1 to 4096")?;
        }
        let pixels = (self.size[0] * self.size[1]) as u64;
        let activations = pixels * self.channels.into_iter().max().unwrap_or(1) as u64;
        let largest = activations.max(pixels / 16 * (self.channels[2] * self.dense[0]) as u64);
        require(
            largest <= MAX_VALUES,
            "the largest layer's size",
            largest as f64,
            "at most 2^27 values",
        )
    }

    pub fn check_size(&self, pixels: ArrayView3<f32>) -> Result<()> {
        let found = [pixels.dim().1, pixels.dim().2];
        if found == self.size { Ok(()) } else { Err(Error::Size { found, needed: self.size }) }
    }

    pub fn stages(&self) -> [Stage; 3] {
        let [first, second, third] = self.channels;
        let channels = [[1, first], [first, second], [second, third]];
        [0, 1, 2].map(|number| Stage {
            number,
            size: self.size.map(|side| side >> number),
            channels: channels[number],
        })
    }

    /// Inputs and outputs of each dense layer, the output layer last.
    pub fn dense_layers(&self) -> [[usize; 2]; 3] {
        let flat = self.channels[2] * (self.size[0] / 4) * (self.size[1] / 4);
        let [first, second] = self.dense;
        [[flat, first], [first, second], [second, self.classes]]
    }

    /// The learned arrays: kernel, scale and shift of each convolution, then weight and bias of each dense layer.
    pub fn parameters(&self) -> Vec<ArraySpec> {
        let mut arrays = Vec::new();
        for Stage { number: layer, channels: [inputs, outputs], .. } in self.stages() {
            let fan_in = 9 * inputs;
            arrays.push(spec("conv", layer, "kernel", fan_in * outputs, Start::Random { fan_in }));
            arrays.push(spec("norm", layer, "scale", outputs, Start::Constant(1.0)));
            arrays.push(spec("norm", layer, "shift", outputs, Start::Constant(0.0)));
        }
        for (layer, [fan_in, outputs]) in self.dense_layers().into_iter().enumerate() {
            arrays.push(spec("dense", layer, "weight", fan_in * outputs, Start::Random { fan_in }));
            arrays.push(spec("dense", layer, "bias", outputs, Start::Constant(0.0)));
        }
        arrays
    }

    /// The running mean and variance of each batch normalisation.
    pub fn statistics(&self) -> Vec<ArraySpec> {
        let pair = |(layer, channels)| {
            [
                spec("norm", layer, "mean", channels, Start::Constant(0.0)),
                spec("norm", layer, "variance", channels, Start::Constant(1.0)),
            ]
        };
        self.channels.into_iter().enumerate().flat_map(pair).collect()
    }
}

fn spec(kind: &str, layer: usize, part: &str, length: usize, start: Start) -> ArraySpec {
    ArraySpec { name: format!("{kind}{}.{part}", layer + 1), length, start }
}
