use trafodiag_diagnosis::{Chart, Plot, Rule};

use crate::assessment::assessment;
use crate::write;

fn charts(rows: &str) -> Vec<Chart> {
    let folder = tempfile::tempdir().unwrap();
    write(&folder, "oil/lab.csv", format!("unit,date,kV,IFT,H2,CH4,C2H6,C2H4,C2H2\n{rows}"));
    assessment(folder.path()).transformers.remove(0).findings.remove(0).charts
}

fn titles(charts: &[Chart]) -> Vec<&str> {
    charts.iter().map(|chart| chart.title.as_str()).collect()
}

#[test]
fn the_rising_gas_comes_first_and_then_its_figure() {
    let found = charts("T1,2024-05-01,33,40,9,50,40,10,0\nT1,2025-05-01,33,38,9,100,50,300,0\n");
    assert_eq!(
        titles(&found),
        ["Ethylene", "Duval's triangle", "The five fault gases", "Interfacial tension"]
    );
    let Plot::Zones { path, zones, .. } = &found[1].plot else { panic!("zones") };
    // Three quarters ethylene and a quarter methane lie on the right side, a quarter of the way up.
    let (x, y, label) = &path[1];
    assert!(
        (x - 87.5).abs() < 1e-9
            && (y - 21.65).abs() < 0.01
            && label == "2025-05-01"
            && zones.len() == 7
    );

    let found = charts("T1,2024-05-01,33,,9,5,4,3,0\nT1,2025-05-01,33,,900,50,9,3,0\n");
    assert_eq!(titles(&found)[..2], ["Hydrogen", "Duval's pentagon"]);
}

#[test]
fn a_failed_test_comes_before_quiet_gases_and_has_its_limits() {
    let found = charts("T1,2024-05-01,33,30,9,5,4,3,0\nT1,2025-05-01,33,20,9,5,4,3,0\n");
    assert_eq!(titles(&found), ["Interfacial tension", "The five fault gases"]);
    let Plot::Lines { series, rules, .. } = &found[0].plot else { panic!("lines") };
    assert_eq!(series[0].points, [(19844.0, 30.0), (20209.0, 20.0)]);
    assert_eq!(rules[1], Rule::Horizontal(22.0, "poor: 22".into()));
}

#[test]
fn one_sample_has_no_trend() {
    assert_eq!(titles(&charts("T1,2025-05-01,33,20,900,150,20,220,250\n")), ["Duval's triangle"]);
}
