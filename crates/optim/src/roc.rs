use crate::error::{Error, Result};

/// One way to cut the scores: a case is called positive when its score is at least `threshold`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct RocPoint {
    /// The lowest score that is called positive; infinite at the curve's first point.
    pub threshold: f64,
    /// The share of negative cases that are called positive, 0 to 1.
    pub false_positive_rate: f64,
    /// The share of positive cases that are called positive, 0 to 1.
    pub true_positive_rate: f64,
}

/// The receiver operating characteristic: what every threshold on a score catches and costs.
///
/// ```
/// let roc = trafodiag_optim::Roc::new(&[0.1, 0.4, 0.35, 0.8], &[false, false, true, true])?;
/// assert_eq!(roc.auc(), 0.75);
/// # Ok::<(), trafodiag_optim::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Roc {
    points: Vec<RocPoint>,
}

impl Roc {
    /// The curve of `scores`, which should be higher for the cases marked `positive`.
    ///
    /// # Errors
    /// When the lengths differ, a score is not finite, or one of the two classes is absent.
    pub fn new(scores: &[f64], positive: &[bool]) -> Result<Self> {
        if scores.len() != positive.len() {
            let found = format!("{} scores for {} cases", scores.len(), positive.len());
            return Err(Error::invalid("ROC curve", found, "one score per case"));
        }
        if let Some(index) = scores.iter().position(|score| !score.is_finite()) {
            return Err(Error::invalid(format!("score {index}"), scores[index], "a finite number"));
        }
        let positives = positive.iter().filter(|&&is| is).count();
        let negatives = positive.len() - positives;
        if positives == 0 || negatives == 0 {
            let found = format!("{positives} positive and {negatives} negative cases");
            return Err(Error::invalid("ROC curve", found, "at least one of each"));
        }

        let mut cases: Vec<_> = scores.iter().copied().zip(positive.iter().copied()).collect();
        cases.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        let point = |threshold, caught: usize, called: usize| RocPoint {
            threshold,
            false_positive_rate: (called - caught) as f64 / negatives as f64,
            true_positive_rate: caught as f64 / positives as f64,
        };
        let mut points = vec![point(f64::INFINITY, 0, 0)];
        let (mut caught, mut called) = (0, 0);
        for tied in cases.chunk_by(|a, b| a.0 == b.0) {
            caught += tied.iter().filter(|case| case.1).count();
            called += tied.len();
            points.push(point(tied[0].0, caught, called));
        }
        Ok(Self { points })
    }

    /// The curve from (0, 0) to (1, 1): its origin, then a point per distinct score, falling.
    pub fn points(&self) -> &[RocPoint] {
        &self.points
    }

    /// The area under the curve: the chance that a positive case outscores a negative one, with
    /// ties counted as half.
    pub fn auc(&self) -> f64 {
        let trapezoid = |pair: &[RocPoint]| {
            (pair[1].false_positive_rate - pair[0].false_positive_rate)
                * (pair[1].true_positive_rate + pair[0].true_positive_rate)
        };
        self.points.windows(2).map(trapezoid).sum::<f64>() / 2.0
    }

    /// The point nearest the top-left corner; of equally near ones, the one that misses least.
    /// Its threshold is one of the scores.
    pub fn nearest_corner(&self) -> RocPoint {
        self.points[self.corner_index()]
    }

    /// A threshold that cuts the given scores as [`nearest_corner`](Self::nearest_corner) does,
    /// but lies halfway to the next lower score, so that new cases have a margin on both sides.
    pub fn corner_threshold(&self) -> f64 {
        let index = self.corner_index();
        let corner = self.points[index].threshold;
        match self.points.get(index + 1) {
            Some(lower) => corner.midpoint(lower.threshold).max(lower.threshold.next_up()),
            None => corner,
        }
    }

    fn corner_index(&self) -> usize {
        let distance = |index: usize| {
            let point = &self.points[index];
            point.false_positive_rate.hypot(1.0 - point.true_positive_rate)
        };
        (1..self.points.len())
            .fold(0, |best, index| if distance(index) <= distance(best) { index } else { best })
    }
}
