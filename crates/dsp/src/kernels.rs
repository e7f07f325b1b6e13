//! Inner loops that several transforms share.

use std::array::from_fn;
use std::hint::black_box;
use std::ops::{Add, Mul};

use multiversion::multiversion;

/// Partial sums that a reduction keeps, so that the compiler may use vectors without reordering.
pub(crate) const LANES: usize = 32;

/// Adds the partial sums.
#[inline(always)]
pub(crate) fn total(lanes: [f32; LANES]) -> f32 {
    let folded =
        |lane: usize| (lanes[lane] + lanes[lane + 8]) + (lanes[lane + 16] + lanes[lane + 24]);
    // If the compiler sees the last additions, it sizes the caller's vectors for them, at two lanes.
    let [a, b, c, d, e, f, g, h] = black_box(from_fn(folded));
    ((a + e) + (b + f)) + ((c + g) + (d + h))
}

/// Σ a·b over two slices of one length.
#[inline(always)]
pub(crate) fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a, a_tail), (b, b_tail)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut lanes = [0.0; LANES];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..LANES {
            lanes[lane] += a[lane] * b[lane];
        }
    }
    a_tail.iter().zip(b_tail).fold(total(lanes), |sum, (a, b)| sum + a * b)
}

/// `output[i] += Σ taps[j]·input[i + j]`. The input must reach as far as that reads.
#[multiversion(targets = "simd")]
pub(crate) fn add_correlation<T>(input: &[T], taps: &[T], output: &mut [T])
where
    T: Copy + Add<Output = T> + Mul<Output = T>,
{
    // The widest block fills eight 256-bit registers.
    let mut done = if size_of::<T>() == 4 {
        add_blocks::<T, 64>(input, taps, output)
    } else {
        add_blocks::<T, 32>(input, taps, output)
    };
    done += add_blocks::<T, 8>(&input[done..], taps, &mut output[done..]);
    add_blocks::<T, 1>(&input[done..], taps, &mut output[done..]);
}

/// Does as many whole blocks of outputs as fit, each held in registers across all taps.
#[inline(always)]
fn add_blocks<T, const WIDTH: usize>(input: &[T], taps: &[T], output: &mut [T]) -> usize
where
    T: Copy + Add<Output = T> + Mul<Output = T>,
{
    let blocks = output.as_chunks_mut::<WIDTH>().0;
    for (index, block) in blocks.iter_mut().enumerate() {
        let mut sums = *block;
        for (&tap, reach) in taps.iter().zip(input[index * WIDTH..].windows(WIDTH)) {
            for lane in 0..WIDTH {
                sums[lane] = sums[lane] + tap * reach[lane];
            }
        }
        *block = sums;
    }
    blocks.len() * WIDTH
}

/// The index that `position` stands for when `len` samples are mirrored for ever: `c b a | a b c | c b a`.
pub(crate) fn mirrored(mut position: isize, len: usize) -> usize {
    let len = len as isize;
    if !(-len..2 * len).contains(&position) {
        position = position.rem_euclid(2 * len);
    }
    position.max(-1 - position).min(2 * len - 1 - position) as usize
}

/// `len` samples from `start`, with zeros where that lies outside the signal. It may start
/// less than `len` before the signal, and is only copied to `padded` if it needs zeros.
pub(crate) fn excerpt<'a>(
    samples: &'a [f32],
    start: isize,
    len: usize,
    padded: &'a mut Vec<f32>,
) -> &'a [f32] {
    let (zeros, start) = ((-start).max(0) as usize, start.max(0) as usize);
    let inside = samples.get(start..samples.len().min(start + len - zeros)).unwrap_or_default();
    if inside.len() == len {
        return inside;
    }
    padded.clear();
    padded.resize(len, 0.0);
    padded[zeros..][..inside.len()].copy_from_slice(inside);
    padded
}
