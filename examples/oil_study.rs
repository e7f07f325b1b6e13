//! The oil paper's tables and figures as one page, trained on one table and tested on another.
//!
//! `cargo run --release --example oil_study -- [TABLE] [--test TABLE] [--tune] [--out FILE]`

mod common;

use std::collections::HashMap;
use std::path::PathBuf;

use clap::Parser;
use common::{Result, Study};
use trafodiag::diagnosis::{
    Chart, Dataset, Evaluation, Marks, Model, Pipeline, Plot, Series, TrainOptions,
};
use trafodiag::models::analysis::{Projection, Resampling, Selection, correlations, inliers};
use trafodiag::models::{Scaler, Scaling, Training};
use trafodiag::ndarray::{Array1, Axis, concatenate};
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

struct Experiment {
    train: Vec<Sample>,
    test: Vec<Sample>,
    options: TrainOptions,
}

fn main() -> Result {
    let Arguments { study, test, tune } = Arguments::parse();
    study.run(&Oil::default(), "Predicting the interfacial tension of oil", |set, page| {
        let (train, test) = match test {
            Some(path) => {
                page.paragraph(format!("They are tested on {}.", path.display()));
                (samples_of(set)?, samples_of(&Oil::default().read_set(&path)?)?)
            }
            None => {
                page.paragraph("Every third transformer is held back for the tests. The paper tests on another utility, which is harder.");
                hold_back(samples_of(set)?)
            }
        };
        let experiment = Experiment { train, test, options: TrainOptions { tune, ..study.options() } };
        experiment.describe_data(page)?;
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
        .chain(figures.into_iter().map(|figure| format!("{figure:.3}")))
        .collect()
}

impl Experiment {
    fn evaluate(&self, recipe: &Recipe) -> Result<Evaluation> {
        let model = Model::train(&Oil::default(), recipe, &set_of(&self.train), &self.options)?;
        Ok(model.evaluate(&set_of(&self.test), &self.options.progress)?)
    }

    fn describe_data(&self, page: &mut Page) -> Result {
        let counts = |samples: &[Sample]| {
            [GOOD, BAD]
                .map(|class| samples.iter().filter(|s| class_of(s) == class).count() as f64)
                .to_vec()
        };
        let series = vec![("training", counts(&self.train)), ("test", counts(&self.test))];
        let classes = bars("Classes (figure 1)", ["oil", "samples"], &["good", "bad"], series);

        let (names, x) = paper_inputs(&self.train);
        let kept = inliers(x.view(), 3.0)?;
        let x = x.select(Axis(0), &kept);
        let x = Scaler::fit(x.view(), Scaling::MinMax)?.transform(x.view())?;
        let labels: Vec<usize> = kept.iter().map(|&row| class_of(&self.train[row])).collect();

        let shares = Projection::pca(x.view(), x.ncols())?.explained_shares().to_vec();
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

        let tension: Array1<f64> =
            kept.iter().filter_map(|&row| self.train[row].value(Test::Tension)).collect();
        let matrix = correlations(concatenate![Axis(1), x, tension.insert_axis(Axis(1))].view())?;
        let names = [&names[..], &["IFT"]].concat();
        page.heading("The data")
            .paragraph(format!(
                "{} of {} training rows lie within three standard deviations in every test. A test that most rows lack is left out.",
                kept.len(),
                self.train.len()
            ))
            .charts([classes, pca, importances])
            .heading("Correlations (figure 2)")
            .table([&[""], &names[..]].concat(), names.iter().zip(matrix.outer_iter()).map(|(name, values)| row(name, values.to_vec())));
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
        page.paragraph(format!("Below, F1, precision and recall are those of good oil, as in the paper. The classifiers are {tuned}."));
        for (title, variants) in tables {
            let mut rows = Vec::new();
            for (name, ensemble) in variants {
                let confusion = self.evaluate(&Recipe::Paper(ensemble))?.confusion;
                let (good, missed) = (confusion.class(GOOD), 1.0 - confusion.class(BAD).recall);
                rows.push(row(
                    name,
                    [confusion.accuracy(), good.f1, good.precision, good.recall, missed],
                ));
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
