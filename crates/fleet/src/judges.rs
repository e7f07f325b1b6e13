//! Finds the judge of each measurement and asks it for a diagnosis. `diagnose` and `assess` both go
//! through this code.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use trafodiag_diagnosis::{
    Diagnosis, History, Indication, Means, Measured, Pipeline, Progress, ReferenceUse, Result,
    Setting, SharedJudge,
};

use crate::calendar::Calendar;
use crate::pairing::{Pairing, address, unserved};

/// The settings of any training that finding a judge takes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Training {
    pub seed: u64,
    pub false_alarm_rate: Option<f64>,
    pub progress: Progress,
}

impl Training {
    pub fn means<'a, M>(
        &self,
        model: Option<&'a Path>,
        parts: &'a [&'a [Measured<'a, M>]],
    ) -> Means<'a, M> {
        let Self { seed, false_alarm_rate, progress } = self.clone();
        Means { model, healthy: &[], parts, seed, false_alarm_rate, progress }
    }
}

/// A diagnosis, and the judge that was asked for it.
pub(crate) struct Ruling<P: Pipeline> {
    pub diagnosis: Result<Diagnosis>,
    pub judge: Option<SharedJudge<P>>,
}

/// The judges of one transformer, or of one run of `diagnose`.
pub(crate) struct Judges<'a, P: Pipeline> {
    pipeline: &'a P,
    /// The judge of what has no healthy references.
    usual: Result<SharedJudge<P>>,
    training: &'a Training,
    calendar: Calendar,
    /// The models trained on healthy references, by the addresses of those.
    trained: Mutex<HashMap<Vec<usize>, Result<SharedJudge<P>>>>,
}

impl<'a, P: Pipeline> Judges<'a, P> {
    pub fn new(
        pipeline: &'a P,
        usual: Result<SharedJudge<P>>,
        training: &'a Training,
        calendar: Calendar,
    ) -> Self {
        Self { pipeline, usual, training, calendar, trained: Mutex::default() }
    }

    fn judge_for(&self, healthy: &[Measured<'_, P::Measurement>]) -> Result<SharedJudge<P>> {
        if P::REFERENCE != ReferenceUse::Healthy || healthy.is_empty() {
            return self.usual.clone();
        }
        // Training uses all threads, so the lock is not held meanwhile.
        let (key, trained) = (Vec::from_iter(healthy.iter().map(address)), || {
            self.trained.lock().unwrap_or_else(PoisonError::into_inner)
        });
        let known = trained().get(&key).cloned();
        known.unwrap_or_else(|| {
            let judge = self.pipeline.judge(&Means { healthy, ..self.training.means(None, &[]) });
            trained().entry(key).or_insert(judge).clone()
        })
    }

    /// Diagnoses each history, in batches that share a judge.
    pub fn rule(&self, histories: &[History<'_, P::Measurement>]) -> Vec<Ruling<P>> {
        let share_a_judge = |a: &History<'_, _>, b: &History<'_, _>| {
            P::REFERENCE != ReferenceUse::Healthy || std::ptr::eq(a.references, b.references)
        };
        let mut rulings = Vec::with_capacity(histories.len());
        for batch in histories.chunk_by(share_a_judge) {
            let judge = self.judge_for(batch[0].references);
            let diagnoses = match &judge {
                Ok(judge) => judge.diagnose_histories(batch),
                Err(error) => vec![Err(error.clone()); batch.len()],
            };
            rulings.extend(batch.iter().zip(diagnoses).map(|(history, diagnosis)| {
                Ruling {
                    diagnosis: diagnosis
                        .map(|diagnosis| self.calendar.stamp(diagnosis, history.latest.taken())),
                    judge: judge.as_ref().ok().cloned(),
                }
            }));
        }
        rulings
    }

    /// Diagnoses measurements against the references that were found for them.
    pub fn rule_paired(
        &self,
        histories: &[History<'_, P::Measurement>],
        pairings: &[Pairing<'_, P::Measurement>],
    ) -> Vec<Ruling<P>> {
        let with_doubt = |(Ruling { diagnosis, judge }, pairing): (Ruling<P>, &Pairing<'_, _>)| {
            let diagnosis = match (pairing.doubt, diagnosis) {
                (None, diagnosis) => diagnosis,
                (Some(doubt), Err(_)) => Err(unserved(doubt)),
                (Some(doubt), Ok(diagnosis)) => {
                    let doubt =
                        Indication::doubt("reference", doubt).settled_by(Setting::Reference);
                    Ok(diagnosis.revised(|all| {
                        all.push(doubt.advising("Compare it with another measurement."))
                    }))
                }
            };
            Ruling { diagnosis, judge }
        };
        where_paired(histories, pairings, |paired| self.rule(paired))
            .into_iter()
            .map(|ruling| {
                ruling.unwrap_or_else(|error| Ruling { diagnosis: Err(error), judge: None })
            })
            .zip(pairings)
            .map(with_doubt)
            .collect()
    }
}

/// Runs `work` on the histories whose references were found. The others get the reason why not.
pub(crate) fn where_paired<'a, M, T>(
    histories: &[History<'a, M>],
    pairings: &[Pairing<'_, M>],
    work: impl FnOnce(&[History<'a, M>]) -> Vec<T>,
) -> Vec<Result<T>> {
    let paired = histories.iter().zip(pairings).filter(|(_, pairing)| pairing.references.is_ok());
    let mut results = work(&Vec::from_iter(paired.map(|(history, _)| *history))).into_iter();
    let next = |pairing: &Pairing<'_, M>| match &pairing.references {
        Ok(_) => results.next().map(Ok),
        Err(error) => Some(Err(error.clone())),
    };
    pairings.iter().filter_map(next).collect()
}

/// The history of a measurement that is examined alone, beside its references and its round.
pub(crate) fn paired_history<'a, M>(
    latest: Measured<'a, M>,
    pairing: &'a Pairing<'a, M>,
    round: &'a [Measured<'a, M>],
) -> History<'a, M> {
    let references = pairing.references.as_deref().unwrap_or_default();
    History {
        references,
        round: if round.len() > 1 { round } else { &[] },
        ..History::alone(latest)
    }
}
