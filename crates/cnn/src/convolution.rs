//! A 3×3 convolution as matrix products, with no copy of the patches.
//!
//! Maps are stored by row, column and channel, inside a border of zeros. Three neighbouring pixels are
//! then contiguous, so one row of all the patches is a matrix of overlapping windows on the map. The
//! border's column is convolved like any other and ignored, so that many rows make one product.

use ndarray::{ArrayView2, ArrayViewMut2};
use trafodiag_matrix::{multiply, multiply_add};

use crate::buffer::{Buffer, matrix, matrix_mut, windows};

/// About so many pixels make one product, whose result stays in the nearest cache.
const BAND_PIXELS: usize = 256;

/// A map inside a border of zeros. One column of zeros serves the end of a row and the start of the next.
pub(crate) struct Bordered {
    values: Buffer,
    size: [usize; 2],
    channels: usize,
    /// The rows of the kernel that are left to take: 3, or 1 if each pixel holds its whole column of three.
    kernel_rows: usize,
}

impl Bordered {
    pub fn new(size: [usize; 2], channels: usize) -> Self {
        let pixels = (size[0] + 2) * (size[1] + 1) + 2;
        Self { values: Buffer::zeros(pixels * channels), size, channels, kernel_rows: 3 }
    }

    /// For an image of one channel, whose windows of three numbers would be too short for a fast product.
    pub fn for_image(size: [usize; 2]) -> Self {
        Self { kernel_rows: 1, ..Self::new(size, 3) }
    }

    /// Gives each pixel the values above it, at it and below it as its three channels.
    pub fn set_image(&mut self, image: ArrayView2<f32>) {
        let image = image.as_standard_layout();
        let [rows, columns] = self.size;
        let (pixels, zeros) = (image.as_slice().unwrap_or_default(), vec![0.0; columns]);
        let line =
            |row: usize| if row < rows { &pixels[row * columns..][..columns] } else { &zeros };
        for row in 0..rows {
            let start = 3 * (row * self.pitch() + 1);
            let lines = [row.wrapping_sub(1), row, row + 1].map(line);
            interleave(lines, self.values[start..].as_chunks_mut().0);
        }
    }

    fn pitch(&self) -> usize {
        self.size[1] + 1
    }

    /// One row without its border.
    pub fn row_mut(&mut self, row: usize) -> &mut [f32] {
        let start = ((row + 1) * self.pitch() + 1) * self.channels;
        &mut self.values[start..][..self.size[1] * self.channels]
    }

    /// The first row and the number of rows of each band. Bands start on even rows, for pooling.
    fn bands(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let (rows, band) = (self.size[0], band_rows(self.size));
        (0..rows).step_by(band).map(move |first| (first, band.min(rows - first)))
    }

    /// One row of the patches of all the pixels of `rows` rows.
    fn patches(&self, first: usize, rows: usize) -> ArrayView2<'_, f32> {
        let values = &self.values[first * self.pitch() * self.channels..];
        windows(values, [rows * self.pitch() - 1, 3 * self.channels], self.channels)
    }

    /// Convolves band by band, and gives `take` the first row and the rows of each, by column and channel.
    /// Each of those rows ends in one pixel that means nothing.
    pub fn convolve(&self, kernel: &Kernel, band: &mut [f32], mut take: impl FnMut(usize, &[f32])) {
        let shape = [3 * self.channels, kernel.outputs];
        for (first, rows) in self.bands() {
            for (row, weights) in kernel.values.chunks_exact(shape[0] * shape[1]).enumerate() {
                let patches = self.patches(first + row, rows);
                let out = matrix_mut(band, [patches.nrows(), kernel.outputs]);
                product(row > 0, patches, matrix(weights, shape), out);
            }
            take(first, &band[..rows * self.pitch() * kernel.outputs]);
        }
    }

    /// The gradient of the kernel, in the order of [`Kernel::forward`], from that of the output.
    pub fn kernel_gradient(&self, output: &Bordered, gradient: &mut [f32]) {
        let shape = [3 * self.channels, output.channels];
        for (first, rows) in self.bands() {
            let values = &output.values[((first + 1) * self.pitch() + 1) * output.channels..];
            for row in 0..self.kernel_rows {
                let patches = self.patches(first + row, rows);
                let values = matrix(values, [patches.nrows(), output.channels]);
                let out = matrix_mut(&mut gradient[row * shape[0] * shape[1]..], shape);
                product(first > 0, patches.t(), values, out);
            }
        }
    }
}

fn product(add: bool, a: ArrayView2<f32>, b: ArrayView2<f32>, out: ArrayViewMut2<f32>) {
    if add { multiply_add(a, b, out) } else { multiply(a, b, out) }
}

#[multiversion::multiversion(targets = "simd")]
fn interleave(lines: [&[f32]; 3], pixels: &mut [[f32; 3]]) {
    for (((pixel, &above), &at), &below) in
        pixels.iter_mut().zip(lines[0]).zip(lines[1]).zip(lines[2])
    {
        *pixel = [above, at, below];
    }
}

fn band_rows(size: [usize; 2]) -> usize {
    (BAND_PIXELS / size[1]).max(1).next_multiple_of(2)
}

/// Room for one band of a convolution's output.
pub(crate) fn band(size: [usize; 2], channels: usize) -> Buffer {
    Buffer::zeros(band_rows(size) * (size[1] + 1) * channels)
}

/// A kernel by row, column, input and output. Saved kernels go by output, input, row and column.
pub(crate) struct Kernel {
    values: Buffer,
    outputs: usize,
}

impl Kernel {
    /// `of_image` is for a map made by [`Bordered::for_image`].
    pub fn forward(saved: &[f32], channels: [usize; 2], of_image: bool) -> Self {
        let mut values = Buffer::zeros(saved.len());
        for (place, &weight) in forward_places(channels, of_image).zip(saved) {
            values[place] = weight;
        }
        Self { values, outputs: channels[1] }
    }

    /// The kernel that carries a gradient back: turned half round, with inputs and outputs exchanged.
    pub fn backward(saved: &[f32], [inputs, outputs]: [usize; 2]) -> Self {
        let mut values = Buffer::zeros(saved.len());
        for (pair, taps) in saved.chunks_exact(9).enumerate() {
            for (tap, &weight) in taps.iter().rev().enumerate() {
                values[tap * outputs * inputs + pair] = weight;
            }
        }
        Self { values, outputs: inputs }
    }
}

/// Where each saved weight lies in a forward kernel.
pub(crate) fn forward_places(
    [inputs, outputs]: [usize; 2],
    of_image: bool,
) -> impl Iterator<Item = usize> {
    let taps = if of_image { [0, 3, 6, 1, 4, 7, 2, 5, 8] } else { [0, 1, 2, 3, 4, 5, 6, 7, 8] };
    (0..outputs).flat_map(move |output| {
        (0..inputs).flat_map(move |input| taps.map(|tap| (tap * inputs + input) * outputs + output))
    })
}
