//! From the classified windows of a measurement to the one that represents it.

use std::ops::Range;

use ndarray::ArrayView2;
use trafodiag_diagnosis::{Class, Error, Result, Severity};

use crate::classes::all_good;
use crate::familiarity::Familiarity;
use crate::observation::{AnyObservation, Predictions, stack};
use crate::pooling::{Pooling, USUAL_SHARE};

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
    /// The same for the usual window, which chance moves less.
    usual_strangeness: f64,
    /// The usual distance over the healthy examples' own spread, if it lies beyond that.
    pub beyond_spread: Option<f64>,
    pub veto: Option<&'static str>,
    pub familiar: bool,
}

impl Verdict {
    /// Classifies all windows as one batch, and pools them for each measurement. `severities` are
    /// those of the `classes`.
    pub fn of_all(
        observations: &[&AnyObservation<'_>],
        predict: &dyn Fn(ArrayView2<'_, f64>) -> Result<Predictions>,
        familiarity: &Familiarity,
        pooling: Pooling,
        classes: &[Class],
        severities: &[Severity],
    ) -> Result<Vec<Self>> {
        let window_counts = || observations.iter().map(|observation| observation.features.nrows());
        if observations.is_empty() {
            return Ok(Vec::new());
        } else if window_counts().any(|count| count == 0) {
            return Err(Error::unsuitable(
                "a measurement without windows",
                "at least one row of features",
            ));
        }
        let features =
            stack(&Vec::from_iter(observations.iter().map(|seen| seen.features.view())))?;
        let predictions = predict(features.view())?;
        if !predictions.fits(features.nrows(), classes.len()) {
            return Err(Error::damaged_model(
                "its classifier does not give a probability for each class",
            ));
        }
        let rivals =
            |count| std::iter::repeat_n(if pooling == Pooling::Worst { count } else { 1 }, count);
        let rivals: Vec<usize> = window_counts().flat_map(rivals).collect();
        let strangeness = familiarity.strangeness(features.view(), &predictions.chosen, &rivals)?;
        let mut end = 0;
        let pool = |observation: &&AnyObservation<'_>| {
            let start = end;
            end += observation.features.nrows();
            let verdict = Self::new(
                pooling,
                classes,
                severities,
                observation,
                start..end,
                &predictions,
                &strangeness,
            );
            let own_spread = familiarity.own_spread(verdict.class());
            verdict.held_to(own_spread)
        };
        Ok(observations.iter().map(pool).collect())
    }

    /// `rows` are the measurement's windows among the batch's `predictions` and `strangeness`.
    fn new(
        pooling: Pooling,
        classes: &[Class],
        severities: &[Severity],
        observation: &AnyObservation<'_>,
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
        let mostly_usable = (rows.len() - windows.len()) as f64 <= USUAL_SHARE * rows.len() as f64;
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
        let usable: Vec<f64> = windows.iter().map(|&window| strangeness[window]).collect();
        Self {
            window,
            usual_strangeness: pooling.usual(&usable),
            beyond_spread: None,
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

    /// Holds the measurement to the strangeness within which the healthy examples themselves lie.
    fn held_to(self, own_spread: Option<f64>) -> Self {
        let ratio = own_spread.map(|spread| self.usual_strangeness / spread);
        Self { beyond_spread: ratio.filter(|&ratio| ratio > 1.0), ..self }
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
