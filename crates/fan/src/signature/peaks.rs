//! How far the bins of a spectrum stand above their surroundings.

use multiversion::multiversion;
use trafodiag_models::quantile;

/// The bins on each side that make the floor under a bin.
const REACH: usize = 10;
const AROUND: usize = 2 * REACH + 1;

/// A line in a spectrum.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Peak {
    /// Its height above the floor, less what chance would give.
    pub db: f64,
    pub hz: f64,
}

impl Peak {
    pub fn higher(self, other: Self) -> Self {
        if other.db > self.db { other } else { self }
    }
}

/// Each level above the median of its neighbours, less `chance_db`, and at least 0.
pub(super) fn prominences(levels_db: &[f64], chance_db: f64) -> Vec<f64> {
    let (first, last) = (levels_db[0], levels_db[levels_db.len() - 1]);
    let padded = [&[first; REACH], levels_db, &[last; REACH]].concat();
    let mut heights: Vec<f64> = levels_db.iter().map(|level| level - chance_db).collect();
    // Counting is far quicker than a median, and settles most bins.
    let counts = count_lower(&padded, &heights);
    for ((height, count), &(mut around)) in
        heights.iter_mut().zip(counts).zip(padded.array_windows::<AROUND>())
    {
        *height = if count > REACH { *height - quantile(&mut around, 0.5) } else { 0.0 };
    }
    heights
}

/// For each of the `heights`, how many of the levels around it are lower.
#[multiversion(targets = "simd")]
fn count_lower(padded: &[f64], heights: &[f64]) -> Vec<usize> {
    let mut counts = vec![0_usize; heights.len()];
    for levels in padded.windows(heights.len()) {
        for (count, (level, height)) in counts.iter_mut().zip(levels.iter().zip(heights)) {
            *count = count.wrapping_add((level < height).into());
        }
    }
    counts
}

/// Where a parabola through a bin and its two neighbours has its top, in bins, if the bin is a maximum.
pub(super) fn summit(levels_db: &[f64], bin: usize) -> Option<f64> {
    let &[before, at, after] = levels_db.get(bin.checked_sub(1)?..=bin + 1)? else { return None };
    (at > before && at >= after)
        .then(|| bin as f64 + 0.5 * (before - after) / (before - 2.0 * at + after))
}

#[cfg(test)]
mod tests {
    use super::{AROUND, REACH, prominences};

    #[test]
    fn prominences_equal_the_height_above_the_plain_median_at_every_length() {
        for len in 1..80 {
            let levels: Vec<f64> = (0..len).map(|n| (n * n * 7 % 23) as f64).collect();
            let plain = (0..len).map(|bin| {
                let near =
                    |offset: usize| levels[(bin + offset).saturating_sub(REACH).min(len - 1)];
                let mut around: Vec<f64> = (0..AROUND).map(near).collect();
                around.sort_by(f64::total_cmp);
                (levels[bin] - 2.0 - around[REACH]).max(0.0)
            });
            assert_eq!(prominences(&levels, 2.0), plain.collect::<Vec<_>>());
        }
    }
}
