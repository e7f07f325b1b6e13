//! Lets models judge examples that they did not learn from.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;
use trafodiag_diagnosis::{Class, Error, Progress, Result, Severity};
use trafodiag_models::{Fold, derive_seed};

use super::scores::{Evaluation, FirstStep, Judged};
use crate::catalogue::Catalogue;
use crate::dataset::{Dataset, Listing};
use crate::folds::Plan;
use crate::learnt::Learnt;
// Training states a validated score, and validation trains.
use crate::model::Model;
use crate::observation::{AnyObservation, Observation};
use crate::opinion::Opinion;
use crate::prepared::Prepared;
use crate::trainable::Trainable;
use crate::training::TrainOptions;
use crate::verdict::Verdict;

/// A set in memory is judged in about so many batches, which classifiers take faster than single rows.
const BATCHES: usize = 32;

/// Cross-validates a recipe, keeping groups together where there are enough of them.
///
/// The features are computed once. Each example is loaded a second time for its severity, since
/// the set need not fit in memory until its fold's model is trained.
pub fn cross_validate<P: Trainable>(
    pipeline: &P,
    recipe: &P::Recipe,
    set: &Dataset<P::Input>,
    options: &TrainOptions,
) -> Result<Evaluation> {
    of_folds(&Prepared::new(pipeline, recipe, set, options)?, recipe, options, true)
}

/// Without `with_limits`, a severity is that of the model's opinion alone, for which no example is
/// loaded again.
#[inline(never)]
pub(crate) fn of_folds<P: Trainable>(
    prepared: &Prepared<'_, P>,
    recipe: &P::Recipe,
    options: &TrainOptions,
    with_limits: bool,
) -> Result<Evaluation> {
    let judge_fold = |fold: &Fold, options: &TrainOptions| {
        let learnt = Arc::new(Learnt::fit(prepared, recipe, fold.train.clone(), options)?);
        let model = Model { pipeline: prepared.pipeline.clone(), learnt, notes: Vec::new() };
        let tested: Vec<_> = fold.test.iter().map(|&at| &prepared.observations[at]).collect();
        let load = |place: usize| prepared.set.examples[fold.test[place]].load();
        model.judge_examples(&tested, with_limits.then_some(&load))
    };
    validate(&prepared.catalogue, options, &judge_fold, P::first_step)
}

/// Trains on a fold with these options, and judges its test examples.
type JudgeFold<'a> = dyn Fn(&Fold, &TrainOptions) -> Result<Vec<Judged>> + Sync + 'a;

fn validate(
    catalogue: &Catalogue<'_>,
    options: &TrainOptions,
    judge_fold: &JudgeFold<'_>,
    first_step: FirstStep,
) -> Result<Evaluation> {
    let Plan { folds, method, optimistic, notes } =
        Plan::new(catalogue, options.folds, options.seed)?;
    let judged = options.progress.map_nested("validating", folds.len(), |index, progress| {
        let seed = derive_seed(options.seed, index as u64);
        judge_fold(
            &folds[index],
            &TrainOptions { seed, progress: progress.clone(), ..options.clone() },
        )
    })?;
    let mut in_order: Vec<Option<Judged>> = catalogue.labels.iter().map(|_| None).collect();
    for (fold, judged) in folds.iter().zip(judged) {
        fold.test.iter().zip(judged?).for_each(|(&at, judged)| in_order[at] = Some(judged));
    }
    let judged: Vec<Judged> = in_order.into_iter().flatten().collect();
    let Catalogue { classes, listing, .. } = catalogue;
    let mut evaluation =
        Evaluation::new(classes, listing, &judged, method, optimistic, first_step)?;
    evaluation.notes.extend(catalogue.note_on_copies().into_iter().chain(notes));
    Ok(evaluation)
}

/// Gives the input of the observation at this place.
type Load<'a, M> = dyn Fn(usize) -> Result<Arc<M>> + Sync + 'a;

impl<P: Trainable> Model<P> {
    /// Scores the model on a labelled set, which should hold none of its training examples.
    pub fn evaluate(&self, set: &Dataset<P::Input>, progress: &Progress) -> Result<Evaluation> {
        let listing = set.listing();
        let judge_batch = |batch: Range<usize>| {
            let (mut inputs, mut observations) = (Vec::new(), Vec::new());
            for index in batch {
                let named = |error: Error| error.about(listing.name_of(index));
                let input = set.examples[index].load().map_err(named)?;
                observations.push(self.pipeline.observe(self.extractor(), &input).map_err(named)?);
                inputs.push(input);
            }
            let load = |place: usize| Ok(Arc::clone(&inputs[place]));
            self.judge_examples(&Vec::from_iter(&observations), Some(&load))
        };
        // An example that has to be read is judged while it is at hand, and then dropped.
        let size = if set.is_in_memory() { set.examples.len().div_ceil(BATCHES) } else { 1 };
        in_batches(self.classes(), &listing, size, &judge_batch, P::first_step, progress)
    }

    /// With `load`, a severity is what a user would be given. Without, it is that of the opinion.
    #[inline(never)]
    fn judge_examples(
        &self,
        observations: &[&Observation<P::Details>],
        load: Option<&Load<'_, P::Input>>,
    ) -> Result<Vec<Judged>> {
        let seen: Vec<&AnyObservation<'_>> = observations.iter().map(|&seen| seen as _).collect();
        let (verdicts, severities) = (self.learnt.judge(&seen)?, self.learnt.severities());
        judged(verdicts, &seen, &|place, verdict| {
            let opinion = Opinion::new(P::KIND, verdict, self.card(), &severities, seen[place]);
            let diagnosis = match load {
                Some(load) => {
                    self.weigh(&*load(place)?, None, observations[place], verdict, opinion)?
                }
                None => opinion.into_diagnosis([]),
            };
            Ok(diagnosis.severity)
        })
    }
}

/// Gives each verdict the severity that `weigh(place, verdict)` finds, on all threads.
fn judged(
    verdicts: Vec<Verdict>,
    observations: &[&AnyObservation<'_>],
    weigh: &(dyn Fn(usize, &Verdict) -> Result<Severity> + Sync),
) -> Result<Vec<Judged>> {
    let judge = |(place, verdict): (usize, Verdict)| {
        let why_unusable = observations[place].why_unusable().map(str::to_owned);
        Ok(Judged { severity: weigh(place, &verdict)?, verdict, why_unusable })
    };
    let judged: Vec<Result<Judged>> = verdicts.into_par_iter().enumerate().map(judge).collect();
    judged.into_iter().collect()
}

/// Judges all examples of a set, `size` at a time, and scores them.
fn in_batches(
    classes: &[Class],
    listing: &Listing<'_>,
    size: usize,
    judge_batch: &(dyn Fn(Range<usize>) -> Result<Vec<Judged>> + Sync),
    first_step: FirstStep,
    progress: &Progress,
) -> Result<Evaluation> {
    let count = listing.labels.len();
    if count == 0 {
        return Err(Error::unsuitable("no examples", "a labelled set"));
    }
    let judge = |batch: usize| judge_batch(batch * size..count.min((batch + 1) * size));
    let mut judged = Vec::with_capacity(count);
    for batch in progress.map("reading", count.div_ceil(size), judge)? {
        judged.extend(batch?);
    }
    let method = "a trained model on the given set".to_owned();
    Evaluation::new(classes, listing, &judged, method, false, first_step)
}
