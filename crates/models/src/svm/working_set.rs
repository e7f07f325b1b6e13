//! Which rows the solver is given next.
//!
//! linfa-svm holds the kernel of every pair of the rows that it is given. So it gets only those
//! whose coefficients may still change: the rest are held at 0 or, deep inside the margin, at their bound.

use super::kernel::TOLERANCE;

/// The kernel of this many rows takes 800 MB.
pub(super) const MOST_ROWS: usize = 10_000;
/// A round may always add this many violators.
const LEAST_ROOM: usize = 16;
/// A round also takes this many of the rows just outside the margin, and more with more support vectors.
const NEAR_ROWS: usize = 4;
/// A round may add this many violators however few support vectors are not held.
const NEW_ROWS: usize = 64;
/// After this many rounds no row leaves the working set, so the search must end.
const ROUNDS_THAT_DROP: usize = 200;

/// The rows of a pair of classes, of which those below `firsts` are of the first.
pub(super) struct WorkingSet {
    /// The rows to solve for, in rising order.
    pub rows: Vec<usize>,
    /// The rows that stay at their bound; as many of one class as of the other.
    pub held: Vec<usize>,
    firsts: usize,
    /// The bound on a coefficient's size, if both classes have the same. Only then can rows be held.
    bound: Option<f64>,
    round: usize,
}

/// At most `wanted` of the rows, evenly spaced.
fn spread(rows: &[usize], wanted: usize) -> impl Iterator<Item = usize> {
    let taken = wanted.min(rows.len());
    (0..taken).map(move |step| rows[step * rows.len() / taken])
}

/// Keeps the `count` rows of least margin.
fn keep_lowest(rows: &mut Vec<usize>, count: usize, margins: &[f64]) {
    if rows.len() > count {
        rows.select_nth_unstable_by(count, |&a, &b| margins[a].total_cmp(&margins[b]));
        rows.truncate(count);
    }
}

impl WorkingSet {
    /// Starts from a guess at each row's coefficient and margin.
    pub fn new(alphas: &[f64], margins: &[f64], firsts: usize, bound: Option<f64>) -> Self {
        let mut rows = Vec::new();
        for class in [0..firsts, firsts..alphas.len()] {
            let (support, mut outside): (Vec<usize>, _) =
                class.partition(|&row| alphas[row] != 0.0);
            keep_lowest(&mut outside, 1 + support.len() / 8, margins);
            rows.extend(support.into_iter().chain(outside));
        }
        rows.sort_unstable();
        Self { rows, held: Vec::new(), firsts, bound, round: 0 }
    }

    /// Moves on from a solution, given as each row's coefficient and margin. False if no row left
    /// out of it violates its margin, so that it is the solution of the whole problem.
    pub fn advance(&mut self, alphas: &[f64], margins: &[f64]) -> bool {
        let mut is_working = vec![false; margins.len()];
        self.rows.iter().for_each(|&row| is_working[row] = true);
        let violates =
            |&row: &usize| margins[row] < 1.0 - TOLERANCE && alphas[row] == 0.0 && !is_working[row];
        let violators: Vec<usize> = (0..margins.len()).filter(violates).collect();
        if violators.is_empty() && self.held.iter().all(|&row| margins[row] <= 1.0 + TOLERANCE) {
            return false;
        }
        let (mut support, mut outside): (Vec<usize>, Vec<usize>) =
            (0..margins.len()).filter(|row| !violates(row)).partition(|&row| alphas[row] != 0.0);
        self.round += 1;
        let may_drop = self.round < ROUNDS_THAT_DROP;
        self.held = self.deepest(
            support.iter().filter(|&&row| may_drop || !is_working[row]),
            alphas,
            margins,
        );
        let all = support.len();
        support.retain(|row| self.held.binary_search(row).is_err());

        // A fair sample of the violators steers better than the worst, which are mostly outliers.
        let free = MOST_ROWS.saturating_sub(3 * support.len() / 2);
        let room = all.min(support.len().max(NEW_ROWS)).min(free).max(LEAST_ROOM);
        // Rows just outside the margin are the likeliest to violate it next.
        keep_lowest(&mut outside, NEAR_ROWS + support.len() / 5, margins);
        if may_drop {
            self.rows.clear();
        }
        self.rows.extend(spread(&violators, room));
        self.rows.extend(support.into_iter().chain(outside));
        self.rows.sort_unstable();
        self.rows.dedup();
        true
    }

    /// The support vectors to hold next, in rising order.
    fn deepest<'a>(
        &self,
        support: impl Iterator<Item = &'a usize>,
        alphas: &[f64],
        margins: &[f64],
    ) -> Vec<usize> {
        let is_bounded =
            |row: &usize| Some(alphas[*row].abs()) == self.bound && margins[*row] < 1.0;
        let (mut first, mut second): (Vec<usize>, Vec<usize>) =
            support.copied().filter(is_bounded).partition(|&row| row < self.firsts);
        // The shallowest stay in, since they are the likeliest to leave the margin.
        let count = first.len().min(second.len());
        let count = count.saturating_sub(1 + count.isqrt() / 4);
        keep_lowest(&mut first, count, margins);
        keep_lowest(&mut second, count, margins);
        first.append(&mut second);
        first.sort_unstable();
        first
    }
}
