use trafodiag_gas::Concern::{Act, Good, Incomplete, Watch};
use trafodiag_gas::{
    Concern, Course, Equipment, FaultFamily, Gas, GasVerdict, Gases, Liquid, Vessel, Zone,
};

use crate::{Row, analyses, verdicts};

const SOUND: [f64; 5] = [12., 6., 5., 3., 0.];
const ARC: [f64; 5] = [700., 120., 15., 180., 210.];

fn last_in(liquid: Liquid, vessel: Vessel, rows: &[Row]) -> GasVerdict {
    *verdicts(Equipment { liquid, vessel }, &analyses(rows)).last().unwrap()
}

fn last(rows: &[Row]) -> GasVerdict {
    last_in(Liquid::Mineral, Vessel::Tank, rows)
}

fn concerns(rows: &[Row]) -> Vec<Concern> {
    verdicts(Equipment::default(), &analyses(rows)).iter().map(|verdict| verdict.concern).collect()
}

#[test]
fn a_laboratorys_scatter_is_good() {
    let rows =
        [(0, [25., 8., 6., 5., 0.]), (180, [7., 13., 9., 3., 0.5]), (360, [33., 9., 5., 8., 1.])];
    assert_eq!(concerns(&rows), [Good; 3]);
}

#[test]
fn one_leaky_syringe_makes_no_rise() {
    let steady = [80., 55., 45., 20., 0.];
    assert_eq!(concerns(&[(0, steady), (200, [5., 25., 35., 15., 0.]), (400, steady)]), [Good; 3]);
}

#[test]
fn sudden_acetylene_takes_the_unit_out_and_slow_acetylene_does_not() {
    let risen = [50., 14., 6., 15., 18.];
    let sudden = last(&[(0, SOUND), (4, risen)]);
    assert_eq!(sudden.to_string(), "arcing: acetylene 0 → 18 ppm in 4 days, on 2020-01-05");
    assert_eq!((sudden.concern, sudden.within_days), (Act, Some(0)));
    let slow = last(&[(0, SOUND), (400, risen)]);
    assert_eq!((slow.concern, slow.within_days), (Act, Some(7)));
}

#[test]
fn acetylene_that_returns_is_a_new_rise() {
    let with = |acetylene| [60., 40., 30., 30., acetylene];
    let verdict = last(&[(0, with(25.)), (320, with(2.)), (380, with(29.))]);
    assert!(verdict.to_string().contains("acetylene 2 → 29 ppm in 60 days"), "{verdict}");
    assert_eq!(verdict.concern, Act);
}

#[test]
fn a_fast_rise_under_every_level_is_act_once_confirmed() {
    let rows = [(0, SOUND), (25, [30., 25., 9., 26., 0.]), (50, [60., 55., 18., 57., 0.])];
    assert_eq!(concerns(&rows), [Good, Watch, Act]);
    assert_eq!(concerns(&[rows[0], rows[2]]), [Good, Watch], "one sample may be wrong");
    let quiet_start = [rows[0], (25, [25., 15., 7., 16., 0.]), rows[2]];
    assert_eq!(concerns(&quiet_start), [Good, Good, Act]);
}

#[test]
fn a_slow_rise_counts_however_often_it_is_sampled() {
    for every in [1, 30, 365] {
        let rows: Vec<Row> = (0..=2200 / every)
            .map(|n| (n * every, [12., 6., 5., 20. + f64::from(n * every) / 36.5, 0.]))
            .collect();
        assert!(concerns(&rows).contains(&Watch), "every {every} days");
    }
    let monitor: Vec<Row> =
        (0..40).map(|day| (day, [12., 6., 5., 3., 0.3 * f64::from(day)])).collect();
    assert_eq!(last(&monitor).concern, Act);
}

#[test]
fn a_fault_is_open_until_the_gassing_is_seen_to_stop() {
    let rows = [(0, SOUND), (300, ARC), (320, ARC), (450, ARC), (700, ARC), (1100, ARC)];
    assert_eq!(concerns(&rows), [Good, Act, Act, Act, Watch, Watch]);
    assert_eq!(last(&rows[..3]).within_days, Some(0));
    assert_eq!(last(&rows).course, Course::Steady);
}

