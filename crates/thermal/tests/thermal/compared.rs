//! Pictures beside their references.

use ndarray::Array2;
use rand::Rng;
use trafodiag_diagnosis::Severity::{Act, Good, Unknown, Watch};
use trafodiag_diagnosis::{Date, Fault};
use trafodiag_thermal::{Inspection, Load, Picture, Region, Survey, SurveyOptions, Thermal};

use crate::blocks::{Blocks, assert_near};
use crate::support::{figure, gradient, picture};
use crate::yard::random;

fn usual() -> Blocks {
    Blocks::new(20.0, 60.0)
}

/// The same unit in other weather, under other loads, and through other cameras.
fn other_days() -> Vec<Blocks> {
    vec![
        usual(),
        Blocks::new(-10.0, 30.0),
        Blocks::new(35.0, 90.0),
        Blocks::new(10.0, 32.0),
        usual().blurred(),
        usual().under_sky(90, -30.0),
        usual().under_sky(150, -15.0),
        usual().with(5, 5, 1, 1, 150.0).with(100, 70, 1, 1, -40.0),
        usual().seen((150, 200), 1.0, (9.0, -22.0)),
        usual().seen((60, 80), 1.0, (0.0, 0.0)),
        usual().seen((480, 640), 0.8, (-6.0, 10.0)),
        usual().seen((160, 160), 1.15, (0.0, 4.0)),
    ]
}

#[test]
fn a_sound_unit_is_good_whichever_day_is_the_reference() {
    for (index, day) in other_days().iter().enumerate() {
        for found in [usual().against(day), day.against(&usual())] {
            assert_eq!(
                (found.severity, found.label.as_str()),
                (Good, "healthy"),
                "{index}: {found}"
            );
        }
    }
}

#[test]
fn the_load_is_judged_by_the_tank_and_not_by_its_radiators() {
    let (light, heavy) = (Blocks::new(15.0, 35.0), Blocks::new(15.0, 70.0));
    let found = heavy.against(&light);
    assert_eq!((found.severity, light.against(&heavy).severity), (Good, Good));
    assert!(
        figure(&found, "allowance for the load").is_some_and(|gain| (gain - 2.75).abs() < 0.05)
    );
}

#[test]
fn a_terminal_that_is_cooler_than_the_tank_is_found_against_any_day() {
    // All three, so that no like part gives it away.
    let today = (0..3).fold(usual(), |frame, phase| frame.terminal(phase, 58.0));
    for (index, day) in other_days().iter().enumerate() {
        assert_eq!(today.against(day).severity, Act, "{index}");
    }
    assert_near(figure(&today.against(&Blocks::new(-10.0, 30.0)), "rise over the reference"), 24.0);
}

#[test]
fn cold_radiators_are_found_against_any_day() {
    for (index, day) in other_days().iter().enumerate() {
        for count in [1, 3, 5] {
            let found = (0..count).fold(usual(), |frame, n| frame.radiator(n, 24.0)).against(day);
            assert_eq!(
                (found.severity, &found.indications[0].fault),
                (Watch, &Some(Fault::COOLING)),
                "{index}, {count}: {found}"
            );
        }
    }
    assert_near(
        figure(&usual().radiator(2, 24.0).against(&usual()), "change from the expected"),
        -29.0,
    );
}

#[test]
fn a_small_rise_is_watched_and_a_repair_or_a_second_cooler_is_not() {
    assert_eq!(usual().terminal(1, 37.0).against(&usual()).label, "possible-defect");
    assert_eq!(usual().against(&usual().terminal(1, 95.0)).severity, Good);
    assert_eq!(usual().against(&usual().radiator(4, 21.0)).severity, Good);
}

#[test]
fn a_small_rise_shows_on_a_bushing_of_four_pixels() {
    // All three, so that no like part gives it away.
    let today = (0..3).fold(usual(), |frame, phase| frame.terminal(phase, 40.0));
    let [today, before] = [today, usual()].map(|frame| frame.seen((75, 100), 1.0, (0.0, 0.0)));
    assert_eq!(today.against(&before).severity, Watch);
}

#[test]
fn the_same_hot_terminal_in_both_pictures_is_still_a_fault() {
    for celsius in [55.0, 95.0] {
        let hot = usual().terminal(1, celsius);
        assert_eq!(hot.against(&hot).severity, Act);
    }
}

