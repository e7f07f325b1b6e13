//! The oil pipeline, from tables as laboratories save them to diagnoses.

mod assessment;
mod charts;
mod fleet_tension;
mod grading;
mod histories;
mod reading;
mod real_data;
mod training;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use trafodiag_diagnosis::{Diagnosis, InputResult, Result, Severity};
use trafodiag_fleet::{DiagnoseOptions, Diagnoser};
use trafodiag_oil::{LabTable, Oil, Sample};

fn try_table(text: &str) -> Result<LabTable> {
    LabTable::from_bytes("lab.csv", text.as_bytes(), &Default::default())
}

#[track_caller]
fn samples(text: &str) -> Vec<Sample> {
    try_table(text).unwrap().rows.into_iter().map(|row| row.sample.unwrap()).collect()
}

/// What `oil diagnose` gives for each row of a file.
#[track_caller]
fn diagnose_file(oil: Oil, options: DiagnoseOptions, path: &Path) -> Vec<InputResult<Diagnosis>> {
    let mut rows = Vec::new();
    let keep = |row| {
        rows.push(row);
        ControlFlow::<()>::Continue(())
    };
    let flow = Diagnoser::new(oil, options).unwrap().diagnose_files(&[path.to_owned()], keep);
    assert!(flow.unwrap().is_continue());
    rows
}

#[track_caller]
fn diagnose_with(oil: Oil, text: &str) -> Vec<Diagnosis> {
    let folder = tempfile::tempdir().unwrap();
    let rows = diagnose_file(oil, Default::default(), &write(&folder, "lab.csv", text));
    rows.into_iter().map(|row| row.result.unwrap()).collect()
}

#[track_caller]
fn diagnose(text: &str) -> Vec<Diagnosis> {
    diagnose_with(Oil::default(), text)
}

#[track_caller]
fn severities(text: &str) -> Vec<Severity> {
    diagnose(text).iter().map(|diagnosis| diagnosis.severity).collect()
}

fn write(folder: &TempDir, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
    let path = folder.path().join(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(&path, content).unwrap();
    path
}

#[track_caller]
fn assert_says(text: impl ToString, part: &str) {
    let text = text.to_string();
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}
