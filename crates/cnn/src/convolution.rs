//! A 3×3 convolution as matrix products, with no copy of the patches.
//!
//! Maps are stored by row, column and channel, inside a border of zeros. Three neighbouring pixels are
//! then contiguous, so one row of all the patches is a matrix of overlapping windows on the map. The
//! border's column is convolved like any other and ignored, so that many rows make one product.
//!
//! Down the columns, Winograd's algorithm F(4, 3) (Lavin and Gray, 2016) halves the work: six mixtures of
//! six input rows, each convolved with a mixture of the kernel's rows, give four output rows.

use multiversion::multiversion;
use ndarray::{ArrayView2, ArrayViewMut2, aview2, s};
use trafodiag_matrix::{multiply, multiply_add};

use crate::buffer::{Buffer, LINE, matrix, matrix_mut, windows};
use crate::kernel::Kernel;

/// The output rows that come from one set of mixtures.
const TILE: usize = 4;
const MIX_INPUTS: [[f32; 6]; 6] = [
    [4.0, 0.0, -5.0, 0.0, 1.0, 0.0],
    [0.0, -4.0, -4.0, 1.0, 1.0, 0.0],
    [0.0, 4.0, -4.0, -1.0, 1.0, 0.0],
    [0.0, -2.0, -1.0, 2.0, 1.0, 0.0],
    [0.0, 2.0, -1.0, -2.0, 1.0, 0.0],
    [0.0, 4.0, 0.0, -5.0, 0.0, 1.0],
];
const UNMIX_OUTPUTS: [[f32; 6]; TILE] = [
    [1.0, 1.0, 1.0, 1.0, 1.0, 0.0],
    [0.0, 1.0, -1.0, 2.0, -2.0, 0.0],
    [0.0, 1.0, 1.0, 4.0, 4.0, 0.0],
    [0.0, 1.0, -1.0, 8.0, -8.0, 1.0],
];
/// About so many pixels are convolved at a time, so that all their numbers stay in the cache.
const BAND_PIXELS: usize = 512;

fn band_rows(size: [usize; 2]) -> usize {
    (BAND_PIXELS / size[1]).clamp(1, size[0]).next_multiple_of(TILE)
}

/// The six mixtures of one band. Each holds one row for each tile.
struct Mixtures {
    values: Buffer,
    /// The numbers in a row, and in a whole mixture.
    row: usize,
    length: usize,
}

impl Mixtures {
    fn new(size: [usize; 2], channels: usize) -> Self {
        let row = (size[1] + 1) * channels;
        let length = (band_rows(size) / TILE * row + channels).next_multiple_of(LINE);
        Self { values: Buffer::zeros(6 * length), row, length }
    }

    fn get(&mut self, mixture: usize) -> &mut [f32] {
        &mut self.values[mixture * self.length..][..self.length]
    }

    fn tile(&mut self, tile: usize) -> ArrayViewMut2<'_, f32> {
        let columns = tile * self.row..(tile + 1) * self.row;
        matrix_mut(&mut self.values, [6, self.length]).slice_move(s![.., columns])
    }

    /// Mixes the rows that `map` begins with, by the `shares` of each in each mixture.
    fn mix(&mut self, shares: ArrayView2<f32>, map: &[f32], tiles: usize) {
        for tile in 0..tiles {
            let rows = matrix(&map[tile * TILE * self.row..], [shares.ncols(), self.row]);
            multiply(shares, rows, self.tile(tile));
        }
    }
}

/// The working memory of a convolution.
pub(crate) struct Band {
    inputs: Mixtures,
    outputs: Mixtures,
    rows: Buffer,
}

impl Band {
    pub fn new(size: [usize; 2], channels: [usize; 2]) -> Self {
        let [inputs, outputs] = channels.map(|channels| Mixtures::new(size, channels));
        Self { rows: Buffer::zeros(band_rows(size) * outputs.row), inputs, outputs }
    }
}

/// A map inside a border of zeros. One column of zeros serves the end of a row and the start of the next.
pub(crate) struct Bordered {
    values: Buffer,
    size: [usize; 2],
    channels: usize,
    is_image: bool,
}

impl Bordered {
    pub fn new(size: [usize; 2], channels: usize) -> Self {
        let pixels = (size[0].next_multiple_of(TILE) + 2) * (size[1] + 1) + 2;
        Self { values: Buffer::zeros(pixels * channels), size, channels, is_image: false }
    }

    /// With one channel, windows of three numbers are too short for a fast product. So each pixel holds the
    /// values above it, at it and below it as three channels, and one window is a whole patch.
    pub fn for_image(size: [usize; 2]) -> Self {
        Self { is_image: true, ..Self::new(size, 3) }
    }