#[test]
fn a_comparison_that_could_miss_a_fault_is_not_good() {
    let says = |picture: Picture, reference: Picture, words: &str| {
        let inspection = Inspection { picture, references: vec![reference] };
        let found = Thermal::default().diagnose_without_model(&inspection).unwrap();
        assert!(found.severity == Unknown && found.summary.contains(words), "{words}: {found}");
    };
    let flat = Picture::from_celsius(Array2::from_elem((150, 200), 20.0)).unwrap();
    let upside_down = Blocks(usual().0.slice(ndarray::s![..;-1, ..]).to_owned());
    let rounded =
        usual().shot(0).celsius().unwrap().mapv(|celsius| (celsius * 10.0).round() / 10.0);
    says(usual().shot_up_to(58.0, 0), usual().shot(1), "cut off");
    says(usual().shot(0), usual().shot_up_to(58.0, 1), "doubtful reference");
    says(usual().shot(0), upside_down.shot(1), "another view");
    says(usual().shot(0), flat.clone(), "another view");
    says(flat, usual().shot(1), "dead sensor");
    says(usual().shot(0), Picture::from_celsius(rounded).unwrap(), "a copy");
    says(usual().shot(0), picture(&gradient()), "colours");
    says(Blocks::new(20.0, 30.0).shot(0), Blocks::new(20.0, 80.0).shot(1), "too unlike");
    says(usual().seen((150, 200), 1.0, (-50.0, 0.0)).shot(0), usual().shot(1), "in both pictures");
}

#[test]
fn pictures_of_one_hour_had_one_load_so_a_hotter_tank_is_at_fault() {
    let at = |frame: Blocks, hour| {
        frame
            .shot(hour as u64)
            .taken_on(Date::constant(2026, 5, 2), Some(jiff::civil::time(hour, 0, 0, 0)))
    };
    for (hour, severity) in [(9, Act), (15, Good)] {
        let inspection = Inspection {
            picture: at(Blocks::new(20.0, 80.0), 9),
            references: vec![at(usual(), hour)],
        };
        assert_eq!(
            Thermal::default().diagnose_without_model(&inspection).unwrap().severity,
            severity
        );
    }
}

#[test]
fn regions_pick_the_part_and_its_like() {
    let scene = usual().terminal(0, 35.5).terminal(2, 90.0);
    let diagnose = |region: &str, like: &str, references| {
        let thermal = Thermal {
            region: region.parse().ok(),
            reference_region: like.parse().ok(),
            ..Thermal::default()
        };
        thermal.diagnose_without_model(&Inspection { picture: scene.shot(0), references }).unwrap()
    };
    let (first, second, third) = ("50,10,20,30", "90,10,20,30", "130,10,20,30");
    assert_eq!(diagnose(second, "", vec![usual().shot(1)]).severity, Good);
    assert_eq!(diagnose(third, "", vec![usual().shot(1)]).severity, Act);
    assert_eq!(diagnose(first, second, vec![]).label, "possible-defect");
    assert_eq!(diagnose(second, first, vec![]).severity, Good);
    assert_eq!(diagnose(second, third, vec![]).severity, Unknown, "the like part is the hot one");
}

#[test]
fn bad_regions_are_refused() {
    for text in ["", "1,2,3", "1,2,0,4", "-1,2,3,4", "a,b,c,d"] {
        assert!(text.parse::<Region>().is_err());
    }
    for x in [190, usize::MAX] {
        let region = Region { x, y: 0, width: 11, height: 5 };
        assert!(
            usual().shot(0).hot_spot(Some(region)).unwrap_err().to_string().contains("200×150")
        );
    }
}

#[test]
fn matrices_of_any_shape_and_content_give_finite_results() {
    let rng = &mut random(3);
    for _ in 0..150 {
        let mut draw = || {
            let sides = [1, 2, 15, 16, 17, 23, 40, 90, 700];
            let shape = (sides[rng.gen_range(0..8)], sides[rng.gen_range(0..9)]);
            let (cell, span) = (rng.gen_range(1..30), [0.0, 1.0, 60.0, 1e8][rng.gen_range(0..4)]);
            let levels: Vec<f32> = (0..37).map(|_| span * rng.r#gen::<f32>()).collect();
            let matrix =
                Array2::from_shape_fn(shape, |(y, x)| levels[(y / cell * 7 + x / cell) % 37]);
            if rng.gen_bool(0.3) { matrix.reversed_axes() } else { matrix }
        };
        let (one, other) = (draw(), draw());
        let scaled = &one * 0.5;
        let others = [(other.view(), Load::Alike), (scaled.view(), Load::Unknown)];
        let survey = Survey::new(one.view(), &others, &SurveyOptions::default()).unwrap();
        for anomaly in survey.anomalies {
            assert!(
                anomaly.rise.is_finite()
                    && anomaly.place.x < one.ncols()
                    && anomaly.place.y < one.nrows()
            );
        }
    }
    let bad = Array2::from_elem((20, 20), f32::NAN);
    assert!(Survey::new(bad.view(), &[], &SurveyOptions::default()).is_err());
}
