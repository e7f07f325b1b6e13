use ndarray::Array2;
use trafodiag_diagnosis::Severity::{Act, Good, Unknown, Watch};
use trafodiag_diagnosis::{Diagnosis, Pipeline, Plot, Simulator};
use trafodiag_thermal::{Inspection, Picture, Region, Thermal};

use crate::support::{figure, gradient, picture};

/// A frame of 40×30 at 20 °C with two bushings, at (10, 5) and (30, 5).
fn bushings(left: f32, right: f32) -> Picture {
    let mut celsius = Array2::from_elem((30, 40), 20.0);
    (celsius[[5, 10]], celsius[[5, 30]]) = (left, right);
    Picture::from_celsius(celsius).unwrap()
}

fn diagnose(thermal: &Thermal, picture: Picture, references: &[Picture]) -> Diagnosis {
    thermal
        .diagnose_without_model(&Inspection { picture, references: references.to_vec() })
        .unwrap()
}

#[test]
fn the_rise_over_a_like_part_is_graded() {
    for (rise, label, severity) in [
        (-4.0, "unknown", Unknown),
        (-3.9, "healthy", Good),
        (0.9, "healthy", Good),
        (1.0, "possible-defect", Watch),
        (4.0, "probable-defect", Watch),
        (15.0, "probable-defect", Watch),
        (15.1, "major-defect", Act),
    ] {
        let found = diagnose(
            &Thermal::default(),
            bushings(31.3 + rise as f32, 0.0),
            &[bushings(31.3, 0.0)],
        );
        assert_eq!((found.label.as_str(), found.severity), (label, severity));
        assert_eq!(figure(&found, "rise over the like part"), Some(rise));
        assert!(!found.action.is_empty());
    }
}

#[test]
fn with_nothing_to_compare_the_hot_spot_is_reported_and_the_severity_unknown() {
    for references in [vec![], vec![picture(&gradient())]] {
        let found = diagnose(&Thermal::default(), bushings(40.0, 90.0), &references);
        assert_eq!(found.severity, Unknown);
        assert_eq!(found.evidence[0].to_string(), "hot spot: 90 °C (at x 30, y 5)");
    }
}

#[test]
fn the_coolest_like_part_counts() {
    let found = diagnose(
        &Thermal::default(),
        bushings(60.0, 0.0),
        &[bushings(60.0, 0.0), bushings(40.0, 0.0)],
    );
    assert_eq!(found.severity, Act);
}

#[test]
fn a_region_picks_the_part_in_both_pictures_whatever_their_size() {
    let thermal = Thermal { region: "0, 0, 20, 30".parse().ok(), ..Thermal::default() };
    let larger = bushings(40.0, 90.0).resized((60, 80)).unwrap().remove_axis(ndarray::Axis(2));
    let found = diagnose(&thermal, bushings(46.0, 70.0), &[Picture::from_celsius(larger).unwrap()]);
    assert_eq!(figure(&found, "rise over the like part"), Some(6.0));

    let beside = Thermal { reference_region: "20,0,20,30".parse().ok(), ..thermal };
    assert_eq!(diagnose(&beside, bushings(60.0, 40.0), &[]).severity, Act);
}

#[test]
fn bad_regions_are_refused() {
    for text in ["", "1,2,3", "1,2,0,4", "-1,2,3,4", "a,b,c,d"] {
        assert!(text.parse::<Region>().is_err());
    }
    for region in [
        Region { x: 30, y: 0, width: 11, height: 5 },
        Region { x: usize::MAX, y: 0, width: 2, height: 1 },
    ] {
        let message = bushings(0.0, 0.0).hot_spot(Some(region)).unwrap_err().to_string();
        assert!(message.contains("40×30"));
    }
}

#[test]
fn dead_sensors_and_two_overheated_parts_are_never_good() {
    let (thermal, flat) = (Thermal::default(), || bushings(20.0, 20.0));
    assert_eq!(diagnose(&thermal, flat(), &[bushings(20.5, 0.0)]).severity, Unknown);
    assert_eq!(diagnose(&thermal, bushings(20.5, 0.0), &[flat()]).severity, Unknown);
    assert_eq!(diagnose(&thermal, bushings(50.0, 0.0), &[flat()]).severity, Act);
    assert_eq!(diagnose(&thermal, bushings(150.0, 0.0), &[bushings(150.0, 0.0)]).severity, Unknown);
}

#[test]
fn a_picture_in_the_reference_folder_is_not_its_own_reference() {
    let (thermal, folder) = (Thermal::default(), tempfile::tempdir().unwrap());
    let file = thermal.write(&bushings(90.0, 0.0).into(), &folder.path().join("a")).unwrap().file;
    let inspection =
        thermal.read(&file, &[folder.path().into()]).unwrap().remove(0).measurement.unwrap();
    assert_eq!(inspection, bushings(90.0, 0.0).into());
}

#[test]
fn charts_show_both_parts_in_degrees() {
    let inspection =
        Inspection { picture: bushings(60.0, 0.0), references: vec![bushings(40.0, 0.0)] };
    let charts = Thermal::default().charts(&inspection, &[]).unwrap();
    assert!(matches!(&charts[0].plot, Plot::Heatmap { values, .. } if values[[5, 10]] == 60.0));
    assert_eq!(charts[1].title, "Like part: hot spot 40.0 °C at x 10, y 5");
}
