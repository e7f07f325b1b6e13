use std::ops::ControlFlow;
use std::path::PathBuf;

use serde_json::Value;
use trafodiag_diagnosis::*;

use crate::gauge::*;

fn json_lines<P: Pipeline>(diagnoser: &Diagnoser<P>, inputs: &[PathBuf]) -> Vec<Value> {
    let mut lines = Vec::new();
    let _: ControlFlow<()> = diagnoser.diagnose_files(inputs, &Progress::default(), |result| {
        lines.push(serde_json::to_value(result).unwrap());
        ControlFlow::Continue(())
    });
    lines
}

#[test]
fn results_keep_the_input_order_and_a_bad_file_stops_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let text = |index: usize| {
        if index == 70 { "a b".to_owned() } else { lines(&[[HEALTHY, WORN][index % 2]]) }
    };
    let files: Vec<_> = (0..150)
        .map(|index| write(folder.path(), &format!("in/{index}.dat"), text(index)))
        .collect();
    let diagnoser = Diagnoser::new(
        &Gauge::<0>::default(),
        Some(train(&four_classes(1))),
        &[],
        &TrainOptions::default(),
    )
    .unwrap();
    let lines =
        json_lines(&diagnoser, &[folder.path().join("absent.dat"), folder.path().join("in")]);
    assert!(lines.len() == 151 && lines[0]["error"].is_string());
    for (index, (line, file)) in lines[1..].iter().zip(files).enumerate() {
        assert_eq!(line["input"], file.to_str().unwrap());
        assert_eq!(line["severity"].as_str(), (index != 70).then_some(["good", "act"][index % 2]));
        assert_eq!(line["error"].is_string(), index == 70);
    }
}

#[test]
fn every_row_of_a_long_table_gets_its_line() {
    let folder = tempfile::tempdir().unwrap();
    let table = write(folder.path(), "lab.dat", format!("{}a b\n20 10\n", lines(&[HEALTHY; 9000])));
    let diagnoser = Diagnoser::new(
        &Gauge::<2>::default(),
        Some(train(&four_classes(2))),
        &[],
        &TrainOptions::default(),
    )
    .unwrap();
    let lines = json_lines(&diagnoser, &[table]);
    assert!(lines.iter().zip(1..).all(|(line, number)| line["input"] == format!("line {number}")));
    assert!(
        lines[8999]["severity"] == "good"
            && lines[9000]["error"].is_string()
            && lines[9001]["severity"] == "act"
    );
}
