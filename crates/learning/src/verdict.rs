//! From the classified windows of a measurement to the one that represents it.

use std::ops::Range;

use trafodiag_diagnosis::{Class, Severity};

use crate::classes::all_good;
use crate::observation::{Observation, Predictions};

/// The share of windows that makes something persistent.
const PERSISTENT: f64 = 0.25;

/// Which window represents a measurement that has several.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pooling {
    /// The worst, so that one short event is not averaged away.
    Worst,
    /// The best of the worst quarter, so that a passing noise does not decide.
    Persistent,
}

impl Pooling {
    /// The representative among `windows`, which `rank` orders from best to worst.
    fn pick<K: PartialOrd>(self, windows: &[usize], rank: impl Fn(usize) -> K) -> usize {
        let mut ranked: Vec<(K, usize)> =
            windows.iter().map(|&window| (rank(window), window)).collect();
        ranked.sort_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(std::cmp::Ordering::Equal));
        let place = match self {
            Self::Worst => ranked.len() - 1,
            Self::Persistent => (ranked.len() as f64 * (1.0 - PERSISTENT)) as usize,
        };
        ranked[place].1
    }
}

/// What a model makes of one measurement, before the pipeline explains it.
pub(crate) struct Verdict {
    /// The window that represents the measurement.
    pub window: usize,
    /// The class of every window.
    pub window_classes: Vec<usize>,
    /// The strangeness of every window.
    pub window_strangeness: Vec<f64>,
    /// The class probabilities of that window.
    pub probabilities: Vec<f64>,
    /// The distance to the training data over its threshold.
    pub strangeness: f64,
    pub veto: Option<&'static str>,
    pub familiar: bool,
}

impl Verdict {
    /// `rows` are the measurement's windows among the batch's `predictions` and `strangeness`.
    pub fn new<D>(
        pooling: Pooling,
        classes: &[Class],
        severities: &[Severity],
        observation: &Observation<D>,
        rows: Range<usize>,
        predictions: &Predictions,
        strangeness: &[f64],
    ) -> Self {
        let chosen = &predictions.chosen[rows.clone()];
        let vetoes = &predictions.vetoes[rows.clone()];
        let strangeness: Vec<f64> = strangeness[rows.clone()]
            .iter()
            .map(|&ratio| if ratio >= 0.0 { ratio } else { f64::INFINITY })
            .collect();
        let probabilities = |window: usize| predictions.probabilities.row(rows.start + window);

        let mut windows: Vec<usize> = observation.usable_windows().collect();
        let mostly_usable = (rows.len() - windows.len()) as f64 <= PERSISTENT * rows.len() as f64;
        if windows.is_empty() {
            windows.push(0);
        }
        let mut votes = vec![0_usize; classes.len()];
        windows.iter().for_each(|&window| votes[chosen[window]] += 1);
        let concern = |window: usize| {
            let fault: f64 = probabilities(window)
                .iter()
                .zip(classes)
                .filter(|(_, class)| !class.good)
                .map(|(p, _)| p)
                .sum();
            (severities[chosen[window]], votes[chosen[window]], fault)
        };
        let strangest =
            pooling.pick(&windows, |window| (vetoes[window].is_some(), strangeness[window]));
        let window = if all_good(classes) { strangest } else { pooling.pick(&windows, concern) };
        let (veto, pooled) = (vetoes[strangest], strangeness[strangest]);
        Self {
            window,
            window_classes: chosen.to_vec(),
            window_strangeness: strangeness,
            probabilities: probabilities(window).to_vec(),
            strangeness: pooled,
            veto,
            familiar: pooled <= 1.0
                && veto.is_none()
                && mostly_usable
                && observation.doubt.is_none(),
        }
    }

    pub fn class(&self) -> usize {
        self.window_classes[self.window]
    }

    /// Whether a healthy-only model raises its alarm.
    pub fn is_anomaly(&self) -> bool {
        self.strangeness > 1.0 || self.veto.is_some()
    }

    /// A healthy-only model's score, from 0 to 1 and 0.5 at the threshold.
    pub fn anomaly_score(&self) -> f64 {
        if self.veto.is_some() { 1.0 } else { 1.0 - 1.0 / (1.0 + self.strangeness.powi(4)) }
    }
}
