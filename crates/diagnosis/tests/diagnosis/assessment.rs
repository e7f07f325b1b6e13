use std::path::Path;

use tempfile::TempDir;
use trafodiag_diagnosis::Severity::{Act, Good, Unknown, Watch};
use trafodiag_diagnosis::*;

use crate::gauge::*;

/// A folder with models in `models/`, for a fleet in `fleet/`.
fn workspace() -> TempDir {
    let (folder, set) = (tempfile::tempdir().unwrap(), four_classes(1));
    write(folder.path(), "models/gauge.model", train::<0>(&set).to_bytes().unwrap());
    write(folder.path(), "models/picture.model", train::<1>(&set).to_bytes().unwrap());
    write(folder.path(), "models/lab.model", train::<2>(&set).to_bytes().unwrap());
    folder
}

fn put(root: &TempDir, folder: &str, points: &[[f64; 2]]) {
    for (index, &point) in points.iter().enumerate() {
        write(root.path(), &format!("fleet/{folder}/{index}.dat"), lines(&[point]));
    }
}

fn run(root: &TempDir, folder: impl AsRef<Path>) -> Result<Assessment> {
    let assessors = [
        PipelineAssessor::boxed(Gauge::<0>::default()),
        PipelineAssessor::boxed(Gauge::<1>::default()),
        PipelineAssessor::boxed(Gauge::<2>::default()),
    ];
    assess(
        root.path().join(folder),
        &assessors,
        &AssessOptions { models: Some(root.path().join("models")), ..Default::default() },
    )
}

fn ranking(assessment: &Assessment) -> Vec<(&str, Severity)> {
    assessment
        .transformers
        .iter()
        .map(|transformer| (transformer.name.as_str(), transformer.severity))
        .collect()
}

fn among_healthy(faults: usize, fault: [f64; 2], total: usize) -> Windows {
    [vec![HEALTHY; total - faults], vec![fault; faults]].concat()
}

#[test]
fn the_worst_finding_leads_and_the_fleet_is_ranked() {
    let root = workspace();
    put(&root, "a-sound/gauge", &[HEALTHY]);
    put(&root, "b-worn/gauge", &[WORN]);
    put(&root, "b-worn/picture", &[WORN]);
    put(&root, "c-noisy/Gauge", &[NOISY]);
    put(&root, "d-cracked/gauge", &[HEALTHY; 5]);
    put(&root, "d-cracked/picture", &[CRACKED]);
    std::fs::create_dir(root.path().join("fleet/e-empty")).unwrap();
    std::fs::create_dir(root.path().join("fleet/models")).unwrap();
    let fleet = run(&root, "fleet").unwrap();
    assert_eq!(
        ranking(&fleet),
        [
            ("d-cracked", Act),
            ("b-worn", Act),
            ("c-noisy", Watch),
            ("e-empty", Unknown),
            ("a-sound", Good)
        ]
    );
    assert_eq!(
        (fleet.transformers[0].findings[0].kind.as_str(), &fleet.transformers[0].not_measured),
        ("picture", &vec!["lab".to_owned()])
    );
    put(&root, "c-noisy/photos", &[HEALTHY]);
    assert_eq!(ranking(&run(&root, "fleet/c-noisy").unwrap()), [("c-noisy", Watch)]);
    assert!(run(&root, "fleet/e-empty").unwrap_err().to_string().contains("gauge, picture, lab"));
}

