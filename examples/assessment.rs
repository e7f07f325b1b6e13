//! Assesses a fleet and writes its report.
//!
//! `cargo run --example assessment [FOLDER]`. Without a folder it simulates three transformers.

use std::path::{Path, PathBuf};

use trafodiag::report::Html;
use trafodiag::{AssessOptions, Fra, Oil, Pipeline, Simulator, assess, assessors};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// A fleet is a folder of transformers, each with a subfolder per kind of measurement.
fn simulate(fleet: &Path) -> Result {
    let states =
        [("T1", "healthy", "good"), ("T2", "short-circuit", "good"), ("T3", "healthy", "bad")];
    for (seed, (name, winding, oil)) in (1..).zip(states) {
        let [sweeps, results] = [Fra::KIND, Oil::KIND].map(|kind| fleet.join(name).join(kind));
        std::fs::create_dir_all(&sweeps)?;
        std::fs::create_dir_all(&results)?;
        Fra::default().write_unit(&sweeps, winding, seed)?;
        Oil::default().write_unit(&results, oil, seed)?;
    }
    Ok(())
}

fn main() -> Result {
    let (given, scratch) = (std::env::args_os().nth(1).map(PathBuf::from), tempfile::tempdir()?);
    if given.is_none() {
        simulate(scratch.path())?;
    }

    // FRA and oil have models built in. For the others, name a folder in `AssessOptions::models`.
    let folder = given.as_deref().unwrap_or(scratch.path());
    let mut assessment = assess(folder, &assessors(), &AssessOptions::default())?;
    assessment.simulated = given.is_none();

    for transformer in &assessment.transformers {
        println!("{:8} {}: {}", transformer.severity, transformer.name, transformer.summary());
        for finding in transformer.concerns() {
            println!("         next: {}", finding.diagnosis.action);
        }
        println!("         not measured: {}", transformer.not_measured.join(", "));
    }
    Html::of_assessment(&assessment)?.save("assessment.html")?;
    println!("wrote assessment.html");
    Ok(())
}
