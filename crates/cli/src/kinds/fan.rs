//! The fan's own options.

use std::path::PathBuf;

use clap::Args;
use trafodiag::fan::Fan;

use super::Kind;
use crate::error::Result;
use crate::options::WaveformArgs;

#[derive(Args)]
pub struct FanOptions {
    /// fan: recordings of weather and other noise to train with, in place of synthetic rain and wind
    #[arg(long, value_name = "DIR")]
    noise: Option<PathBuf>,
}

impl Kind for FanOptions {
    type Pipeline = Fan;
    type Input = WaveformArgs;

    fn pipeline(&self, input: &WaveformArgs) -> Result<Fan> {
        let fan = Fan { input: input.options(), ..Fan::default() };
        Ok(match &self.noise {
            Some(folder) => fan.with_noise_from(folder)?,
            None => fan,
        })
    }
}
