//! What only `fra` has: references by name, other phases, and a built-in model on real sweeps.

use trafodiag::fra::{Condition, SweepPair};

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
