use std::ops::ControlFlow;

use trafodiag_diagnosis::Severity::{Act, Good};
use trafodiag_diagnosis::{Diagnosis, InputResult, Pipeline, Progress};
use trafodiag_fleet::{DiagnoseOptions, Diagnoser, Inputs};

use crate::kinds::{Hum, Lab, Sweep};
use crate::*;

fn diagnosed(
    pipeline: impl Pipeline,
    files: &[(&str, &str)],
    inputs: &[&str],
    references: &[&str],
) -> Vec<InputResult<Diagnosis>> {
    let (root, mut results) = (folder(files), Vec::new());
    let paths = |names: &[&str]| Vec::from_iter(names.iter().map(|name| root.path().join(name)));
    let diagnoser = Diagnoser::new(
        pipeline,
        DiagnoseOptions { references: paths(references), ..DiagnoseOptions::default() },
    )
    .unwrap();
    let each = |result| {
        results.push(result);
        ControlFlow::<()>::Continue(())
    };
    assert!(diagnoser.diagnose_files(&paths(inputs), each).unwrap().is_continue());
    results
}

fn severities(results: &[InputResult<Diagnosis>]) -> Vec<Option<Severity>> {
    results.iter().map(|one| one.result.as_ref().ok().map(|diagnosis| diagnosis.severity)).collect()
}

#[test]
fn each_row_is_judged_in_input_order_from_its_history_up_to_its_own_day() {
    let files = [
        ("a.csv", "unit=T1 date=2003-01-01 gas=0\nunit=T2 date=2001-01-01 gas=3\nunit=T1 gas=0"),
        ("b.csv", "unit=t01 date=2001-01-01 gas=0\nunit=T1 gas=?"),
    ];
    let results = diagnosed(Lab, &files, &["a.csv", "missing.csv", "b.csv"], &[]);
    assert_eq!(
        severities(&results),
        [Some(Good), Some(Act), Some(Good), None, Some(Good)],
        "nothing expires"
    );
    let past = results
        .iter()
        .flat_map(|one| &one.result)
        .map(|diagnosis| diagnosis.evidence[0].value.unwrap());
    assert_eq!(Vec::from_iter(past), [2.0, 1.0, 0.0, 1.0]);
    assert!(results[4].notes[0].ends_with("b.csv:2: no number"));
}

#[test]
fn a_long_table_and_a_large_folder_keep_their_order() {
    let table: String = (0..20_000).map(|row| format!("unit=T{} gas={row}\n", row % 7)).collect();
    let results = diagnosed(Lab, &[("a.csv", &table)], &["a.csv"], &[]);
    assert!(
        (0..20_000).eq(results
            .iter()
            .map(|one| one.result.as_ref().unwrap().indications[0].excess.unwrap() as usize))
    );

    let files: Vec<_> =
        (0..150).map(|index| (format!("all/{index}.wav"), index.to_string())).collect();
    let results = diagnosed(
        Hum,
        &Vec::from_iter(files.iter().map(|(name, text)| (&**name, &**text))),
        &["all"],
        &[],
    );
    assert!(
        (0..150).eq(results
            .iter()
            .map(|one| one.result.as_ref().unwrap().indications[0].excess.unwrap() as usize))
    );
}

#[test]
fn references_are_paired_as_in_an_assessment() {
    let files = [
        ("old/HV/H1.s2p", "10"),
        ("old/LV/H1.s2p", "20"),
        ("new/HV/H1.s2p", "10"),
        ("new/LV/H1.s2p", "20.1"),
        ("new/TV/H1.s2p", "10.1"),
    ];
    let results = diagnosed(Sweep, &files, &["new"], &["old"]);
    assert_eq!(severities(&results), [None, Some(Good), None]);
    assert!(results[0].result.as_ref().unwrap_err().to_string().contains("copy"));
}

#[test]
fn a_recording_is_left_out_of_its_own_references() {
    let results =
        diagnosed(Hum, &[("all/a.wav", "10"), ("all/b.wav", "2")], &["all/b.wav"], &["all"]);
    assert_eq!(results[0].result.as_ref().unwrap().summary, "level -8");
}

#[test]
fn a_folders_own_references_are_not_judged() {
    let results =
        diagnosed(Hum, &[("all/old/a.wav", "10"), ("all/b.wav", "13")], &["all"], &["all/old"]);
    assert_eq!(severities(&results), [Some(Act)]);
    assert!(results[0].notes[0].ends_with("a.wav"));
}

#[test]
fn the_phases_in_one_folder_see_one_another_however_many_folders_come_first() {
    let names =
        Vec::from_iter((0..150).map(|file| format!("unit {}/phase {}.s2p", file / 3, file % 3)));
    let root = folder(&Vec::from_iter(names.iter().map(|name| (name.as_str(), "5"))));
    let mut sizes = Vec::new();
    let each = |one: InputResult<usize>| {
        sizes.push(one.result.unwrap());
        ControlFlow::<()>::Continue(())
    };
    let flow = Inputs::new(Sweep, &[], None).unwrap().map(
        &[root.path().to_owned()],
        &Progress::default(),
        |histories| histories.iter().map(|history| Ok(history.round.len())).collect(),
        each,
    );
    assert!(flow.unwrap().is_continue());
    assert_eq!(sizes, [3; 150]);
}
