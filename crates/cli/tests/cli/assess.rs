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
    folder.write("fleet/b/oil/lab.csv", "acidity,water,colour,BDV,IFT\n0.45,48,5,22,15\n");
    folder.write("fleet/c/oil/lab.csv", "acidity,water,colour,BDV,IFT\n0.02,8,0.5,70,42\n");
    let assessment = folder.json("assess fleet --report fleet.html");
    assert_eq!(ranking(&assessment), [("c", "act"), ("b", "act"), ("a", "good")]);
    let findings = &assessment["transformers"][0]["findings"];
    assert_eq!(
        (&findings[0]["label"], &findings[1]["kind"], &findings[1]["severity"]),
        (&json!("short-circuit"), &json!("oil"), &json!("good"))
    );
}

const GASES: &str = "unit,date,H2,CH4,C2H6,C2H4,C2H2\n\
    T1,2024-03-01,10,5,4,3,0\nT1,2025-03-01,900,150,20,220,250\n\
    T2,2024-03-01,10,5,4,3,0\nT2,2025-03-01,11,5,4,3,0\n\
    T3,2015-03-01,10,5,4,3,0\n";

#[test]
fn the_table_gives_each_summary_with_the_changes_the_overdue_and_the_unused_beneath() {
    let folder = Folder::new();
    folder.write("fleet/lab.csv", GASES);
    folder.write("fleet/certificate.pdf", "%PDF");
    let text = folder.ok("assess fleet --as-of 2025-06-01 --since 2024-06-01").stdout;
    let expected = [
        "1 act, 1 unknown, 1 good",
        "250 ppm",
        "2025-03-01",
        "T1: good → act",
        "overdue:\n  T3",
        "unused:\n  fleet/certificate.pdf",
    ];
    let places =
        expected.map(|part| text.find(part).unwrap_or_else(|| panic!("{part} is not in {text}")));
    assert!(places.is_sorted(), "{text}");

    let patient = folder.json("assess fleet --as-of 2025-06-01 --valid-years gases=20");
    assert_eq!(ranking(&patient), [("T1", "act"), ("T2", "good"), ("T3", "good")]);
}

#[test]
fn fail_on_exits_with_three_for_a_unit_in_service_even_if_some_input_failed() {
    let folder = Folder::new();
    folder.write("fleet/lab.csv", GASES);
    let status = |options: &str| folder.run(&format!("assess fleet {options}")).status.unwrap();
    assert_eq!(
        ["act", "watch", "unknown"]
            .map(|level| status(&format!("--as-of 2024-06-01 --fail-on {level}"))),
        [0, 0, 3]
    );
    folder.write("fleet/T2/fra/today.s2p", "damaged");
    assert_eq!([status("--as-of 2025-06-01"), status("--as-of 2025-06-01 --fail-on act")], [1, 3]);
    folder.write("fleet/assets.csv", "unit,rated voltage (kV),in service\nT1,66,no\n");
    assert_eq!(status("--as-of 2025-06-01 --fail-on act"), 1);
}

#[test]
fn a_name_cannot_write_to_the_terminal() {
    let folder = Folder::new();
    folder.write("lab.csv", GASES.replace("T1", "\"T1\u{1b}[2K\rgood\""));
    for line in ["assess lab.csv", "oil diagnose lab.csv"] {
        let ran = folder.ok(line);
        assert!(
            ran.stdout.contains("T1") && !(ran.stdout + &ran.stderr).contains(['\u{1b}', '\r'])
        );
    }
}

#[test]
#[ignore = "needs the real measurements: set TRAFODIAG_SHARED"]
fn a_utilitys_export_gives_each_unit_once_with_its_nameplate_and_its_tap_changer() {
    let export = std::fs::read_to_string(
        shared().expect("TRAFODIAG_SHARED is not set").join("data/fleets/us/test_data.csv"),
    )
    .unwrap();
    let number = |name: &str| name.parse::<u64>().unwrap();
    let in_the_file: std::collections::BTreeSet<u64> =
        export.lines().skip(1).map(|line| number(line.split(',').next().unwrap())).collect();

    let assessment = Folder::new().json("assess $SHARED/data/fleets/us --as-of 2016-12-31");
    let units = assessment["transformers"].as_array().unwrap();
    let mut listed: Vec<u64> =
        units.iter().map(|unit| number(unit["name"].as_str().unwrap())).collect();
    listed.sort_unstable();
    assert_eq!(listed, Vec::from_iter(in_the_file));
    assert!(units.iter().all(|unit| unit["nameplate"].is_object()));
    let has_tap_changer = |unit: &&Value| {
        unit["findings"].as_array().unwrap().iter().any(|finding| finding["accessory"] == true)
    };
    assert_eq!(
        (
            units.iter().filter(has_tap_changer).count(),
            units.iter().filter(|unit| unit["breaker"] == true).count()
        ),
        (91, 15)
    );
}
