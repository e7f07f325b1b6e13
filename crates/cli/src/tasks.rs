//! The commands that every kind of measurement has.

use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use clap::{Args, Subcommand};
use trafodiag::diagnosis::{
    DiagnoseOptions, Diagnoser, ErrorKind, FeatureSource, Inputs, Means, Model, NamedRecipe,
    Pipeline, Progress, ReferenceUse, Simulator, TrainOptions, Trainable, cross_validate,
};
use trafodiag::io::DateOrder;

use crate::console::Console;
use crate::error::{Error, Result};
use crate::kinds::Kind;
use crate::options::{InputArgs, share};
use crate::show;

#[derive(Args)]
pub struct Settings<K: Kind> {
    #[command(flatten)]
    own: K,
    #[command(flatten)]
    pub input: K::Input,
}

impl<K: Kind> Settings<K> {
    pub fn pipeline(&self) -> Result<K::Pipeline> {
        self.own.pipeline(&self.input)
    }

    fn date_order(&self) -> Option<DateOrder> {
        self.input.table().options().date_order
    }
}

fn recipe_names<P: Trainable>() -> PossibleValuesParser {
    PossibleValuesParser::new(P::Recipe::all().iter().map(NamedRecipe::name))
}

#[derive(Args)]
pub struct Learning<K: Kind> {
    /// A folder with a labels.csv or with a subfolder per class; for oil, a table
    set: PathBuf,
    /// The method
    #[arg(long, value_name = "NAME", default_value = "default", value_parser = recipe_names::<K::Pipeline>())]
    recipe: String,
    /// Search for the recipe's parameters, inside each training fold
    #[arg(long)]
    tune: bool,
    /// The number of folds to validate with
    #[arg(long, value_name = "K", default_value_t = 5, value_parser = clap::value_parser!(u32).range(2..))]
    folds: u32,
    /// Labels that mean "nothing is wrong", besides healthy, normal, none and good
    #[arg(long, value_name = "LABEL,…", value_delimiter = ',')]
    normal: Vec<String>,
    /// The share of normal measurements that may be called unfamiliar, or an anomaly
    #[arg(long, value_name = "SHARE", value_parser = share)]
    false_alarms: Option<f64>,
    #[command(flatten)]
    settings: Settings<K>,
}

impl<K: Kind> Learning<K> {
    fn options(&self, base: TrainOptions) -> TrainOptions {
        TrainOptions {
            normal: self.normal.clone(),
            tune: self.tune,
            folds: self.folds as usize,
            false_alarm_rate: self.false_alarms,
            ..base
        }
    }
}

#[derive(Args)]
pub struct MeansArgs<K: Kind> {
    /// A model file from `train`; fra and oil have one built in
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// fra: the earlier sweep or sweeps. thermal: a picture of a similar component. fan, discharge: healthy recordings, in place of a model
    #[arg(long, value_name = "PATH", hide = K::Pipeline::REFERENCE == ReferenceUse::Unused)]
    reference: Vec<PathBuf>,
    /// With healthy references: the share of normal measurements that may be called an anomaly
    #[arg(long, value_name = "SHARE", value_parser = share, requires = "reference", hide = K::Pipeline::REFERENCE != ReferenceUse::Healthy)]
    false_alarms: Option<f64>,
    #[command(flatten)]
    pub settings: Settings<K>,
}

impl<K: Kind> MeansArgs<K> {
    fn check(&self) -> Result {
        let (kind, usage) = (K::Pipeline::KIND, |message| Err(Error::Usage(message)));
        match K::Pipeline::REFERENCE {
            _ if self.reference.is_empty() => Ok(()),
            ReferenceUse::Unused => usage(format!("{kind} takes no --reference")),
            ReferenceUse::Healthy if self.model.is_some() => usage(format!(
                "for {kind}, --reference takes the place of --model: give one of them"
            )),
            _ => Ok(()),
        }
    }

    fn diagnoser(&self, seed: u64, progress: Progress) -> Result<Diagnoser<K::Pipeline>> {
        self.check()?;
        let options = DiagnoseOptions {
            model: self.model.clone(),
            references: self.reference.clone(),
            false_alarm_rate: self.false_alarms,
            date_order: self.settings.date_order(),
            seed,
            progress,
        };
        Ok(Diagnoser::new(self.settings.pipeline()?, options)?)
    }

    /// The model itself, for work that is not done file by file.
    pub fn model(&self, seed: u64) -> Result<Model<K::Pipeline>> {
        self.check()?;
        let pipeline = self.settings.pipeline()?;
        let inputs = Inputs::new(pipeline.clone(), &self.reference, self.settings.date_order())?;
        let (model, healthy, false_alarm_rate) =
            (self.model.as_deref(), &inputs.references(), self.false_alarms);
        let means = Means {
            model,
            healthy,
            parts: &[],
            seed,
            false_alarm_rate,
            progress: Progress::default(),
        };
        Model::from_means(&pipeline, &means).map_err(|error| Self::lacking(error.into()))
    }

