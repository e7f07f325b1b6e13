//! A training step and a prediction of the spectrogram network.

use std::collections::BTreeMap;

use ndarray::{Array1, Array3, s};
use trafodiag::cnn::{Cnn, CnnParams, Images, Trainer};

use crate::Workload;
use crate::job::{Job, Result};

pub const WORKLOADS: &[Workload] = &[("CNN training step", step), ("CNN prediction", predict)];

fn step(job: &Job) -> Result {
    let (pixels, labels): (Array3<f32>, _) = (job.array("pixels")?, job.classes("y")?);
    let (batch, size) = (Images::new(pixels.view(), &labels, 2)?, [pixels.dim().1, pixels.dim().2]);
    let mut trainer = Trainer::new(&CnnParams::default(), size, 2, 0)?;
    job.time(|| trainer.step(&batch))?;

    // Without dropout, the first loss follows from the weights alone.
    let params = CnnParams { dropout: 0.0, ..CnnParams::default() };
    let mut trainer = Trainer::new(&params, size, 2, 0)?;
    answer_with_arrays(job, &trainer.network()?)?;
    job.answer("loss", &Array1::from_elem(1, trainer.step(&batch)?))
}

fn predict(job: &Job) -> Result {
    let pixels: Array3<f32> = job.array("pixels")?;
    let mut trainer = Trainer::new(&CnnParams::default(), [pixels.dim().1, pixels.dim().2], 2, 0)?;
    // One step gives the normalisations their statistics.
    trainer.step(&Images::new(pixels.slice(s![..2, .., ..]), &[0, 1], 2)?)?;
    let network = trainer.network()?;
    job.answer("probabilities", &job.time(|| network.probabilities(pixels.view()))?)?;
    answer_with_arrays(job, &network)
}

fn answer_with_arrays(job: &Job, network: &Cnn) -> Result {
    let mut saved = serde_json::to_value(network)?;
    let arrays: BTreeMap<String, Vec<f32>> = serde_json::from_value(saved["arrays"].take())?;
    arrays.into_iter().try_for_each(|(name, values)| job.answer(&name, &Array1::from(values)))
}
