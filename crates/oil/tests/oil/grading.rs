use trafodiag_diagnosis::Severity::{Act, Good, Unknown, Watch};
use trafodiag_learning::Model;
use trafodiag_oil::{
    Fluid, Obstacle, Oil, OilGrade, OilLimits, Reading, Reservation, Sample, Test,
};

use crate::{assert_says, diagnose, diagnose_with, severities, write};

#[test]
fn a_measured_tension_beats_the_prediction() {
    let rows = ["0.09,3,", "0.09,3,38", "0.01,0.5,29.9", "0.01,0.5,30", "0.01,0.5,18", "0.09,3,2"];
    let found = rows.map(|row| diagnose(&format!("acidity,colour,IFT\n{row}\n")).remove(0));
    let found: Vec<_> =
        found.iter().map(|d| (d.label.as_str(), d.severity, d.probability == 1.0)).collect();
    let expected = [
        ("bad", Watch, false),
        ("good", Good, true),
        ("bad", Watch, true),
        ("good", Good, true),
        ("bad", Act, true),
        ("bad", Watch, false),
    ];
    assert_eq!(found, expected);
}

#[test]
fn limits_follow_the_voltage_class() {
    let rows = "kV,water,IFT\n33,25,40\n72.5,30,40\n132,25,40\n170,30,40\n400,25,40\n,20,40\n,25,40\n,41,40\n";
    assert_eq!(severities(rows), [Good, Watch, Watch, Watch, Act, Good, Watch, Act]);
    assert_says(&diagnose(rows)[5], "assumed up to 72.5 kV");
    assert_says(&diagnose(rows)[6], "poor in a higher voltage class");
    let at_400 = diagnose_with(Oil { voltage_kv: Some(400.0), ..Oil::default() }, rows);
    assert_eq!((at_400[0].severity, at_400[6].severity), (Good, Act), "a row's own voltage wins");
}

#[test]
fn a_bound_is_graded_by_what_it_proves() {
    let grade = |test, reading| OilLimits::default().grade(test, reading, Some(400.0));
    assert_eq!(grade(Test::BreakdownIec, Reading::Above(60.0)), OilGrade::Good);
    assert_eq!(grade(Test::BreakdownIec, Reading::Below(50.0)), OilGrade::Poor);
    assert_eq!(grade(Test::BreakdownIec, Reading::Below(70.0)), OilGrade::Inconclusive);
    assert_eq!(grade(Test::Water, Reading::Above(10.0)), OilGrade::Inconclusive);
    assert_eq!(grade(Test::Water, Reading::Below(50.0)), OilGrade::NotGraded);
    assert_eq!(severities("IFT,water\n>35,<5\n40,>10\n<30,5\n"), [Good, Unknown, Watch]);
}

#[test]
fn a_users_limits_replace_ours_test_by_test() {
    let folder = tempfile::tempdir().unwrap();
    let read = |rows: &str| {
        OilLimits::read(
            write(&folder, "ours.csv", format!("test,up_to_kv,fair,poor\n{rows}")),
            &Default::default(),
        )
    };
    let limits = read("D1816 2 mm (kV),69,45,40\nD1816 2 mm (kV),,55,50\nIFT,,25,\n").unwrap();
    let found = diagnose_with(
        Oil { limits, ..Oil::default() },
        "kV,d1816_2,IFT,C2H2\n33,48,27,0\n132,48,40,0\n33,48,24,0\n33,48,40,50\n",
    );
    assert_eq!(found.iter().map(|d| d.severity).collect::<Vec<_>>(), [Good, Act, Watch, Act]);
    assert_says(&found[0], "limits of ours.csv");
    assert_says(read("water,,40,30\n").unwrap_err(), "line 2: water 40 is fair but worse than 30");
    assert_says(read("sludge,,1,2\n").unwrap_err(), "\"sludge\"");

    let ieee = |kv| OilLimits::ieee_c57_106().grade(Test::Tension, 30.0.into(), Some(kv));
    assert_eq!([69.0, 138.0, 230.0].map(ieee), [OilGrade::Good, OilGrade::Good, OilGrade::Poor]);
}

