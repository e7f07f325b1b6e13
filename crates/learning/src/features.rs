//! The named features of measurements, for use elsewhere.

use std::sync::OnceLock;

use ndarray::{Axis, s};
use trafodiag_diagnosis::{History, Result, on_all_threads};

use crate::dataset::{Dataset, Example};
use crate::trainable::Trainable;

/// Computes one recipe's features, with no model.
pub struct FeatureSource<P: Trainable> {
    pipeline: P,
    recipe: P::Recipe,
    settled: OnceLock<(P::Extractor, Vec<String>)>,
}

impl<P: Trainable> FeatureSource<P> {
    /// The features of this recipe.
    pub fn new(pipeline: P, recipe: P::Recipe) -> Self {
        Self { pipeline, recipe, settled: OnceLock::new() }
    }

    /// The name of each feature. There are none before a first measurement has settled the rate or size.
    pub fn names(&self) -> &[String] {
        self.settled.get().map_or(&[], |(_, names)| names)
    }

    /// The features of each history, on all threads. A measurement of several windows gives the
    /// mean of the usable ones.
    pub fn features(&self, histories: &[History<'_, P::Measurement>]) -> Vec<Result<Vec<f64>>> {
        // In order, so that it is always the first measurement that settles the rate or size.
        histories.iter().any(|history| self.settle(history).is_ok());
        on_all_threads(histories.len(), &|index| self.of(&histories[index]))
    }

    fn settle(
        &self,
        history: &History<'_, P::Measurement>,
    ) -> Result<&(P::Extractor, Vec<String>)> {
        if let Some(settled) = self.settled.get() {
            return Ok(settled);
        }
        let set =
            Dataset::from_iter([Example::new("", self.pipeline.input(history)?.into_owned())]);
        let extractor = self.pipeline.extractor(&self.recipe, &set)?;
        let names = P::feature_names(&extractor);
        Ok(self.settled.get_or_init(|| (extractor, names)))
    }

    fn of(&self, history: &History<'_, P::Measurement>) -> Result<Vec<f64>> {
        let (extractor, names) = self.settle(history)?;
        let observation = self.pipeline.observe_named(extractor, history)?;
        let rows = match observation.why_unusable() {
            Some(_) => observation.features,
            None => observation.usable_features(),
        };
        let named = rows.slice(s![.., ..names.len().min(rows.ncols())]);
        Ok(named.mean_axis(Axis(0)).unwrap_or_default().to_vec())
    }
}
