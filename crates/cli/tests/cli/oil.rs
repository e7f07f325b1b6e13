use serde_json::json;

use crate::Folder;

fn severities(folder: &Folder, line: &str) -> Vec<String> {
    let lines = folder.ok(&format!("oil diagnose {line} --json")).lines();
    lines.iter().map(|line| line["severity"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn the_voltage_and_the_limits_decide_the_grade() {
    let folder = Folder::new();
    folder.write("lab.csv", "IFT,water\n40,25\n27,5\n");
    folder.write("limits.csv", "test,up_to_kv,fair,poor\nwater,,10,20\n");
    assert_eq!(severities(&folder, "lab.csv --kv 33"), ["good", "watch"]);
    assert_eq!(severities(&folder, "lab.csv --kv 400"), ["act", "watch"]);
    assert_eq!(severities(&folder, "lab.csv --kv 138 --limits ieee"), ["good", "act"]);
    assert_eq!(severities(&folder, "lab.csv --kv 33 --limits limits.csv"), ["act", "watch"]);
    assert!(folder.ok("oil diagnose lab.csv").stdout.contains("assumed up to 72.5 kV"));
    assert!(folder.run("oil diagnose lab.csv --limits absent.csv").stderr.contains("absent.csv"));
}

#[test]
fn a_bad_row_is_reported_among_the_others_and_unused_columns_are_listed() {
    let folder = Folder::new();
    folder.write(
        "lab.csv",
        "Unit;Acid No.;Colour;Furans\nT1;<0,01;L1,5;3\nT2;high;2;3\nT3;0,5;38,2;3\n",
    );
    let ran = folder.run("oil diagnose lab.csv --json");
    let lines = ran.lines();
    assert_eq!((ran.status, lines.len()), (Some(1), 3));
    assert_eq!((&lines[0]["severity"], &lines[2]["severity"]), (&json!("good"), &json!("act")));
    assert!(lines[1]["error"].as_str().unwrap().contains("line 3"));
    assert!(
        ran.stderr.contains("\"Furans\"") && ran.stderr.contains("colour 38.2 in row 4"),
        "{ran:?}"
    );
    let columns =
        json!({ "Unit": "unit", "Acid No.": "acidity", "Colour": "colour", "Furans": null });
    assert_eq!(folder.json("oil inspect lab.csv")["columns"], columns);
}
