//! These need `TRAFODIAG_SHARED` to name the folder of real measurements.

use std::path::PathBuf;

use trafodiag_diagnosis::{Diagnosis, Severity};
use trafodiag_learning::{Model, TrainOptions, cross_validate};
use trafodiag_oil::{LabTable, Oil, Recipe, Test};

use crate::{assert_says, diagnose_file};

const UTILITY: &str = "data/oil/utility.csv";

fn shared(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("TRAFODIAG_SHARED").expect("set TRAFODIAG_SHARED")).join(path)
}

fn diagnoses(path: PathBuf) -> Vec<Diagnosis> {
    diagnose_file(Oil::default(), Default::default(), &path)
        .into_iter()
        .map(|row| row.result.unwrap())
        .collect()
}

#[test]
#[ignore = "needs the real measurements: set TRAFODIAG_SHARED"]
fn the_default_misses_little_bad_oil_on_units_left_out() {
    let path = shared(UTILITY);
    let set = Oil::default().read_set(&path).unwrap();
    for seed in 0..3 {
        let options = TrainOptions { seed, ..TrainOptions::default() };
        let found = cross_validate(&Oil::default(), &Recipe::default(), &set, &options).unwrap();
        let missed = 1.0 - found.confusion.class(0).recall;
        assert!(missed <= 0.27 && found.score.balanced_accuracy >= 0.76, "{missed} {found}");
    }
}

#[test]
#[ignore = "needs the real measurements: set TRAFODIAG_SHARED"]
fn the_papers_ensemble_scores_as_it_does_in_scikit_learn() {
    let path = shared(UTILITY);
    let set = Oil::default().read_set(&path).unwrap();
    let found =
        cross_validate(&Oil::default(), &Recipe::paper(), &set, &TrainOptions::default()).unwrap();
    let figures = [found.score.accuracy, found.score.balanced_accuracy, found.roc().unwrap().auc()];
    assert!(
        figures
            .iter()
            .zip([0.835, 0.703, 0.841])
            .all(|(ours, theirs)| (ours - theirs).abs() < 0.04),
        "{figures:?}"
    );
}

#[test]
#[ignore = "needs the real measurements: set TRAFODIAG_SHARED"]
fn the_built_in_model_is_the_default_recipe_fitted_on_the_utility() {
    let path = shared(UTILITY);
    let set = Oil::default().read_set(&path).unwrap();
    let fresh =
        Model::train(&Oil::default(), &Recipe::default(), &set, &TrainOptions::default()).unwrap();
    let built_in = Model::<Oil>::built_in().unwrap();
    assert_says(built_in.card().trained_on(), "CheungBOBOBO");
    let table = LabTable::read(path, &Default::default()).unwrap();
    for sample in table.samples() {
        assert!(
            (fresh.probabilities(sample).unwrap()[0] - built_in.probabilities(sample).unwrap()[0])
                .abs()
                < 1e-6
        );
    }
    assert_eq!(table.samples().filter_map(|sample| sample.value(Test::Dissipation25)).count(), 37);
}

#[test]
#[ignore = "needs the real measurements: set TRAFODIAG_SHARED"]
fn fresh_oil_does_not_hide_a_hot_spot() {
    let path = shared("samples/health_index.csv");
    let found = diagnoses(path);
    assert_eq!((found.len(), found[0].severity), (470, Severity::Act));
    assert_says(&found[0], "T3");
}

#[test]
#[ignore = "needs the real measurements: set TRAFODIAG_SHARED"]
fn faulty_units_are_flagged_and_mostly_named() {
    let path = shared("samples/dga_faults.csv");
    let text = std::fs::read_to_string(&path).unwrap();
    let codes = text.lines().skip(1).map(|line| {
        ["PD", "D1", "D2", "T1", "T2", "T3"]
            [line.rsplit(',').next().unwrap().parse::<usize>().unwrap() - 1]
    });
    let found = diagnoses(path);
    let flagged = found.iter().filter(|diagnosis| diagnosis.severity >= Severity::Watch).count();
    let named = found
        .iter()
        .zip(codes)
        .filter(|(diagnosis, code)| diagnosis.indications[0].code.as_deref() == Some(code))
        .count();
    assert!(flagged >= 144 && named >= 115, "{flagged} flagged and {named} named of 160");
}
