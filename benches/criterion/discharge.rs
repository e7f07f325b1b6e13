//! The discharge pipeline, on simulated records of 20 ms at 1 MHz.

use criterion::Criterion;
use trafodiag::diagnosis::{Dataset, Example, Model, NamedRecipe, Simulator, TrainOptions};
use trafodiag::discharge::{Discharge, MainsPattern, Recipe, Sensor, Waveform, bursts};

pub fn benches(criterion: &mut Criterion) {
    let discharge = Discharge::default();
    let hold = |example: &Example<Waveform>| {
        Example::new(&example.label, Waveform::clone(&example.load().unwrap()))
    };
    let set: Dataset<Waveform> =
        discharge.simulated_set(160, 1).examples.iter().map(hold).collect();
    let record = discharge.simulate("surface", 2, 2).unwrap();
    let second = Waveform::new(record.samples().repeat(50), record.rate_hz()).unwrap();
    let options = TrainOptions { validate: false, ..TrainOptions::default() };

    let mut group = criterion.benchmark_group("discharge");
    for name in ["default", "paper"] {
        let recipe = Recipe::named(name).unwrap();
        let train = || Model::train(&discharge, &recipe, &set, &options).unwrap();
        let model = train();
        group
            .bench_function(format!("{name}/train on 160"), |b| b.iter(train))
            .bench_function(format!("{name}/diagnose"), |b| {
                b.iter(|| model.diagnose(&record).unwrap())
            })
            .bench_function(format!("{name}/search 1 s"), |b| {
                b.iter(|| model.diagnose(&second).unwrap())
            });
    }
    let sensor = Sensor::new(vec![(20e3, 60.0), (150e3, 70.0), (500e3, 50.0)]).unwrap();
    let pulses: Vec<f64> = (0..6000).map(|pulse| f64::from(pulse) / 100.0).collect();
    group
        .bench_function("mains pattern of a minute", |b| b.iter(|| MainsPattern::of(&pulses)))
        .bench_function("compensate", |b| b.iter(|| sensor.compensate(&record).unwrap()))
        .bench_function("bursts", |b| b.iter(|| bursts(&record).unwrap()))
        .bench_function("simulate", |b| b.iter(|| discharge.simulate("surface", 2, 2).unwrap()));
}
