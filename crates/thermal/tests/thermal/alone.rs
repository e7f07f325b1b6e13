//! Pictures with no reference.

use trafodiag_diagnosis::Severity::{Act, Unknown, Watch};
use trafodiag_io::Setting;
use trafodiag_thermal::{HeatGrade, Picture, Thermal};

use crate::blocks::{Blocks, assert_near};
use crate::support::figure;

#[test]
fn the_grades_change_at_the_practices_limits() {
    use HeatGrade::*;
    let grades =
        [Healthy, PossibleDefect, PossibleDefect, ProbableDefect, ProbableDefect, MajorDefect];
    assert_eq!([0.9, 1.0, 3.9, 4.0, 15.0, 15.1].map(HeatGrade::of_rise), grades);
    assert_eq!([0.9, 1.0, 10.9, 11.0, 40.0, 40.1].map(HeatGrade::of_rise_over_air), grades);
}

#[test]
fn a_loaded_tank_is_no_hot_spot_at_any_distance_or_under_any_sky() {
    let loaded = || Blocks::new(25.0, 88.0);
    let distant = |zoom| loaded().seen((120, 160), zoom, (0.0, 0.0));
    for scene in [
        loaded(),
        distant(0.5),
        distant(0.3),
        distant(0.2),
        distant(2.0),
        loaded().under_sky(70, -30.0),
        loaded().under_sky(150, -30.0),
    ] {
        let found = scene.alone();
        assert_eq!(
            (found.severity, found.indications[0].setting),
            (Unknown, Some(Setting::Reference)),
            "{found}"
        );
    }
}

#[test]
fn a_hot_spot_is_placed_and_graded_by_its_rise_over_the_air_and_not_over_the_sky() {
    let all_at = |celsius| {
        (0..3).fold(Blocks::new(10.0, 50.0), |frame, phase| frame.terminal(phase, celsius))
    };
    for (celsius, severity) in [(45.0, Watch), (55.0, Act)] {
        let found = all_at(celsius).under_sky(80, -35.0).alone();
        assert_eq!(found.severity, severity, "{found}");
        assert_near(figure(&found, "rise over the air"), f64::from(celsius) - 10.0);
    }
    assert_eq!(
        all_at(32.0).alone().severity,
        Unknown,
        "three terminals that are a little warm alike"
    );

    let spot = Blocks::new(10.0, 50.0).with(120, 70, 5, 5, 80.0).with(122, 71, 2, 2, 81.0).alone();
    assert_eq!((spot.label.as_str(), spot.within_days), ("major-defect", Some(1)));
    assert_near(figure(&spot, "hot spot"), 81.0);
    assert!(
        ["at x 122, y 7", "at x 123, y 7"]
            .iter()
            .any(|place| spot.evidence[0].note.starts_with(place))
    );
}

#[test]
fn a_given_air_temperature_takes_the_place_of_the_surroundings() {
    let scene = (0..3).fold(Blocks::new(10.0, 40.0), |frame, phase| frame.terminal(phase, 55.0));
    let mut thermal = Thermal::default();
    thermal.input.overrides.air_celsius = Some(20.0);
    let found = thermal.diagnose_without_model(&scene.shot(0).into()).unwrap();
    assert_eq!((scene.alone().severity, found.severity), (Act, Watch));
}

#[test]
fn a_phase_is_compared_with_the_others_in_its_picture() {
    let sound = || Blocks::new(20.0, 60.0);
    for (scene, rise, severity) in [
        (sound().terminal(0, 42.0), 8.0, Watch),
        (sound().terminal(2, 53.0), 19.0, Act),
        (sound().terminal(0, 53.0).terminal(1, 53.0), 19.0, Act),
        (sound().bushing(1, 44.0), 10.0, Watch),
        (sound().bushing(2, 54.0).under_sky(60, -20.0), 20.0, Act),
    ] {
        let found = scene.alone();
        assert_eq!(found.severity, severity, "{found}");
        assert_near(figure(&found, "rise over the like part"), rise);
    }
    assert_eq!(sound().terminal(0, 36.0).alone().severity, Unknown);
}

#[test]
fn sheer_heat_is_flagged() {
    assert_eq!(Blocks::new(35.0, 110.0).alone().severity, Act);
    assert_eq!(Blocks::new(15.0, 98.0).alone().severity, Watch);
}

#[test]
fn stuck_pixels_count_for_nothing_wherever_they_are() {
    for (x, y) in [(0, 0), (199, 70), (100, 75), (29, 70), (30, 60), (59, 20), (100, 97)] {
        for length in [1, 2] {
            let scene = Blocks::new(20.0, 60.0).with(x, y, 1, length, 300.0);
            assert_eq!(scene.alone().severity, Unknown, "{x}, {y}");
            assert!(scene.shot(0).hot_spot(None).unwrap().unwrap().celsius < 61.0);
        }
    }
    for line in [(70, 0, 1, 150), (0, 80, 200, 1)] {
        let scene = Blocks::new(20.0, 60.0).with(line.0, line.1, line.2, line.3, 130.0);
        assert_eq!(scene.alone().severity, Unknown, "{line:?}");
    }
    let point = Blocks::new(20.0, 60.0).with(99, 74, 3, 3, 75.0).with(100, 75, 1, 1, 110.0);
    assert_near(figure(&point.alone(), "hot spot"), 110.0);
}

#[test]
fn only_a_pile_of_pixels_at_the_top_of_the_range_is_a_cut_off() {
    let scene = Blocks::new(5.0, 45.0).under_sky(50, -50.0);
    assert!(scene.shot_up_to(45.0, 0).doubts()[0].contains("exactly 45.0 °C"));
    assert!(!scene.clone().with(100, 70, 3, 2, 90.0).shot_up_to(70.0, 0).doubts().is_empty());
    for seed in 0..20 {
        let floored = scene.shot(seed).celsius().unwrap().mapv(|celsius| celsius.max(-20.0));
        for step in [0.01, 0.1, 0.5, 1.0] {
            let rounded = floored.mapv(|celsius| (celsius / step).round() * step);
            assert_eq!(Picture::from_celsius(rounded).unwrap().doubts(), [""; 0], "{seed}, {step}");
        }
    }
}