#[test]
fn sound_oil_is_good_with_any_telling_subset_of_tests() {
    let text = "acidity,water,colour,BDV,DDF (%),IFT\n\
                0.02,10,1,65,0.1,40\n0.01,10,0.5,65,0.1,\n0.01,,0.5,,,\n0.01,,,,,\n,5,0.5,,,\n,,,,,40\n0.002,1,0.5,95,0.001,\n";
    let model = Model::<Oil>::built_in().unwrap();
    let found: Vec<_> =
        crate::samples(text).iter().map(|one| model.diagnose(one).unwrap()).collect();
    assert!(found.iter().all(|diagnosis| diagnosis.severity == Good), "{found:#?}");
    assert_says(
        &found[2],
        "missing: interfacial tension, water, dissipation factor, breakdown voltage, furans, dissolved gases",
    );
    assert_says(&found[2], "90% interval");
}

#[test]
fn too_little_is_unknown_unless_it_is_bad() {
    let text =
        "unit,water,BDV,H2,colour\nA,10,,,\nB,10,70,,\nC,,,5,\nE,,,,0.5\nF,60,,,\nG,,,900,\n";
    assert_eq!(severities(text), [Unknown, Unknown, Unknown, Unknown, Act, Watch]);
    assert_eq!(diagnose(text)[1].label, "unknown");
}

#[test]
fn each_method_has_a_limit_of_its_own() {
    let found =
        |header: &str, value| diagnose(&format!("kV,IFT,{header}\n400,40,{value}\n")).remove(0);
    assert_says(found("BDV", 32.0), "taken as IEC 60156");
    for (header, values, worst) in [
        ("BDV IEC 60156", [61.0, 55.0, 49.0], Act),
        ("d1816_2", [50.0, 32.0, 24.0], Act),
        ("d877", [32.0, 24.0, 10.0], Watch),
        ("d1816_1", [25.0, 19.0, 10.0], Watch),
        ("pf25", [0.5, 0.7, 2.0], Act),
        ("pf100", [3.0, 7.0, 12.0], Act),
        ("DDF 90C (%)", [2.0, 15.0, 30.0], Act),
    ] {
        assert_eq!(
            values.map(|value| found(header, value).severity),
            [Good, Watch, worst],
            "{header}"
        );
    }
}

#[test]
fn other_liquids_and_compartments_have_their_own_limits_or_none() {
    let text = "unit,fluid,water,IFT,C2H2\n\
                A,FR3,150,23,\nB,FR3,450,23,\nC,silicone,60,20,\nD,silicone,130,,\n\
                E,OLTC,30,18,900\nF,OLTC,55,,\nG,ester,150,,900\nH,askarel,10,40,0\nI,breaker,10,40,900\n";
    assert_eq!(severities(text), [Good, Act, Good, Act, Good, Watch, Act, Unknown, Unknown]);
    assert_eq!(diagnose(text)[0].label, "unknown", "the label is for mineral oil");
}

fn judged(results: &[(Test, f64)]) -> trafodiag_diagnosis::Diagnosis {
    let sample =
        results.iter().fold(Sample::new(), |sample, &(test, value)| sample.with(test, value));
    Oil { voltage_kv: Some(33.0), ..Oil::default() }.diagnose_history([&sample])
}

#[test]
fn water_goes_by_its_saturation_where_the_temperature_is_known() {
    let water = |ppm, celsius| {
        judged(&[(Test::Tension, 40.0), (Test::Water, ppm), (Test::OilTemperature, celsius)])
    };
    let cases = [(10.0, 30.0), (18.0, 5.0), (50.0, 60.0), (50.0, 25.0), (28.0, -5.0), (18.0, 0.0)];
    let found = cases.map(|(ppm, celsius)| water(ppm, celsius).severity);
    assert_eq!(found, [Good, Watch, Watch, Act, Act, Good]);
    assert_eq!(water(18.0, 5.0).summary, "water 18 mg/kg, 63% of saturation");
}

