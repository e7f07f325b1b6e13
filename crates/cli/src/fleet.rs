//! The commands that cover all kinds of measurement.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use trafodiag::diagnosis::{AssessOptions, Assessment, Date, PipelineAssessor, Severity, assess};
use trafodiag::report;

use crate::console::Console;
use crate::error::{Error, Result};
use crate::kinds::{DischargeOptions, FanOptions, FraOptions, Kind, OilOptions, ThermalOptions};
use crate::options::{WaveformArgs, positive};
use crate::ranking;

/// Assesses, writes the report and prints the ranking. The report comes first, so that it is there
/// even if the reader of the output goes away.
fn present(
    console: &mut Console,
    path: Option<&Path>,
    fail_on: Option<Severity>,
    assess: impl FnOnce() -> Result<Assessment>,
) -> Result {
    path.map(report::check_destination).transpose()?;
    let assessment = assess()?;
    let saved = path.map(|path| report::save(&assessment, path)).transpose();
    let shown = ranking::show(console, &assessment).and_then(|()| Ok(console.out.flush()?));
    let failed = ranking::tell_failures(console, &assessment);
    if let (Some(path), Ok(_)) = (path, &saved) {
        console.tell(format_args!("wrote {}", path.display()));
    }
    // A nightly job must hear of a bad unit, whatever else went wrong.
    if let Some(severity) = fail_on.filter(|&severity| assessment.any_in_service_at(severity)) {
        saved.err().into_iter().for_each(|error| console.tell(format_args!("error: {error}")));
        return Err(Error::Flagged(severity));
    }
    saved?;
    shown.and(Error::unless_none(failed))
}

#[derive(Clone, Copy, ValueEnum)]
enum Threshold {
    Act,
    Watch,
    Unknown,
}

/// Parses `gases=3`.
fn validity(text: &str) -> std::result::Result<(String, f64), &'static str> {
    let (name, years) =
        text.split_once('=').ok_or("a name and years are needed, such as gases=3")?;
    const NAMES: [&str; 8] =
        ["gases", "quality", "paper", "oil", "fan", "discharge", "thermal", "fra"];
    if !NAMES.contains(&name) {
        return Err("the name must be gases, quality, paper, oil, fan, discharge, thermal or fra");
    }
    Ok((name.to_owned(), positive(years)?))
}

#[derive(Args)]
pub struct Demo {
    /// The report to write
    #[arg(long, value_name = "FILE", default_value = "trafodiag-demo.html")]
    report: PathBuf,
}

impl Demo {
    pub fn run(self, seed: u64, console: &mut Console) -> Result {
        let progress = console.progress();
        present(console, Some(&self.report), None, || Ok(trafodiag::demo(seed, &progress)?))
    }
}

#[derive(Args)]
pub struct Assess {
    /// A fleet's folder, a transformer's folder, or one laboratory's table
    #[arg(value_name = "PATH")]
    dir: PathBuf,
    /// The day as of which to assess, as YYYY-MM-DD. Later records are left out [default: today]
    #[arg(long, value_name = "DATE")]
    as_of: Option<Date>,
    /// An earlier day, to show what has changed since
    #[arg(long, value_name = "DATE")]
    since: Option<Date>,
    /// For how many years a good result is current [default: gases=2, quality=4, paper=4, the rest 5]
    #[arg(long, value_name = "NAME=YEARS,…", value_delimiter = ',', value_parser = validity)]
    valid_years: Vec<(String, f64)>,
    /// Exit with status 3 if a unit in service is this bad or worse
    #[arg(long, value_name = "SEVERITY")]
    fail_on: Option<Threshold>,
    /// The folder of KIND.model files, for transformers that have none of their own
    #[arg(long, value_name = "DIR")]
    models: Option<PathBuf>,
    /// The report to write: .html, .xlsx or .csv
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    #[command(flatten)]
    input: WaveformArgs,
    #[command(flatten, next_help_heading = "Fan")]
    fan: FanOptions,
    #[command(flatten, next_help_heading = "Discharge")]
    discharge: DischargeOptions,
    #[command(flatten, next_help_heading = "Thermal")]
    thermal: ThermalOptions,
    #[command(flatten, next_help_heading = "FRA")]
    fra: FraOptions,
    #[command(flatten, next_help_heading = "Oil")]
    oil: OilOptions,
}

impl Assess {
    pub fn run(self, seed: u64, console: &mut Console) -> Result {
        let assessors = [
            PipelineAssessor::boxed(self.fan.pipeline(&self.input)?),
            PipelineAssessor::boxed(self.discharge.pipeline(&self.input)?),
            PipelineAssessor::boxed(self.thermal.pipeline(&self.input.table)?),
            PipelineAssessor::boxed(self.fra.pipeline(&self.input.table)?),
            PipelineAssessor::boxed(self.oil.pipeline(&self.input.table)?),
        ];
        let options = AssessOptions {
            as_of: self.as_of,
            since: self.since,
            valid_years: self.valid_years.into_iter().collect(),
            date_order: self.input.table.options().date_order,
            models: self.models,
            charts: self.report.is_some(),
            seed,
            progress: console.progress(),
        };
        let fail_on = self.fail_on.map(|threshold| match threshold {
            Threshold::Act => Severity::Act,
            Threshold::Watch => Severity::Watch,
            Threshold::Unknown => Severity::Unknown,
        });
        present(console, self.report.as_deref(), fail_on, || {
            Ok(assess(&self.dir, &assessors, &options)?)
        })
    }
}
