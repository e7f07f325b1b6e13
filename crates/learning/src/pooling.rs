//! Which window represents a measurement that has several.

use std::cmp::Ordering;

/// The share of windows that makes something usual.
pub(crate) const USUAL_SHARE: f64 = 0.25;
/// A state lasts if it fills one window in so many, and at least two.
const LASTING_PARTS: usize = 10;
/// The end of a measurement is one window in so many, and at most [`LONGEST_END`].
const END_PARTS: usize = 8;
const LONGEST_END: usize = 3;

/// Which window represents a measurement that has several.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pooling {
    /// The worst, so that one short event is not averaged away.
    Worst,
    /// The worst state that lasts, so that a passing noise does not decide. A state lasts if it
    /// fills a quarter of the windows, or a tenth and at least two, or the end of the measurement.
    Persistent,
}

fn compare<K: PartialOrd>(a: &(K, usize), b: &(K, usize)) -> Ordering {
    a.0.partial_cmp(&b.0).unwrap_or(Ordering::Equal)
}

/// The best of the `count` worst windows, with its rank.
fn best_of_worst<K: PartialOrd>(
    windows: &[usize],
    count: usize,
    rank: impl Fn(usize) -> K,
) -> (K, usize) {
    let mut ranked: Vec<(K, usize)> =
        windows.iter().map(|&window| (rank(window), window)).collect();
    ranked.sort_by(compare);
    ranked.swap_remove(windows.len() - count)
}

fn usual_count(windows: usize) -> usize {
    (windows as f64 * USUAL_SHARE).ceil() as usize
}

impl Pooling {
    /// The representative among one or more `windows`, which are in the order of time and which
    /// `rank` orders from best to worst.
    pub(crate) fn pick<K: PartialOrd>(self, windows: &[usize], rank: impl Fn(usize) -> K) -> usize {
        let count = windows.len();
        if self == Self::Worst {
            return best_of_worst(windows, 1, rank).1;
        }
        let lasting = count.div_ceil(LASTING_PARTS).max(2).min(usual_count(count));
        // What is still there when the measurement ends has not been seen to pass.
        let end = count.div_ceil(END_PARTS).min(LONGEST_END);
        let at_the_end = best_of_worst(&windows[count - end..], end, &rank);
        std::cmp::max_by(at_the_end, best_of_worst(windows, lasting, &rank), compare).1
    }

    /// The representative among one or more distances, which are in the order of time.
    pub(crate) fn worst_that_lasts(self, distances: &[f64]) -> f64 {
        distances[self.pick(&Vec::from_iter(0..distances.len()), |window| distances[window])]
    }

    /// The distance that is usual among one or more. Unlike the representative one, it does not
    /// grow by chance with the length of a persistent kind's measurement.
    pub(crate) fn usual(self, distances: &[f64]) -> f64 {
        let count = if self == Self::Worst { 1 } else { usual_count(distances.len()) };
        best_of_worst(&Vec::from_iter(0..distances.len()), count, |window| distances[window]).0
    }
}
