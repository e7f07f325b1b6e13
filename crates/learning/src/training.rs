//! What a pipeline is given to learn from.

use std::sync::Arc;

use ndarray::Array2;
use trafodiag_diagnosis::{Class, Error, Progress, Result};

use crate::classes;
use crate::observation::{Observation, stack};
use crate::prepared::Prepared;
use crate::table::FeatureTable;
// A `Trainable` is fitted on a `TrainingSet`, which asks it for the features of augmented copies.
use crate::trainable::Trainable;

/// Settings of training and cross-validation that are the same for every pipeline.
#[derive(Clone, Debug)]
pub struct TrainOptions {
    /// The same seed gives the same model, on any number of threads.
    pub seed: u64,
    /// Labels that mean "nothing is wrong", besides `healthy`, `normal`, `none` and `good`.
    pub normal: Vec<String>,
    /// Whether to search for the recipe's parameters, inside each training fold.
    pub tune: bool,
    /// The number of folds of a cross-validation.
    pub folds: usize,
    /// Whether training also cross-validates, so that the model can state its score.
    pub validate: bool,
    /// The share of normal measurements that may be called unfamiliar, in place of the recipe's.
    pub false_alarm_rate: Option<f64>,
    /// Where progress goes.
    pub progress: Progress,
}

impl Default for TrainOptions {
    fn default() -> Self {
        Self {
            seed: 0,
            normal: Vec::new(),
            tune: false,
            folds: 5,
            validate: true,
            false_alarm_rate: None,
            progress: Progress::default(),
        }
    }
}

/// The usable examples of one training fold. No other example can be reached from it, so nothing
/// that a pipeline scales, selects, augments or tunes can leak from a test fold.
///
/// Its methods count examples from 0 to [`TrainingSet::len`], and panic beyond that.
pub struct TrainingSet<'a, P: Trainable> {
    prepared: &'a Prepared<'a, P>,
    members: Vec<usize>,
    /// The fold's own seed.
    pub seed: u64,
    /// Whether to search for the recipe's parameters.
    pub tune: bool,
    /// Where progress goes.
    pub progress: Progress,
}

impl<'a, P: Trainable> TrainingSet<'a, P> {
    pub(crate) fn new(
        prepared: &'a Prepared<'a, P>,
        mut members: Vec<usize>,
        options: &TrainOptions,
    ) -> Result<Self> {
        members.retain(|&index| prepared.observations[index].why_unusable().is_none());
        members.sort_unstable();
        if members.is_empty() {
            let reason = prepared
                .observations
                .iter()
                .find_map(Observation::why_unusable)
                .unwrap_or("none are left");
            return Err(Error::unsuitable(
                format!("no usable examples ({reason})"),
                "some to train on",
            ));
        }
        Ok(Self {
            prepared,
            members,
            seed: options.seed,
            tune: options.tune,
            progress: options.progress.clone(),
        })
    }

    /// The number of examples, which is never 0.
    #[expect(clippy::len_without_is_empty, reason = "a training set is never empty")]
    pub fn len(&self) -> usize {
        self.members.len()
    }

    /// The classes of the whole set. Some may have no example in this fold.
    pub fn classes(&self) -> &[Class] {
        &self.prepared.classes
    }

    /// Whether no class is a fault.
    pub fn is_healthy_only(&self) -> bool {
        classes::all_good(self.classes())
    }

    /// What shaped the features.
    pub fn extractor(&self) -> &P::Extractor {
        &self.prepared.extractor
    }

    /// The class of an example.
    pub fn label(&self, example: usize) -> usize {
        self.prepared.labels[self.members[example]]
    }

    /// Loads an example's measurement again.
    pub fn load(&self, example: usize) -> Result<Arc<P::Input>> {
        self.prepared.set.examples[self.members[example]].load()
    }

    /// The usable windows of all examples.
    pub fn table(&self) -> Result<FeatureTable> {
        self.table_with(Vec::new())
    }

    /// The usable windows of all examples, and of the copies that `augment(example, measurement)`
    /// makes of each. Only the copies' features are kept.
    pub fn augmented_table(
        &self,
        augment: impl Fn(usize, &P::Input) -> Result<Vec<P::Input>> + Send + Sync,
    ) -> Result<FeatureTable> {
        let copies_of = |example| -> Result<Vec<(usize, Array2<f64>)>> {
            let observe = |copy| {
                Ok((
                    example,
                    self.prepared.pipeline.observe(self.extractor(), copy)?.usable_features(),
                ))
            };
            augment(example, &*self.load(example)?)?.iter().map(observe).collect()
        };
        let copies = self
            .progress
            .map("augmenting", self.len(), copies_of)?
            .into_iter()
            .collect::<Result<Vec<_>>>()?;
        self.table_with(copies.into_iter().flatten().collect())
    }

    fn table_with(&self, copies: Vec<(usize, Array2<f64>)>) -> Result<FeatureTable> {
        let originals = self.members.iter().enumerate().flat_map(|(example, &index)| {
            let observation = &self.prepared.observations[index];
            observation
                .usable_windows()
                .map(move |window| (example, false, observation.features.row(window)))
        });
        let copied = copies
            .iter()
            .flat_map(|(example, rows)| rows.rows().into_iter().map(|row| (*example, true, row)));
        let rows: Vec<_> = originals.chain(copied).collect();
        let examples: Vec<usize> = rows.iter().map(|row| row.0).collect();
        Ok(FeatureTable {
            features: stack(rows.iter().map(|row| row.2.insert_axis(ndarray::Axis(0))))?,
            labels: examples.iter().map(|&example| self.label(example)).collect(),
            groups: examples
                .iter()
                .map(|&example| self.prepared.groups[self.members[example]])
                .collect(),
            augmented: rows.iter().map(|row| row.1).collect(),
            classes: self.classes().len(),
            examples,
        })
    }
}
