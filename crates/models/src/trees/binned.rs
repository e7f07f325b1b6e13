//! Features as one byte per value, so that a split is found from a histogram and not by sorting.

use ndarray::{ArrayView2, Axis};

use super::key::{from_key, key_of};
use crate::parallel;

pub(super) const BINS: usize = 256;

/// One feature of every training row.
pub(super) struct Column {
    /// The bin of each row.
    pub bins: Vec<u8>,
    /// The least and the greatest value in each bin.
    pub ranges: Vec<[f32; 2]>,
}

pub(super) fn bin_columns(x: ArrayView2<f64>) -> Vec<Column> {
    // Reading eight columns together uses all of each cache line of a row-major table.
    let keys = parallel::map(x.axis_chunks_iter(Axis(1), 8), |x| {
        let mut columns = vec![Vec::new(); x.ncols()];
        for rows in x.axis_chunks_iter(Axis(0), 256) {
            for (keys, values) in columns.iter_mut().zip(rows.columns()) {
                keys.extend((0..values.len()).map(|row| key_of(values[row])));
            }
        }
        columns
    });
    parallel::map(Vec::from_iter(keys.into_iter().flatten()).into_iter(), Column::new)
}

impl Column {
    fn new(keys: Vec<u32>) -> Self {
        let keyed = sorted_with_rows(&keys);
        let sorted: Vec<f32> = keyed.iter().map(|entry| from_key((entry >> 32) as u32)).collect();

        let mut column = Self { bins: vec![0; sorted.len()], ranges: Vec::new() };
        let mut start = 0;
        for end in cuts(&sorted).into_iter().chain([sorted.len()]) {
            for &entry in &keyed[start..end] {
                column.bins[entry as u32 as usize] = column.ranges.len() as u8;
            }
            column.ranges.push([sorted[start], sorted[end - 1]]);
            start = end;
        }
        column
    }

    /// The threshold midway between two bins: at or above all of `left`, and below all of `right`.
    pub fn between(&self, left: u8, right: u8) -> f32 {
        let (below, above) =
            (self.ranges[usize::from(left)][1], self.ranges[usize::from(right)][0]);
        let middle = below.midpoint(above);
        if middle < above { middle } else { below }
    }
}

/// Each key above its row number, in rising order. A radix sort repays its tables on long columns.
fn sorted_with_rows(keys: &[u32]) -> Vec<u64> {
    const DIGITS: usize = 1 << 11;
    let mut entries: Vec<u64> =
        keys.iter().enumerate().map(|(row, &key)| u64::from(key) << 32 | row as u64).collect();
    if keys.len() < DIGITS / 4 {
        entries.sort_unstable();
        return entries;
    }
    let digit = |entry: u64, pass: usize| (entry >> (32 + 11 * pass)) as usize % DIGITS;
    let (mut places, mut spare) = ([[0_u32; DIGITS]; 3], vec![0; keys.len()]);
    for &entry in &entries {
        (0..3).for_each(|pass| places[pass][digit(entry, pass)] += 1);
    }
    for (pass, places) in places.iter_mut().enumerate() {
        places.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        for &entry in &entries {
            let place = &mut places[digit(entry, pass)];
            spare[*place as usize] = entry;
            *place += 1;
        }
        std::mem::swap(&mut entries, &mut spare);
    }
    entries
}

/// The positions in `sorted` at which a new bin starts.
fn cuts(sorted: &[f32]) -> Vec<usize> {
    let mut steps = Vec::with_capacity(sorted.len());
    steps.extend((1..sorted.len()).filter(|&at| sorted[at] > sorted[at - 1]));
    if steps.len() < BINS {
        return steps;
    }
    // Cutting each stretch at its widest gap keeps clusters apart, which fixed quantiles would not.
    let widest = |stretch: &[usize]| {
        let gaps = stretch.iter().map(|&at| f64::from(sorted[at] - sorted[at - 1]));
        stretch[crate::classifier::argmax(gaps)]
    };
    let edge = |cut: usize| cut * steps.len() / (BINS - 1);
    (0..BINS - 1).map(|cut| widest(&steps[edge(cut)..edge(cut + 1)])).collect()
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;

    #[test]
    fn the_radix_sort_equals_the_library_sort() {
        let mut random = crate::random::seeded(2);
        for length in [0, 1, 511, 512, 513, 5000] {
            for mask in [u32::MAX, 0x8010_0401, 0] {
                let keys: Vec<u32> = (0..length).map(|_| random.r#gen::<u32>() & mask).collect();
                let mut expected: Vec<u64> =
                    keys.iter().zip(0..).map(|(&key, row)| u64::from(key) << 32 | row).collect();
                expected.sort_unstable();
                assert_eq!(sorted_with_rows(&keys), expected);
            }
        }
    }
}
