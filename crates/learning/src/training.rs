//! What a pipeline is given to learn from.

use std::sync::Arc;

use trafodiag_diagnosis::{Class, Progress, Result};

use crate::classes;
use crate::fold_examples::FoldExamples;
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
    examples: FoldExamples<'a>,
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
        examples: FoldExamples<'a>,
        options: &TrainOptions,
    ) -> Self {
        let TrainOptions { seed, tune, .. } = *options;
        Self { prepared, examples, seed, tune, progress: options.progress.clone() }
    }

    /// The number of examples, which is never 0.
    #[expect(clippy::len_without_is_empty, reason = "a training set is never empty")]
    pub fn len(&self) -> usize {
        self.examples.members.len()
    }

    /// The classes of the whole set. Some may have no example in this fold.
    pub fn classes(&self) -> &[Class] {
        &self.examples.catalogue.classes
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
        self.examples.catalogue.labels[self.examples.members[example]]
    }

    /// Loads an example's measurement again.
    pub fn load(&self, example: usize) -> Result<Arc<P::Input>> {
        self.prepared.set.examples[self.examples.members[example]].load()
    }

    /// The usable windows of all examples.
    pub fn table(&self) -> Result<FeatureTable> {
        self.examples.table(&[])
    }

    /// The usable windows of all examples, and of the copies that `augment(example, measurement)`
    /// makes of each. Only the copies' features are kept.
    pub fn augmented_table(
        &self,
        augment: impl Fn(usize, &P::Input) -> Result<Vec<P::Input>> + Send + Sync,
    ) -> Result<FeatureTable> {
        let observe = |copy: &_| {
            Ok(self.prepared.pipeline.observe(self.extractor(), copy)?.usable_features())
        };
        let copies_of =
            |example| augment(example, &*self.load(example)?)?.iter().map(observe).collect();
        let copies = self.progress.map("augmenting", self.len(), copies_of)?;
        self.examples.table(&copies.into_iter().collect::<Result<Vec<_>>>()?)
    }
}
