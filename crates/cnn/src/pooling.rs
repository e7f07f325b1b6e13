//! 2×2 max pooling of rows that are stored by column and channel.

use multiversion::multiversion;

use crate::buffer::LINE;

/// Pools two rows into `pooled`. Unless `winners` is empty, it is given the corner of each largest value:
/// 0 to 3 in reading order, and the first of equals.
pub(crate) fn pool(rows: [&[f32]; 2], channels: usize, pooled: &mut [f32], winners: &mut [u8]) {
    if channels.is_multiple_of(LINE) {
        pool_by::<LINE>(rows, channels / LINE, pooled, winners);
    } else {
        pool_by::<1>(rows, channels, pooled, winners);
    }
}

/// Gives each of `gradients` to the corner that won, and zero to the other corner of this `half` of the square.
pub(crate) fn unpool(
    gradients: &[f32],
    winners: &[u8],
    channels: usize,
    half: u8,
    row: &mut [f32],
) {
    if channels.is_multiple_of(LINE) {
        unpool_by::<LINE>(gradients, winners, channels / LINE, half, row);
    } else {
        unpool_by::<1>(gradients, winners, channels, half, row);
    }
}

/// A pixel is `groups` groups of `N` channels. A fixed `N` makes each group one vector.
#[multiversion(targets = "simd")]
fn pool_by<const N: usize>(
    rows: [&[f32]; 2],
    groups: usize,
    pooled: &mut [f32],
    winners: &mut [u8],
) {
    let [upper, lower] = rows.map(|row| row.as_chunks::<N>().0);
    let (pooled, winners) = (pooled.as_chunks_mut::<N>().0, winners.as_chunks_mut::<N>().0);
    for first in (0..pooled.len()).step_by(groups) {
        #[expect(clippy::needless_range_loop, reason = "one index walks four arrays")]
        for at in first..first + groups {
            let (left, right) = (at + first, at + first + groups);
            let corners = [upper[left], upper[right], lower[left], lower[right]];
            let mut largest = [0.0; N];
            for lane in 0..N {
                let larger = |a: f32, b: f32| if b > a { b } else { a };
                let [a, b, c, d] = [0, 1, 2, 3].map(|corner| corners[corner][lane]);
                largest[lane] = larger(larger(a, b), larger(c, d));
            }
            pooled[at] = largest;
            if let Some(winner) = winners.get_mut(at) {
                for lane in 0..N {
                    let lost = |corner: usize| u8::from(corners[corner][lane] < largest[lane]);
                    winner[lane] = lost(0) + (lost(0) & lost(1)) + (lost(0) & lost(1) & lost(2));
                }
            }
        }
    }
}

#[multiversion(targets = "simd")]
fn unpool_by<const N: usize>(
    gradients: &[f32],
    winners: &[u8],
    groups: usize,
    half: u8,
    row: &mut [f32],
) {
    let (gradients, winners) = (gradients.as_chunks::<N>().0, winners.as_chunks::<N>().0);
    let row = row.as_chunks_mut::<N>().0;
    for first in (0..gradients.len()).step_by(groups) {
        for at in first..first + groups {
            let (gradient, winner) = (gradients[at], winners[at]);
            for side in 0..2 {
                let mut share = [0.0; N];
                for lane in 0..N {
                    share[lane] =
                        if winner[lane] == 2 * half + side { gradient[lane] } else { 0.0 };
                }
                row[at + first + usize::from(side) * groups] = share;
            }
        }
    }
}
