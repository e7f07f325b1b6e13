//! A model as the judge of files and fleets.

use std::sync::Arc;

use trafodiag_diagnosis::{
    Chart, Diagnosis, History, Judge, Means, Measured, ModelCard, Result, SharedJudge, Unaided,
    on_all_threads,
};

use crate::dataset::Example;
use crate::model::Model;
use crate::trainable::Trainable;
use crate::training::TrainOptions;

/// The best judge that these means allow: a model trained here on the healthy references, the
/// model file, the built-in model, or the pipeline unaided.
#[inline(never)]
pub fn judge<P: Trainable>(
    pipeline: &P,
    means: &Means<'_, P::Measurement>,
) -> Result<SharedJudge<P>> {
    Ok(match means.model {
        None if means.healthy.is_empty() && P::BUILT_IN.is_none() && P::WORKS_WITHOUT_MODEL => {
            Arc::new(Unaided(pipeline.clone()))
        }
        _ => Arc::new(Model::from_means(pipeline, means)?),
    })
}

impl<P: Trainable> Model<P> {
    /// A model trained here on the healthy references, of which each folder is a group; or else the
    /// model file; or else the built-in model.
    #[inline(never)]
    pub fn from_means(pipeline: &P, means: &Means<'_, P::Measurement>) -> Result<Self> {
        if means.healthy.is_empty() {
            return match means.model {
                Some(path) => Ok(Self::load(path)?.with_settings(pipeline.clone())),
                None => P::adapt(Self::built_in()?.with_settings(pipeline.clone()), means.parts),
            };
        }
        let example = |&healthy: &Measured<'_, P::Measurement>| {
            let folder =
                healthy.record.source.file.parent().map(|folder| folder.display().to_string());
            let input = pipeline.input(&History::alone(healthy))?.into_owned();
            let mut example = Example::new("normal", input).in_group(folder.unwrap_or_default());
            example.name = Some(healthy.record.input());
            Ok(example)
        };
        let Means { seed, false_alarm_rate, .. } = *means;
        let options = TrainOptions {
            seed,
            false_alarm_rate,
            progress: means.progress.clone(),
            ..TrainOptions::default()
        };
        let set = means.healthy.iter().map(example).collect::<Result<_>>()?;
        Self::train(pipeline, &P::Recipe::default(), &set, &options)
    }
}

impl<P: Trainable> Judge<P::Measurement> for Model<P> {
    fn diagnose_histories(
        &self,
        histories: &[History<'_, P::Measurement>],
    ) -> Vec<Result<Diagnosis>> {
        let observed = on_all_threads(histories.len(), &|index| {
            self.pipeline.observe_latest(self.extractor(), &histories[index])
        });
        self.diagnose_observed(observed, histories)
            .unwrap_or_else(|error| vec![Err(error); histories.len()])
    }

    fn draw(&self, history: &History<'_, P::Measurement>) -> Result<Vec<Chart>> {
        P::charts_with(self, history)
    }

    fn model(&self) -> Option<(&ModelCard, &[String])> {
        Some((self.card(), self.notes()))
    }
}
