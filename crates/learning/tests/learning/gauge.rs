//! A pipeline of points in a plane, a point per window. The origin is a dead sensor.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use ndarray::Array2;
use rand::SeedableRng;
use rand::rngs::StdRng;
use rand_distr::{Distribution, StandardNormal};
use trafodiag_diagnosis::*;
use trafodiag_learning::*;
use trafodiag_models::ForestParams;

pub type Windows = Vec<[f64; 2]>;

/// With `WORST` at 1 the worst window represents a measurement, and at 0 what persists.
#[derive(Clone, Default)]
pub struct Gauge<const WORST: usize = 0> {
    /// The first value of every window that each call of `fit` could reach.
    pub reached: Arc<Mutex<Vec<Vec<f64>>>>,
}

pub const HEALTHY: [f64; 2] = [10.0, 10.0];
pub const WORN: [f64; 2] = [20.0, 10.0];
pub const CRACKED: [f64; 2] = [10.0, 20.0];
pub const NOISY: [f64; 2] = [20.0, 20.0];
/// On the healthy side of every split, but far from all training data.
pub const FAR: [f64; 2] = [-50.0, -50.0];
pub const DEAD: [f64; 2] = [0.0, 0.0];

impl<const WORST: usize> Pipeline for Gauge<WORST> {
    const KIND: &'static str = ["gauge", "picture"][WORST];
    const EXTENSIONS: &'static [&'static str] = &[];
    const REFERENCE: ReferenceUse = ReferenceUse::Healthy;
    type Measurement = Windows;

    /// A limit that no classifier knows of.
    fn examine(&self, history: &History<'_, Windows>) -> Result<Vec<Indication>> {
        Ok(over_the_limit(history.latest.value))
    }
}

fn over_the_limit(windows: &Windows) -> Vec<Indication> {
    let over = || Indication::new("length", Severity::Act, Basis::Limit, "over 1,000 windows");
    Vec::from_iter((windows.len() > 1000).then(over))
}

impl<const WORST: usize> Trainable for Gauge<WORST> {
    const POOLING: Pooling = [Pooling::Persistent, Pooling::Worst][WORST];
    type Input = Windows;
    type Recipe = ();
    type Extractor = ();
    type Details = ();
    type Fitted = TableClassifier;

    fn input<'a>(&self, history: &History<'a, Windows>) -> Result<Cow<'a, Windows>> {
        Ok(Cow::Borrowed(history.latest.value))
    }

    fn read_set(&self, _: &Path) -> Result<Dataset<Windows>> {
        Err(Error::other("gauges have no files"))
    }

    fn extractor(&self, _: &(), _: &Dataset<Windows>) -> Result<()> {
        Ok(())
    }

    fn feature_names(_: &()) -> Vec<String> {
        vec!["x".into(), "y".into()]
    }

    fn observe(&self, _: &(), windows: &Windows) -> Result<Observation> {
        let unusable = windows
            .iter()
            .map(|window| (*window == DEAD).then(|| "dead sensor".to_owned()))
            .collect();
        Ok(Observation { unusable, ..Observation::windows(Array2::from(windows.clone())) })
    }

    fn fit(&self, _: &(), set: &TrainingSet<'_, Self>) -> Result<TableClassifier> {
        let table = set.augmented_table(|_, windows| Ok(vec![windows.clone()]))?;
        self.reached.lock().unwrap().push(table.features.column(0).to_vec());
        TableClassifier::fit(ForestParams::random_forest(25), &table, 0..2, set.seed)
    }

    fn severity(label: &str) -> Severity {
        if label == "noisy" { Severity::Watch } else { Severity::Act }
    }

    fn weigh(&self, Case { mut opinion, input, .. }: Case<'_, Self>) -> Result<Diagnosis> {
        opinion.indication.action = format!("deal with {}", opinion.classification.label).into();
        Ok(opinion.into_diagnosis(over_the_limit(input)))
    }
}

/// Points with a standard deviation of 1 around `centre`.
pub fn cloud(centre: [f64; 2], count: usize, seed: u64) -> Windows {
    let mut rng = StdRng::seed_from_u64(seed);
    (0..count)
        .map(|_| centre.map(|mean| mean + Distribution::<f64>::sample(&StandardNormal, &mut rng)))
        .collect()
}

/// `count` examples of each class, dealt into six groups.
pub fn set_of(classes: &[(&str, [f64; 2])], count: usize, seed: u64) -> Dataset<Windows> {
    let of_class = |(class, &(label, centre)): (u64, &(&str, [f64; 2]))| {
        let example =
            |(index, point)| Example::new(label, vec![point]).in_group(format!("run{}", index % 6));
        cloud(centre, count, seed * 100 + class)
            .into_iter()
            .enumerate()
            .map(example)
            .collect::<Vec<_>>()
    };
    (0..).zip(classes).flat_map(of_class).collect()
}

pub fn four_classes(seed: u64) -> Dataset<Windows> {
    set_of(
        &[("Normal ", HEALTHY), ("worn", WORN), ("cracked", CRACKED), ("noisy", NOISY)],
        60,
        seed,
    )
}

pub fn train<const WORST: usize>(set: &Dataset<Windows>) -> Model<Gauge<WORST>> {
    Model::train(&Gauge::default(), &(), set, &TrainOptions::default()).unwrap()
}

pub fn write(root: &Path, name: &str, text: impl AsRef<[u8]>) -> PathBuf {
    let path = root.join(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(&path, text).unwrap();
    path
}
