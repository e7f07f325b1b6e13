//! Each pipeline's `paper` recipe from files: train, then label another set and check that it is familiar.

use std::path::PathBuf;

use ndarray::Array1;
use trafodiag::learning::NamedRecipe;
use trafodiag::{Discharge, Fan, Fra, Model, Oil, Progress, Simulator, Thermal, TrainOptions};

use crate::Workload;
use crate::job::{Job, Result};

pub const WORKLOADS: &[Workload] = &[
    ("fan paper recipe", paper::<Fan>),
    ("discharge paper recipe", paper::<Discharge>),
    ("thermal paper recipe", paper::<Thermal>),
    ("fra paper recipe", paper::<Fra>),
    ("oil paper recipe", paper::<Oil>),
];

/// With the parameter `simulate`, writes the two sets that both sides then read.
fn paper<P: Simulator>(job: &Job) -> Result {
    let (pipeline, progress) = (P::default(), Progress::default());
    if let Some(sets) = job.param::<Option<Vec<(PathBuf, usize, u64)>>>("simulate")? {
        return sets.iter().try_for_each(|(folder, count, seed)| {
            Ok(pipeline.write_set(folder, *count, *seed, &progress).map(drop)?)
        });
    }
    let (train, test): (PathBuf, PathBuf) = (job.param("train")?, job.param("test")?);
    let options = TrainOptions { validate: false, ..TrainOptions::default() };
    let evaluation = job.time(|| {
        let model = Model::train(
            &pipeline,
            &NamedRecipe::named("paper")?,
            &pipeline.read_set(&train)?,
            &options,
        )?;
        model.evaluate(&pipeline.read_set(&test)?, &progress)
    })?;
    job.answer(
        "right",
        &evaluation
            .outcomes
            .iter()
            .map(|outcome| outcome.predicted == outcome.truth)
            .collect::<Array1<bool>>(),
    )
}
