//! How far the bins of a spectrum stand above their surroundings.

use trafodiag_models::quantile;

/// The bins on each side that make the floor under a bin.
const REACH: usize = 10;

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
    let last = levels_db.len() - 1;
    let prominence = |bin: usize| {
        let mut around: [f64; 2 * REACH + 1] =
            std::array::from_fn(|offset| levels_db[(bin + offset).saturating_sub(REACH).min(last)]);
        // Counting is far quicker than a median, and settles most bins.
        let excess = levels_db[bin] - chance_db;
        if around.iter().filter(|&&level| level < excess).count() <= REACH {
            return 0.0;
        }
        excess - quantile(&mut around, 0.5)
    };
    (0..=last).map(prominence).collect()
}

/// Where a parabola through a bin and its two neighbours has its top, in bins, if the bin is a maximum.
pub(super) fn summit(levels_db: &[f64], bin: usize) -> Option<f64> {
    let &[before, at, after] = levels_db.get(bin.checked_sub(1)?..=bin + 1)? else { return None };
    (at > before && at >= after)
        .then(|| bin as f64 + 0.5 * (before - after) / (before - 2.0 * at + after))
}
