//! The oil paper's tables and figures as one page, trained on one table and tested on another.
//!
//! `cargo run --release --example oil_study -- [TABLE] [--test TABLE] [--tune] [--out FILE]`

mod common;

use std::collections::HashMap;
use std::path::PathBuf;

use clap::Parser;
use common::{Result, Study};
use trafodiag::diagnosis::{
    Chart, Dataset, Evaluation, Marks, Model, Plot, Series, TrainOptions, cross_validate,
};
use trafodiag::models::analysis::{Projection, Resampling, Selection, correlations, inliers};
use trafodiag::models::{Scaler, Scaling, Training};
use trafodiag::ndarray::{Array1, Array2, Axis, concatenate};
use trafodiag::oil::{
    Ensemble, Member, Oil, Recipe, Reduction, Sample, TensionModel, Test, paper_inputs,
};
use trafodiag::report::Page;

/// The oil paper's tables and figures as one page
#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    study: Study,
    /// A table to test on; without one, every third transformer of SET is held back
    #[arg(long, value_name = "TABLE")]
    test: Option<PathBuf>,
    /// Tune each classifier by five-fold grid search, as the paper does
    #[arg(long)]
    tune: bool,
}

/// The classes are in alphabetical order.
const BAD: usize = 0;
const GOOD: usize = 1;

/// Below this tension the paper calls oil severely aged, mN/m.
const SEVERELY_AGED: f64 = 20.0;

/// The accuracy, F1, precision and recall in the paper's tables 2 to 6, in the order of our rows.
const PAPER: [[f64; 4]; 16] = [
    [0.833, 0.892, 0.806, 1.0],
    [0.75, 0.809, 0.863, 0.76],
    [0.833, 0.874, 0.913, 0.84],
    [0.777, 0.826, 0.904, 0.76],
    [0.833, 0.870, 0.952, 0.80],
    [0.75, 0.791, 0.944, 0.68],
    [0.861, 0.875, 0.952, 0.81],
    [0.857, 0.873, 0.934, 0.82],
    [0.861, 0.898, 0.917, 0.88],
    [0.833, 0.870, 0.952, 0.80],
    [0.871, 0.894, 0.955, 0.84],
    [0.604, 0.683, 0.722, 0.587],
    [0.75, 0.809, 0.863, 0.76],
    [0.833, 0.875, 0.913, 0.84],
    [0.805, 0.844, 0.95, 0.76],
    [0.72, 0.773, 0.894, 0.68],
];

struct Experiment {
    train: Vec<Sample>,
    test: Vec<Sample>,
    options: TrainOptions,
}

fn main() -> Result {
    let Arguments { study, test, tune } = Arguments::parse();
    study.run(&Oil::default(), "Predicting the interfacial tension of oil", |set, page| {
        let all = samples_of(set)?;
        let (train, test) = match test {
            Some(path) => {
                page.paragraph(format!("They are tested on {}.", path.display()));
                (all.clone(), samples_of(&Oil::default().read_set(&path)?)?)
            }
            None => {
                page.paragraph("Every third transformer is held back for the tests. The paper tests on another utility, which is harder.");
                hold_back(all.clone())
            }
        };
        let experiment = Experiment { train, test, options: TrainOptions { tune, ..study.options() } };
        experiment.describe_data(&all, page)?;
        experiment.compare_classifiers(page)?;
        experiment.check_the_default(page)
    })
}

fn samples_of(set: &Dataset<Sample>) -> Result<Vec<Sample>> {
    set.examples.iter().map(|example| Ok(Sample::clone(&*example.load()?))).collect()
}

fn set_of(samples: &[Sample]) -> Dataset<Sample> {
    samples.iter().cloned().filter_map(Sample::into_example).collect()
}

