//! The options of `trafodiag thermal`.

use crate::{Folder, shared};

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
fn a_radiometric_files_parameters_are_shown_and_can_be_overridden() {
    if shared().is_none() {
        return;
    }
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
