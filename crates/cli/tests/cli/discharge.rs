//! What only `trafodiag discharge` has: a sensor's table, and two steps.

use crate::{Folder, shared};

#[test]
fn a_model_remembers_the_sensor_and_both_steps_are_shown() {
    let folder = Folder::new();
    folder.write("sensor.csv", "Frequency (kHz);Sensitivity (dB)\n20;60,5\n150;70\n500;55\n");
    folder.ok("discharge simulate set --count 64");
    folder.ok("discharge train set --model m --recipe paper-knn --sensor sensor.csv");

    let diagnosis = folder.json("discharge diagnose set/surface/0004.wav --model m");
    assert_eq!(diagnosis["label"], "surface");
    let evidence = diagnosis["evidence"].to_string();
    for part in ["step 1", "step 2", "bursts", "compensated for the sensor"] {
        assert!(evidence.contains(part), "{evidence}");
    }
    let evaluation = folder.json("discharge evaluate set --model m");
    assert_eq!(evaluation["first_step"]["classes"]["discharge"]["support"], 24);
    assert_eq!(evaluation["classes"]["surface"]["support"], 8);
}

#[test]
fn a_sensor_table_without_levels_is_refused_by_name() {
    let folder = Folder::new();
    folder.write("sensor.csv", "Hz\n20000\n150000\n");
    folder.ok("discharge simulate set --count 8");
    let ran = folder.run("discharge features set --sensor sensor.csv");
    assert!(ran.status != Some(0) && ran.stderr.contains("sensor.csv"), "{ran:#?}");
}

#[test]
fn a_real_set_of_discharges_alone_has_no_first_step() {
    if shared().is_some() {
        let line = "discharge evaluate $SHARED/data/pd-defects --rate 1000000 --recipe paper";
        let evaluation = Folder::new().json(line);
        assert!(
            evaluation["accuracy"].as_f64().unwrap() > 0.849 && evaluation["first_step"].is_null()
        );
    }
}
