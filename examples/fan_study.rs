//! The fan paper's experiments as one HTML page: forest against network, learning curves, ROC, mean
//! SHAP and the effect of augmentation. It trains five networks, which takes some minutes.
//!
//! `cargo run --release --features cnn --example fan_study -- [SET] [--out FILE] [--noise DIR]`

mod common;

use std::path::PathBuf;

use clap::Parser;
use common::{Result, Study};
use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use trafodiag::diagnosis::{
    Chart, Dataset, Evaluation, Example, Marks, Model, Pipeline, Plot, Progress, Series,
    TrainOptions,
};
use trafodiag::dsp::Waveform;
use trafodiag::fan::{Fan, Recipe};
use trafodiag::models::{Fold, grouped_folds};
use trafodiag::report::Page;

const AUGMENTED_SHARES: [f64; 4] = [0.0, 0.5, 0.75, 1.0];

#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    study: Study,
    /// Recordings of weather to train with, in place of synthetic rain and wind
    #[arg(long, value_name = "DIR")]
    noise: Option<PathBuf>,
}

fn main() -> Result {
    let Arguments { study, noise } = Arguments::parse();
    let fan = noise.map_or(Ok(Fan::default()), |folder| Fan::default().with_noise_from(folder))?;
    study.run(&fan, "Cooling fan faults from sound", |set, page| {
        let lab = Lab::new(&fan, set, study.options())?;
        page.paragraph(lab.describe());
        let trials = [Recipe::paper(), Recipe::cnn(), Recipe::vote(), Recipe::default()]
            .map(|recipe| lab.trial(&recipe, &lab.split.train));
        let trials: Vec<Trial> = trials.into_iter().collect::<Result<_>>()?;
        let (forest, network) = (&trials[0], &trials[1]);
        comparison(&trials, page);
        page.heading("Learning curves").charts([lab.forest_curve(forest)?, network_curve(network)]);
        page.heading("What the forests listen to")
            .charts([lab.mean_shap(forest)?, lab.mean_shap(&trials[3])?]);
        page.heading("The effect of augmentation").charts([lab.augmentation(forest, network)?]);
        Ok(())
    })
}

/// A set with a third of its groups kept back for testing.
struct Lab<'a> {
    fan: &'a Fan,
    set: &'a Dataset<Waveform>,
    options: TrainOptions,
    split: Fold,
    test: Dataset<Waveform>,
}

struct Trial {
    model: Model<Fan>,
    training: Evaluation,
    test: Evaluation,
}

fn subset(set: &Dataset<Waveform>, members: &[usize]) -> Result<Dataset<Waveform>> {
    let copy = |&index: &usize| {
        let example = &set.examples[index];
        let mut copy = Example::new(&example.label, Waveform::clone(&*example.load()?));
        copy.group.clone_from(&example.group);
        Ok(copy)
    };
    members.iter().map(copy).collect()
}

/// Numbers the different values in the order in which they first occur.
fn numbered(values: impl Iterator<Item = String>) -> Vec<usize> {
    let mut numbers = std::collections::HashMap::new();
    let number = |value: String| {
        let next = numbers.len();
        *numbers.entry(value.trim().to_lowercase()).or_insert(next)
    };
    values.map(number).collect()
}

impl<'a> Lab<'a> {
    fn new(fan: &'a Fan, set: &'a Dataset<Waveform>, options: TrainOptions) -> Result<Self> {
        let labels = numbered(set.examples.iter().map(|example| example.label.clone()));
        let examples = set.examples.iter().enumerate();
        let groups =
            numbered(examples.map(|(index, example)| {
                example.group.clone().unwrap_or_else(|| format!("#{index}"))
            }));
        let classes = labels.iter().max().map_or(0, |last| last + 1);
        let has_all =
            |rows: &[usize]| (0..classes).all(|class| rows.iter().any(|&row| labels[row] == class));
        let folds = grouped_folds(&labels, &groups, 3, options.seed)?;
        let split = folds
            .into_iter()
            .find(|fold| classes > 1 && has_all(&fold.train) && has_all(&fold.test));
        let split =
            split.ok_or("the study needs two or more classes, each in at least two groups")?;
        Ok(Self { fan, set, options, test: subset(set, &split.test)?, split })
    }

    fn describe(&self) -> String {
        let mut groups: Vec<&str> =
            self.test.examples.iter().filter_map(|example| example.group.as_deref()).collect();
        groups.sort_unstable();
        groups.dedup();
        let how = match groups.as_slice() {
            [] => "The set has no groups, so like clips may be on both sides and the test scores are optimistic".to_owned(),
            groups => format!("The test clips are those of {}", groups.join(", ")),
        };
        format!(
            "Every model is trained on {} clips and tested on {} others. {how}. This is one split, so read small differences as chance. Scores are balanced accuracies.",
            self.split.train.len(),
            self.split.test.len()
        )
    }

    fn trial(&self, recipe: &Recipe, members: &[usize]) -> Result<Trial> {
        eprintln!("training {} on {} clips", Fan::recipe_name(recipe), members.len());
        let (training, quiet) = (subset(self.set, members)?, Progress::default());
        let model = Model::train(self.fan, recipe, &training, &self.options)?;
        Ok(Trial {
            training: model.evaluate(&training, &quiet)?,
            test: model.evaluate(&self.test, &quiet)?,
            model,
        })
    }

