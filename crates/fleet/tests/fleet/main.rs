//! Tests of the record, on kinds of measurement whose right answers are plain.

mod diagnose;
mod folders;
mod identity;
mod kinds;
mod ranking;
mod references;
mod time;

use tempfile::TempDir;
use trafodiag_diagnosis::{Date, Severity};
use trafodiag_fleet::{AssessOptions, Assessment, Transformer, assess};

/// The day that the tests speak for.
const AS_OF: Date = Date::constant(2025, 6, 1);

fn options() -> AssessOptions {
    AssessOptions { as_of: Some(AS_OF), ..AssessOptions::default() }
}

/// A temporary folder with these files. A name that ends in `/` is an empty folder.
fn folder(files: &[(&str, &str)]) -> TempDir {
    let root = tempfile::tempdir().unwrap();
    for (name, content) in files {
        let path = root.path().join(name);
        if name.ends_with('/') {
            std::fs::create_dir_all(path).unwrap();
        } else {
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, content).unwrap();
        }
    }
    root
}

fn assessed_with(files: &[(&str, &str)], options: &AssessOptions) -> Assessment {
    assess(folder(files).path(), &kinds::assessors(), options).unwrap()
}

fn assessed(files: &[(&str, &str)]) -> Assessment {
    assessed_with(files, &options())
}

/// The ranking as `T2 act, T1 good`.
fn verdicts(assessment: &Assessment) -> String {
    let lines = assessment.transformers.iter().map(|one| format!("{} {}", one.name, one.severity));
    Vec::from_iter(lines).join(", ")
}

#[track_caller]
fn check(files: &[(&str, &str)], expected: &str) {
    let assessment = assessed(files);
    assert_eq!(verdicts(&assessment), expected, "{assessment:#?}");
}

#[track_caller]
fn only(assessment: Assessment, severity: Severity) -> Transformer {
    let [transformer] = <[_; 1]>::try_from(assessment.transformers).unwrap();
    assert_eq!(transformer.severity, severity, "{transformer:#?}");
    transformer
}
