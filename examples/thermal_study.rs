//! The thermal paper's experiments as one HTML page: the states and their channels, the choice of
//! k, accuracy against the number of features for KNN, a tree and an SVM, the confusions, the
//! stability over repeats, and the colony's convergence.
//!
//!     cargo run --release --example thermal_study -- [SET] [--out FILE]

mod common;

use clap::Parser;
use common::{Result, Study};
use rayon::prelude::*;
use trafodiag::diagnosis::{
    Chart, Dataset, FeatureTable, History, Marks, Measured, NamedRecipe, Pipeline, Plot, Predictor,
    Record, Series, Source, TableClassifier, Trainable, cross_validate,
};
use trafodiag::models::{
    AnyParams, Confusion, KnnParams, Scaling, SvmParams, Training, TreeParams, derive_seed,
};
use trafodiag::ndarray::{Array1, Array2, Axis, s};
use trafodiag::optim::{AntColony, ColonyChoice};
use trafodiag::report::Page;
use trafodiag::thermal::{Inspection, Recipe, RowSelection, Thermal};

const FEATURE_COUNTS: [usize; 10] = [1, 2, 3, 4, 5, 8, 11, 15, 16, 20];
const COUNTS_IN_DETAIL: [usize; 3] = [3, 11, 20];
const NEIGHBOURS: [usize; 5] = [3, 5, 7, 9, 11];
/// The numbers of features for which the paper's table 4 compares k.
const COUNTS_FOR_K: std::ops::RangeInclusive<usize> = 3..=10;
const FOLDS: usize = 5;

#[derive(Parser)]
#[command(about = "The thermal paper's experiments as one HTML page")]
struct Arguments {
    #[command(flatten)]
    study: Study,
    /// Ants in each of the many searches that are compared
    #[arg(long, default_value_t = 6)]
    ants: usize,
    /// Tours of each of those searches
    #[arg(long, default_value_t = 5)]
    tours: usize,
    /// How often each experiment is repeated, with another split and seed; the paper has 20
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u64).range(5..))]
    repeats: u64,
}

/// The row statistics of every picture, and how to experiment on them.
struct Experiments<'a> {
    table: FeatureTable,
    classes: Vec<String>,
    arguments: &'a Arguments,
}

/// The distinct names, and each name's place among them.
fn numbered(names: Vec<String>) -> (Vec<String>, Vec<usize>) {
    let mut distinct = names.clone();
    distinct.sort();
    distinct.dedup();
    let places = names.iter().map(|name| distinct.partition_point(|other| other < name)).collect();
    (distinct, places)
}

/// The classes, and the row statistics of every picture.
fn row_statistics(
    thermal: &Thermal,
    set: &Dataset<Inspection>,
) -> Result<(Vec<String>, FeatureTable)> {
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
    let ((classes, labels), count) = (numbered(labels), set.examples.len());
    let table = FeatureTable {
        features,
        classes: classes.len(),
        labels,
        groups: numbered(groups).1,
        examples: (0..count).collect(),
        augmented: vec![false; count],
    };
    Ok((classes, table))
}

/// Figures 1 and 2: a picture of each state, and the channels of the first.
fn pictures(thermal: &Thermal, set: &Dataset<Inspection>, page: &mut Page) -> Result {
    let mut charts = Vec::<Chart>::new();
    for example in &set.examples {
        if charts.iter().all(|chart| chart.title != example.label) {
            let record =
                Record::new(Source::file(&example.label), Ok(example.load()?.picture.clone()));
            let drawn = Measured::of(&record)
                .map(|one| thermal.charts(&History::alone(one)))
                .transpose()?;
            charts.extend(drawn.into_iter().flatten().map(|mut chart| {
                chart.title.clone_from(&example.label);
                chart
            }));
        }
    }
    let ranges = charts.iter().filter_map(|chart| chart.colour_range);
    let colour_range = ranges.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    charts.iter_mut().for_each(|chart| chart.colour_range = colour_range);
    page.heading("The states (figure 1)");
    page.charts(charts);

    let first = &set.first()?.picture;
    page.heading("The channels (figure 2)");
    if first.celsius().is_some() {
        page.paragraph("These pictures hold temperatures, so they have one channel in place of red, green and blue.");
        return Ok(());
    }
    let colours = first.resized((120, 160))?;
    page.charts(["Red", "Green", "Blue"].into_iter().zip(colours.axis_iter(Axis(2))).map(
        |(name, levels)| {
            let (x_range, y_range) = ((0.0, first.width() as f64), (first.height() as f64, 0.0));
            let plot = Plot::Heatmap {
                values: levels.to_owned(),
                x_range,
                y_range,
                scale: "level (of 255)".into(),
            };
            Chart::new(name, "x (pixels)", "y (pixels)", plot).with_colour_range(0.0, 255.0)
        },
    ));
    Ok(())
}

