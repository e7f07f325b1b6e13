//! What only `fra` has: references by name, other phases, and a built-in model on real sweeps.

use trafodiag::fra::{Condition, Sweep, SweepPair};

use crate::Folder;

/// A folder in which the file `today` has shorted turns and `factory` is its reference.
fn shorted(today: &str, factory: &str) -> Folder {
    let (folder, pair) =
        (Folder::new(), SweepPair::simulate(Condition::ShortCircuit, 1, 2).unwrap());
    for (name, sweep) in [(today, pair.trace()), (factory, pair.reference())] {
        folder.write(name, "");
        sweep.write_csv(folder.path(name)).unwrap();
    }
    folder
}

#[test]
fn two_sweeps_are_enough_and_another_phase_is_at_worst_watched() {
    let folder = shorted("today.csv", "factory.csv");
    let line = "fra diagnose today.csv --reference factory.csv";
    let diagnosis = folder.json(line);
    assert!(diagnosis["label"] == "short-circuit" && diagnosis["severity"] == "act", "{diagnosis}");
    assert_eq!(folder.json(&format!("{line} --baseline other-phase"))["severity"], "watch");

    let alone = folder.run("fra diagnose today.csv");
    assert!(alone.status == Some(1) && alone.stdout.contains("no reference"), "{alone:?}");
}

#[test]
fn a_folder_of_references_pairs_by_name_and_refuses_the_rest() {
    let folder = shorted("now/H1-H0.csv", "then/h1_h0.csv");
    std::fs::copy(folder.path("now/H1-H0.csv"), folder.path("now/X1-X0.csv")).unwrap();
    let ran = folder.run("fra diagnose now --reference then --json");
    let [paired, refused] = &ran.lines()[..] else { panic!("{ran:?}") };
    assert_eq!((ran.status, paired["severity"].as_str()), (Some(1), Some("act")));
    assert!(refused["error"].as_str().unwrap().contains("none has its name"), "{refused}");
}

#[test]
#[ignore = "needs the real measurements: set TRAFODIAG_SHARED"]
fn the_real_disc_winding_has_sixteen_shorts_and_a_healthy_repeat() {
    assert!(std::env::var_os("TRAFODIAG_SHARED").is_some(), "TRAFODIAG_SHARED names the folder");
    let set = "$SHARED/data/fra/solid-short";
    let ran =
        Folder::new().ok(&format!("fra diagnose {set} --reference {set}/reference.s2p --json"));
    let severities: Vec<_> = ran.lines().iter().map(|line| line["severity"].clone()).collect();
    assert_eq!(severities[..16], ["act"; 16]);
    assert_eq!(severities.iter().filter(|&severity| severity == "good").count(), 1);
}

/// Writes these sweeps side by side, each under its name.
fn wide(folder: &Folder, file: &str, traces: &[(&str, &Sweep)]) {
    let header = traces.iter().map(|(name, _)| format!("Frequency (Hz),{name} (dB)"));
    let row = |i: usize| {
        let point = |(_, sweep): &(&str, &Sweep)| match sweep.frequencies_hz().get(i) {
            Some(hz) => format!("{hz},{}", sweep.magnitudes_db()[i]),
            None => ",".to_owned(),
        };
        traces.iter().map(point).collect::<Vec<_>>().join(",") + "\n"
    };
    let longest = traces.iter().map(|(_, sweep)| sweep.frequencies_hz().len()).max().unwrap();
    let rows: String = (0..longest).map(row).collect();
    folder.write(file, format!("{}\n{rows}", header.collect::<Vec<_>>().join(",")));
}

#[test]
fn a_whole_test_in_one_file_is_paired_trace_by_trace_in_diagnose_and_assess() {
    let [sound, short] = [Condition::Healthy, Condition::ShortCircuit]
        .map(|condition| SweepPair::simulate(condition, 1, 2).unwrap());
    let (folder, before, after) =
        (Folder::new(), "T1/SFRA/2019-05-06.csv", "T1/SFRA/2026-01-02.csv");
    wide(&folder, before, &[("1V-1N", short.reference()), ("1U-1N", sound.reference())]);
    wide(
        &folder,
        after,
        &[("H1-H0", sound.trace()), ("H2-H0", short.trace()), ("Verification test", sound.trace())],
    );
    let ran = folder.run(&format!("fra diagnose {after} --reference {before} --json"));
    let lines = ran.lines();
    let of = |name: &str| {
        lines.iter().find(|line| line["input"].as_str().unwrap().contains(name)).unwrap()
    };
    assert!(of("H1-H0")["label"] == "healthy" && of("H2-H0")["severity"] == "act", "{ran:?}");

    let assessment = folder.json("assess T1");
    assert_eq!(assessment["transformers"][0]["severity"], "act", "{assessment}");
    assert!(assessment["unused"][0]["reason"].as_str().unwrap().contains("leads"), "{assessment}");
}

#[test]
fn an_assessment_finds_references_beside_in_a_folder_or_in_the_other_phase() {
    for (today, reference, severity) in [
        ("T1/fra/H1.csv", "T1/fra/H1 reference.csv", "act"),
        ("T1/fra/A-N.csv", "T1/fra/Factory 2009/1U-1N.csv", "act"),
        ("T1/fra/H1-H0.csv", "T1/fra/H3-H0.csv", "watch"),
        ("T1/fra/H1-H0 short.csv", "T1/fra/reference/H1-H0.csv", "unknown"),
    ] {
        let ran = shorted(today, reference).run("assess T1 --json");
        let assessment: serde_json::Value = serde_json::from_str(&ran.stdout).unwrap();
        assert_eq!(assessment["transformers"][0]["severity"], severity, "{assessment}");
    }
}
