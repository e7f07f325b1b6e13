//! The oil pipeline, from tables as laboratories save them to diagnoses.

mod assessment;
mod grading;
mod reading;
mod real_data;
mod training;

use std::path::PathBuf;

use tempfile::TempDir;
use trafodiag_diagnosis::{Diagnoser, Diagnosis, Model, Severity};
use trafodiag_oil::{LabTable, Oil, Sample};

fn try_table(text: &str) -> trafodiag_oil::Result<LabTable> {
    LabTable::from_bytes("lab.csv", text.as_bytes(), &Default::default())
}

#[track_caller]
fn samples(text: &str) -> Vec<Sample> {
    try_table(text).unwrap().rows.into_iter().map(|row| row.sample.unwrap()).collect()
}

#[track_caller]
fn diagnose_with(oil: Oil, text: &str) -> Vec<Diagnosis> {
    let model = Model::<Oil>::built_in().unwrap().with_settings(oil);
    model.diagnose_all(&samples(text)).unwrap().into_iter().map(Result::unwrap).collect()
}

#[track_caller]
fn diagnose(text: &str) -> Vec<Diagnosis> {
    diagnose_with(Oil::default(), text)
}

#[track_caller]
fn severities(text: &str) -> Vec<Severity> {
    diagnose(text).iter().map(|diagnosis| diagnosis.severity).collect()
}

fn diagnoser() -> Diagnoser<Oil> {
    Diagnoser::new(&Oil::default(), None, &[], &Default::default()).unwrap()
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
