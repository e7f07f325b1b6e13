//! Is there a partial discharge, and what is its source?
//!
//! ```text
//! cargo run --release --example discharge                 # simulated records
//! cargo run --release --example discharge SET RECORD...   # your own
//! ```

use std::path::PathBuf;

use trafodiag::diagnosis::{Model, Simulator, TrainOptions};
use trafodiag::discharge::{Discharge, Recipe, Waveform};
use trafodiag::io::Recording;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let paths: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    // Its fields choose the channel, the rate of files that state none, and the sensor's response.
    let discharge = Discharge::default();

    // A set is a folder with a labels.csv, or with a subfolder per class.
    let set = match paths.first() {
        Some(folder) => discharge.read_set(folder)?,
        None => discharge.simulated_set(Discharge::PRACTICE_COUNT, 1),
    };
    let model = Model::train(&discharge, &Recipe::default(), &set, &TrainOptions::default())?;
    println!("{}\n", model.card());

    if paths.is_empty() {
        // One second from another transformer, in which only the 32nd cycle of the mains discharges.
        let mut samples = Vec::new();
        for cycle in 0..50 {
            let source = if cycle == 31 { "needle-plate" } else { "none" };
            samples.extend(discharge.simulate(source, 99, cycle)?.into_samples());
        }
        println!("{}", model.diagnose(&Waveform::new(samples, 1e6)?)?);
    }
    for path in paths.iter().skip(1) {
        // Each channel is a sensor of its own.
        for (channel, recording) in Recording::read_channels(path, &discharge.input)? {
            let diagnosis = model.diagnose(&recording?.waveform)?;
            println!("{}, channel {channel}\n{diagnosis}\n", path.display());
        }
    }
    Ok(())
}
