//! The report in its three forms, and its page in a real browser.

use std::process::Command;

use serde_json::{Value, json};

use crate::Folder;

/// Thirty units at two sites with three years of gases. Every fourth one begins to arc.
fn write_laboratory_table(folder: &Folder) {
    let mut table = String::from("Site,Transformer,Date,H2,CH4,C2H6,C2H4,C2H2,CO,CO2\n");
    for (unit, year) in (1..=30).flat_map(|unit| [2023, 2024, 2025].map(|year| (unit, year))) {
        let site = if unit <= 15 { "Quay" } else { "Upper Ravensthorpe Junction" };
        let gases = if unit % 4 == 0 && year == 2025 { "900,240,30,320,410" } else { "10,5,4,3,0" };
        table += &format!("{site},T{unit},{year}-03-04,{gases},200,2000\n");
    }
    folder.write("fleet/lab.csv", table);
}

const ASSESS: &str = "assess fleet --as-of 2025-03-10 --since 2024-06-01";

#[test]
fn each_form_is_written_again_and_again_inside_the_fleet_and_changes_no_verdict() {
    let folder = Folder::new();
    write_laboratory_table(&folder);
    let first = folder.json(ASSESS);
    for form in ["html", "xlsx", "csv", "csv", "xlsx", "html"] {
        let again = folder.json(&format!("{ASSESS} --report fleet/report.{form}"));
        assert_eq!(again["transformers"], first["transformers"]);
    }
    let table = std::fs::read_to_string(folder.path("fleet/report.csv")).unwrap();
    assert_eq!((table.lines().count(), table.matches(",act,").count()), (31, 7));

    let before = std::fs::read(folder.path("fleet/lab.csv")).unwrap();
    for (name, cause) in
        [("fleet/lab.csv", "not overwritten"), ("report.pdf", ".html, .xlsx or .csv")]
    {
        let refused = folder.run(&format!("{ASSESS} --report {name}"));
        assert!(refused.status != Some(0) && refused.stderr.contains(cause), "{refused:?}");
    }
    assert_eq!(std::fs::read(folder.path("fleet/lab.csv")).unwrap(), before);
}

/// What `report_probe.html` finds in the folder's `report.html`, after checking its layout.
fn browse(folder: &Folder) -> Value {
    folder.write("probe.html", include_str!("report_probe.html"));
    let mut chromium = Command::new(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    chromium.args(["--headless", "--disable-gpu", "--no-first-run", "--hide-scrollbars"]);
    chromium.args(["--disable-background-networking", "--disable-component-update"]);
    chromium.args(["--allow-file-access-from-files", "--virtual-time-budget=20000", "--dump-dom"]);
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&folder.path("probe.html").metadata().unwrap()) == 0 {
        // Chromium refuses to start as root with its sandbox on.
        chromium.arg("--no-sandbox");
    }
    chromium.arg(format!("--user-data-dir={}", folder.path("profile").display()));
    let output = chromium.arg(folder.path("probe.html")).output().expect("chromium does not start");
    let page = String::from_utf8(output.stdout).unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    let found: Value =
        serde_json::from_str(page.split("FOUND").nth(1).expect(&errors)).expect(&page);
    for screen in ["desk", "phone"] {
        assert!(found[screen]["charts"].as_u64() > Some(5), "{found}");
        let faults = found[screen]["faults"].as_object().unwrap();
        assert!(faults.values().all(|list| *list == json!([])), "{screen}: {faults:#?}");
    }
    assert!(found["first_screen"].as_f64().unwrap() <= 800.0, "{}", found["first_screen"]);
    found
}

#[test]
#[ignore = "needs a browser: chromium on the PATH, or named by CHROMIUM"]
fn the_ranking_sorts_and_filters_in_a_browser_and_fits_a_phone() {
    let folder = Folder::new();
    write_laboratory_table(&folder);
    let assessment = folder.json(&format!("{ASSESS} --report report.html"));
    let units = assessment["transformers"].as_array().unwrap();
    let ranked = Value::from_iter(units.iter().map(|unit| unit["name"].clone()));
    let names = |numbers: &[u32]| {
        let is_it = |name: &&Value, number| name.as_str().unwrap().ends_with(&format!("T{number}"));
        let name = |number| ranked.as_array().unwrap().iter().find(|name| is_it(name, number));
        Value::from_iter(numbers.iter().map(|number| name(number).unwrap().clone()))
    };
    let found = browse(&folder);
    assert_eq!(found["without_script"], json!({ "ranked": ranked, "controls": 0 }));
    for view in ["ranked", "by_verdict", "after_link"] {
        assert_eq!(found[view], ranked, "{view}");
    }
    assert_eq!(found["by_name"], names(&Vec::from_iter(1..=30)));
    assert_eq!(found["by_name_again"], names(&Vec::from_iter((1..=30).rev())));
    assert_eq!(
        (&found["act"], &found["sections"]),
        (&names(&[4, 8, 12, 16, 20, 24, 28]), &json!(7))
    );
    assert_eq!((&found["act_at_quay"], &found["named"]), (&names(&[4, 8, 12]), &names(&[12])));
}

#[test]
#[ignore = "needs a browser: chromium on the PATH, or named by CHROMIUM"]
fn the_charts_of_every_kind_in_the_demo_fit_a_phone() {
    let folder = Folder::new();
    folder.ok("demo --report report.html");
    let html = std::fs::read_to_string(folder.path("report.html")).unwrap();
    assert!(html.contains("Simulated measurements") && html.contains("on simulated data only"));
    browse(&folder);
}
