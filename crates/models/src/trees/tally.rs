//! The rows of one node, and the weight of each class that every cut of a feature sends left.

use std::ops::Range;

use super::binned::{BINS, Column};
use crate::lanes::{Aligned, keep_lanes, whole};

/// Cuts that are scored together.
pub(super) const LANES: usize = 16;
/// Up to so many cuts, comparing every row with each of them is quicker than a histogram.
const FEW: usize = 64;

/// A number for each cut.
pub(super) type ByCut<T> = Aligned<T, BINS>;

impl<T> ByCut<T> {
    #[inline(always)]
    pub fn block(&self, block: usize) -> &[T; LANES] {
        &self.0.as_chunks().0[block]
    }
}

/// A histogram holds each bin at the place that has its two hexadecimal digits exchanged. Neighbouring
/// bins then lie in the same lane of successive vectors, so that running sums are sums of vectors.
#[inline(always)]
fn place(bin: u8) -> u8 {
    bin.rotate_left(4)
}

#[derive(Clone, Copy)]
pub(super) struct Example {
    pub class: u32,
    pub weight: f32,
}

/// Its buffers are kept from node to node.
pub(super) struct Tally {
    /// The weight of each row.
    weights: Vec<f32>,
    /// The current feature's bin in each row, and then the first row's again to fill a vector.
    bins: Vec<u8>,
    rows: usize,
    /// Where the rows of each class in the node end.
    ends: Vec<usize>,
    /// The number of classes in the node.
    pub classes: usize,
    /// The last bin that goes left at each cut, in no order.
    pub cuts: ByCut<u32>,
    /// The blocks of [`LANES`] cuts that are in use.
    pub blocks: usize,
    /// By class in the node: the weight that goes left at each cut.
    pub lefts: Vec<ByCut<f32>>,
    /// By class in the node.
    pub totals: Vec<f32>,
}

impl Tally {
    /// For nodes of at most so many rows and classes.
    pub fn new(rows: usize, classes: usize) -> Self {
        Self {
            weights: vec![0.0; rows],
            bins: vec![0; rows + FEW],
            rows: 0,
            ends: vec![0; classes],
            classes: 0,
            cuts: Aligned([0; BINS]),
            blocks: 0,
            lefts: vec![Aligned([0.0; BINS]); classes],
            totals: vec![0.0; classes],
        }
    }

    /// Takes up a node, in whose `rows` those of one class lie together.
    #[inline(always)]
    pub fn set_node(&mut self, rows: &[u32], examples: &[Example]) {
        let (mut run, mut class, ends) = (0, examples[rows[0] as usize].class, &mut self.ends[..]);
        for (at, (&row, weight)) in rows.iter().zip(&mut self.weights).enumerate() {
            let example = examples[row as usize];
            run += usize::from(example.class != class);
            (class, *weight, ends[run]) = (example.class, example.weight, at + 1);
        }
        (self.rows, self.classes) = (rows.len(), run + 1);
    }

    /// Takes up a feature.
    #[inline(always)]
    pub fn set_feature(&mut self, rows: &[u32], column: &Column) {
        let (all, bins) = (&column.bins[..], &mut self.bins[..rows.len() + FEW]);
        for (&row, bin) in rows.iter().zip(&mut *bins) {
            *bin = all[row as usize];
        }
        bins[rows.len()..].fill(all[rows[0] as usize]);
    }

    /// The first and the last bin that hold a row, counting up from `start` and round from 255 to 0.
    #[inline(always)]
    pub fn ends_from(&self, start: u8) -> [u8; 2] {
        let (mut lowest, mut highest) = ([u8::MAX; FEW], [0; FEW]);
        for bins in self.bins[..self.rows + FEW].as_chunks::<FEW>().0 {
            for lane in 0..FEW {
                lowest[lane] = lowest[lane].min(bins[lane].wrapping_sub(start));
                highest[lane] = highest[lane].max(bins[lane].wrapping_sub(start));
            }
            keep_lanes();
        }
        let lowest = whole(lowest).iter().fold(u8::MAX, |a, &b| a.min(b));
        let highest = whole(highest).iter().fold(0, |a, &b| a.max(b));
        [lowest.wrapping_add(start), highest.wrapping_add(start)]
    }

    /// The cuts that leave at least `rows` on both sides.
    #[inline(always)]
    pub fn cuts_leaving(&self, rows: usize) -> Range<u8> {
        // The highest bin that has at most so many rows below it, found bit by bit.
        let [start, end] = [rows - 1, self.rows - rows].map(|most| {
            (0..8).rev().fold(0, |found, bit| {
                let trial: u8 = found | 1 << bit;
                let below: u32 =
                    self.bins[..self.rows].iter().map(|&bin| u32::from(bin < trial)).sum();
                if below as usize <= most { trial } else { found }
            })
        });
        start..end
    }

