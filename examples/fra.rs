//! Diagnoses a winding from two frequency response sweeps, with no training.
//!
//!     cargo run --release --example fra                            a simulated, deformed winding
//!     cargo run --release --example fra -- today.s2p factory.s2p   your own sweeps

use trafodiag::diagnosis::Model;
use trafodiag::fra::{Band, Comparison, Condition, Fra, Index, SweepPair, Sweeps};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let paths: Vec<_> = std::env::args_os().skip(1).collect();
    let pair = match &paths[..] {
        [] => SweepPair::simulate(Condition::Mechanical, 1, 2)?,
        [today, reference] => Fra::default().read_sweeps(Sweeps { today, reference })?,
        _ => return Err("give today's sweep and its reference, or nothing".into()),
    };

    // The built-in model gives the class, the severity, the evidence and the next action.
    let model = Model::<Fra>::built_in()?;
    println!("{}\n\n{}\n", model.card(), model.diagnose(&pair)?);

    // The usual figures are also there as numbers, without any model.
    let comparison = Comparison::of(&pair)?;
    println!("DL/T 911: {}", comparison.dlt911()?.grade().name());
    for band in Band::ALL {
        match (comparison.shortfall(band), comparison.indices(band)) {
            (Some(reason), _) => println!("{:4}  not judged: {reason}", band.name()),
            (None, Some(indices)) => {
                println!("{:4}  rms difference {:.2} dB", band.name(), indices.get(Index::Sd));
            }
            (None, None) => println!("{:4}  too narrow", band.name()),
        }
    }
    Ok(())
}
