//! The estimate of tension on fleets that the built-in model has not seen.

use std::collections::BTreeMap;
use std::path::PathBuf;

use trafodiag_diagnosis::{Date, Pipeline, Severity};
use trafodiag_learning::{Model, TrainOptions, cross_validate};
use trafodiag_oil::{FleetTension, Oil, Recipe, Sample, TensionModel, Test, simulate_fleet};

use crate::{assert_says, diagnose};

/// Each unit's samples with a measured tension, oldest first.
type Units = BTreeMap<String, Vec<(Date, Sample)>>;

fn built_in() -> TensionModel {
    Model::<Oil>::built_in().unwrap().fitted().tension_model().unwrap().clone()
}

fn without_tension(sample: &Sample) -> Sample {
    let others = sample.readings().filter(|&(test, _)| test != Test::Tension);
    others.fold(Sample::new(), |sample, (test, reading)| sample.with(test, reading))
}

/// With the tension hidden on each unit's newest sample: the share of the bad oil that is found, the
/// balanced accuracy, and the share of tensions that the 90% interval holds.
fn scores(units: &Units, learns: bool) -> [f64; 3] {
    let pasts = || units.values().filter_map(|samples| samples.split_last());
    let known = pasts().flat_map(|(_, past)| past).map(|(_, sample)| sample).filter(|_| learns);
    let fleet = FleetTension::learn(&built_in(), known);
    let (mut counts, mut covered) = ([[0.0; 2]; 2], 0.0);
    for ((day, newest), past) in pasts() {
        let earlier = past.iter().rev().map(|(day, sample)| (*day, sample)).filter(|_| learns);
        let found = fleet.estimate(&without_tension(newest), Some(*day), earlier).estimate;
        let (tension, [low, high]) = (newest.value(Test::Tension).unwrap(), found.interval);
        let is_called_bad = found.informed && found.probability_bad >= fleet.model().threshold();
        counts[usize::from(tension < 30.0)][usize::from(is_called_bad)] += 1.0;
        covered += f64::from((low..=high).contains(&tension));
    }
    let [good, bad] = [0, 1].map(|class| counts[class][class] / counts[class].iter().sum::<f64>());
    [bad, (good + bad) / 2.0, covered / units.len() as f64]
}

fn simulated(count: usize, shift: f64) -> Units {
    let mut units = Units::new();
    for sample in simulate_fleet(count, 5) {
        let tension = sample.value(Test::Tension).unwrap() + shift;
        let samples = units.entry(sample.unit.as_deref().unwrap().to_owned()).or_default();
        samples.push((sample.date.unwrap(), without_tension(&sample).with(Test::Tension, tension)));
    }
    units.values_mut().for_each(|samples| samples.sort_by_key(|&(day, _)| day));
    units
}

#[test]
fn a_fleet_whose_oil_ages_differently_is_learnt_from_its_own_rows() {
    let units = simulated(1600, -6.0);
    let ([before, ..], [found, balanced, covered]) = (scores(&units, false), scores(&units, true));
    assert!(found > 0.8 && found > before + 0.05 && balanced > 0.8, "{before} {found} {balanced}");
    assert!((0.8..0.98).contains(&covered), "{covered}");
}

fn oil(acidity: f64, colour: f64) -> Sample {
    Sample::new().with(Test::Acidity, acidity).with(Test::Colour, colour)
}

#[test]
fn a_units_own_result_counts_for_less_as_it_ages_and_never_for_earlier_days() {
    let (fleet, today) = (FleetTension::learn(&built_in(), []), Date::constant(2026, 6, 1));
    let then = oil(0.03, 1.0).with(Test::Tension, 22.0);
    let after = |year, now: &Sample| {
        fleet.estimate(now, Some(today), [(Date::constant(year, 6, 1), &then)])
    };
    let [recent, old, same_day, later] =
        [2025, 2010, 2026, 2027].map(|year| after(year, &oil(0.03, 1.0)));
    let alone = fleet.estimate(&oil(0.03, 1.0), Some(today), []);
    assert!(recent.estimate.tension < 30.0 && !recent.is_open);
    assert!((old.estimate.tension - alone.estimate.tension).abs() < 0.1 && old.is_open);
    assert_eq!([same_day, later], [alone; 2]);
    assert!(after(2025, &oil(0.005, 0.5)).estimate.tension > 33.0, "the oil was replaced");
}

#[test]
fn with_nothing_to_learn_from_only_fresh_oil_is_good() {
    let found = diagnose("acidity,colour\n0.01,0.5\n0.03,1\n0.15,4\n");
    let verdicts: Vec<_> = found.iter().map(|one| (one.label.as_str(), one.severity)).collect();
    assert_eq!(
        verdicts,
        [("good", Severity::Good), ("good", Severity::Unknown), ("bad", Severity::Watch)]
    );
    assert_says(&found[1], "bad in some fleets");
    let alone = Model::<Oil>::built_in().unwrap().diagnose(&oil(0.03, 1.0)).unwrap();
    assert_eq!((alone.label.as_str(), alone.severity), ("good", Severity::Unknown));
}

