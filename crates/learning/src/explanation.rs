//! From inputs to explained diagnoses.

use std::borrow::{Borrow, Cow};
use std::cell::LazyCell;

use ndarray::{ArrayView2, Axis};
use trafodiag_diagnosis::{
    Basis, Class, Diagnosis, Error, Evidence, History, Result, on_all_threads,
};

use crate::case::Case;
use crate::model::Model;
use crate::observation::{AnyObservation, Driver, Observation, Predictor, stack};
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
        let observed = on_all_threads(inputs.len(), &|index| {
            let input: &P::Input = inputs[index].borrow();
            Ok((Cow::Borrowed(input), self.pipeline.observe(self.extractor(), input)?))
        });
        self.diagnose_observed(observed, &[])
    }

    /// `histories` are those of the inputs, or none.
    #[inline(never)]
    pub(crate) fn diagnose_observed(
        &self,
        observed: Vec<Result<Observed<'_, P>>>,
        histories: &[History<'_, P::Measurement>],
    ) -> Result<Vec<Result<Diagnosis>>> {
        let (mut places, mut seen) = (Vec::new(), Vec::<&AnyObservation<'_>>::new());
        for result in &observed {
            places.push(seen.len());
            seen.extend(result.iter().map(|(_, observation)| observation as &AnyObservation<'_>));
        }
        let (verdicts, severities) = (self.learnt.judge(&seen)?, self.learnt.severities());
        let drivers = self.drivers(&verdicts, &seen)?;
        Ok(on_all_threads(observed.len(), &|index| {
            let (input, observation) = observed[index].as_ref().map_err(Error::clone)?;
            let (verdict, drivers) = (&verdicts[places[index]], &drivers[places[index]]);
            let opinion = Opinion::new(P::KIND, verdict, self.card(), &severities, observation);
            let diagnosis =
                self.weigh(input, histories.get(index), observation, verdict, opinion)?;
            // What drove the classifier explains nothing where its opinion was set aside.
            let stands = diagnosis.label == self.classes()[verdict.class()].label
                && diagnosis.indications.iter().any(|one| one.basis == Basis::Model);
            let drivers = drivers.iter().filter(|_| stands).cloned();
            Ok(diagnosis.noting(drivers.chain(Evidence::notes(&observation.notes))))
        }))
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
        observations: &[&AnyObservation<'_>],
    ) -> Result<Vec<Vec<Evidence>>> {
        let names = LazyCell::new(|| P::feature_names(self.extractor()));
        strongest_drivers(
            verdicts,
            observations,
            self.classes(),
            &|features, towards| self.fitted().drivers(features, towards),
            &|column| (*names).get(column).map(|name| P::feature_in_words(name)),
        )
    }
}

/// [`Predictor::drivers`] of some model.
type Drivers<'a> = dyn Fn(ArrayView2<'_, f64>, &[usize]) -> Result<Vec<Vec<Driver>>> + 'a;

/// For each verdict, the evidence that names its strongest drivers. `name` words a column.
fn strongest_drivers(
    verdicts: &[Verdict],
    observations: &[&AnyObservation<'_>],
    classes: &[Class],
    drivers: &Drivers<'_>,
    name: &dyn Fn(usize) -> Option<String>,
) -> Result<Vec<Vec<Evidence>>> {
    let mut described = vec![Vec::new(); verdicts.len()];
    if verdicts.is_empty() || classes.len() < 2 {
        return Ok(described);
    }
    let windows = verdicts.iter().zip(observations);
    let windows = windows.map(|(verdict, seen)| seen.features.row(verdict.window));
    let features = stack(&Vec::from_iter(windows.map(|row| row.insert_axis(Axis(0)))))?;
    let chosen: Vec<usize> = verdicts.iter().map(Verdict::class).collect();
    let drivers = drivers(features.view(), &chosen)?;
    for (row, mut drivers) in drivers.into_iter().enumerate().take(verdicts.len()) {
        drivers.retain(|driver| driver.contribution > 0.0);
        drivers.sort_by(|a, b| b.contribution.total_cmp(&a.contribution));
        let describe = |&Driver { column, contribution }: &Driver| {
            let name = format!("driven by {}", name(column)?);
            let label = &classes[chosen[row]].label;
            let note = format!("it moved the model's score for {label} by {contribution:+.3}");
            Some(Evidence::measured(name, *features.get((row, column))?, "").noting(note))
        };
        described[row].extend(drivers.iter().filter_map(describe).take(DRIVERS_SHOWN));
    }
    Ok(described)
}
