//! A pipeline of points in a plane. A file has a line per window, or for the kind `lab` a line per
//! measurement: `x y [unit [date]]`. The origin is a dead sensor.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use ndarray::{Array2, ArrayView2};
use rand::SeedableRng;
use rand::rngs::StdRng;
use rand_distr::{Distribution, StandardNormal};
use trafodiag_diagnosis::*;
use trafodiag_models::ForestParams;

pub type Windows = Vec<[f64; 2]>;

/// `REPEATS` is an index into counted, worst and newest.
#[derive(Clone, Default)]
pub struct Gauge<const REPEATS: usize = 0> {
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

impl<const REPEATS: usize> Pipeline for Gauge<REPEATS> {
    const KIND: &'static str = ["gauge", "picture", "lab"][REPEATS];
    const EXTENSIONS: &'static [&'static str] = &["dat"];
    const REFERENCE: ReferenceUse = ReferenceUse::Healthy;
    const REPEATS: Repeats = [Repeats::Counted, Repeats::Worst, Repeats::Newest][REPEATS];
    const POOLING: Pooling = if REPEATS == 0 { Pooling::Persistent } else { Pooling::Worst };
    const URGENT: &'static [&'static str] = &["cracked"];
    type Measurement = Windows;
    type Recipe = ();
    type Extractor = ();
    type Fitted = TableClassifier;

    fn read(&self, path: &Path, _: &[PathBuf]) -> Result<Vec<Reading<Windows>>> {
        let text = std::fs::read_to_string(path).map_err(Error::pipeline)?;
        let lines = text.lines().map(|line| line.split(' ').collect::<Vec<_>>());
        let point = |words: &[&str]| {
            Ok([
                words[0].parse().map_err(Error::pipeline)?,
                words[1].parse().map_err(Error::pipeline)?,
            ])
        };
        if Self::REPEATS != Repeats::Newest {
            return Ok(Reading::whole_file(
                path,
                lines.map(|words| point(&words)).collect::<Result<_>>()?,
            ));
        }
        let row = |(line, words): (usize, Vec<&str>)| Reading {
            unit: words.get(2).map(|unit| unit.to_string()),
            date: words.get(3).map(|date| date.to_string()),
            ..Reading::new(format!("line {}", line + 1), point(&words).map(|point| vec![point]))
        };
        Ok(lines.enumerate().map(row).collect())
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

    fn predict(fitted: &TableClassifier, features: ArrayView2<'_, f64>) -> Result<Predictions> {
        fitted.predict(features)
    }

    fn drivers(
        fitted: &TableClassifier,
        features: ArrayView2<'_, f64>,
        classes: &[usize],
    ) -> Result<Vec<Vec<Driver>>> {
        fitted.drivers(features, classes)
    }

    fn severity(label: &str) -> Severity {
        if label == "noisy" { Severity::Watch } else { Severity::Act }
    }

    fn advise(diagnosis: &Diagnosis) -> String {
        format!("deal with {}", diagnosis.label)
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

pub fn train<const REPEATS: usize>(set: &Dataset<Windows>) -> Model<Gauge<REPEATS>> {
    Model::train(&Gauge::default(), &(), set, &TrainOptions::default()).unwrap()
}

pub fn write(root: &Path, name: &str, text: impl AsRef<[u8]>) -> PathBuf {
    let path = root.join(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(&path, text).unwrap();
    path
}

pub fn lines(windows: &[[f64; 2]]) -> String {
    windows.iter().map(|[x, y]| format!("{x} {y}\n")).collect()
}
