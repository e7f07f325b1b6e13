//! The options of discharge records.

use std::path::PathBuf;

use clap::Args;
use trafodiag::discharge::{Discharge, Sensor};

use super::Kind;
use crate::error::Result;
use crate::options::WaveformArgs;

#[derive(Args)]
#[command(next_help_heading = "Discharge")]
pub struct DischargeOptions {
    /// The sensor's response, a table of frequency and dB, to compensate for. A model remembers it
    #[arg(long, value_name = "FILE")]
    sensor: Option<PathBuf>,
}

impl Kind for DischargeOptions {
    type Pipeline = Discharge;
    type Input = WaveformArgs;

    fn pipeline(&self, input: &WaveformArgs) -> Result<Discharge> {
        let input = input.options();
        let sensor = self.sensor.as_ref().map(|path| Sensor::read(path, &input.read));
        Ok(Discharge { sensor: sensor.transpose()?, input })
    }
}
