//! The fan paper's experiments as one HTML page: augmented waveforms and spectrograms, forest against
//! network at two thresholds, learning curves, ROC, mean SHAP, the effect of augmentation, and tuning.
//! On a set of your own it trains fifteen networks, which takes some minutes. Without one it
//! simulates a set, and trains briefly.
//!
//! `cargo run --release --features cnn --example fan_study -- [SET] [--out FILE] [--noise DIR]`

mod common;
#[path = "fan_study/scores.rs"]
mod scores;
#[path = "fan_study/sounds.rs"]
mod sounds;

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::Parser;
use common::{Result, Study};
use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use trafodiag::diagnosis::{
    Chart, Dataset, Evaluation, Example, Marks, Model, NamedRecipe, Plot, Predictor, Progress,
    Series, TrainOptions, Trainable,
};
use trafodiag::dsp::Waveform;
use trafodiag::fan::{Fan, Method, Recipe};
use trafodiag::models::{Fold, grouped_folds};
use trafodiag::report::Page;

const AUGMENTED_SHARES: [f64; 4] = [0.0, 0.5, 0.75, 1.0];
/// The epochs of a network on simulated data, which keep a run without arguments quick.
const PRACTICE_EPOCHS: usize = 6;
/// The simulated clips that the searches are shown on.
const PRACTICE_TUNING_CLIPS: usize = 16;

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
        if set.simulated {
            page.paragraph(format!(
                "To keep this run quick, each network trains for only {PRACTICE_EPOCHS} epochs. That is too few to learn these faults, so its scores show only the form of the tables."
            ));
        }
        sounds::figures(&fan, set, study.seed, page)?;
        let trials = [Recipe::paper(), lab.sized(Recipe::cnn()), lab.sized(Recipe::vote()), Recipe::default()]
            .map(|recipe| lab.trial(&recipe, &lab.split.train));
        let trials: Vec<Trial> = trials.into_iter().collect::<Result<_>>()?;
        let (forest, network) = (&trials[0], &trials[1]);
        scores::at_both_thresholds(&trials, page);
        page.heading("Learning curves (figures 6 and 8)").charts([network_curve(network), lab.forest_curve(forest)?]);
        page.heading("What the forests listen to (figure 10)")
            .paragraph("A SHAP value is how far one feature moved the forest's probability of a fault. Each of the paper's fifteen features enters by its mean and its deviation over a clip, whose SHAP values are added.")
            .charts([lab.mean_shap(forest)?, lab.mean_shap(&trials[3])?]);
        lab.augmentation([forest, network], page)?;
        lab.tuning(page)?;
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
    recipe: Recipe,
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
            "Every model is trained on {} clips and tested on {} others. {how}. This is one split, so read small differences as chance.",
            self.split.train.len(),
            self.split.test.len()
        )
    }

    fn sized(&self, mut recipe: Recipe) -> Recipe {
        if let (true, Method::Cnn(network) | Method::Vote(_, network)) =
            (self.set.simulated, &mut recipe.method)
        {
            network.max_epochs = PRACTICE_EPOCHS;
        }
        recipe
    }

    fn trial(&self, recipe: &Recipe, members: &[usize]) -> Result<Trial> {
        self.trial_with(recipe, members, &self.options)
    }

    fn trial_with(
        &self,
        recipe: &Recipe,
        members: &[usize],
        options: &TrainOptions,
    ) -> Result<Trial> {
        eprintln!("training {} on {} clips", recipe.name(), members.len());
        let (training, quiet) = (subset(self.set, members)?, Progress::default());
        let model = Model::train(self.fan, recipe, &training, options)?;
        Ok(Trial {
            recipe: recipe.clone(),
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

    /// The fifteen features with the largest mean absolute SHAP value on the test clips.
    fn mean_shap(&self, Trial { model, recipe, .. }: &Trial) -> Result<Chart> {
        let names = Fan::feature_names(model.extractor());
        let feature = |column: usize| match names[column].rsplit_once('_') {
            Some((feature, "mean" | "deviation")) => feature.replace('_', " "),
            _ => Fan::feature_in_words(&names[column]).replacen("the ", "", 1),
        };
        let (mut sums, mut windows) = (BTreeMap::<String, f64>::new(), 0.0);
        let fault = model.classes().iter().position(|class| !class.good).unwrap_or(0);
        for example in &self.test.examples {
            let rows = self.fan.observe(model.extractor(), &*example.load()?)?.usable_features();
            for drivers in model.fitted().drivers(rows.view(), &vec![fault; rows.nrows()])? {
                let mut pushes = BTreeMap::<String, f64>::new();
                for driver in drivers {
                    *pushes.entry(feature(driver.column)).or_default() += driver.contribution;
                }
                for (feature, push) in pushes {
                    *sums.entry(feature).or_default() += push.abs();
                }
                windows += 1.0;
            }
        }
        let mut ranked: Vec<(String, f64)> =
            sums.into_iter().map(|(name, sum)| (name, sum / windows)).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        let (categories, heights) = ranked.into_iter().take(15).unzip();
        let plot = Plot::Bars { categories, series: vec![("mean |SHAP|".to_owned(), heights)] };
        Ok(Chart::new(
            format!("Recipe {}", recipe.name()),
            "feature",
            "mean |SHAP| (probability)",
            plot,
        ))
    }

    /// `whole` are the trials with all their augmented copies.
    fn augmentation(&self, whole: [&Trial; 2], page: &mut Page) -> Result {
        let mut rows = Vec::new();
        for whole in whole {
            for augmented_share in AUGMENTED_SHARES {
                let fewer = Recipe { augmented_share, ..whole.recipe.clone() };
                let fewer = (augmented_share < 1.0)
                    .then(|| self.trial(&fewer, &self.split.train))
                    .transpose()?;
                let share = format!("{}%", 100.0 * augmented_share);
                rows.push(scores::row(fewer.as_ref().unwrap_or(whole), share, None));
            }
        }
        page.heading("The effect of augmentation (table III)")
            .table(scores::headings("clips copied"), rows);
        Ok(())
    }

    fn tuning(&self, page: &mut Page) -> Result {
        let count = if self.set.simulated { PRACTICE_TUNING_CLIPS } else { usize::MAX };
        let members = &self.split.train[..self.split.train.len().min(count)];
        let (options, mut rows) = (TrainOptions { tune: true, ..self.options.clone() }, Vec::new());
        for recipe in [Recipe::paper(), self.sized(Recipe::cnn())] {
            let trial = self.trial_with(&recipe, members, &options)?;
            rows.push(scores::row(&trial, trial.model.fitted().tuned().join(", "), None));
        }
        page.heading("Bayesian tuning (tables I and IV)")
            .paragraph(format!(
                "Each search sees only {} training clips, and keeps the paper's values unless it finds better ones.",
                members.len()
            ))
            .table(scores::headings("chosen values"), rows);
        Ok(())
    }
}

impl Trial {
    /// On the training clips and on the test clips.
    fn scores(&self) -> [f64; 2] {
        [&self.training, &self.test].map(|evaluation| evaluation.score.balanced_accuracy)
    }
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
