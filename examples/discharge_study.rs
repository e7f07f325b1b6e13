//! The discharge paper's experiments as one HTML page: scatter plots of the wavelet energies, and
//! four classifiers in both steps, over twenty stratified folds and on a separate test set.
//!
//! ```text
//! cargo run --release --example discharge_study -- [SET] [--test SET] [--rate HZ] [--sensor FILE] [--out FILE]
//! ```

mod common;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use clap::Parser;
use common::{Result, Study};
use trafodiag::diagnosis::{
    Chart, Dataset, Evaluation, Example, Marks, Model, Plot, Series, TrainOptions, Trainable,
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
/// Without a test set, one group in so many is held back.
const HELD_BACK: usize = 4;
/// The wavelet levels that are plotted against each other.
const PAIRS: [(usize, usize); 4] = [(1, 2), (2, 3), (3, 4), (5, 6)];

/// The discharge paper's experiments on a labelled set.
#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    study: Study,
    /// A set to test on; without one, every fourth group of SET is held back
    #[arg(long, value_name = "SET")]
    test: Option<PathBuf>,
    /// The sample rate of files that state none
    #[arg(long, value_name = "HZ")]
    rate: Option<f64>,
    /// The sensor's response, a table of frequency and dB
    #[arg(long, value_name = "FILE")]
    sensor: Option<PathBuf>,
}

fn main() -> Result {
    let Arguments { study, test, rate, sensor } = Arguments::parse();
    let mut discharge = Discharge::default();
    discharge.input.rate_hz = rate;
    discharge.sensor = sensor.map(|path| Sensor::read(path, &discharge.input.read)).transpose()?;
    study.run(&discharge, "Discharge study", |set, page| {
        let records = load(set)?;
        let (learnt, tested) = match test {
            Some(folder) => (select(&records, |_| true), discharge.read_set(folder)?),
            None => hold_back(&records),
        };
        // The paper draws its folds from single records.
        let (set, mut ungrouped) = (select(&records, |_| true), select(&records, |_| true));
        ungrouped.examples.iter_mut().for_each(|example| example.group = None);

        let options = study.options();
        let shuffled = TrainOptions { folds: FOLDS.min(records.len()), ..study.options() };
        let run = |name, recipe: Recipe| -> Result<Trial> {
            let model = Model::train(&discharge, &recipe, &learnt, &options)?;
            Ok(Trial {
                name,
                by_record: cross_validate(&discharge, &recipe, &ungrouped, &shuffled)?,
                by_group: cross_validate(&discharge, &recipe, &set, &options)?,
                on_test: model.evaluate(&tested, &options.progress)?,
            })
        };
        let mut trials = Vec::new();
        for (name, classifier) in CLASSIFIERS {
            trials.push(run(name, Recipe::paper_with(classifier))?);
        }
        let default = cross_validate(&discharge, &Recipe::default(), &set, &options)?;

        page.heading("Validation").paragraph(format!(
            "Step 1 is discharge or not, and needs a set that has both. Step 2 is the source, and \
             inherits the mistakes of step 1. \"By record\" is the paper's validation: {}. It is \
             optimistic, as records that were taken together fall on both sides of a split. \
             \"By group\" is {}. \"Test set\" is the last stage of the paper's figure 2: a model of \
             {} records, tried on {} others.",
            trials[0].by_record.score.method,
            default.score.method,
            learnt.examples.len(),
            tested.examples.len()
        ));
        scatter_plots(page, &discharge, &ungrouped, &trials[0].by_record)?;
        report_step(page, "Step 1", [6, 7], &trials, |evaluation| evaluation.first_step.as_deref());
        report_step(page, "Step 2", [8, 9], &trials, |evaluation| Some(evaluation));
        page.heading("The default recipe, by group").scores(&default);
        Ok(())
    })
}

/// One classifier, validated in three ways.
struct Trial {
    name: &'static str,
    by_record: Evaluation,
    by_group: Evaluation,
    on_test: Evaluation,
}

/// A record in memory, with its label and its group.
type Loaded = (String, String, Waveform);

