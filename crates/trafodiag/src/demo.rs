//! A simulated fleet, from training to assessment.

use std::path::Path;

use trafodiag_diagnosis::{
    AssessOptions, Assessment, Error, Model, Progress, Result, Simulator, TrainOptions, assess,
};
use trafodiag_models::derive_seed;

use crate::{Discharge, Fan, Fra, Oil, Thermal, assessors};

/// Each transformer, and its state by fan, discharge, thermal, FRA and oil. `-` was not measured.
const FLEET: [(&str, [&str; 5]); 8] = [
    ("Harbour T1", ["normal", "none", "healthy", "healthy", "good"]),
    ("Harbour T2", ["malfunction", "none", "healthy", "-", "good"]),
    ("Hillside T1", ["normal", "-", "short-66", "short-circuit", "good"]),
    ("Hillside T2", ["-", "-", "-", "healthy", "good"]),
    ("Mill Road T1", ["-", "surface", "healthy", "healthy", "bad"]),
    ("Mill Road T2", ["normal", "pumps", "-", "-", "good"]),
    ("Quarry T1", ["-", "none", "-", "mechanical", "good"]),
    ("Quarry T2", ["-", "-", "healthy", "saturated-core", "good"]),
];

/// Writes one kind's measurements for the whole fleet, and a model unless the built-in one has
/// itself seen nothing but simulated units.
fn prepare<S: Simulator>(root: &Path, column: usize, seed: u64, progress: &Progress) -> Result<()> {
    let (simulator, seed) = (S::default(), derive_seed(seed, column as u64));
    let (training_seed, fleet_seed) = (derive_seed(seed, 0), derive_seed(seed, 1));
    for (unit, (name, states)) in (0..).zip(FLEET).filter(|(_, (_, states))| states[column] != "-")
    {
        let folder = root.join(name).join(S::KIND);
        trafodiag_diagnosis::create_empty_folder(&folder)?;
        simulator.write_unit(&folder, states[column], derive_seed(fleet_seed, unit))?;
    }
    if Model::<S>::built_in().is_ok_and(|model| model.card().simulated) {
        return Ok(());
    }
    let options =
        TrainOptions { seed, folds: 3, progress: progress.clone(), ..TrainOptions::default() };
    let set = simulator.simulated_set(S::PRACTICE_COUNT, training_seed);
    Model::train(&simulator, &S::Recipe::default(), &set, &options)?
        .save(root.join(format!("{}.model", S::KIND)))
}

/// Simulates eight transformers as ordinary files in a temporary folder, trains on other simulated
/// units, and assesses the eight. It takes some seconds.
pub fn demo(seed: u64, progress: &Progress) -> Result<Assessment> {
    let folder = tempfile::tempdir()
        .map_err(|source| Error::FileSystem { path: std::env::temp_dir(), source })?;
    let kinds =
        [prepare::<Fan>, prepare::<Discharge>, prepare::<Thermal>, prepare::<Fra>, prepare::<Oil>];
    for (column, prepare) in kinds.into_iter().enumerate() {
        prepare(folder.path(), column, seed, progress)?;
    }
    let options = AssessOptions { seed, progress: progress.clone(), ..AssessOptions::default() };
    let mut assessment =
        Assessment { simulated: true, ..assess(folder.path(), &assessors(), &options)? };
    // The folder is about to go, and its name differs from run to run.
    let prefix = format!("{}{}", folder.path().display(), std::path::MAIN_SEPARATOR);
    for finding in
        assessment.transformers.iter_mut().flat_map(|transformer| &mut transformer.findings)
    {
        finding.input = finding.input.replace(&prefix, "");
        finding
            .diagnosis
            .evidence
            .iter_mut()
            .for_each(|evidence| evidence.note = evidence.note.replace(&prefix, ""));
    }
    Ok(assessment)
}
