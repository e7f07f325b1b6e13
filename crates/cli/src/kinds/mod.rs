//! The options of each kind of measurement.

mod discharge;
mod fan;
mod fra;
mod oil;
mod thermal;

use clap::Args;
use trafodiag::diagnosis::Simulator;

pub use discharge::DischargeOptions;
pub use fan::FanOptions;
pub use fra::FraOptions;
pub use oil::OilOptions;
pub use thermal::ThermalOptions;

use crate::error::Result;
use crate::options::InputArgs;

/// A kind's own options, which become the settings of its pipeline.
pub trait Kind: Args {
    type Pipeline: Simulator;
    /// The options for reading its files, which it shares with other kinds.
    type Input: InputArgs;

    fn pipeline(&self, input: &Self::Input) -> Result<Self::Pipeline>;
}
