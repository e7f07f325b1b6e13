//! Missed faults and false alarms on simulated yards. `SCENES=300` and `--nocapture` give the table
//! of the documentation.

use rand::Rng;
use rayon::prelude::*;
use trafodiag_diagnosis::Severity::{self, Act, Good, Unknown, Watch};
use trafodiag_thermal::{HeatGrade, Load, Survey, SurveyOptions};

use crate::yard::{Day, Flaw, Random, Unit, random};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Beside {
    Nothing,
    AnotherDay,
    AnotherDayWithTheFlaw,
    TheSameRound,
    AnotherUnit,
}

type Draw = fn(&mut Random) -> Flaw;

fn severity(seed: u64, flaw: Draw, beside: Beside) -> Severity {
    let rng = &mut random(seed);
    let (unit, day, earlier) = (Unit::draw(rng), Day::draw(rng), Day::draw(rng));
    let flaw = flaw(rng);
    let picture = unit.picture(&day, flaw, rng);
    let others = match beside {
        Beside::Nothing => vec![],
        Beside::AnotherDay => vec![(unit.picture(&earlier, Flaw::None, rng), Load::Unknown)],
        Beside::AnotherDayWithTheFlaw => vec![(unit.picture(&earlier, flaw, rng), Load::Unknown)],
        Beside::AnotherUnit => {
            vec![(Unit::draw(rng).picture(&earlier, Flaw::None, rng), Load::Unknown)]
        }
        Beside::TheSameRound => {
            (0..2).map(|_| (unit.picture(&day.again(rng), Flaw::None, rng), Load::Alike)).collect()
        }
    };
    let views: Vec<_> = others.iter().map(|(celsius, load)| (celsius.view(), *load)).collect();
    let survey = Survey::new(picture.view(), &views, &SurveyOptions::default()).unwrap();
    survey.grade().map_or(Unknown, HeatGrade::severity)
}

/// Checks that at least `share` of the scenes get one of the `right` severities.
fn check(name: &str, flaw: Draw, beside: Beside, right: &[Severity], share: f64) {
    let scenes = std::env::var("SCENES").map_or(10, |count| count.parse().unwrap());
    let first = std::env::var("FIRST_SCENE").map_or(0, |seed| seed.parse().unwrap());
    let found: Vec<_> =
        (first..first + scenes).into_par_iter().map(|seed| severity(seed, flaw, beside)).collect();
    let count = |severity| found.iter().filter(|&&one| one == severity).count();
    println!(
        "{name}, beside {beside:?}: good, unknown, watch, act = {:?}",
        [Good, Unknown, Watch, Act].map(count)
    );
    let hits: usize = right.iter().map(|&severity| count(severity)).sum();
    assert!(hits as f64 >= share * scenes as f64, "{name}, beside {beside:?}: {found:?}");
}

const SOUND: Draw = |_| Flaw::None;
const WARM_TERMINAL: Draw = |rng| Flaw::Terminal(rng.gen_range(0..3), rng.gen_range(7.0..12.0));
const HOT_TERMINAL: Draw = |rng| Flaw::Terminal(rng.gen_range(0..3), rng.gen_range(22.0..60.0));
const HOT_BUSHING: Draw = |rng| Flaw::Bushing(rng.gen_range(0..3), rng.gen_range(10.0..25.0));
const TANK_PATCH: Draw = |rng| Flaw::TankPatch(rng.gen_range(15.0..35.0));
const COLD_RADIATORS: Draw =
    |rng| Flaw::ColdRadiators(rng.gen_range(1..4), rng.gen_range(0.0..0.35));

#[test]
fn sound_units_pass_in_any_weather() {
    check("sound", SOUND, Beside::AnotherDay, &[Good], 0.85);
    check("sound", SOUND, Beside::TheSameRound, &[Good], 0.85);
}

#[test]
fn a_sound_unit_alone_raises_no_alarm_and_is_not_good() {
    check("sound", SOUND, Beside::Nothing, &[Unknown], 0.95);
}

#[test]
fn another_units_picture_clears_no_fault() {
    check("hot terminal", HOT_TERMINAL, Beside::AnotherUnit, &[Act, Watch], 0.95);
    check("sound", SOUND, Beside::AnotherUnit, &[Good, Unknown], 0.0);
}

#[test]
fn hot_terminals_are_found() {
    for beside in
        [Beside::AnotherDay, Beside::AnotherDayWithTheFlaw, Beside::TheSameRound, Beside::Nothing]
    {
        check("hot terminal", HOT_TERMINAL, beside, &[Act], 0.85);
    }
}

#[test]
fn warm_terminals_are_found() {
    for beside in [Beside::AnotherDay, Beside::TheSameRound, Beside::Nothing] {
        check("warm terminal", WARM_TERMINAL, beside, &[Watch], 0.75);
    }
}

#[test]
fn a_bushing_that_is_warm_all_over_is_found() {
    for beside in [Beside::AnotherDay, Beside::TheSameRound, Beside::Nothing] {
        check("warm bushing", HOT_BUSHING, beside, &[Act, Watch], 0.8);
    }
}

#[test]
fn a_hot_patch_on_the_tank_is_found() {
    for beside in [Beside::AnotherDay, Beside::Nothing] {
        check("tank patch", TANK_PATCH, beside, &[Act, Watch], 0.9);
    }
}

#[test]
fn cold_radiators_are_found() {
    check("cold radiators", COLD_RADIATORS, Beside::AnotherDay, &[Act, Watch], 0.85);
}
