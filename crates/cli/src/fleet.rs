//! The commands that cover all kinds of measurement.

use std::path::{Path, PathBuf};

use clap::Args;
use trafodiag::diagnosis::{AssessOptions, Assessment, PipelineAssessor, assess};
use trafodiag::report::Html;

use crate::console::Console;
use crate::error::{Error, Result};
use crate::kinds::{DischargeOptions, FanOptions, FraOptions, Kind, OilOptions, ThermalOptions};
use crate::options::WaveformArgs;
use crate::show;

/// Assesses, writes the report and prints the ranking. The report comes first, so that it is there
/// even if the reader of the output goes away.
fn present(
    console: &mut Console,
    report: Option<&Path>,
    assess: impl FnOnce() -> Result<Assessment>,
) -> Result {
    report.map(Html::check_destination).transpose()?;
    let assessment = assess()?;
    let saved = report.map(|path| Html::of_assessment(&assessment)?.save(path)).transpose();
    show::assessment(console, &assessment)?;
    console.out.flush()?;
    let failures =
        assessment.findings().filter_map(|finding| Some((finding, finding.error.as_ref()?)));
    let failed = failures
        .inspect(|(finding, error)| console.tell(format_args!("{}: {error}", finding.subject())))
        .count();
    saved?;
    if let Some(path) = report {
        console.tell(format_args!("wrote {}", path.display()));
    }
    Error::unless_none(failed)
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
        present(console, Some(&self.report), || Ok(trafodiag::demo(seed, &progress)?))
    }
}

#[derive(Args)]
pub struct Assess {
    /// A transformer's folder, with any of fan/, discharge/, thermal/, fra/ and oil/; or a folder of those
    dir: PathBuf,
    /// The folder of KIND.model files, for transformers that have none of their own
    #[arg(long, value_name = "DIR")]
    models: Option<PathBuf>,
    /// The HTML report to write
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
            models: self.models,
            charts: self.report.is_some(),
            seed,
            progress: console.progress(),
        };
        present(console, self.report.as_deref(), || Ok(assess(&self.dir, &assessors, &options)?))
    }
}
