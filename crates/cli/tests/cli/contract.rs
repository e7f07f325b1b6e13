//! What the commands of all five kinds promise.

use serde_json::Value;

use crate::Folder;

fn assert_keys(object: &Value, keys: &[&str]) {
    for key in keys {
        assert!(object.get(key).is_some(), "{key} is not in {object}");
    }
}

/// Simulates, inspects, extracts, trains, evaluates and diagnoses, as a new user would.
fn round_trip(kind: &str, count: usize, inspected: &[&str]) {
    let folder = Folder::new();
    let set = folder.json(&format!("{kind} simulate set --count {count}"))["set"]
        .as_str()
        .unwrap()
        .to_owned();
    let input = match std::fs::read_to_string(folder.path("set/labels.csv")) {
        Ok(labels) => {
            let mut rows = labels.lines().map(|line| line.split(',').collect::<Vec<_>>());
            let (header, first) = (rows.next().unwrap(), rows.next().unwrap());
            let reference = header
                .iter()
                .position(|&name| name == "reference")
                .map(|column| first[column])
                .filter(|cell| !cell.is_empty());
            format!(
                "set/{} {}",
                first[0],
                reference.map(|file| format!("--reference set/{file}")).unwrap_or_default()
            )
        }
        Err(_) => set.clone(),
    };
    let file = input.split(' ').next().unwrap();
    assert_keys(&folder.json(&format!("{kind} inspect {file}")), inspected);

    let features = folder.ok(&format!("{kind} features {input} --recipe paper")).stdout;
    assert!(features.starts_with("input,") && features.lines().count() >= 2, "{features}");

    let card = folder.json(&format!("{kind} train {set} --model one.model --threads 1 --folds 2"));
    assert!(card["simulated"] == true && card["score"]["optimistic"] == false, "{card}");
    folder.ok(&format!("{kind} train {set} --model two.model --threads 2 --folds 2"));
    assert!(
        std::fs::read(folder.path("one.model")).unwrap()
            == std::fs::read(folder.path("two.model")).unwrap()
    );

    let scores = folder.json(&format!("{kind} evaluate {set} --model one.model"));
    assert_keys(&scores, &["accuracy", "balanced_accuracy", "unfamiliar", "confusion"]);
    let classes = scores["classes"].as_object().unwrap();
    classes.values().for_each(|class| {
        assert_keys(class, &["support", "precision", "recall", "specificity", "f1"])
    });
    assert!(
        scores["count"] == count
            && scores["accuracy"].as_f64() > Some(0.7)
            && scores["auc"].is_number() == (classes.len() == 2),
        "{scores}"
    );

    let ran = folder.run(&format!("{kind} diagnose absent.csv {input} --model one.model --json"));
    let lines = ran.lines();
    assert_keys(&lines[0], &["input", "error"]);
    assert_keys(
        &lines[1],
        &["input", "label", "probability", "familiar", "severity", "evidence", "action"],
    );
    assert!(
        ran.status == Some(1) && !ran.stderr.contains('\u{1b}'),
        "no progress bar in a pipe: {ran:?}"
    );

    let other = if kind == "oil" { "fra" } else { "oil" };
    let ran = folder.run(&format!("{other} diagnose {file} --model one.model"));
    assert!(ran.status == Some(1) && ran.stderr.contains("wrong kind"), "{ran:?}");
}

const WAVEFORM: &[&str] = &["rate", "samples", "channels", "first"];

#[test]
fn fan() {
    round_trip("fan", 16, WAVEFORM);
}

#[test]
fn discharge() {
    round_trip("discharge", 48, WAVEFORM);
}

#[test]
fn thermal() {
    round_trip("thermal", 54, &["width", "height", "min_celsius", "max_celsius"]);
}

#[test]
fn fra() {
    round_trip("fra", 48, &["points", "first_hz", "last_hz", "first_db"]);
}

#[test]
fn oil() {
    round_trip("oil", 200, &["rows", "columns"]);
}

#[test]
fn wrong_usage_ends_with_status_two() {
    let folder = Folder::new();
    for line in [
        "",
        "fan evaluate set --recipe best",
        "fan evaluate set --folds 1",
        "fan diagnose a.wav",
        "fan diagnose a.wav --model m --reference r",
        "fan inspect a.wav --channel 0",
        "discharge inspect a.txt --rate -5",
        "oil diagnose a.csv --reference b.csv",
        "demo --threads 0",
    ] {
        let ran = folder.run(line);
        assert!(
            ran.status == Some(2) && ran.stdout.is_empty() && !ran.stderr.is_empty(),
            "{line}: {ran:?}"
        );
    }
}

#[test]
fn help_version_and_completions() {
    let folder = Folder::new();
    assert!(folder.ok("--help").stdout.contains("trafodiag fra diagnose today.s2p"));
    assert_eq!(
        folder.ok("--version").stdout.trim(),
        concat!("trafodiag ", env!("CARGO_PKG_VERSION"))
    );
    assert!(folder.ok("completions bash").stdout.contains("--reference"));
}