fn hold_back(samples: Vec<Sample>) -> (Vec<Sample>, Vec<Sample>) {
    let (mut places, mut row) = (HashMap::new(), 0);
    samples.into_iter().partition(|sample| {
        row += 1;
        let next = places.len();
        sample.unit.clone().map_or(row, |unit| *places.entry(unit).or_insert(next)) % 3 != 2
    })
}

fn class_of(sample: &Sample) -> usize {
    if sample.measured_bad() == Some(true) { BAD } else { GOOD }
}

fn bars(
    title: &str,
    [x, y]: [&str; 2],
    categories: &[impl ToString],
    series: Vec<(&str, Vec<f64>)>,
) -> Chart {
    let categories = categories.iter().map(ToString::to_string).collect();
    let series = series.into_iter().map(|(name, values)| (name.to_owned(), values)).collect();
    Chart::new(title, x, y, Plot::Bars { categories, series })
}

fn row(name: impl ToString, figures: impl IntoIterator<Item = f64>) -> Vec<String> {
    [name.to_string()]
        .into_iter()
        .chain(
            figures.into_iter().map(|figure| {
                if figure.is_nan() { "–".to_owned() } else { format!("{figure:.3}") }
            }),
        )
        .collect()
}

/// A heat map with each test's name on the diagonal, and the same numbers as a table.
fn show_correlations(page: &mut Page, title: &str, names: &[&str], matrix: &Array2<f64>) {
    // A heat map is drawn smoothly, so each correlation fills a block of cells.
    const BLOCK: usize = 40;
    let (count, side) = (names.len() as f64, BLOCK * names.len());
    let cell = |(row, column): (usize, usize)| matrix[[row / BLOCK, column / BLOCK]] as f32;
    let plot = Plot::Heatmap {
        values: Array2::from_shape_fn((side, side), cell),
        x_range: (0.5, count + 0.5),
        y_range: (0.5, count + 0.5),
        scale: "correlation".to_owned(),
    };
    let chart =
        Chart::new("Pearson's correlation", "test", "test", plot).with_colour_range(-1.0, 1.0);
    let named = (1..).zip(names).fold(chart, |chart, (place, name)| {
        chart.with_spot(f64::from(place), count + 1.0 - f64::from(place), *name)
    });
    let rows =
        names.iter().zip(matrix.outer_iter()).map(|(name, values)| row(name, values.to_vec()));
    page.heading(title).charts([named]).table([&[""], names].concat(), rows);
}

impl Experiment {
    fn evaluate(&self, recipe: &Recipe) -> Result<Evaluation> {
        let model = Model::train(&Oil::default(), recipe, &set_of(&self.train), &self.options)?;
        Ok(model.evaluate(&set_of(&self.test), &self.options.progress)?)
    }

