//! The options of `trafodiag thermal`.

use crate::Folder;

/// A table of two bushings side by side, at these temperatures.
fn bushings(left: f64, right: f64) -> String {
    format!("20.5,20,20,20\n20,{left},20,{right}\n20,20,20,20\n")
}

#[test]
fn temperatures_are_graded_without_a_model() {
    let folder = Folder::new();
    folder.write("today.csv", bushings(41.5, 70.0));
    folder.write("like.csv", bushings(41.0, 41.0));
    for (options, severity) in [
        ("", "unknown"),
        ("--reference like.csv", "act"),
        ("--reference like.csv --region 0,0,2,3", "good"),
        ("--region 2,0,2,3 --reference-region 0,0,2,3", "act"),
    ] {
        let found = folder.json(&format!("thermal diagnose today.csv {options}"));
        assert_eq!(found["severity"], severity, "{options}");
        assert_eq!(found["evidence"][0]["name"], "hot spot");
    }
    assert_eq!(folder.run("thermal diagnose today.csv --region 0,0,9,9").status, Some(1));
    assert_eq!(folder.run("thermal diagnose today.csv --region left").status, Some(2));
}

#[test]
fn the_unit_of_a_bare_table_can_be_given() {
    let folder = Folder::new();
    folder.write("today.csv", bushings(50.0, 212.0));
    assert_eq!(folder.json("thermal inspect today.csv --unit F")["max_celsius"], 100.0);
}

#[test]
#[ignore = "needs the real measurements: set TRAFODIAG_SHARED"]
fn a_radiometric_files_parameters_are_shown_and_can_be_overridden() {
    let inspect = |options| {
        Folder::new()
            .json(&format!("thermal inspect $SHARED/samples/flir_e40bx_sunflower.jpg {options}"))
    };
    let (own, overridden) = (inspect(""), inspect("--emissivity 0.8 --reflected -10"));
    assert_eq!(
        (&own["max_celsius"], &own["radiometry"]["emissivity"]),
        (&37.442.into(), &0.95.into())
    );
    assert_eq!(overridden["radiometry"]["reflected_celsius"], -10.0);
    assert!(overridden["max_celsius"].as_f64().unwrap() > 42.0);
}

/// A table of 80×60 with a tank 40 K above the air, two radiators and a bushing. `ripple` stands
/// for the noise of one exposure.
fn transformer(air: f64, terminal: f64, radiator: f64, ripple: usize) -> String {
    let row = |y: usize| {
        let cells = (0..80).map(|x: usize| {
            let rise = match (x, y) {
                (38..42, 6..10) => terminal,
                (38..42, 10..22) => 12.0,
                (10..70, 22..38) => 40.0,
                (12..36, 40..54) => radiator,
                (44..68, 40..54) => 33.0,
                _ => 0.0,
            };
            format!(
                "{:.2}",
                air + rise + ((x * x + 7 * y * y + x * y + ripple) * ripple % 101) as f64 / 300.0
            )
        });
        cells.collect::<Vec<_>>().join(",") + "\n"
    };
    (0..60).map(row).collect()
}

#[test]
fn assess_and_diagnose_agree_on_a_picture_and_its_reference() {
    for (terminal, radiator, severity, says) in [
        (12.0, 33.0, "good", "every place"),
        (36.0, 33.0, "act", "hotter than in the reference"),
        (12.0, 2.0, "watch", "colder than expected"),
    ] {
        let folder = Folder::new();
        // Only their content says which is the earlier, and so the reference.
        folder.write(
            "T1/IR/IR_0009.csv",
            format!("Date: 2023-07-14\n{}", transformer(30.0, 12.0, 33.0, 3)),
        );
        folder.write(
            "T1/IR/IR_0002.csv",
            format!("Date: 2024-01-15\n{}", transformer(-5.0, terminal, radiator, 5)),
        );
        let alone = folder.json("thermal diagnose T1/IR/IR_0002.csv --reference T1/IR/IR_0009.csv");
        let assessed = &folder.json("assess T1 --as-of 2024-02-01")["transformers"][0];
        for found in [&alone, assessed] {
            assert_eq!(found["severity"], severity);
            assert!(found.to_string().contains(says), "{found}");
        }
        assert_eq!(assessed["last_measured"], "2024-01-15");
    }
}

#[test]
fn neither_a_picture_nor_its_copy_is_its_reference() {
    let folder = Folder::new();
    for name in ["today.csv", "reference.csv"] {
        folder.write(&format!("T1/thermal/{name}"), transformer(20.0, 12.0, 33.0, 3));
    }
    let found = folder.json("thermal diagnose T1/thermal/today.csv --reference T1/thermal");
    assert_eq!(found["severity"], "unknown");
    assert_eq!(folder.json("assess T1")["transformers"][0]["severity"], "unknown");
}

#[test]
fn the_phases_of_a_round_are_compared() {
    for (middle, severity) in [(12.5, "good"), (18.0, "watch"), (30.0, "act")] {
        let folder = Folder::new();
        for (phase, terminal, ripple) in [("A", 12.0, 3), ("B", middle, 5), ("C", 12.0, 7)] {
            folder.write(
                &format!("T1/thermal/phase {phase}/today.csv"),
                transformer(20.0, terminal, 33.0, ripple),
            );
        }
        assert_eq!(folder.json("assess T1")["transformers"][0]["severity"], severity);
    }
}
