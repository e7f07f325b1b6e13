use std::path::PathBuf;

use clap::Args;
use trafodiag::oil::{Oil, OilLimits};

use super::Kind;
use crate::error::Result;
use crate::options::{TableArgs, positive};

#[derive(Args)]
#[command(next_help_heading = "Oil")]
pub struct OilOptions {
    /// The highest voltage of transformers whose row does not give it [default: the lowest class]
    #[arg(long, value_name = "KV", value_parser = positive)]
    kv: Option<f64>,
    /// A table of limits (test, up_to_kv, fair, poor), or `ieee` for IEEE C57.106 [default: IEC 60422]
    #[arg(long, value_name = "FILE")]
    limits: Option<PathBuf>,
}

impl Kind for OilOptions {
    type Pipeline = Oil;
    type Input = TableArgs;

    fn pipeline(&self, input: &TableArgs) -> Result<Oil> {
        let input = input.options();
        let limits = match &self.limits {
            None => OilLimits::default(),
            Some(name) if name.as_os_str() == "ieee" => OilLimits::ieee_c57_106(),
            Some(file) => OilLimits::read(file, &input)?,
        };
        Ok(Oil { input, voltage_kv: self.kv, limits })
    }
}