    /// The paper describes its whole training table, so nothing of `all` is held back here.
    fn describe_data(&self, all: &[Sample], page: &mut Page) -> Result {
        let counts = |samples: &[Sample]| {
            [GOOD, BAD]
                .map(|class| samples.iter().filter(|s| class_of(s) == class).count() as f64)
                .to_vec()
        };
        let series = vec![("training", counts(&self.train)), ("test", counts(&self.test))];
        let classes = bars("Classes (figure 1)", ["oil", "samples"], &["good", "bad"], series);

        let (names, inputs) = paper_inputs(all);
        let kept = inliers(inputs.view(), 3.0)?;
        let x = inputs.select(Axis(0), &kept);
        let x = Scaler::fit(x.view(), Scaling::MinMax)?.transform(x.view())?;
        let labels: Vec<usize> = kept.iter().map(|&row| class_of(&all[row])).collect();

        let shares = Projection::pca(x.view(), x.ncols())?.explained_shares().to_vec();
        let first_three: f64 = shares.iter().take(3).sum();
        let components: Vec<usize> = (1..=shares.len()).collect();
        let pca = bars(
            "Principal components (figure 4)",
            ["component", "share of variance"],
            &components,
            vec![("variance", shares)],
        );
        let selection =
            Selection::by_extra_trees(&Training::new(x.view(), &labels, 2)?, 1, self.options.seed)?;
        let series = vec![("extra trees", selection.importances().to_vec())];
        let importances = bars(
            "Importance of each test (figure 5)",
            ["test", "share of importance"],
            &names,
            series,
        );

        page.heading("The data")
            .paragraph(format!(
                "{} of {} rows lie within three standard deviations in every test. A test that most rows lack is left out.",
                kept.len(),
                all.len()
            ))
            .charts([classes, pca, importances]);

        let tension: Array1<f64> = all.iter().filter_map(|one| one.value(Test::Tension)).collect();
        let aged: Vec<usize> = (0..all.len()).filter(|&row| tension[row] < SEVERELY_AGED).collect();
        let table = concatenate![Axis(1), inputs, tension.insert_axis(Axis(1))];
        let names = [&names[..], &["IFT"]].concat();
        let of_all = correlations(table.view())?;
        show_correlations(page, "Correlations (figure 2)", &names, &of_all);
        let of_aged =
            correlations(table.select(Axis(0), &aged).view()).ok().filter(|_| aged.len() > 2);
        let title = format!(
            "Correlations where IFT is under {SEVERELY_AGED} mN/m, in {} rows (section 2.3)",
            aged.len()
        );
        match &of_aged {
            Some(matrix) => show_correlations(page, &title, &names, matrix),
            None => _ = page.heading(title).paragraph("There are too few rows."),
        }

        let between = |matrix: Option<&Array2<f64>>, pair: [&str; 2]| {
            let [row, column] = pair.map(|test| names.iter().position(|&name| name == test));
            Some(matrix?[[row?, column?]])
        };
        let ten_folds = TrainOptions { folds: 10, ..self.options.clone() };
        let validated =
            cross_validate(&Oil::default(), &Recipe::paper(), &set_of(all), &ten_folds)?;
        let figures = [
            ("accuracy over ten folds", Some(validated.score.accuracy), 0.955),
            ("acidity with colour", between(Some(&of_all), ["acidity", "colour"]), 0.74),
            (
                "acidity with dissipation factor",
                between(Some(&of_all), ["acidity", "dissipation factor"]),
                0.75,
            ),
            ("acidity with IFT", between(Some(&of_all), ["acidity", "IFT"]), -0.72),
            (
                "the same where IFT is under 20",
                between(of_aged.as_ref(), ["acidity", "IFT"]),
                -0.77,
            ),
            ("variance in three principal components", Some(first_three), 0.93),
        ];
        page.heading("Beside the paper")
            .paragraph("The paper's figures are those of its 730 training rows. They should agree with ours only on that table.")
            .table(["", "here", "the paper"], figures.map(|(name, ours, paper)| row(name, [ours.unwrap_or(f64::NAN), paper])));
        Ok(())
    }