fn classifiers(k: usize) -> [(&'static str, AnyParams); 3] {
    [
        ("KNN", KnnParams::new(k).into()),
        ("decision tree", TreeParams::default().into()),
        ("SVM", AnyParams::from(SvmParams::rbf()).scaled(Scaling::Standard)),
    ]
}

fn select(method: &RowSelection, table: &FeatureTable, seed: u64) -> Result<ColonyChoice> {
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

    fn number_of_features(&self, k: usize, page: &mut Page) -> Result {
        let (mut series, mut rows, mut confusions) = (Vec::new(), Vec::new(), Vec::new());
        for (name, classifier) in classifiers(k) {
            let mut points = Vec::new();
            for count in FEATURE_COUNTS {
                let repeats = self.repeat(&classifier, Some(count))?;
                points.push((count as f64, spread(&repeats, Confusion::accuracy).0));
                if COUNTS_IN_DETAIL.contains(&count) {
                    rows.push(
                        [vec![name.to_owned(), count.to_string()], self.scores(&repeats)].concat(),
                    );
                    confusions.extend((name == "KNN").then(|| self.confusion(count, &repeats)));
                }
            }
            series.push(Series::new(name, Marks::LineAndPoints, points));
        }
        let title = "Mean accuracy on the test part";
        page.heading("The number of features (figures 9 and 12)");
        page.charts([Chart::new(title, "selected features", "accuracy (%)", Plot::lines(series))]);
        page.heading("Confusions (figures 10 and 11)");
        page.paragraph(format!(
            "KNN with k = {k}. The counts are of the first {FOLDS} repeats, whose test parts hold each picture once."
        ));
        page.charts(confusions);
        page.heading("Stability (tables 5 and 6)");
        page.paragraph("Mean and standard deviation over the repeats, in percent. All but accuracy are means over the classes.");
        page.table(
            ["classifier", "features", "accuracy", "recall", "precision", "specificity", "F1"],
            rows,
        );
        Ok(())
    }

    fn confusion(&self, features: usize, repeats: &[Confusion]) -> Chart {
        let none = Array2::zeros((self.table.classes, self.table.classes));
        let counts = repeats.iter().take(FOLDS).fold(none, |sum, repeat| sum + repeat.counts());
        let plot = Plot::Confusion { classes: self.classes.clone(), counts };
        Chart::new(format!("{features} features"), "given class", "true class", plot)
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

    /// The paper's k: that of the least deviation with selection, at the fewest features.
    fn choose_k(&self, page: &mut Page) -> Result<usize> {
        let (mut rows, mut trials) = (Vec::new(), Vec::new());
        for features in [None].into_iter().chain(COUNTS_FOR_K.map(Some)) {
            let mut row = vec![features.map_or("all".to_owned(), |count| count.to_string())];
            for k in NEIGHBOURS {
                let accuracy =
                    spread(&self.repeat(&KnnParams::new(k).into(), features)?, Confusion::accuracy);
                trials.push((accuracy.1, features, k));
                row.push(cell(accuracy));
            }
            rows.push(row);
        }
        // Of equal deviations the first is kept, which has the fewest features.
        let steadiest = |selected: bool| {
            let trials = trials.iter().filter(|trial| trial.1.is_some() == selected);
            trials.min_by(|a, b| a.0.total_cmp(&b.0)).copied().ok_or("no k was tried")
        };
        let ((_, _, unselected), (deviation, features, k)) = (steadiest(false)?, steadiest(true)?);
        page.heading("The choice of k (tables 3 and 4)");
        page.paragraph(format!(
            "KNN's accuracy in percent. The paper takes the k with the least deviation, and finds 5 both times. Here it is {unselected} with all features, and {k} with selection ({deviation:.1} points, at {} features). The experiments below use k = {k}.",
            features.unwrap_or_default()
        ));
        page.table(
            ["features".to_owned()].into_iter().chain(NEIGHBOURS.map(|k| format!("k = {k}"))),
            rows,
        );
        Ok(k)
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
        pictures(&thermal, set, page)?;
        let (classes, table) = row_statistics(&thermal, set)?;
        let experiments = Experiments { table, classes, arguments: &arguments };
        let k = experiments.choose_k(page)?;
        experiments.number_of_features(k, page)?;
        experiments.convergence(page)?;
        for recipe in Recipe::all() {
            let name = recipe.name();
            let evaluation = cross_validate(&thermal, &recipe, set, &study.options())?;
            page.heading(format!("Recipe {name}, cross-validated")).scores(&evaluation);
            page.charts([evaluation.confusion_chart(format!("Recipe {name}"))]);
        }
        Ok(())
    })
}
