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
fn a_bad_cell_and_a_bad_row_are_reported_among_the_others_and_unused_columns_are_listed() {
    let folder = Folder::new();
    let rows = "T1;<0,01;L0,5;Ann\nT2;high;0,5;Ann\nT3;0,5;38,2;Ann\nT4;0;1;1;Ann\n";
    folder.write("lab.csv", format!("Unit;Acid No.;Colour;Sampler\n{rows}"));
    let ran = folder.run("oil diagnose lab.csv --json");
    let lines = ran.lines();
    assert_eq!((ran.status, lines.len()), (Some(1), 4));
    assert_eq!([0, 1, 2].map(|row| &lines[row]["severity"]), ["good", "unknown", "act"]);
    assert!(lines[3]["error"].as_str().unwrap().contains("line 5"));
    assert!(
        ran.stderr.contains("\"Sampler\"") && ran.stderr.contains("colour 38.2 in row 4"),
        "{ran:?}"
    );
    let inspected = folder.json("oil inspect lab.csv");
    let columns =
        json!({ "Unit": "unit", "Acid No.": "acidity", "Colour": "colour", "Sampler": null });
    assert_eq!(inspected["columns"], columns);
    assert_eq!(inspected["units"], json!({ "Acid No.": "mg KOH/g" }));
}

#[test]
fn what_is_not_understood_names_the_option_that_settles_it() {
    let folder = Folder::new();
    folder.write("lab.csv", "IFT;acidity;X1\n42;0,01;65\n");
    folder.write("meanings/mine.csv", "header,meaning\nX1,water\n");
    assert_eq!(severities(&folder, "lab.csv"), ["unknown"]);
    let said = folder.ok("oil diagnose lab.csv --evidence").stdout;
    assert!(said.contains("\"X1\"") && said.contains("--columns"), "{said}");
    assert_eq!(severities(&folder, "lab.csv --columns meanings/mine.csv"), ["act"]);

    folder.write("old.csv", b"unit;IFT\nS\xfcd;18\n");
    let refused = folder.run("oil diagnose old.csv");
    assert!(format!("{refused:?}").contains("--encoding"), "{refused:?}");
    assert!(folder.ok("oil diagnose old.csv --encoding windows-1252").stdout.contains("Süd"));
}
