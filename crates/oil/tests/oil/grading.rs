use trafodiag_diagnosis::Severity::{Act, Good, Unknown, Watch};
use trafodiag_diagnosis::{Pipeline, Plot, Rule};
use trafodiag_oil::{GasFault, Grade, Oil, OilLimits, Reading, Test};

use crate::{assert_says, diagnose, diagnose_with, samples, severities, write};

#[test]
fn sound_oil_is_good_with_any_telling_subset_of_tests() {
    let text = "acidity,water,colour,BDV,DDF (%),IFT\n\
                0.02,10,1,65,0.1,40\n0.02,10,1,65,0.1,\n0.02,,1,,,\n0.02,,,,,\n,10,0.5,,,\n,,,,,40\n0.002,1,0.5,95,0.001,\n";
    assert_eq!(severities(text), [Good; 7]);
    let partial = &diagnose(text)[2];
    assert_says(
        partial,
        "missing: interfacial tension, water, dissipation factor, breakdown voltage, dissolved gases",
    );
    assert_says(partial, "90% interval");
    assert_says(partial, "paper insulation: not assessed");
}

#[test]
fn too_little_is_unknown_unless_it_is_bad() {
    let text = "unit,water,BDV,H2,colour\nA,10,,,\nB,10,70,,\nC,,,5,\nD,,,,\nE,,,,0.5\nF,60,,,\n";
    assert_eq!(severities(text), [Unknown, Unknown, Unknown, Unknown, Unknown, Act]);
    assert_eq!(diagnose(text)[1].label, "unknown");
}

#[test]
fn a_measured_tension_beats_the_prediction() {
    let found = diagnose(
        "acidity,colour,IFT\n0.09,3,\n0.09,3,38\n0.01,0.5,29.9\n0.01,0.5,30\n0.01,0.5,18\n0.09,3,2\n",
    );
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
fn no_method_is_held_to_the_limit_of_another() {
    let found =
        |header: &str, value| diagnose(&format!("kV,IFT,{header}\n400,40,{value}\n")).remove(0);
    assert_eq!(found("BDV IEC 60156", 32.0).severity, Act);
    assert_says(found("BDV", 32.0), "taken as IEC 60156");
    for (header, sound, suspect) in [
        ("d877", 32.0, 15.0),
        ("d1816_1", 25.0, 12.0),
        ("d1816_2", 32.0, 12.0),
        ("pf25", 0.1, 2.0),
        ("DDF 90C (%)", 2.0, 30.0),
    ] {
        assert_eq!(
            [sound, suspect].map(|value| found(header, value).severity),
            [Good, Watch],
            "{header}"
        );
        assert_says(found(header, sound), "not graded");
    }
}

#[test]
fn a_bound_is_graded_by_what_it_proves() {
    let grade = |test, reading| OilLimits::default().grade(test, reading, Some(400.0));
    assert_eq!(grade(Test::BreakdownIec, Reading::Above(60.0)), Grade::Good);
    assert_eq!(grade(Test::BreakdownIec, Reading::Below(50.0)), Grade::Poor);
    assert_eq!(grade(Test::BreakdownIec, Reading::Below(70.0)), Grade::Inconclusive);
    assert_eq!(grade(Test::Water, Reading::Above(10.0)), Grade::Inconclusive);
    assert_eq!(grade(Test::Acetylene, Reading::Below(5.0)), Grade::NotGraded);
    assert_eq!(severities("IFT,water\n>35,<5\n40,>10\n<30,5\n"), [Good, Unknown, Watch]);
}

#[test]
fn other_fluids_are_unknown_whatever_their_values() {
    let text = "fluid,water,IFT,C2H2\nester,200,20,0\nsilicone,10,40,0\nOLTC,10,40,900\nester,200,20,900\n";
    assert_eq!(severities(text), [Unknown, Unknown, Unknown, Watch]);
    assert_eq!(diagnose(text)[1].label, "unknown");
}

#[test]
fn good_oil_in_a_gassing_transformer_is_never_good() {
    let text = "IFT,H2,CH4,C2H6,C2H4,C2H2\n45,150,130,90,60,2\n45,151,10,5,5,0\n45,10,10,5,5,3\n45,900,2000,500,5000,7\n45,900,,,,\n";
    assert_eq!(severities(text), [Good, Watch, Watch, Act, Act]);
    assert_says(&diagnose(text)[3], "T3, thermal fault above 700 °C");
    assert_says(&diagnose(text)[4], "not named");
    assert!(!diagnose(text)[0].to_string().contains("Duval"));

    let history = "unit,date,IFT,C2H2\nT1,2022-05-01,45,\nT1,2023-05-01,45,80\nT1,2024-05-01,45,\nT1,2025-05-01,45,0\nT2,2024-05-01,45,\n";
    assert_eq!(severities(history), [Good, Act, Watch, Good, Good]);
}

#[test]
fn duvals_triangle_has_its_seven_zones() {
    let zones = [
        ("PD", [99, 1, 0]),
        ("T1", [85, 14, 1]),
        ("T2", [60, 38, 2]),
        ("T3", [25, 65, 10]),
        ("D1", [30, 10, 60]),
        ("D2", [20, 45, 35]),
        ("D2", [50, 30, 20]),
        ("DT", [60, 32, 8]),
        ("DT", [30, 50, 20]),
    ];
    for (code, shares) in zones {
        let [methane, ethylene, acetylene] = shares.map(|share| 7.0 * f64::from(share));
        assert_eq!(
            GasFault::from_duval_triangle(methane, ethylene, acetylene).unwrap().code(),
            code
        );
    }
    assert_eq!(GasFault::from_duval_triangle(0.0, 0.0, 0.0), None);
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
    assert_eq!([69.0, 138.0, 230.0].map(ieee), [Grade::Good, Grade::Good, Grade::Poor]);
}

#[test]
fn a_units_trend_uses_its_own_results_up_to_each_row() {
    let text = "unit,date,kV,IFT\nT1,2022-01-01,33,36\nT2,2021-01-01,33,20\nT1,2020-01-01,33,40\nT1,2021-01-01,33,38\nT1,2023-01-01,33,21\n";
    let rows = samples(text);
    let trends: Vec<_> = rows.iter().map(|sample| sample.trend(Test::Tension)).collect();
    assert_eq!(trends, [Some(-2.0), None, None, Some(-2.0), Some(-5.9)]);
    assert_says(&diagnose(text)[0], "trend -2 a year");

    let charts = Oil::default().charts(&rows[0], &[&rows[2], &rows[3], &rows[0]]).unwrap();
    let Plot::Lines { series, rules, .. } = &charts[0].plot else { panic!("lines") };
    assert_eq!(series[0].points, [(2020.0, 40.0), (2021.0, 38.0), (2022.0, 36.0)]);
    assert_eq!(rules[1], Rule::Horizontal(22.0, "poor 22".into()));
}

#[test]
fn a_column_that_was_not_understood_cannot_hide_a_fault() {
    let text = "IFT,Acetylene (C2H2) online monitor\n40,0\n40,300\n";
    assert_eq!(severities(text), [Unknown, Unknown]);
    assert_says(&diagnose(text)[1], "it may give acetylene 300");
    assert_eq!(diagnose(text)[1].action.matches("Head the column").count(), 1);
}
