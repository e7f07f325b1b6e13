//! The thermal paper's experiments as one HTML page: accuracy against the number of features for
//! KNN, a tree and an SVM, the choice of k, the colony's convergence, and twenty repeats.
//!
//!     cargo run --release --example thermal_study -- [SET] [--out FILE]

mod common;

use clap::Parser;
use common::{Result, Study};
use rayon::prelude::*;
use trafodiag::diagnosis::{
    Chart, Dataset, FeatureTable, Marks, Pipeline, Plot, Series, TableClassifier, cross_validate,
};
use trafodiag::models::{
    AnyParams, Confusion, KnnParams, Scaling, SvmParams, Training, TreeParams, derive_seed,
};
use trafodiag::ndarray::{Array1, Array2, s};
use trafodiag::optim::{AntColony, Selection};
use trafodiag::report::Page;
use trafodiag::thermal::{Inspection, Recipe, RowSelection, Thermal};

const FEATURE_COUNTS: [usize; 9] = [1, 2, 3, 4, 5, 8, 11, 15, 20];
const COUNTS_IN_DETAIL: [usize; 3] = [3, 11, 20];
const NEIGHBOURS: [usize; 5] = [3, 5, 7, 9, 11];
const FOLDS: usize = 5;

#[derive(Parser)]
#[command(about = "The thermal paper's experiments as one HTML page")]
struct Arguments {
    #[command(flatten)]
    study: Study,
    /// Ants in each of the many searches that are compared
    #[arg(long, default_value_t = 10)]
    ants: usize,
    /// Tours of each of those searches
    #[arg(long, default_value_t = 10)]
    tours: usize,
    /// How often each experiment is repeated, with another split and seed
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u64).range(2..))]
    repeats: u64,
}

/// The row statistics of every picture, and how to experiment on them.
struct Experiments<'a> {
    table: FeatureTable,
    arguments: &'a Arguments,
}

/// Each name's place among the distinct names.
fn numbered(names: Vec<String>) -> Vec<usize> {
    let mut distinct = names.clone();
    distinct.sort();
    distinct.dedup();
    names.iter().map(|name| distinct.partition_point(|other| other < name)).collect()
}

fn row_statistics(thermal: &Thermal, set: &Dataset<Inspection>) -> Result<FeatureTable> {
    let extractor = thermal.extractor(&Recipe::paper(), set)?;
    let named = Thermal::feature_names(&extractor).len();
    let mut features = Array2::zeros((0, named));
    let (mut labels, mut groups) = (Vec::new(), Vec::new());
    for (index, example) in set.examples.iter().enumerate() {
        let observation = thermal.observe(&extractor, &*example.load()?)?;
        features.push_row(observation.features.slice(s![0, ..named]))?;
        labels.push(example.label.trim().to_lowercase());
        groups.push(example.group.clone().unwrap_or_else(|| index.to_string()));
    }
    let (labels, count) = (numbered(labels), set.examples.len());
    Ok(FeatureTable {
        features,
        classes: labels.iter().max().map_or(0, |last| last + 1),
        labels,
        groups: numbered(groups),
        examples: (0..count).collect(),
        augmented: vec![false; count],
    })
}

