//! What a later sample may and may not clear.

use jiff::ToSpan;
use jiff::civil::date;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use trafodiag_diagnosis::Severity::{self, Act, Good, Unknown, Watch};
use trafodiag_diagnosis::{Basis, Diagnosis};
use trafodiag_fleet::DiagnoseOptions;
use trafodiag_learning::{Model, Simulator, TrainOptions};
use trafodiag_oil::{Fluid, Oil, Reading, Recipe, Sample, SamplingPoint, Test};

use crate::{assert_says, diagnose, diagnose_file, samples, severities, write};

const SOUND: [f64; 5] = [12.0, 6.0, 5.0, 3.0, 0.0];
const ARC: [f64; 5] = [700.0, 120.0, 15.0, 180.0, 210.0];

/// A sample with a sound tension, taken on the day of this number.
fn on(day: i32) -> Sample {
    let mut sample = Sample::new().with(Test::Tension, 40.0);
    (sample.date, sample.voltage_kv) = (Some(date(2020, 1, 1) + day.days()), Some(33.0));
    sample
}

fn gases(day: i32, ppm: [f64; 5]) -> Sample {
    Test::FAULT_GASES.into_iter().zip(ppm).fold(on(day), |sample, (gas, ppm)| sample.with(gas, ppm))
}

fn hidden(mut sample: Sample) -> Sample {
    sample.hidden = true;
    sample
}

fn after(samples: &[Sample]) -> Severity {
    Oil::default().diagnose_history(samples).severity
}

#[test]
fn only_a_pass_of_the_same_test_clears_a_failure() {
    let then = |later: Sample| after(&[on(0).with(Test::BreakdownIec, 20.0), later]);
    let with = |test, reading: Reading| on(90).with(test, reading);
    assert_eq!(then(with(Test::BreakdownIec, 70.0.into())), Good);
    assert_eq!(then(with(Test::BreakdownIec, Reading::Above(60.0))), Good);
    assert_eq!(then(with(Test::BreakdownIec, 35.0.into())), Watch);
    for (why, later) in [
        ("not repeated", on(90)),
        ("another method", with(Test::BreakdownD877, 50.0.into())),
        ("a bound that proves nothing", with(Test::BreakdownIec, Reading::Above(10.0))),
        ("a bound that may be as bad", with(Test::BreakdownIec, Reading::Below(35.0))),
        ("0 for not measured", with(Test::BreakdownIec, 0.0.into())),
        ("hidden", hidden(with(Test::BreakdownIec, 70.0.into()))),
        ("the same day", on(0).with(Test::BreakdownIec, 70.0)),
    ] {
        assert_eq!(then(later), Act, "{why}");
    }
    assert_eq!(after(&[on(0), hidden(on(90).with(Test::Water, 70.0))]), Act, "but it raises one");
}

#[test]
fn an_estimate_clears_no_measurement_but_a_measurement_clears_an_estimate() {
    let text = "unit,date,acidity,colour,IFT,water\n\
                A,2020-01-01,0.01,0.5,17,\nA,2021-01-01,0.01,0.5,,\n\
                B,2020-01-01,0.14,6,,\nB,2021-01-01,,,,8\nB,2022-01-01,0.01,0.5,35,\n";
    assert_eq!(severities(text), [Act, Act, Watch, Watch, Good]);
    assert_says(
        &diagnose(text)[1].summary,
        "interfacial tension 17 mN/m, below the limit of 22 (2020-01-01)",
    );

    let (folder, oil) = (tempfile::tempdir().unwrap(), Oil::default());
    let options = TrainOptions { validate: false, ..TrainOptions::default() };
    let model =
        Model::train(&oil, &Recipe::default(), &oil.simulated_set(400, 1), &options).unwrap();
    let path = write(&folder, "oil.model", model.to_bytes().unwrap());
    let options = DiagnoseOptions { model: Some(path), ..DiagnoseOptions::default() };
    let rows = diagnose_file(oil, options, &write(&folder, "lab.csv", text));
    let found: Vec<_> = rows.into_iter().map(|row| row.result.unwrap()).collect();
    assert_eq!(
        Vec::from_iter(found.iter().map(|one| one.severity)),
        [Act, Act, Watch, Watch, Good]
    );
    let own = model.probabilities(&samples(text)[2]).unwrap()[0];
    assert_eq!(found[2].probability, own, "a user's model learns nothing from the table");
}

#[test]
fn gases_are_cleared_by_no_bound_hidden_row_or_sample_of_the_liquid_after_the_relays() {
    let clean = || [gases(200, SOUND), gases(400, SOUND), gases(600, SOUND)];
    let arc_then = |first: Sample, later: [Sample; 3]| after(&[&[first][..], &later].concat());
    assert_eq!(arc_then(gases(0, ARC), clean()), Good);
    assert_eq!(arc_then(gases(0, ARC), clean().map(hidden)), Act);
    let bounds = [200, 400, 600].map(|day| on(day).with(Test::Acetylene, Reading::Below(500.0)));
    assert_eq!(arc_then(gases(0, ARC), bounds), Act);
    let mut relay = gases(0, ARC);
    relay.point = Some(SamplingPoint::Relay);
    assert_eq!(arc_then(relay.clone(), clean()), Act);
    assert_says(Oil::default().diagnose_history([&relay]), "do not energise");
}

#[test]
fn a_doubt_stands_until_its_test_is_repeated() {
    let slip = on(0).with(Test::Water, 30e3);
    assert_eq!(after(&[slip.clone(), on(90)]), Unknown);
    assert_eq!(after(&[slip, on(90).with(Test::Water, 8.0)]), Good);
}