#[test]
fn repeats_are_counted_but_parts_and_pictures_are_never_outvoted() {
    let root = workspace();
    put(&root, "stray/gauge", &among_healthy(1, WORN, 100));
    put(&root, "now-and-then/gauge", &among_healthy(2, WORN, 20));
    put(&root, "often/gauge", &among_healthy(5, WORN, 20));
    put(&root, "mostly-dead/gauge", &among_healthy(9, DEAD, 10));
    put(&root, "one-part/gauge/left", &[HEALTHY; 50]);
    put(&root, "one-part/gauge/right", &[WORN]);
    put(&root, "one-picture/picture", &among_healthy(1, WORN, 50));
    let fleet = run(&root, "fleet").unwrap();
    let expected = [
        ("often", Act),
        ("one-part", Act),
        ("one-picture", Act),
        ("now-and-then", Watch),
        ("mostly-dead", Unknown),
        ("stray", Good),
    ];
    assert_eq!(ranking(&fleet), expected);
    assert_eq!(fleet.transformers[1].findings[0].part.as_deref(), Some("right"));
    assert_eq!(fleet.transformers[3].findings[0].diagnosis.label, "worn");
    let [stray] = fleet.transformers[5].findings.as_slice() else {
        panic!("one finding for one part")
    };
    assert_eq!(stray.counts, Counts { act: 1, good: 99, ..Counts::default() });
}

#[test]
fn what_cannot_be_diagnosed_is_unknown_with_its_cause() {
    let root = workspace();
    std::fs::remove_file(root.path().join("models/picture.model")).unwrap();
    put(&root, "no-model/picture", &[HEALTHY]);
    put(&root, "own-model/gauge", &[HEALTHY]);
    write(root.path(), "fleet/own-model/gauge.model", "something else");
    put(&root, "unreadable/gauge", &[HEALTHY; 30]);
    write(root.path(), "fleet/unreadable/gauge/bad.dat", "a b");
    let fleet = run(&root, "fleet").unwrap();
    assert_eq!(
        ranking(&fleet),
        [("no-model", Unknown), ("own-model", Unknown), ("unreadable", Unknown)]
    );
    for (transformer, cause) in fleet.transformers.iter().zip([
        "no picture model",
        "not a trafodiag model",
        "invalid float",
    ]) {
        assert!(transformer.findings[0].error.as_ref().unwrap().contains(cause));
    }
}

#[test]
fn each_part_is_held_against_the_nearest_reference() {
    let root = workspace();
    put(&root, "t/gauge/Reference 2020", &cloud(HEALTHY, 30, 2));
    put(&root, "t/gauge/left", &[HEALTHY]);
    write(root.path(), "fleet/t/gauge/right/my_reference.dat", lines(&cloud(WORN, 30, 3)));
    put(&root, "t/gauge/right", &[HEALTHY]);
    let findings = run(&root, "fleet").unwrap().transformers.remove(0).findings;
    let found: Vec<_> = findings
        .iter()
        .map(|finding| (finding.subject(), finding.diagnosis.label.as_str()))
        .collect();
    assert_eq!(
        found,
        [("gauge (right)".to_owned(), ANOMALY), ("gauge (left)".to_owned(), "normal")]
    );
}

#[test]
fn the_newest_result_counts_and_one_table_serves_a_fleet() {
    let table = "10 10 T-1 2024\n20 10 t1 2020\n20 10 T2 2024\n10 10 T2 2020\n10 10 T3 2020\nx y T3 2024\n20 10 T4\n10 10 T4 2024\n";
    for place in ["fleet/lab.dat", "fleet/lab/all.dat"] {
        let root = workspace();
        write(root.path(), place, table);
        assert_eq!(
            ranking(&run(&root, "fleet").unwrap()),
            [("T2", Act), ("T4", Act), ("T3", Unknown), ("T-1", Good)]
        );
        put(&root, "T1/gauge", &[HEALTHY]);
        write(root.path(), "fleet/T2/lab/own.dat", "10 10 T2 2025\n20 10 T9 2026\n");
        let fleet = run(&root, "fleet").unwrap();
        assert_eq!(ranking(&fleet), [("T4", Act), ("T3", Unknown), ("T2", Good), ("T1", Good)]);
        assert_eq!(fleet.transformers[3].not_measured, ["picture"]);
    }
}

#[test]
fn a_row_that_says_nothing_yields_only_to_a_result_of_its_own_date() {
    let root = workspace();
    write(root.path(), "fleet/lab.dat", "10 10 T1 2024\n0 0 T1 2024\n10 10 T2 2023\n0 0 T2 2024\n");
    assert_eq!(ranking(&run(&root, "fleet").unwrap()), [("T2", Unknown), ("T1", Good)]);
}