    pub fn set_image(&mut self, image: ArrayView2<f32>) {
        let image = image.as_standard_layout();
        let [rows, columns] = self.size;
        let (pixels, zeros) = (image.as_slice().unwrap_or_default(), vec![0.0; columns]);
        let line =
            |row: usize| if row < rows { &pixels[row * columns..][..columns] } else { &zeros };
        for row in 0..rows {
            let start = self.start(row) + 3;
            let lines = [row.wrapping_sub(1), row, row + 1].map(line);
            interleave(lines, self.values[start..].as_chunks_mut().0);
        }
    }

    /// Where a row starts, counting the border's.
    fn start(&self, row: usize) -> usize {
        row * (self.size[1] + 1) * self.channels
    }

    /// One row without its border.
    pub fn row_mut(&mut self, row: usize) -> &mut [f32] {
        let start = self.start(row + 1) + self.channels;
        &mut self.values[start..][..self.size[1] * self.channels]
    }

    /// The first row and the number of rows of each band.
    fn bands(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let (rows, band) = (self.size[0], band_rows(self.size));
        (0..rows).step_by(band).map(move |first| (first, band.min(rows - first)))
    }

    /// The window of three pixels around each pixel of the `rows` rows that `values` begins with.
    fn windows<'a>(&self, values: &'a [f32], rows: usize) -> ArrayView2<'a, f32> {
        windows(values, [rows * (self.size[1] + 1) - 1, 3 * self.channels], self.channels)
    }

    /// Convolves band by band, and gives `take` the first row, which is even, and the rows of each.
    /// Each of those rows ends in one pixel that means nothing.
    pub fn convolve(&self, kernel: &Kernel, band: &mut Band, mut take: impl FnMut(usize, &[f32])) {
        let apply = |windows: ArrayView2<f32>, row: usize, out: &mut [f32]| {
            let weights = kernel.row(row, windows.ncols());
            multiply(windows, weights, matrix_mut(out, [windows.nrows(), weights.ncols()]));
        };
        for (first, rows) in self.bands() {
            let (map, tiles, length) =
                (&self.values[self.start(first)..], rows.div_ceil(TILE), band.outputs.row);
            if self.is_image {
                apply(self.windows(map, rows), 0, &mut band.rows);
            } else {
                band.inputs.mix(aview2(&MIX_INPUTS), map, tiles);
                for mixture in 0..6 {
                    apply(
                        self.windows(band.inputs.get(mixture), tiles),
                        mixture,
                        band.outputs.get(mixture),
                    );
                }
                for (tile, out) in band.rows.chunks_exact_mut(TILE * length).take(tiles).enumerate()
                {
                    let mixtures = band.outputs.tile(tile);
                    multiply(
                        aview2(&UNMIX_OUTPUTS),
                        mixtures.view(),
                        matrix_mut(out, [TILE, length]),
                    );
                }
            }
            take(first, &band.rows[..rows * length]);
        }
    }

    /// The gradient by the values of a forward [`Kernel`], from that by the convolution's `output`.
    pub fn kernel_gradient(&self, output: &Bordered, band: &mut Band, gradient: &mut [f32]) {
        let shape = [3 * self.channels, output.channels];
        for (first, rows) in self.bands() {
            let mut add = |windows: ArrayView2<f32>, row: usize, by_output: &[f32]| {
                let product = if first == 0 { multiply } else { multiply_add };
                let out = matrix_mut(&mut gradient[row * shape[0] * shape[1]..], shape);
                product(windows.t(), matrix(by_output, [windows.nrows(), shape[1]]), out);
            };
            let (map, tiles) = (&self.values[self.start(first)..], rows.div_ceil(TILE));
            let by_output = &output.values[output.start(first + 1) + output.channels..];
            if self.is_image {
                add(self.windows(map, rows), 0, by_output);
            } else {
                band.inputs.mix(aview2(&MIX_INPUTS), map, tiles);
                band.outputs.mix(aview2(&UNMIX_OUTPUTS).t(), by_output, tiles);
                for mixture in 0..6 {
                    add(
                        self.windows(band.inputs.get(mixture), tiles),
                        mixture,
                        band.outputs.get(mixture),
                    );
                }
            }
        }
    }
}

#[multiversion(targets = "simd")]
fn interleave(lines: [&[f32]; 3], pixels: &mut [[f32; 3]]) {
    for (((pixel, &above), &at), &below) in
        pixels.iter_mut().zip(lines[0]).zip(lines[1]).zip(lines[2])
    {
        *pixel = [above, at, below];
    }
}