fn classifiers() -> [(&'static str, AnyParams); 3] {
    [
        ("KNN", KnnParams::new(5).into()),
        ("decision tree", TreeParams::default().into()),
        ("SVM", AnyParams::from(SvmParams::rbf()).scaled(Scaling::Standard)),
    ]
}

fn select(method: &RowSelection, table: &FeatureTable, seed: u64) -> Result<Selection> {
    let data = Training::new(table.features.view(), &table.labels, table.classes)?;
    Ok(method.select(&data, &table.folds(FOLDS, seed)?, seed)?)
}

/// The mean and standard deviation of a score over the repeats, in percent.
fn spread(repeats: &[Confusion], score: impl Fn(&Confusion) -> f64) -> (f64, f64) {
    let scores: Array1<f64> = repeats.iter().map(|confusion| 100.0 * score(confusion)).collect();
    (scores.mean().unwrap_or(f64::NAN), scores.std(1.0))
}

fn cell((mean, deviation): (f64, f64)) -> String {
    format!("{mean:.1} ± {deviation:.1}")
}

impl Experiments<'_> {
    /// Selects so many features (or takes all) and trains on 80%, then tests on the other 20%.
    fn repeat(&self, classifier: &AnyParams, features: Option<usize>) -> Result<Vec<Confusion>> {
        let &Arguments { ref study, ants, tours, repeats } = self.arguments;
        let once = |repeat: u64| {
            let seed = derive_seed(study.seed, repeat);
            let folds = self.table.folds(FOLDS, derive_seed(study.seed, repeat / FOLDS as u64))?;
            let fold = &folds[repeat as usize % folds.len()];
            let (train, test) = (self.table.select(&fold.train), self.table.select(&fold.test));
            let columns = match features {
                None => (0..train.features.ncols()).collect(),
                Some(features) => {
                    let colony = AntColony { ants, tours, ..AntColony::default() };
                    let classifier = classifier.clone();
                    select(&RowSelection { features, classifier, colony, splits: 1 }, &train, seed)?
                        .subset
                }
            };
            let model = TableClassifier::fit(classifier.clone(), &train, columns, seed)?;
            let given = model.predict(test.features.view())?.chosen;
            Ok(Confusion::new(&test.labels, &given, test.classes)?)
        };
        (0..repeats).into_par_iter().map(once).collect()
    }

    fn number_of_features(&self, page: &mut Page) -> Result {
        let (mut series, mut rows) = (Vec::new(), Vec::new());
        for (name, classifier) in classifiers() {
            let mut points = Vec::new();
            for count in FEATURE_COUNTS {
                let repeats = self.repeat(&classifier, Some(count))?;
                points.push((count as f64, spread(&repeats, Confusion::accuracy).0));
                if COUNTS_IN_DETAIL.contains(&count) {
                    rows.push(
                        [vec![name.to_owned(), count.to_string()], self.scores(&repeats)].concat(),
                    );
                }
            }
            series.push(Series::new(name, Marks::LineAndPoints, points));
        }
        let title = "Mean accuracy on the test part";
        page.heading("The number of features");
        page.charts([Chart::new(title, "selected features", "accuracy (%)", Plot::lines(series))]);
        page.heading("Stability");
        page.paragraph("Mean and standard deviation over the repeats, in percent. All but accuracy are means over the classes.");
        page.table(
            ["classifier", "features", "accuracy", "recall", "precision", "specificity", "F1"],
            rows,
        );
        Ok(())
    }

    fn scores(&self, repeats: &[Confusion]) -> Vec<String> {
        let over_classes = |which: usize| {
            spread(repeats, |confusion| {
                let tested = (0..self.table.classes).map(|class| confusion.class(class));
                let tested = tested.filter(|class| class.support > 0);
                let scores =
                    tested.map(|of| [of.recall, of.precision, of.specificity, of.f1][which]);
                scores.collect::<Array1<f64>>().mean().unwrap_or(f64::NAN)
            })
        };
        [spread(repeats, Confusion::accuracy)]
            .into_iter()
            .chain((0..4).map(over_classes))
            .map(cell)
            .collect()
    }

    fn choice_of_k(&self, page: &mut Page) -> Result {
        let mut rows = Vec::new();
        for features in (3..=10).map(Some).chain([None]) {
            let mut row = vec![features.map_or("all".to_owned(), |count| count.to_string())];
            for k in NEIGHBOURS {
                let repeats = self.repeat(&KnnParams::new(k).into(), features)?;
                row.push(cell(spread(&repeats, Confusion::accuracy)));
            }
            rows.push(row);
        }
        page.heading("The choice of k");
        page.paragraph(
            "KNN's accuracy in percent. The paper takes the k with the least deviation.",
        );
        page.table(
            ["features".to_owned()].into_iter().chain(NEIGHBOURS.map(|k| format!("k = {k}"))),
            rows,
        );
        Ok(())
    }

    fn convergence(&self, page: &mut Page) -> Result {
        let found = select(&RowSelection::default(), &self.table, self.arguments.study.seed)?;
        let tours = || (1..).map(f64::from).zip(&found.history);
        let series = vec![
            Series::new("best so far", Marks::Line, tours().map(|(x, tour)| (x, tour.best))),
            Series::new("mean of the ants", Marks::Line, tours().map(|(x, tour)| (x, tour.mean))),
        ];
        page.heading("Convergence").paragraph(format!(
            "The full colony of recipe paper, on all pictures. Its fitness of {:.3} is the best of {} tries, so it overstates what new pictures get.",
            found.fitness, found.evaluations
        ));
        page.charts([Chart::new(
            "Fitness of three features",
            "tour",
            "accuracy of 5-NN",
            Plot::lines(series),
        )]);
        Ok(())
    }
}

fn main() -> Result {
    let (arguments, thermal) = (Arguments::parse(), Thermal::default());
    let Arguments { study, ants, tours, repeats } = &arguments;
    study.run(&thermal, "Thermal pictures: ant colony selection and KNN", |set, page| {
        page.paragraph(format!(
            "Each experiment is repeated {repeats} times. A colony of {ants} ants selects over {tours} tours on 80% of the pictures, and the other 20% test the result. Groups, where the set has enough, stay together."
        ));
        let experiments = Experiments { table: row_statistics(&thermal, set)?, arguments: &arguments };
        experiments.number_of_features(page)?;
        experiments.choice_of_k(page)?;
        experiments.convergence(page)?;
        for (name, recipe) in Thermal::named_recipes() {
            let evaluation = cross_validate(&thermal, &recipe, set, &study.options())?;
            page.heading(format!("Recipe {name}, cross-validated")).scores(&evaluation);
            page.charts([evaluation.confusion_chart(format!("Recipe {name}"))]);
        }
        Ok(())
    })
}