    fn forest_curve(&self, whole: &Trial) -> Result<Chart> {
        let mut members = self.split.train.clone();
        members.shuffle(&mut StdRng::seed_from_u64(self.options.seed));
        let mut points = Vec::new();
        for size in [16, 8, 4, 2].map(|parts| members.len() / parts) {
            let label = |member: usize| &self.set.examples[members[member]].label;
            if (1..size).any(|member| label(member) != label(0)) {
                points
                    .push((size as f64, self.trial(&Recipe::paper(), &members[..size])?.scores()));
            }
        }
        points.push((members.len() as f64, whole.scores()));
        let series = ["training", "test"].into_iter().enumerate().map(|(side, name)| {
            Series::new(
                name,
                Marks::LineAndPoints,
                points.iter().map(|(size, scores)| (*size, scores[side])),
            )
        });
        Ok(Chart::new(
            "The paper's forest",
            "training clips",
            "balanced accuracy",
            Plot::lines(series.collect()),
        ))
    }

    /// The ten features with the largest mean absolute SHAP value on the test clips.
    fn mean_shap(&self, Trial { model, .. }: &Trial) -> Result<Chart> {
        let names = Fan::feature_names(model.extractor());
        let (mut sums, mut windows) = (vec![0.0; names.len()], 0.0);
        let fault = model.classes().iter().position(|class| !class.good).unwrap_or(0);
        for example in &self.test.examples {
            let rows = self.fan.observe(model.extractor(), &*example.load()?)?.usable_features();
            for drivers in Fan::drivers(model.fitted(), rows.view(), &vec![fault; rows.nrows()])? {
                drivers.iter().for_each(|driver| sums[driver.column] += driver.contribution.abs());
                windows += 1.0;
            }
        }
        let mut ranked: Vec<(String, f64)> =
            names.into_iter().zip(sums.iter().map(|sum| sum / windows)).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        let (categories, heights) = ranked.into_iter().take(10).unzip();
        let plot = Plot::Bars { categories, series: vec![("mean |SHAP|".to_owned(), heights)] };
        Ok(Chart::new(
            format!("Recipe {}", model.card().recipe),
            "feature",
            "mean |SHAP| (probability)",
            plot,
        ))
    }

    fn augmentation(&self, forest: &Trial, network: &Trial) -> Result<Chart> {
        let mut series = Vec::new();
        for (name, recipe, whole) in
            [("forest", Recipe::paper(), forest), ("network", Recipe::cnn(), network)]
        {
            let score = |augmented_share: f64| -> Result<f64> {
                if augmented_share == recipe.augmented_share {
                    return Ok(whole.scores()[1]);
                }
                Ok(self
                    .trial(&Recipe { augmented_share, ..recipe.clone() }, &self.split.train)?
                    .scores()[1])
            };
            series.push((
                name.to_owned(),
                AUGMENTED_SHARES.into_iter().map(score).collect::<Result<_>>()?,
            ));
        }
        let categories = AUGMENTED_SHARES.map(|share| format!("{}%", 100.0 * share)).into();
        Ok(Chart::new(
            "Test scores",
            "clips copied",
            "balanced accuracy",
            Plot::Bars { categories, series },
        ))
    }
}

impl Trial {
    /// On the training clips and on the test clips.
    fn scores(&self) -> [f64; 2] {
        [&self.training, &self.test].map(|evaluation| evaluation.score.balanced_accuracy)
    }
}

fn comparison(trials: &[Trial], page: &mut Page) {
    let row = |trial: &Trial| {
        let [training, test] = trial.scores();
        let (mut recalls, classes) =
            (vec![[0.0, 0.0]; trial.test.classes.len()], trial.test.classes.len());
        for outcome in &trial.test.outcomes {
            let most_probable = trafodiag::models::argmax(outcome.probabilities.iter().copied());
            recalls[outcome.truth][0] += f64::from(most_probable == outcome.truth);
            recalls[outcome.truth][1] += 1.0;
        }
        let unadjusted =
            recalls.iter().map(|[right, all]| right / all).sum::<f64>() / classes as f64;
        let figures = [
            trial.model.fitted().threshold(),
            Some(training),
            Some(test),
            Some(unadjusted),
            trial.test.roc().map(|roc| roc.auc()),
        ];
        let cells =
            figures.map(|figure| figure.map_or("none".to_owned(), |figure| format!("{figure:.3}")));
        std::iter::once(trial.model.card().recipe.clone()).chain(cells)
    };
    let curve = |trial: &Trial| {
        let roc = trial.test.roc()?;
        let points =
            roc.points().iter().map(|point| (point.false_positive_rate, point.true_positive_rate));
        Some(Series::new(&trial.model.card().recipe, Marks::Line, points))
    };
    let curves: Vec<Series> = trials.iter().filter_map(curve).collect();
    let roc = (!curves.is_empty()).then(|| {
        Chart::new(
            "ROC on the test clips",
            "healthy clips called faulty",
            "faulty clips found",
            Plot::lines(curves),
        )
    });
    page.heading("Forest against network")
        .table(
            [
                "recipe",
                "fault threshold",
                "training",
                "test",
                "test without the threshold",
                "test AUC",
            ],
            trials.iter().map(row),
        )
        .charts(roc);
}

fn network_curve(trial: &Trial) -> Chart {
    let epochs =
        || trial.model.fitted().network().into_iter().flat_map(|network| network.history());
    let training = epochs().map(|epoch| (epoch.number as f64, epoch.training_loss));
    let validation =
        epochs().filter_map(|epoch| Some((epoch.number as f64, epoch.validation_loss?)));
    let series = vec![
        Series::new("training", Marks::Line, training),
        Series::new("validation (a fifth of the training clips)", Marks::Line, validation),
    ];
    Chart::new("The paper's network", "epoch", "cross-entropy (nats)", Plot::lines(series))
}
