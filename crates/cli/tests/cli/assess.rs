use serde_json::{Value, json};

use crate::{Folder, shared};

fn ranking(assessment: &Value) -> Vec<(&str, &str)> {
    let transformers = assessment["transformers"].as_array().unwrap();
    transformers
        .iter()
        .map(|one| (one["name"].as_str().unwrap(), one["severity"].as_str().unwrap()))
        .collect()
}

#[test]
fn one_laboratory_table_serves_the_fleet_and_a_missing_model_is_not_good() {
    let folder = Folder::new();
    folder.write(
        "fleet/lab.csv",
        "unit,date,kV class,acidity,water,colour,BDV,IFT\n\
         T1,2020-03-01,66,0.45,48,5,22,15\nT1,2026-03-01,66,0.02,8,0.5,70,42\n\
         T2,2020-03-01,66,0.02,8,0.5,70,42\nT2,2026-03-01,66,0.45,48,5,22,15\n\
         T3,2026-03-01,66,0.02,8,0.5,70,42\n",
    );
    folder.ok("fan simulate sounds --count 1");
    folder.write(
        "fleet/T3/fan/today.wav",
        std::fs::read(folder.path("sounds/normal/0001.wav")).unwrap(),
    );
    let ran = folder.run("assess fleet --json");
    let assessment = &ran.lines()[0];
    assert_eq!(ranking(assessment), [("T2", "act"), ("T3", "unknown"), ("T1", "good")]);
    assert_eq!(
        assessment["transformers"][1]["not_measured"],
        json!(["discharge", "thermal", "fra"])
    );
    assert!(ran.stderr.contains("no fan model"), "{ran:?}");
}

#[test]
#[ignore = "needs the real measurements: set TRAFODIAG_SHARED"]
fn a_real_solid_short_comes_first() {
    let shared = shared().expect("TRAFODIAG_SHARED is not set");
    let folder = Folder::new();
    let copy = |from: &str, to: &str| {
        folder.write(&format!("fleet/{to}"), std::fs::read(shared.join(from)).unwrap())
    };
    for (unit, set, sweep) in [
        ("a", "solid-short", "repeat"),
        ("b", "three-phase-a1", "fault07"),
        ("c", "solid-short", "fault08"),
    ] {
        copy(&format!("data/fra/{set}/reference.s2p"), &format!("{unit}/fra/reference.s2p"));
        copy(&format!("data/fra/{set}/{sweep}.s2p"), &format!("{unit}/fra/today.s2p"));
    }
    copy("samples/health_index.csv", "b/oil/lab.csv");
    folder.write("fleet/c/oil/lab.csv", "acidity,water,colour,BDV,IFT\n0.02,8,0.5,70,42\n");
    let assessment = folder.json("assess fleet --report fleet.html");
    assert_eq!(ranking(&assessment), [("c", "act"), ("b", "act"), ("a", "good")]);
    let findings = &assessment["transformers"][0]["findings"];
    assert_eq!(
        (&findings[0]["label"], &findings[1]["kind"], &findings[1]["severity"]),
        (&json!("short-circuit"), &json!("oil"), &json!("good"))
    );
}