    fn compare_classifiers(&self, page: &mut Page) -> Result {
        let vote = |name: &str, members: &[Member]| {
            (name.to_owned(), Ensemble { blocks: vec![members.to_vec()], ..Ensemble::default() })
        };
        let alone = |members: [Member; 4]| {
            members.map(|member| vote(&member.to_string(), &[member])).to_vec()
        };
        let variant = |name: &str, reduction, resampling| {
            (name.to_owned(), Ensemble { reduction, resampling, ..Ensemble::default() })
        };
        let tables = [
            ("Classical classifiers (table 2)", alone(Member::CLASSICAL)),
            ("Tree ensembles (table 3)", alone(Member::TREES)),
            (
                "Blocks (table 4, figure 3)",
                vec![
                    vote("vote of the classical four", &Member::CLASSICAL),
                    vote("vote of the tree ensembles", &Member::TREES),
                    variant("vote of both votes", None, None),
                ],
            ),
            (
                "Fewer inputs (table 5)",
                vec![
                    variant("PCA, three components", Some(Reduction::Pca(3)), None),
                    variant("LDA, its one axis", Some(Reduction::Lda), None),
                    variant("extra trees, three tests", Some(Reduction::ExtraTrees(3)), None),
                ],
            ),
            (
                "Balanced classes (table 6)",
                vec![
                    variant("up-sampling", None, Some(Resampling::Up)),
                    variant("down-sampling", None, Some(Resampling::Down)),
                ],
            ),
        ];
        let tuned = if self.options.tune { "tuned by grid search" } else { "not tuned" };
        page.paragraph(format!("Below, F1, precision and recall are those of good oil, as in the paper. The classifiers are {tuned}. The paper's figures, in brackets, are from 36 transformers of another utility, which are not public."));
        let mut paper = PAPER.iter();
        for (title, variants) in tables {
            let mut rows = Vec::new();
            for (name, ensemble) in variants {
                let confusion = self.evaluate(&Recipe::Paper(ensemble))?.confusion;
                let (good, missed) = (confusion.class(GOOD), 1.0 - confusion.class(BAD).recall);
                let mut cells =
                    row(name, [confusion.accuracy(), good.f1, good.precision, good.recall, missed]);
                for (cell, theirs) in cells[1..].iter_mut().zip(paper.next().into_iter().flatten())
                {
                    *cell += &format!(" ({theirs:.3})");
                }
                rows.push(cells);
            }
            page.heading(title)
                .table(["", "accuracy", "F1", "precision", "recall", "bad oil missed"], rows);
        }
        Ok(())
    }

    fn check_the_default(&self, page: &mut Page) -> Result {
        let (paper, default) =
            (self.evaluate(&Recipe::paper())?, self.evaluate(&Recipe::default())?);
        page.heading("The default recipe").scores(&default);
        page.charts([
            paper.confusion_chart("The paper's vote (table 1)"),
            default.confusion_chart("The default"),
        ]);

        let model = TensionModel::fit(&self.train)?;
        let mut results: Vec<_> = self
            .test
            .iter()
            .filter_map(|sample| Some((model.estimate(sample), sample.value(Test::Tension)?)))
            .collect();
        let count = results.len() as f64;
        let covered = results
            .iter()
            .filter(|(estimate, tension)| {
                (estimate.interval[0]..=estimate.interval[1]).contains(tension)
            })
            .count();
        let error = (results
            .iter()
            .map(|(estimate, tension)| (estimate.tension - tension).powi(2))
            .sum::<f64>()
            / count)
            .sqrt();
        page.paragraph(format!("Its estimate of IFT is off by {error:.1} mN/m rms, and its 90% interval holds {:.1}% of the measured values.", 100.0 * covered as f64 / count));

        let estimates = Series::new(
            "samples",
            Marks::Points,
            results.iter().map(|(estimate, tension)| (estimate.tension, *tension)),
        );
        results.sort_by(|a, b| a.0.probability_bad.total_cmp(&b.0.probability_bad));
        let tenths = results.chunks(results.len().div_ceil(10)).map(|tenth| {
            let stated: f64 = tenth.iter().map(|(estimate, _)| estimate.probability_bad).sum();
            let bad =
                tenth.iter().filter(|(_, tension)| *tension < trafodiag::oil::GOOD_TENSION).count();
            (stated / tenth.len() as f64, bad as f64 / tenth.len() as f64)
        });
        let calibration = vec![
            Series::new("tenths of the test set", Marks::LineAndPoints, tenths),
            Series::new("ideal", Marks::Line, [(0.0, 0.0), (1.0, 1.0)]),
        ];
        page.charts([
            Chart::new(
                "Estimates",
                "estimated IFT (mN/m)",
                "measured IFT (mN/m)",
                Plot::lines(vec![estimates]),
            ),
            Chart::new(
                "Calibration",
                "stated probability of bad oil",
                "share that was bad",
                Plot::lines(calibration),
            ),
        ]);
        Ok(())
    }
}
