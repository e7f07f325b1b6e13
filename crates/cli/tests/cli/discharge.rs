//! What only `trafodiag discharge` has: a sensor's table, two steps, and a survey with several sensors.

use trafodiag::diagnosis::Simulator;
use trafodiag::discharge::Discharge;

use crate::Folder;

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
#[ignore = "needs the real measurements: set TRAFODIAG_SHARED"]
fn a_real_set_of_discharges_alone_has_no_first_step() {
    let line = "discharge evaluate $SHARED/data/pd-defects --rate 1000000 --recipe paper";
    let evaluation = Folder::new().json(line);
    assert!(evaluation["accuracy"].as_f64().unwrap() > 0.849 && evaluation["first_step"].is_null());
}

/// An oscilloscope's export of one transformer, with a column for each sensor's source.
fn survey(sources: &[&str], seed: u64) -> String {
    let simulate = |(sensor, source): (u64, &&str)| {
        Discharge::default().simulate(source, 1, 10 * seed + sensor).unwrap().into_samples()
    };
    let columns: Vec<Vec<f32>> = (0..).zip(sources).map(simulate).collect();
    let names: String = (1..=sources.len()).map(|number| format!(",CH{number}")).collect();
    let row = |row: usize| {
        let cells: String = columns.iter().map(|column| format!(",{:e}", column[row])).collect();
        format!("{row}{cells}\n")
    };
    format!("Time (us){names}\n{}", (0..columns[0].len()).map(row).collect::<String>())
}

#[test]
fn a_discharge_at_one_sensor_is_found_by_diagnose_and_by_assess() {
    for sensors in [1, 3] {
        let folder = Folder::new();
        for seed in 0..20 {
            folder.write(
                &format!("T1/PD/reference/{seed}.csv"),
                survey(&vec!["none"; sensors], seed),
            );
        }
        folder.write("T1/PD/today.csv", survey(&["none", "none", "surface"], 50));
        let line = "discharge diagnose T1/PD/today.csv --reference T1/PD/reference";
        let results = folder.ok(&format!("{line} --json")).lines();
        let severities: Vec<_> = results.iter().map(|result| result["severity"].clone()).collect();
        assert_eq!(severities, ["good", "good", "watch"], "{results:#?}");
        assert!(results[2]["input"].as_str().unwrap().ends_with("[channel 3]"));
        assert_eq!(folder.json(&format!("{line} --channel 3")), results[2]);

        let unit = &folder.json("assess T1")["transformers"][0];
        assert_eq!(unit["severity"], "watch");
        assert!(unit["summary"].as_str().unwrap().contains("channel 3"), "{unit:#}");
    }
}