#[test]
fn other_units_move_the_estimate_and_never_a_measured_verdict() {
    for (theirs, expected) in [(40, Severity::Good), (22, Severity::Watch)] {
        let others: String = (0..12).map(|unit| format!("U{unit},0.03,1,{theirs}\n")).collect();
        let found = diagnose(&format!("unit,acidity,colour,IFT\nA,0.03,1,\nB,0.03,1,36\n{others}"));
        assert_eq!([found[0].severity, found[1].severity], [expected, Severity::Good]);
    }
}

#[test]
fn degenerate_tables_give_finite_estimates() {
    let only_tension = Sample::new().with(Test::Tension, 35.0);
    let extreme = oil(10.0, 8.0).with(Test::Water, 20_000.0).with(Test::Tension, 65.0);
    for sample in [only_tension, extreme, oil(1e-9, 0.0).with(Test::Tension, 5.0)] {
        for count in [1, 2, 5000] {
            let fleet = FleetTension::learn(&built_in(), std::iter::repeat_n(&sample, count));
            let found = fleet.estimate(&oil(0.05, 2.0), None, []).estimate;
            assert!(
                found.spread > 0.0 && (0.0..=1.0).contains(&found.probability_bad),
                "{found:?}"
            );
        }
    }
}

fn real(path: &str) -> PathBuf {
    let shared = std::env::var_os("TRAFODIAG_SHARED").expect("TRAFODIAG_SHARED is set");
    PathBuf::from(shared).join("data").join(path)
}

#[test]
#[ignore = "needs the real measurements: set TRAFODIAG_SHARED"]
fn most_bad_oil_of_real_fleets_is_found_with_the_newest_tension_hidden() {
    for table in ["fleets/us/test_data.csv", "fleets/peru/aceite.xlsx"] {
        let mut units = Units::new();
        for record in Oil::default().read(&real(table)).unwrap().records {
            if let (Some(unit), Some(day), Ok(sample)) =
                (&record.subject.unit, record.taken, record.value)
                && sample.is_main_tank_mineral()
                && sample.value(Test::Tension).is_some()
            {
                units.entry(unit.clone()).or_default().push((day, sample));
            }
        }
        units.values_mut().for_each(|samples| samples.sort_by_key(|&(day, _)| day));
        let (alone, learnt) = (scores(&units, false), scores(&units, true));
        println!(
            "{table}, {} units: built-in alone {alone:.3?}, learning {learnt:.3?}",
            units.len()
        );
        assert!(learnt[0] >= 0.75 && learnt[1] >= 0.76);
    }
}

#[test]
#[ignore = "needs the real measurements: set TRAFODIAG_SHARED"]
fn the_papers_recipe_reaches_the_papers_accuracy_on_its_own_rows() {
    let set = Oil::default().read_set(&real("oil/paper-730.csv")).unwrap();
    let options = TrainOptions { folds: 10, ..TrainOptions::default() };
    let found = cross_validate(&Oil::default(), &Recipe::paper(), &set, &options).unwrap();
    println!("{found}");
    assert!(found.outcomes.len() == 730 && found.score.accuracy >= 0.945);
}

#[test]
#[ignore = "needs the real measurements: set TRAFODIAG_SHARED"]
fn a_few_measured_rows_teach_a_fleet_far_from_the_built_in_one() {
    let set = Oil::default().read_set(&real("oil/paper-730.csv")).unwrap();
    let samples: Vec<_> = set.examples.iter().map(|example| example.load().unwrap()).collect();
    for rows in [0, 10, 30, 100] {
        let (mut counts, mut passed) = ([[0.0; 2]; 2], 0.0);
        // Seven different choices of the measured rows.
        for first in 0..7 {
            let measured = samples.iter().skip(first).step_by(7).take(rows);
            let fleet = FleetTension::learn(&built_in(), measured.map(|sample| &**sample));
            for (_, sample) in samples.iter().enumerate().filter(|(row, _)| row % 7 != first) {
                let found = fleet.estimate(sample, None, []);
                let is_called_bad = found.estimate.probability_bad >= fleet.model().threshold();
                let is_bad = sample.measured_bad().unwrap();
                counts[usize::from(is_bad)][usize::from(is_called_bad)] += 1.0;
                passed += f64::from(is_bad && !is_called_bad && !found.is_open);
            }
        }
        let [good, bad] =
            [0, 1].map(|class| counts[class][class] / counts[class].iter().sum::<f64>());
        let passed = passed / counts[1].iter().sum::<f64>();
        println!(
            "{rows} rows: found {bad:.3}, balanced {:.3}, passed {passed:.3}",
            (good + bad) / 2.0
        );
        assert!(passed < 0.2 && (rows == 0 || bad > 0.8));
    }
}
