//! From measurements to explained diagnoses.

use std::borrow::Borrow;

use ndarray::{ArrayView1, Axis};
use rayon::prelude::*;

use crate::observation::stack;
use crate::{Diagnosis, Driver, Evidence, Model, Observation, Pipeline, Result};

/// How many of the features that drove a diagnosis it names.
const DRIVERS_SHOWN: usize = 3;

/// One measurement with all that the model made of it, for [`Pipeline::explain`].
#[non_exhaustive]
pub struct Case<'a, P: Pipeline> {
    /// The measurement.
    pub measurement: &'a P::Measurement,
    /// Its features.
    pub observation: &'a Observation,
    /// The window that speaks for it.
    pub window: usize,
    /// That window's probability for each of the model's classes.
    pub probabilities: &'a [f64],
    /// The class of every window.
    pub window_classes: &'a [usize],
    /// Every window's distance to the training data over its threshold: above 1 is unfamiliar.
    pub window_strangeness: &'a [f64],
}

impl<'a, P: Pipeline> Case<'a, P> {
    /// The features of the window that speaks for the measurement.
    pub fn features(&self) -> ArrayView1<'a, f64> {
        self.observation.features.row(self.window)
    }

    /// The class of the window that speaks for the measurement.
    pub fn class(&self) -> usize {
        self.window_classes[self.window]
    }
}

impl<P: Pipeline> Model<P> {
    /// Diagnoses one measurement.
    pub fn diagnose(&self, measurement: &P::Measurement) -> Result<Diagnosis> {
        self.diagnose_all(&[measurement])?.swap_remove(0)
    }

    /// Diagnoses a batch, on all threads. A measurement that cannot be diagnosed gets an error of
    /// its own; the outer error means that the model cannot diagnose any.
    pub fn diagnose_all<M: Borrow<P::Measurement> + Sync>(
        &self,
        measurements: &[M],
    ) -> Result<Vec<Result<Diagnosis>>> {
        let observe =
            |measurement: &M| self.pipeline.observe(self.extractor(), measurement.borrow());
        let observed: Vec<Result<Observation>> = measurements.par_iter().map(observe).collect();
        let (seen, observations): (Vec<&P::Measurement>, Vec<&Observation>) = measurements
            .iter()
            .zip(&observed)
            .filter_map(|(measurement, observation)| {
                Some((measurement.borrow(), observation.as_ref().ok()?))
            })
            .unzip();
        let diagnoses = self.diagnose_observed(&seen, &observations)?;
        Ok(fill_in(observed, diagnoses.into_iter().map(Ok)))
    }

    fn diagnose_observed(
        &self,
        measurements: &[&P::Measurement],
        observations: &[&Observation],
    ) -> Result<Vec<Diagnosis>> {
        let (verdicts, severities) = (self.learnt.judge(observations)?, self.learnt.severities());
        let (cases, mut diagnoses): (Vec<Case<'_, P>>, Vec<Diagnosis>) =
            (verdicts.iter().zip(measurements).zip(observations))
                .map(|((verdict, &measurement), &observation)| {
                    let case = Case {
                        measurement,
                        observation,
                        window: verdict.window,
                        probabilities: &verdict.probabilities,
                        window_classes: &verdict.window_classes,
                        window_strangeness: &verdict.window_strangeness,
                    };
                    (case, verdict.diagnosis(self.classes(), &severities, observation))
                })
                .unzip();
        self.pipeline.explain(self, &cases, &mut diagnoses)?;
        self.name_drivers(&cases, &mut diagnoses)?;
        for (case, diagnosis) in cases.iter().zip(&mut diagnoses) {
            diagnosis.evidence.extend(Evidence::notes(&case.observation.notes));
            if diagnosis.action.is_empty() {
                diagnosis.action = P::advise(diagnosis);
            }
        }
        Ok(diagnoses)
    }

    /// Lists the features that pushed a tree ensemble hardest towards each chosen class.
    fn name_drivers(&self, cases: &[Case<'_, P>], diagnoses: &mut [Diagnosis]) -> Result<()> {
        if cases.is_empty() || self.classes().len() < 2 {
            return Ok(());
        }
        let features = stack(cases.iter().map(|case| case.features().insert_axis(Axis(0))))?;
        let classes: Vec<usize> = cases.iter().map(Case::class).collect();
        let drivers = P::drivers(self.fitted(), features.view(), &classes)?;
        let names =
            if drivers.is_empty() { Vec::new() } else { P::feature_names(self.extractor()) };
        for ((case, diagnosis), mut drivers) in cases.iter().zip(diagnoses).zip(drivers) {
            drivers.retain(|driver| {
                driver.contribution > 0.0 && case.observation.why_unusable().is_none()
            });
            drivers.sort_by(|a, b| b.contribution.total_cmp(&a.contribution));
            let describe = |&Driver { column, contribution }: &Driver| {
                let note = format!(
                    "SHAP {contribution:+.3} towards {}",
                    self.classes()[case.class()].label
                );
                let value = *case.features().get(column)?;
                Some(
                    Evidence::measured(format!("driven by {}", names.get(column)?), value, "")
                        .noting(note),
                )
            };
            diagnosis.evidence.extend(drivers.iter().filter_map(describe).take(DRIVERS_SHOWN));
        }
        Ok(())
    }
}

/// Keeps the errors of `first`, and puts the next of `second` in the place of each success.
pub(crate) fn fill_in<A, B>(
    first: impl IntoIterator<Item = Result<A>>,
    second: impl IntoIterator<Item = Result<B>>,
) -> Vec<Result<B>> {
    let mut second = second.into_iter();
    first
        .into_iter()
        .filter_map(|result| result.map_or_else(|error| Some(Err(error)), |_| second.next()))
        .collect()
}
