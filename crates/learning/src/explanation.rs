//! From inputs to explained diagnoses.

use std::borrow::{Borrow, Cow};

use ndarray::Axis;
use rayon::prelude::*;
use trafodiag_diagnosis::{Diagnosis, Evidence, History, Result};

use crate::case::Case;
use crate::model::Model;
use crate::observation::{Driver, Observation, Predictor, stack};
use crate::opinion::Opinion;
use crate::trainable::{Observed, Trainable};
use crate::verdict::Verdict;

/// How many of the features that drove a diagnosis it names.
const DRIVERS_SHOWN: usize = 3;

impl<P: Trainable> Model<P> {
    /// Diagnoses one measurement.
    pub fn diagnose(&self, input: &P::Input) -> Result<Diagnosis> {
        self.diagnose_all(&[input])?.swap_remove(0)
    }

    /// Diagnoses a batch, each measurement by itself, on all threads. One that cannot be diagnosed
    /// gets an error of its own; the outer error means that the model cannot diagnose any.
    pub fn diagnose_all<M: Borrow<P::Input> + Sync>(
        &self,
        inputs: &[M],
    ) -> Result<Vec<Result<Diagnosis>>> {
        let observed = inputs.par_iter().map(|input| {
            let input: &P::Input = input.borrow();
            Ok((Cow::Borrowed(input), self.pipeline.observe(self.extractor(), input)?))
        });
        self.diagnose_observed(observed.collect(), &[])
    }

    /// `histories` are those of the inputs, or none.
    pub(crate) fn diagnose_observed(
        &self,
        observed: Vec<Result<Observed<'_, P>>>,
        histories: &[History<'_, P::Measurement>],
    ) -> Result<Vec<Result<Diagnosis>>> {
        let (asked, observations): (Vec<_>, Vec<_>) = (observed.iter().enumerate())
            .filter_map(|(index, seen)| {
                let (input, observation) = seen.as_ref().ok()?;
                Some(((&**input, histories.get(index)), observation))
            })
            .unzip();
        let verdicts = self.learnt.judge(&observations)?;
        let drivers = self.drivers(&verdicts, &observations)?;
        let weighed = (asked, observations, &verdicts, drivers).into_par_iter().map(
            |((input, history), observation, verdict, drivers)| {
                let diagnosis = self.weigh(
                    input,
                    history,
                    observation,
                    verdict,
                    self.opinion(verdict, observation),
                )?;
                // What drove the classifier explains nothing where its opinion was set aside.
                let stands = diagnosis.label == self.classes()[verdict.class()].label;
                Ok(diagnosis.noting(
                    drivers
                        .into_iter()
                        .filter(|_| stands)
                        .chain(Evidence::notes(&observation.notes)),
                ))
            },
        );
        let diagnoses: Vec<_> = weighed.collect();
        Ok(fill_in(observed, diagnoses))
    }

    pub(crate) fn opinion(
        &self,
        verdict: &Verdict,
        observation: &Observation<P::Details>,
    ) -> Opinion {
        Opinion::new(P::KIND, verdict, self.card(), &self.learnt.severities(), observation)
    }

    pub(crate) fn weigh(
        &self,
        input: &P::Input,
        history: Option<&History<'_, P::Measurement>>,
        observation: &Observation<P::Details>,
        verdict: &Verdict,
        opinion: Opinion,
    ) -> Result<Diagnosis> {
        self.pipeline.weigh(Case {
            model: self,
            input,
            history,
            observation,
            window: verdict.window,
            probabilities: &verdict.probabilities,
            window_classes: &verdict.window_classes,
            window_strangeness: &verdict.window_strangeness,
            opinion,
        })
    }

    /// For each verdict, the features that pushed a tree ensemble hardest towards its class.
    fn drivers(
        &self,
        verdicts: &[Verdict],
        observations: &[&Observation<P::Details>],
    ) -> Result<Vec<Vec<Evidence>>> {
        let mut described = vec![Vec::new(); verdicts.len()];
        if verdicts.is_empty() || self.classes().len() < 2 {
            return Ok(described);
        }
        let windows = verdicts
            .iter()
            .zip(observations)
            .map(|(verdict, seen)| seen.features.row(verdict.window));
        let features = stack(windows.map(|row| row.insert_axis(Axis(0))))?;
        let classes: Vec<usize> = verdicts.iter().map(Verdict::class).collect();
        let drivers = self.fitted().drivers(features.view(), &classes)?;
        let names =
            if drivers.is_empty() { Vec::new() } else { P::feature_names(self.extractor()) };
        for (row, mut drivers) in drivers.into_iter().enumerate().take(verdicts.len()) {
            drivers.retain(|driver| driver.contribution > 0.0);
            drivers.sort_by(|a, b| b.contribution.total_cmp(&a.contribution));
            let describe = |&Driver { column, contribution }: &Driver| {
                let name = format!("driven by {}", P::feature_in_words(names.get(column)?));
                let label = &self.classes()[classes[row]].label;
                let note = format!("it moved the model's score for {label} by {contribution:+.3}");
                Some(Evidence::measured(name, *features.get((row, column))?, "").noting(note))
            };
            described[row].extend(drivers.iter().filter_map(describe).take(DRIVERS_SHOWN));
        }
        Ok(described)
    }
}

/// Keeps the errors of `first`, and puts the next of `second` in the place of each success.
fn fill_in<A, B>(
    first: impl IntoIterator<Item = Result<A>>,
    second: impl IntoIterator<Item = Result<B>>,
) -> Vec<Result<B>> {
    let mut second = second.into_iter();
    first
        .into_iter()
        .filter_map(|result| result.map_or_else(|error| Some(Err(error)), |_| second.next()))
        .collect()
}
