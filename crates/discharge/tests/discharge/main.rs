//! The pipeline on simulated records, and on real ones when `TRAFODIAG_SHARED` names them.

mod channels;
mod doubts;
mod inputs;
mod long_records;
mod mains;
mod real_data;
mod recipes;
mod sensors;
mod steps;

use std::sync::LazyLock;

use trafodiag_diagnosis::{Diagnosis, Evidence};
use trafodiag_discharge::{Discharge, Recipe, Waveform};
use trafodiag_learning::{Dataset, Model, Simulator, TrainOptions};

static MODEL: LazyLock<Model<Discharge>> =
    LazyLock::new(|| train(Recipe::default(), &Discharge::default().simulated_set(320, 1)));

fn train(recipe: Recipe, set: &Dataset<Waveform>) -> Model<Discharge> {
    let options = TrainOptions { validate: false, ..TrainOptions::default() };
    Model::train(&Discharge::default(), &recipe, set, &options).unwrap()
}

/// A record of a unit that no model here has seen.
fn simulated(label: &str, seed: u64) -> Waveform {
    Discharge::default().simulate(label, 99, seed).unwrap()
}

fn changed(record: &Waveform, change: impl FnOnce(&mut Vec<f32>)) -> Waveform {
    let mut samples = record.samples().to_vec();
    change(&mut samples);
    Waveform::new(samples, record.rate_hz()).unwrap()
}

#[track_caller]
fn evidence<'a>(diagnosis: &'a Diagnosis, name: &str) -> &'a Evidence {
    let found = diagnosis.evidence.iter().find(|evidence| evidence.name.starts_with(name));
    found.unwrap_or_else(|| panic!("no evidence on {name} in {diagnosis}"))
}