fn load(set: &Dataset<Waveform>) -> Result<Vec<Loaded>> {
    let load = |(index, example): (usize, &Example<Waveform>)| {
        let group = example.group.clone().unwrap_or_else(|| format!("{index:06}"));
        Ok((example.label.clone(), group, Waveform::clone(&*example.load()?)))
    };
    set.examples.iter().enumerate().map(load).collect()
}

fn select(records: &[Loaded], of_group: impl Fn(&str) -> bool) -> Dataset<Waveform> {
    let chosen = records.iter().filter(|(_, group, _)| of_group(group));
    chosen
        .map(|(label, group, record)| Example::new(label, record.clone()).in_group(group))
        .collect()
}

/// The records to learn from, and those to test on.
fn hold_back(records: &[Loaded]) -> (Dataset<Waveform>, Dataset<Waveform>) {
    let groups: BTreeSet<&str> = records.iter().map(|(_, group, _)| group.as_str()).collect();
    let held: BTreeSet<&str> = groups.into_iter().skip(1).step_by(HELD_BACK).collect();
    (select(records, |group| !held.contains(group)), select(records, |group| held.contains(group)))
}

/// The accuracies, confusion matrices and rates of the step that `step` picks, if the set has it.
fn report_step(
    page: &mut Page,
    title: &str,
    [matrices, accuracies]: [u8; 2],
    trials: &[Trial],
    step: fn(&Evaluation) -> Option<&Evaluation>,
) {
    let by_record: Vec<(&str, &Evaluation)> =
        trials.iter().filter_map(|trial| Some((trial.name, step(&trial.by_record)?))).collect();
    if by_record.is_empty() {
        return;
    }
    let scores = |trial: &Trial| {
        [&trial.by_record, &trial.by_group, &trial.on_test]
            .map(|evaluation| step(evaluation).map_or(f64::NAN, |step| step.score.accuracy))
    };
    let ways = ["by record", "by group", "test set"];
    let bars = |way: usize| {
        (ways[way].to_owned(), trials.iter().map(|trial| scores(trial)[way]).collect())
    };
    let categories = trials.iter().map(|trial| trial.name.to_owned()).collect();
    let plot = Plot::Bars { categories, series: (0..ways.len()).map(bars).collect() };
    let row =
        |trial: &Trial| [&[trial.name.to_owned()][..], &scores(trial).map(three_places)].concat();
    page.heading(format!("{title}: accuracy (figure {accuracies})"))
        .table([&["classifier"][..], &ways].concat(), trials.iter().map(row))
        .charts([Chart::new(title, "classifier", "accuracy", plot)])
        .heading(format!("{title}: confusion matrices, by record (figure {matrices})"))
        .charts(by_record.iter().map(|(name, step)| step.confusion_chart(*name)));

    let rates = by_record.iter().flat_map(|&(name, step)| {
        step.labels().into_iter().enumerate().map(move |(class, label)| {
            let found = step.confusion.class(class);
            let (hits, right) = (found.recall, found.precision);
            let rates = [hits, 1.0 - found.specificity, right, 1.0 - right, (hits + right) / 2.0];
            [&[name.to_owned(), label, found.support.to_string()][..], &rates.map(three_places)]
                .concat()
        })
    });
    page.heading(format!("{title}: the rates of each class (table 2, figure {matrices})"))
        .paragraph(
            "TPR is the share of a class that is found, and FPR the share of the others that are \
             taken for it. PPR is the share of its predictions that are right, and FDR the rest. \
             µ is the mean of TPR and PPR.",
        )
        .table(["classifier", "class", "records", "TPR", "FPR", "PPR", "FDR", "µ"], rates);
}

fn three_places(share: f64) -> String {
    if share.is_nan() { "–".to_owned() } else { format!("{share:.3}") }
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
    for (title, figure, step) in
        [("Step 1", 4, classes.first_step.as_deref()), ("Step 2", 5, Some(classes))]
    {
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
        page.heading(format!("{title}: wavelet energy shares (figure {figure})"))
            .charts(PAIRS.map(chart));
    }
    Ok(())
}
