//! A set with its classes numbered and its features computed, once for all folds.

use std::collections::{HashMap, HashSet};

use ndarray::{Array2, Axis};
use trafodiag_diagnosis::{Class, Error, Progress, Result, Setting};

use crate::classes::{self, key};
use crate::copies::{FEWEST_FEATURES, originals};
use crate::dataset::Dataset;
use crate::familiarity::{FamiliarityParams, compared};
use crate::observation::{Observation, stack};
use crate::oddities::Comparison;
// A `Trainable` is fitted on a `TrainingSet`, which is a view of the prepared set.
use crate::trainable::Trainable;
use crate::training::TrainOptions;

/// The features of every example of a set, in order.
pub(crate) fn observe_all<P: Trainable>(
    pipeline: &P,
    extractor: &P::Extractor,
    set: &Dataset<P::Input>,
    progress: &Progress,
) -> Result<Vec<Observation<P::Details>>> {
    let observe = |index: usize| {
        let observation = set.examples[index]
            .load()
            .and_then(|measurement| pipeline.observe(extractor, &measurement));
        observation.map_err(|error| error.about(set.name_of(index)))
    };
    progress.map("reading", set.examples.len(), observe)?.into_iter().collect()
}

/// A set with its classes numbered and its features computed, once for all folds.
pub(crate) struct Prepared<'a, P: Trainable> {
    pub pipeline: &'a P,
    pub set: &'a Dataset<P::Input>,
    pub extractor: P::Extractor,
    pub classes: Vec<Class>,
    pub labels: Vec<usize>,
    /// The group of each example. A copy is in its original's.
    pub groups: Vec<usize>,
    /// For each example, the first one that it is a copy of, or else itself.
    pub originals: Vec<usize>,
    pub familiarity: FamiliarityParams,
    pub observations: Vec<Observation<P::Details>>,
}

impl<'a, P: Trainable> Prepared<'a, P> {
    pub fn new(
        pipeline: &'a P,
        recipe: &P::Recipe,
        set: &'a Dataset<P::Input>,
        options: &TrainOptions,
    ) -> Result<Self> {
        let (classes, labels) = classes::encode(
            set.examples.iter().map(|example| example.label.as_str()),
            &options.normal,
        );
        let names =
            || classes.iter().map(|class| class.label.as_str()).collect::<Vec<_>>().join(", ");
        match classes.as_slice() {
            [] => return Err(Error::unsuitable("no examples", "a labelled set")),
            [only] if !only.good => {
                let needed = "a second class, or this one listed as normal to train on healthy measurements alone";
                let error = Error::unsuitable(format!("only the class {}", only.label), needed);
                return Err(error.settled_by(Setting::NormalLabels));
            }
            _ => {}
        }
        if let Some(absent) = options
            .normal
            .iter()
            .find(|label| classes.iter().all(|class| class.key() != key(label)))
        {
            return Err(Error::unsuitable(
                format!("\"{absent}\" listed as normal"),
                format!("one of the set's classes: {}", names()),
            ));
        }
        let mut first_of_group = HashMap::new();
        let groups = set.examples.iter().enumerate().map(|(index, example)| match &example.group {
            Some(group) => *first_of_group.entry(key(group)).or_insert(index),
            None => index,
        });
        let groups: Vec<usize> = groups.collect();
        let extractor = pipeline.extractor(recipe, set)?;
        let observations = observe_all(pipeline, &extractor, set, &options.progress)?;
        let familiarity = P::familiarity(recipe, &extractor, classes::all_good(&classes));
        let originals = originals(&summaries(&observations, &familiarity)?);
        let groups = originals.iter().map(|&original| groups[original]).collect();
        Ok(Self {
            pipeline,
            set,
            extractor,
            classes,
            labels,
            groups,
            originals,
            familiarity,
            observations,
        })
    }

    /// From `members` of a healthy-only set, takes out the copies and those that are unlike the rest
    /// of their class, and returns the latter.
    pub fn sift(&self, members: &mut Vec<usize>) -> Result<Vec<usize>> {
        if !classes::all_good(&self.classes) {
            return Ok(Vec::new());
        }
        members.sort_unstable();
        let mut seen = HashSet::new();
        members.retain(|&example| seen.insert((self.originals[example], self.labels[example])));
        let FamiliarityParams { standardise, least_distance, ref columns, .. } = self.familiarity;
        let comparison =
            Comparison { standardise, day_to_day: least_distance, pooling: P::POOLING };
        let rows_of = |&example: &usize| {
            let rows = self.observations[example].usable_features();
            Ok(compared(rows.view(), &columns.clone().unwrap_or(0..rows.ncols()))?.to_owned())
        };
        let mut odd = Vec::new();
        for class in 0..self.classes.len() {
            let counts = |&example: &usize| {
                self.labels[example] == class && self.observations[example].why_unusable().is_none()
            };
            let examples: Vec<usize> = members.iter().copied().filter(counts).collect();
            let rows = examples.iter().map(rows_of).collect::<Result<Vec<_>>>()?;
            odd.extend(comparison.odd_ones(&rows)?.into_iter().map(|place| examples[place]));
        }
        odd.sort_unstable();
        members.retain(|example| odd.binary_search(example).is_err());
        Ok(odd)
    }

    /// Says how many examples are copies, if any is.
    pub fn note_on_copies(&self) -> Option<String> {
        let mut copies =
            self.originals.iter().enumerate().filter(|(copy, original)| copy != *original);
        let (copy, &original) = copies.next()?;
        let fate = match classes::all_good(&self.classes) {
            true => "which count once",
            false => "which stay on their original's side of every split",
        };
        Some(format!(
            "copies of other examples, {fate}: {}; the first is {}, a copy of {}",
            copies.count() + 1,
            self.set.name_of(copy),
            self.set.name_of(original)
        ))
    }

    /// Whether every example has a group of the user's.
    pub fn has_named_groups(&self) -> bool {
        self.set.examples.iter().all(|example| example.group.is_some())
    }
}

/// A row for each example, by which its copies are known: the mean of its usable windows, or NaN.
fn summaries<D>(
    observations: &[Observation<D>],
    params: &FamiliarityParams,
) -> Result<Array2<f64>> {
    // The columns that tell familiar input leave out what a copy may change, such as the gain.
    let columns = params.columns.clone().filter(|columns| columns.len() >= FEWEST_FEATURES);
    let summary = |observation: &Observation<D>| {
        let rows = observation.usable_features();
        let rows = compared(rows.view(), &columns.clone().unwrap_or(0..rows.ncols()))?;
        Ok((rows.sum_axis(Axis(0)) / rows.nrows() as f64).insert_axis(Axis(0)))
    };
    let rows = observations.iter().map(summary).collect::<Result<Vec<_>>>()?;
    stack(rows.iter().map(Array2::view))
}

/// The reader's notes, and one on the examples that show nothing.
pub(crate) fn notes_on<M, D>(set: &Dataset<M>, observations: &[Observation<D>]) -> Vec<String> {
    let mut unusable = observations
        .iter()
        .enumerate()
        .filter_map(|(index, seen)| Some((index, seen.why_unusable()?)));
    let note = unusable.next().map(|(index, reason)| {
        format!(
            "unusable examples, which nothing is learnt from: {}; the first is {}: {reason}",
            unusable.count() + 1,
            set.name_of(index)
        )
    });
    set.notes.iter().cloned().chain(note).collect()
}
