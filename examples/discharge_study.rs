//! The discharge paper's experiments as one HTML page: scatter plots of the wavelet energies, and
//! four classifiers in both steps over twenty stratified folds.
//!
//! ```text
//! cargo run --release --example discharge_study -- [SET] [--rate HZ] [--sensor FILE] [--out FILE]
//! ```

mod common;

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::Parser;
use common::{Result, Study};
use trafodiag::diagnosis::{
    Chart, Dataset, Evaluation, Example, Marks, Pipeline, Plot, Series, TrainOptions,
    cross_validate,
};
use trafodiag::discharge::{Discharge, PaperClassifier, Recipe, Sensor, Waveform};
use trafodiag::report::Page;

const FOLDS: usize = 20;
const CLASSIFIERS: [(&str, PaperClassifier); 4] = [
    ("fine tree", PaperClassifier::FineTree),
    ("cubic SVM", PaperClassifier::CubicSvm),
    ("nearest neighbour", PaperClassifier::NearestNeighbour),
    ("bagged trees", PaperClassifier::BaggedTrees),
];
/// The wavelet levels that are plotted against each other.
const PAIRS: [(usize, usize); 4] = [(1, 2), (2, 3), (3, 4), (5, 6)];

/// The discharge paper's experiments on a labelled set.
#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    study: Study,
    /// The sample rate of files that state none
    #[arg(long, value_name = "HZ")]
    rate: Option<f64>,
    /// The sensor's response, a table of frequency and dB
    #[arg(long, value_name = "FILE")]
    sensor: Option<PathBuf>,
}

fn main() -> Result {
    let Arguments { study, rate, sensor } = Arguments::parse();
    let mut discharge = Discharge::default();
    discharge.input.rate_hz = rate;
    discharge.sensor = sensor.map(|path| Sensor::read(path, &discharge.input.read)).transpose()?;
    study.run(&discharge, "Discharge study", |set, page| {
        let grouped = study.options();
        let shuffled = TrainOptions { folds: FOLDS.min(set.examples.len()), ..study.options() };
        let ungrouped = without_groups(set)?;
        let mut results = Vec::new();
        for (name, classifier) in CLASSIFIERS {
            let recipe = Recipe::Paper(classifier);
            let as_paper = cross_validate(&discharge, &recipe, &ungrouped, &shuffled)?;
            results.push((name, as_paper, cross_validate(&discharge, &recipe, set, &grouped)?));
        }
        let default = cross_validate(&discharge, &Recipe::default(), set, &grouped)?;
        accuracies(page, &results, &default);
        scatter_plots(page, &discharge, &ungrouped, &results[0].1)?;
        confusion_matrices(page, &results);
        page.heading("The default recipe, class by class").scores(&default);
        Ok(())
    })
}

/// A classifier's name, its evaluation as the paper does it, and that with groups kept together.
type Row = (&'static str, Evaluation, Evaluation);

/// The paper draws its folds from single records.
fn without_groups(set: &Dataset<Waveform>) -> Result<Dataset<Waveform>> {
    let copy = |example: &Example<Waveform>| {
        Ok(Example::new(&example.label, Waveform::clone(&*example.load()?)))
    };
    set.examples.iter().map(copy).collect()
}

fn accuracies(page: &mut Page, results: &[Row], default: &Evaluation) {
    let steps = |evaluation: &Evaluation| {
        [evaluation.first_step.as_deref(), Some(evaluation)]
            .map(|step| step.map_or("–".to_owned(), |step| format!("{:.3}", step.score.accuracy)))
    };
    let row = |name: &str, records: [String; 2], groups| {
        [&[name.to_owned()][..], &records, &steps(groups)].concat()
    };
    let rows = results.iter().map(|(name, as_paper, grouped)| row(name, steps(as_paper), grouped));
    page.heading("Accuracy of both steps")
        .paragraph(format!(
            "Step 1 is discharge or not, and needs a set that has both. Step 2 is the source, and \
             inherits the mistakes of step 1. \"By record\" is the paper's validation: {}. It is \
             optimistic, as records that were taken together fall on both sides of a split. \
             \"By group\" is {}.",
            results[0].1.score.method, default.score.method
        ))
        .table(
            [
                "classifier",
                "step 1 by record",
                "step 2 by record",
                "step 1 by group",
                "step 2 by group",
            ],
            rows.chain([row("default recipe", ["–", "–"].map(String::from), default)]),
        );
}

fn scatter_plots(
    page: &mut Page,
    discharge: &Discharge,
    set: &Dataset<Waveform>,
    classes: &Evaluation,
) -> Result {
    let extractor = discharge.extractor(&Recipe::paper(), set)?;
    let mut shares = Vec::new();
    for example in &set.examples {
        shares.push(discharge.observe(&extractor, &*example.load()?)?.usable_features());
    }
    for (title, step) in [("Step 1", classes.first_step.as_deref()), ("Step 2", Some(classes))] {
        let Some(step) = step else { continue };
        let chart = |(x, y): (usize, usize)| {
            let mut points: BTreeMap<&str, Vec<(f64, f64)>> = BTreeMap::new();
            for (outcome, windows) in step.outcomes.iter().zip(&shares) {
                let of_windows =
                    windows.rows().into_iter().map(|row| (100.0 * row[x - 1], 100.0 * row[y - 1]));
                points.entry(&step.classes[outcome.truth].label).or_default().extend(of_windows);
            }
            let series =
                points.into_iter().map(|(label, points)| Series::new(label, Marks::Points, points));
            let axis = |level| format!("energy in d{level} (%)");
            Chart::new(
                format!("d{y} against d{x}"),
                axis(x),
                axis(y),
                Plot::lines(series.collect()),
            )
        };
        page.heading(format!("{title}: wavelet energy shares")).charts(PAIRS.map(chart));
    }
    Ok(())
}

fn confusion_matrices(page: &mut Page, results: &[Row]) {
    let first: Vec<Chart> = results
        .iter()
        .filter_map(|(name, evaluation, _)| {
            Some(evaluation.first_step.as_ref()?.confusion_chart(*name))
        })
        .collect();
    if !first.is_empty() {
        page.heading("Step 1: confusion matrices, by record").charts(first);
    }
    let second = results.iter().map(|(name, evaluation, _)| evaluation.confusion_chart(*name));
    page.heading("Step 2: confusion matrices, by record").charts(second);
}
