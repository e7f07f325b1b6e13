use multiversion::multiversion;
use ndarray::{Array2, Array3, ArrayView3, Axis};

use super::{PixelValue, not_finite, require_pixels};
use crate::Result;

const LANES: usize = 4;

/// The picture, indexed `[row, column, channel]`, at another `(height, width)`. Each new pixel is
/// the mean of the area that it covers, so nothing aliases and nothing overshoots.
///
/// # Errors
/// When either size is empty, or the picture is not finite.
pub fn resize<T: PixelValue>(
    picture: ArrayView3<T>,
    (height, width): (usize, usize),
) -> Result<Array3<f32>> {
    let (old_height, old_width, channels) = picture.dim();
    require_pixels(old_height, old_width * channels)?;
    require_pixels(height, width)?;
    let picture = picture.as_standard_layout();
    let samples = picture.as_slice().expect("the layout is standard");
    let stride = old_width * channels;
    let columns: Vec<Vec<_>> =
        (0..width).map(|x| overlaps(x, width, old_width).collect()).collect();

    // Both have room for the lanes past their last channel.
    let (mut resized, mut filled) = (vec![0.0; height * width * channels + LANES], 0);
    let mut band = vec![0.0; stride + LANES];
    for y in 0..height {
        band.fill(0.0);
        for (row, share) in overlaps(y, height, old_height) {
            if !add_share(&mut band, &samples[row * stride..][..stride], share) {
                return Err(not_finite(row));
            }
        }
        for covered in &columns {
            // Up to four channels are summed side by side, so that no sum waits for another.
            for first in (0..channels).step_by(LANES) {
                let mut sums = [0.0; LANES];
                for &(x, share) in covered {
                    let pixel = &band[x * channels + first..][..LANES];
                    sums = std::array::from_fn(|lane| sums[lane] + share * pixel[lane]);
                }
                resized[filled..][..LANES].copy_from_slice(&sums);
                filled += LANES.min(channels - first);
            }
        }
    }
    resized.truncate(filled);
    Ok(Array3::from_shape_vec((height, width, channels), resized).expect("every pixel was filled"))
}

/// The luma of a picture of three channels, 0.299 R + 0.587 G + 0.114 B (ITU-R BT.601), which is
/// the part that JPEG keeps best; the mean of the channels for any other number of them.
pub fn brightness(picture: ArrayView3<f32>) -> Array2<f32> {
    let channels = picture.dim().2;
    if channels != 3 {
        return picture.sum_axis(Axis(2)) / channels.max(1) as f32;
    }
    let channel = |index| picture.index_axis(Axis(2), index);
    ndarray::Zip::from(channel(0))
        .and(channel(1))
        .and(channel(2))
        .map_collect(|red, green, blue| 0.299 * red + 0.587 * green + 0.114 * blue)
}

/// The old pixels under pixel `index` of `new`, each with its share of that pixel.
fn overlaps(index: usize, new: usize, old: usize) -> impl Iterator<Item = (usize, f32)> {
    let (new, old) = (new as u64, old as u64);
    let (start, end) = (index as u64 * old, (index as u64 + 1) * old);
    (start / new..end.div_ceil(new)).map(move |pixel| {
        let overlap = end.min((pixel + 1) * new) - start.max(pixel * new);
        (pixel as usize, overlap as f32 / old as f32)
    })
}

/// Adds `share` of `row` to `band`, and says whether the row was finite.
#[multiversion(targets = "simd")]
fn add_share<T: PixelValue>(band: &mut [f32], row: &[T], share: f32) -> bool {
    let mut finite = true;
    for (sum, &sample) in band.iter_mut().zip(row) {
        let value: f32 = sample.into();
        finite &= value.is_finite();
        *sum += share * value;
    }
    finite
}