    /// To have nothing to diagnose with is wrong usage.
    fn lacking(error: Error) -> Error {
        match error {
            Error::Library(cause) if cause.kind() == ErrorKind::NoModel => Error::Usage(format!(
                "{} has no built-in model: give --model FILE, or --reference with healthy recordings",
                K::Pipeline::KIND
            )),
            other => other,
        }
    }
}

#[derive(Subcommand)]
pub enum Task<K: Kind> {
    /// Show what was read from a file
    Inspect {
        /// The file
        file: PathBuf,
        #[command(flatten)]
        settings: Settings<K>,
    },
    /// Write features as CSV, a row per measurement
    Features {
        /// Files, or folders of files
        #[arg(required = true, value_name = "INPUT")]
        inputs: Vec<PathBuf>,
        /// The method whose features to write
        #[arg(long, value_name = "NAME", default_value = "default", value_parser = recipe_names::<K::Pipeline>())]
        recipe: String,
        /// fra: the earlier sweep or sweeps. thermal: a picture of a similar component
        #[arg(long, value_name = "PATH", hide = K::Pipeline::REFERENCE != ReferenceUse::Paired)]
        reference: Vec<PathBuf>,
        #[command(flatten)]
        settings: Settings<K>,
    },
    /// Train a model on a labelled set, or on healthy measurements alone
    Train {
        /// The model file to write
        #[arg(long, value_name = "FILE")]
        model: PathBuf,
        /// Skip the cross-validation whose score the model states
        #[arg(long, conflicts_with = "folds")]
        no_validation: bool,
        #[command(flatten)]
        learning: Learning<K>,
    },
    /// Cross-validate a recipe with groups kept together, or score a trained model on other data
    Evaluate {
        /// The trained model to score
        #[arg(long, value_name = "FILE", conflicts_with_all = ["recipe", "tune", "folds", "false_alarms"])]
        model: Option<PathBuf>,
        #[command(flatten)]
        learning: Learning<K>,
    },
    /// Diagnose measurements
    Diagnose {
        /// Files, or folders of files
        #[arg(required = true, value_name = "INPUT")]
        inputs: Vec<PathBuf>,
        /// Show the evidence even when there are many measurements
        #[arg(long)]
        evidence: bool,
        #[command(flatten)]
        means: MeansArgs<K>,
    },
    /// Write a simulated, labelled set to practise on
    Simulate {
        /// A new or empty folder
        dir: PathBuf,
        /// The number of measurements [default: enough to practise on]
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=5_000_000))]
        count: Option<u32>,
    },
}

impl<K: Kind> Task<K> {
    pub fn run(self, seed: u64, console: &mut Console) -> Result {
        let base = TrainOptions { seed, progress: console.progress(), ..TrainOptions::default() };
        match self {
            Self::Inspect { file, settings } => {
                show::facts(console, &settings.pipeline()?.inspect(&file)?)
            }
            Self::Features { inputs, recipe, reference, settings } => {
                let pipeline = settings.pipeline()?;
                let source = FeatureSource::new(pipeline.clone(), NamedRecipe::named(&recipe)?);
                let reader = Inputs::new(pipeline, &reference, settings.date_order())?;
                show::features(console, &reader, &source, &inputs)
            }
            Self::Train { model: path, no_validation, learning } => {
                Model::<K::Pipeline>::check_destination(&path)?;
                let (pipeline, recipe) =
                    (learning.settings.pipeline()?, NamedRecipe::named(&learning.recipe)?);
                let options = TrainOptions { validate: !no_validation, ..learning.options(base) };
                let model =
                    Model::train(&pipeline, &recipe, &pipeline.read_set(&learning.set)?, &options)?;
                model.save(&path)?;
                show::trained(console, model.card(), model.notes(), &path)
            }
            Self::Evaluate { model, learning } => {
                let pipeline = learning.settings.pipeline()?;
                let set = pipeline.read_set(&learning.set)?;
                let evaluation = match model {
                    Some(path) => {
                        Model::load(path)?.with_settings(pipeline).evaluate(&set, &base.progress)?
                    }
                    None => cross_validate(
                        &pipeline,
                        &NamedRecipe::named(&learning.recipe)?,
                        &set,
                        &learning.options(base),
                    )?,
                };
                show::evaluation(console, &evaluation)
            }
            Self::Diagnose { inputs, evidence, means } => {
                let diagnoser = means.diagnoser(seed, console.progress_beside_output())?;
                show::diagnoses(console, &diagnoser, &inputs, evidence)
                    .map_err(MeansArgs::<K>::lacking)
            }
            Self::Simulate { dir, count } => {
                let count = count.map_or(K::Pipeline::PRACTICE_COUNT, |count| count as usize);
                let set = K::Pipeline::default().write_set(&dir, count, seed, &base.progress)?;
                show::facts(
                    console,
                    &serde_json::json!({ "set": set.display().to_string(), "count": count, "simulated": true }),
                )
            }
        }
    }
}