    /// Weighs every cut that can part the rows.
    #[inline(always)]
    pub fn weigh_all(&mut self) {
        if self.rows > FEW {
            return self.weigh_by_histogram();
        }
        let bins = self.bins.as_chunks::<FEW>().0[0];
        for (cut, bin) in self.cuts.iter_mut().zip(bins) {
            *cut = bin.into();
        }
        if self.rows > LANES {
            self.weigh_few::<FEW>(self.rows)
        } else {
            self.weigh_few::<LANES>(self.rows)
        }
    }

    #[inline(always)]
    pub fn weigh_one(&mut self, cut: u8) {
        self.cuts.0[..LANES].fill(cut.into());
        self.weigh_few::<LANES>(1);
    }

    #[inline(always)]
    fn weigh_few<const N: usize>(&mut self, count: usize) {
        let (cuts, mut start) = (self.cuts.0.as_chunks::<N>().0[0], 0);
        for (class, &end) in self.ends[..self.classes].iter().enumerate() {
            let (mut lefts, mut total) = ([0.0; N], 0.0);
            for (&bin, &weight) in self.bins[start..end].iter().zip(&self.weights[start..end]) {
                for lane in 0..N {
                    lefts[lane] += if i32::from(bin) <= cuts[lane] as i32 { weight } else { 0.0 };
                }
                total += weight;
            }
            self.lefts[class].0[..N].copy_from_slice(&lefts);
            (self.totals[class], start) = (total, end);
        }
        self.blocks = count.div_ceil(LANES);
    }

    #[inline(always)]
    fn weigh_by_histogram(&mut self) {
        for (at, cut) in self.cuts.0.iter_mut().enumerate() {
            *cut = place(at as u8).into();
        }
        let mut start = 0;
        for (&end, Aligned(histogram)) in self.ends[..self.classes].iter().zip(&mut self.lefts) {
            *histogram = [0.0; BINS];
            for (&bin, weight) in self.bins[start..end].iter().zip(&self.weights[start..end]) {
                histogram[usize::from(place(bin))] += weight;
            }
            start = end;
        }
        for (Aligned(histogram), total) in
            self.lefts[..self.classes].iter_mut().zip(&mut self.totals)
        {
            *total = accumulate(histogram);
        }
        self.blocks = BINS / LANES;
    }
}

/// Turns a histogram into its running sums, and returns the last.
#[inline(always)]
fn accumulate(histogram: &mut [f32; BINS]) -> f32 {
    let (blocks, mut sums) = (histogram.as_chunks_mut::<LANES>().0, [0.0; LANES]);
    for block in blocks.iter_mut() {
        for lane in 0..LANES {
            sums[lane] += block[lane];
        }
        *block = sums;
    }
    let (mut earlier, mut total) = (whole(sums), 0.0);
    for sum in &mut earlier {
        (*sum, total) = (total, total + *sum);
    }
    let earlier = whole(earlier);
    for block in blocks {
        for lane in 0..LANES {
            block[lane] += earlier[lane];
        }
        keep_lanes();
    }
    total
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;
    use crate::random::seeded;

    #[test]
    fn weights_and_ranges_equal_plain_counts_at_every_small_length() {
        let (mut random, mut tally) = (seeded(1), Tally::new(150, 4));
        for length in (2..150).rev() {
            let top = [3, 40, 255][length % 3];
            let bins: Vec<u8> = (0..length).map(|_| random.gen_range(0..=top)).collect();
            let example = |row: usize| Example {
                class: (row * 4 / length) as u32,
                weight: (1 + row % 3) as f32,
            };
            let examples: Vec<Example> = (0..length).map(example).collect();
            let rows: Vec<u32> = (0..length as u32).collect();
            let mut sorted = bins.clone();
            sorted.sort_unstable();
            tally.set_node(&rows, &examples);
            let column = Column { bins: bins.clone(), ranges: Vec::new() };
            tally.set_feature(&rows, &column);
            assert_eq!(tally.ends_from(0), [sorted[0], sorted[length - 1]]);
            for least in 1..=length / 2 {
                assert_eq!(tally.cuts_leaving(least), sorted[least - 1]..sorted[length - least]);
            }
            tally.weigh_all();
            let cuts = &tally.cuts.0[..tally.blocks * LANES];
            assert!(bins.iter().all(|&bin| cuts.contains(&bin.into())));
            for (run, members) in examples.chunk_by(|a, b| a.class == b.class).enumerate() {
                let left_of = |cut: u32| -> f32 {
                    let own = examples.iter().zip(&bins).filter(|&(example, &bin)| {
                        example.class == members[0].class && u32::from(bin) <= cut
                    });
                    own.map(|(example, _)| example.weight).sum()
                };
                assert_eq!(tally.totals[run], left_of(255));
                assert!(
                    cuts.iter().zip(tally.lefts[run].0).all(|(&cut, left)| left == left_of(cut))
                );
            }
        }
    }
}
