//! The options of frequency response analysis.

use clap::{Args, ValueEnum};
use trafodiag::fra::{Baseline, Fra};

use super::Kind;
use crate::error::Result;
use crate::options::TableArgs;

#[derive(Clone, Copy, ValueEnum)]
enum BaselineName {
    /// An earlier sweep of the same winding
    Earlier,
    /// Another phase; the result is then at worst watch
    OtherPhase,
}

#[derive(Args)]
#[command(next_help_heading = "Frequency response")]
pub struct FraOptions {
    /// What the reference sweep is [default: earlier, unless the two are named as outer phases]
    #[arg(long, value_name = "WHAT")]
    baseline: Option<BaselineName>,
}

impl Kind for FraOptions {
    type Pipeline = Fra;
    type Input = TableArgs;

    fn pipeline(&self, input: &TableArgs) -> Result<Fra> {
        let baseline = self.baseline.map(|name| match name {
            BaselineName::Earlier => Baseline::Earlier,
            BaselineName::OtherPhase => Baseline::OtherPhase,
        });
        Ok(Fra { input: input.options(), baseline })
    }
}