#[test]
fn wet_warm_oil_is_act_only_when_it_was_wet_before() {
    let wet = |day| on(day).with(Test::Water, 48.0).with(Test::OilTemperature, 40.0);
    assert_eq!([after(&[wet(0)]), after(&[wet(0), wet(200)])], [Watch, Act]);
}

#[test]
fn a_liquid_or_voltage_that_was_stated_once_holds_for_later_rows() {
    let (mut first, mut later) = (on(0), on(300).with(Test::Water, 120.0));
    (first.liquid, first.voltage_kv, later.voltage_kv) =
        (Some(Fluid::NaturalEster), Some(400.0), None);
    assert_eq!(after(&[first, later]), Watch, "good in an ester at 33 kV, and poor in mineral oil");
}

#[test]
fn the_evidence_gives_the_last_change_the_rate_and_the_time_until_a_limit() {
    let text = "unit,date,kV,IFT\nT1,2022-01-01,33,36\nT2,2021-01-01,33,20\nT1,2020-01-01,33,40\nT1,2021-01-01,33,38\n";
    assert_says(
        &diagnose(text)[0],
        "-2 mN/m a year over 2 years, which reaches 28 in about 4 years",
    );

    let acetylene = |day, ppm| gases(day, [60.0, 40.0, 30.0, 30.0, ppm]);
    let found = Oil::default().diagnose_history(&[
        acetylene(0, 25.0),
        acetylene(320, 2.0),
        acetylene(380, 29.0),
    ]);
    assert_says(&found.summary, "arcing: acetylene 2 → 29 ppm in 60 days");
    assert_says(&found, "acetylene: 29 ppm (was 2 on 2020-11-16; ");
    assert_says(&found, "a year over 12 months");
    assert_says(&found, "IEEE C57.104: status 3");
    assert_eq!(found.indications[0].code.as_deref(), Some("D1"));

    let falling = [75.0, 60.0, 44.0].into_iter().zip([0, 365, 730]);
    let falling: Vec<_> = falling.map(|(kv, day)| on(day).with(Test::BreakdownIec, kv)).collect();
    let found = Oil::default().diagnose_history(&falling);
    assert_eq!((found.severity, found.indications[0].basis), (Watch, Basis::Trend));
}

/// Rows of three units with gaps, bounds, repeated days and results of every grade.
fn random_rows(rng: &mut impl Rng) -> Vec<String> {
    let columns: [&[&str]; 8] = [
        &["", "40", "29", "18", ">20"],
        &["", "8", "35", "70", "<50"],
        &["", "10", "45"],
        &["", "70", "35", "20"],
        &["", "10", "120", "900"],
        &["5", "5", "80"],
        &["3", "3", "", "70", "400"],
        &["0", "0", "0", "<1", "6", "90"],
    ];
    let row = |_| {
        let (unit, year) = (rng.gen_range(1..4), rng.gen_range(2015..2021));
        let cells = columns.map(|choices| *choices.choose(rng).unwrap());
        format!("T{unit},{year}-03-01,{}\n", cells.join(","))
    };
    (0..24).map(row).collect()
}

#[test]
fn a_rows_verdict_is_that_of_its_own_units_past_in_any_order() {
    const HEADER: &str = "unit,date,IFT,water,oil temperature,BDV,H2,CH4,C2H4,C2H2\n";
    let measured = |diagnosis: &Diagnosis| -> Vec<_> {
        let flags = diagnosis
            .indications
            .iter()
            .filter(|one| one.severity >= Watch && one.basis != Basis::Model);
        flags.map(|one| (one.severity, one.within_days, one.summary.clone())).collect()
    };
    for seed in 0..40 {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let text = HEADER.to_owned() + &random_rows(&mut rng).concat();
        let all = samples(&text);
        for (sample, diagnosis) in all.iter().zip(diagnose(&text)) {
            let mut own: Vec<_> =
                all.iter().filter(|s| s.unit == sample.unit && s.date <= sample.date).collect();
            own.shuffle(&mut rng);
            assert_eq!(
                measured(&diagnosis),
                measured(&Oil::default().diagnose_history(own)),
                "{text}"
            );
            for (_, within_days, summary) in measured(&diagnosis) {
                assert!(within_days.is_some() && summary.contains("-03-01"), "{summary}");
            }
        }
    }
}

#[test]
fn a_bound_on_a_gas_counts_for_what_it_proves() {
    let with = |day, acetylene: Reading| {
        let others = Test::FAULT_GASES.into_iter().zip(SOUND).take(4);
        others
            .fold(on(day), |sample, (gas, ppm)| sample.with(gas, ppm))
            .with(Test::Acetylene, acetylene)
    };
    let bounds = [
        Reading::Below(1.0),
        Reading::Below(5.0),
        Reading::Below(100.0),
        Reading::Above(1.0),
        Reading::Above(50.0),
    ];
    assert_eq!(bounds.map(|bound| after(&[with(0, bound)])), [Good, Good, Unknown, Unknown, Act]);
    assert_eq!(
        bounds.map(|bound| after(&[with(0, 4.0.into()), with(800, bound)])),
        [Good, Watch, Watch, Watch, Act]
    );
}

#[test]
fn high_carbon_oxides_stand_until_they_are_measured_again() {
    let oxides = |day, ppm| {
        gases(day, SOUND).with(Test::CarbonMonoxide, 400.0).with(Test::CarbonDioxide, ppm)
    };
    assert_eq!(after(&[oxides(0, 15e3), gases(300, SOUND)]), Watch);
    assert_eq!(after(&[oxides(0, 15e3), oxides(300, 3e3)]), Good);
}
