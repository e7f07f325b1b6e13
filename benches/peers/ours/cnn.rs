//! A training step of the spectrogram network.

use std::collections::BTreeMap;

use ndarray::{Array1, Array3};
use trafodiag::cnn::{CnnParams, Images, Trainer};

use crate::Workload;
use crate::job::{Job, Result};

pub const WORKLOADS: &[Workload] = &[("CNN training step", step)];

fn step(job: &Job) -> Result {
    let (pixels, labels): (Array3<f32>, _) = (job.array("pixels")?, job.classes("y")?);
    let (batch, size) = (Images::new(pixels.view(), &labels, 2)?, [pixels.dim().1, pixels.dim().2]);
    let mut trainer = Trainer::new(&CnnParams::default(), size, 2, 0)?;
    job.time(|| trainer.step(&batch))?;

    // Without dropout, the first loss follows from the weights alone.
    let params = CnnParams { dropout: 0.0, ..CnnParams::default() };
    let mut trainer = Trainer::new(&params, size, 2, 0)?;
    let mut saved = serde_json::to_value(trainer.network()?)?;
    let arrays: BTreeMap<String, Vec<f32>> = serde_json::from_value(saved["arrays"].take())?;
    arrays.into_iter().try_for_each(|(name, values)| job.answer(&name, &Array1::from(values)))?;
    job.answer("loss", &Array1::from_elem(1, trainer.step(&batch)?))
}
