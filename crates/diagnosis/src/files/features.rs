//! Features of files and folders.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use ndarray::{Axis, s};
use rayon::prelude::*;

use super::{InputResult, expand, in_order};
use crate::{Dataset, Error, Example, Pipeline, Progress, Result};

/// The named features of files and folders under one recipe.
pub struct FeatureFiles<P: Pipeline> {
    pipeline: P,
    extractor: P::Extractor,
    inputs: Vec<PathBuf>,
    references: Vec<PathBuf>,
}

impl<P: Pipeline> FeatureFiles<P> {
    /// The first measurement that can be read settles the rate or size. If there is none, the
    /// error is the first input's.
    pub fn new(
        pipeline: &P,
        recipe: &P::Recipe,
        inputs: &[PathBuf],
        references: &[PathBuf],
    ) -> Result<Self> {
        let mut first_error = None;
        for (path, error) in expand::<P>(inputs) {
            let extractor =
                error.map_or_else(|| pipeline.read(&path, references), Err).and_then(|readings| {
                    let measurements =
                        readings.into_iter().filter_map(|reading| reading.measurement.ok());
                    let set: Dataset<_> =
                        measurements.map(|measurement| Example::new("", measurement)).collect();
                    set.first().and_then(|_| pipeline.extractor(recipe, &set))
                });
            match extractor {
                Ok(extractor) => {
                    return Ok(Self {
                        pipeline: pipeline.clone(),
                        extractor,
                        inputs: inputs.to_vec(),
                        references: references.to_vec(),
                    });
                }
                Err(error) => first_error = first_error.or(Some(error.about(path.display()))),
            }
        }
        Err(first_error.unwrap_or_else(|| Error::unsuitable("no inputs", "a file or a folder")))
    }

    /// The name of each feature.
    pub fn names(&self) -> Vec<String> {
        P::feature_names(&self.extractor)
    }

    /// Hands each measurement's features to `each` in input order, until that breaks. A
    /// measurement of several windows gives the mean of the usable ones.
    pub fn for_each<B>(
        &self,
        progress: &Progress,
        each: impl FnMut(InputResult<Vec<f64>>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let named = self.names().len();
        let features = |measurement: &&P::Measurement| {
            let observation = self.pipeline.observe(&self.extractor, measurement)?;
            let rows = if observation.why_unusable().is_some() {
                observation.features
            } else {
                observation.usable_features()
            };
            Ok(rows
                .slice(s![.., ..named.min(rows.ncols())])
                .mean_axis(Axis(0))
                .unwrap_or_default()
                .to_vec())
        };
        let read = |path: &Path| self.pipeline.read(path, &self.references);
        in_order::<P, _, _>(
            &self.inputs,
            progress,
            read,
            |batch| Ok(batch.par_iter().map(features).collect()),
            each,
        )
    }
}