#[test]
fn furans_give_a_range_for_the_paper() {
    let paper = |ppm| judged(&[(Test::Furfural, ppm)]);
    assert_eq!([0.05, 1.0, 6.0].map(|ppm| paper(ppm).severity), [Good, Watch, Act]);
    assert_eq!(paper(1.0).indications[0].aspect, "paper");
    assert_says(paper(1.0).summary, "degree of polymerisation 431 to 719");
    assert_eq!(judged(&[(Test::Polymerisation, 210.0)]).severity, Act);
    assert_eq!(
        judged(&[(Test::CarbonMonoxide, 300.0), (Test::CarbonDioxide, 15e3)]).severity,
        Watch
    );
    assert_eq!(
        judged(&[(Test::CarbonMonoxide, 300.0), (Test::CarbonDioxide, 2e3)]).severity,
        Unknown
    );
    let mut ester = Sample::new().with(Test::Water, 100.0).with(Test::Furfural, 6.0);
    ester.liquid = Some(Fluid::NaturalEster);
    assert_eq!(Oil::default().diagnose_history([&ester]).severity, Unknown);
}

#[test]
fn a_value_off_the_scale_is_no_good_only_on_the_bad_side() {
    let with = |test, value| judged(&[(Test::Tension, 40.0), (test, value)]).severity;
    assert_eq!([with(Test::Water, 30e3), with(Test::Acidity, 15.0)], [Unknown; 2]);
    assert_eq!(with(Test::BreakdownIec, 651.0), Good);
}

#[test]
fn a_result_that_can_be_read_in_two_ways_is_a_doubt_only_where_that_matters() {
    let either = |test, both: [f64; 2]| {
        let obstacle = Obstacle::Ambiguous(both.map(Reading::from));
        let reservation =
            Reservation { test: Some(test), obstacle, message: "which?".into(), setting: None };
        let sample = Sample::new().with(Test::Tension, 40.0).with_reservation(reservation);
        Oil::default().diagnose_history([&sample]).severity
    };
    let furans = [[0.0002, 0.2], [0.009, 9.0], [5.0, 5000.0]];
    assert_eq!(furans.map(|both| either(Test::Furfural, both)), [Good, Unknown, Act]);
    assert_eq!(
        [[1.25, 1250.0], [45.0, 45e3]].map(|both| either(Test::Acetylene, both)),
        [Unknown, Act]
    );
}

#[test]
fn a_users_limit_of_a_gas_replaces_its_levels() {
    let limit = trafodiag_oil::Limit {
        test: Test::Acetylene,
        up_to_kv: f64::INFINITY,
        fair: Some(60.0),
        poor: Some(280.0),
    };
    let oil =
        Oil { limits: OilLimits::default().replaced("shared oil", [limit]), ..Oil::default() };
    let found = diagnose_with(
        oil,
        "unit,H2,CH4,C2H6,C2H4,C2H2\nA,9,5,4,8,35\nB,9,5,4,8,90\nC,9,5,4,8,300\n",
    );
    assert_eq!(found.iter().map(|d| d.severity).collect::<Vec<_>>(), [Good, Watch, Act]);
}

#[test]
fn only_a_value_is_said_to_be_at_its_limit() {
    let summary = |reading: Reading| {
        Oil::default().diagnose_history(&[Sample::new().with(Test::Breakdown, reading)]).summary
    };
    assert_eq!(summary(Reading::Exactly(40.0)), "breakdown voltage 40 kV, at the limit of 40");
    assert_eq!(summary(Reading::Below(40.0)), "breakdown voltage <40 kV, below the limit of 40");
}