#[test]
fn degassing_is_no_repair_but_clean_months_after_it_are() {
    let rows = [(0, SOUND), (300, ARC), (320, SOUND), (350, SOUND), (500, SOUND)];
    assert_eq!(concerns(&rows), [Good, Act, Act, Act, Good]);
    assert_eq!(last(&rows[..3]).course, Course::Degassed);
    assert_eq!(concerns(&[(0, ARC), (900, SOUND)]), [Act, Watch], "one low sample clears nothing");
    let again = last(&[(0, ARC), (20, SOUND), (200, [90., 20., 6., 25., 30.])]);
    assert_eq!((again.concern, again.course), (Act, Course::New), "though far under the old gas");
}

#[test]
fn steady_old_gas_steps_down() {
    let years = |ppm| concerns(&[(0, ppm), (370, ppm), (740, ppm)]);
    assert_eq!(years([20., 100., 140., 30., 0.]), [Watch, Good, Good]);
    assert_eq!(years([20., 110., 60., 380., 0.]), [Act, Watch, Watch]);
}

#[test]
fn a_new_fault_on_old_gas_is_named_from_the_rise() {
    let old = [30., 400., 300., 500., 0.];
    let verdict = last(&[(0, old), (400, old), (800, [110., 440., 310., 560., 30.])]);
    assert_eq!(verdict.sign.unwrap().fault.unwrap().family, FaultFamily::Arcing);
}

#[test]
fn a_sample_without_the_gas_clears_nothing_and_is_not_good() {
    let mut history = analyses(&[(0, [12., 6., 5., 3., 60.]), (400, SOUND), (900, SOUND)]);
    for analysis in &mut history[1..] {
        analysis.gases = analysis.gases.with(Gas::Acetylene, f64::NAN);
    }
    assert_eq!(verdicts(Equipment::default(), &history)[2].concern, Act);
    assert_eq!(
        verdicts(Equipment::default(), &history[1..])[1].concern,
        Incomplete(Gas::Acetylene)
    );
    history[2].gases = Gases::of([12., 6., 5., 3., 60.]);
    assert_eq!(verdicts(Equipment::default(), &history[1..])[1].concern, Act, "its first result");
}

#[test]
fn each_liquid_and_vessel_has_its_own_rules() {
    let ethane = [(0, [30., 4., 40., 5., 0.]), (365, [45., 5., 190., 6., 0.])];
    assert_eq!(last_in(Liquid::NaturalEster, Vessel::Tank, &ethane).concern, Good);
    assert_eq!(last(&ethane).concern, Act);
    for liquid in [Liquid::NaturalEster, Liquid::SyntheticEster, Liquid::Silicone] {
        assert_eq!(last_in(liquid, Vessel::Tank, &[(0, ARC)]).concern, Act);
    }
    let mineral = |vessel, ppm| last_in(Liquid::Mineral, vessel, &[(0, ppm)]);
    assert_eq!(mineral(Vessel::Bushing, [250., 90., 40., 10., 0.]).concern, Good);
    assert_eq!(mineral(Vessel::Bushing, [1000., 90., 40., 10., 0.]).concern, Act);
    assert_eq!(mineral(Vessel::Relay, [2000., 90., 10., 10., 0.]).within_days, Some(0));
}

#[test]
fn a_tap_changer_may_arc_but_not_heat() {
    let changer = |rows: &[Row]| last_in(Liquid::Mineral, Vessel::TapChanger, rows);
    let (arcs, coked) = ([1500., 300., 50., 450., 3500.], [800., 2000., 900., 3000., 20.]);
    assert_eq!(changer(&[(0, SOUND), (365, arcs)]).concern, Good);
    assert_eq!(changer(&[(0, [2., 8., 3., 25., 0.])]).concern, Good, "traces in zone T3");
    let hot = changer(&[(0, arcs), (365, coked)]);
    assert_eq!((hot.concern, hot.sign.unwrap().fault.unwrap().zone), (Act, Zone::T3));
    assert_eq!(changer(&[(0, coked), (365, arcs)]).concern, Good, "overhauled");
    let vacuum = [(0, SOUND), (365, SOUND), (730, SOUND), (1095, arcs)];
    assert_eq!(changer(&vacuum).concern, Watch, "it never arced before");
    assert_eq!(last_in(Liquid::Mineral, Vessel::Selector, &[(0, arcs)]).concern, Watch);
}

#[test]
fn a_fault_that_only_creeps_on_is_watched_after_two_years() {
    let with = |ethylene| [12., 60., 40., ethylene, 0.];
    let rows =
        [(0, SOUND), (300, with(130.)), (600, with(165.)), (900, with(205.)), (1200, with(250.))];
    assert_eq!(concerns(&rows), [Good, Act, Act, Act, Watch]);
}
