use trafodiag_diagnosis::{History, Measured, Pipeline, Plot, Record, Severity, Source};
use trafodiag_discharge::{Discharge, Recipe, Waveform};
use trafodiag_learning::{
    Dataset, Example, Model, NamedRecipe, Simulator, TrainOptions, Trainable, cross_validate,
};

use crate::{MODEL, evidence, simulated, train};

fn set_of(labels: &[&str], each: u64) -> Dataset<Waveform> {
    let example = |label: &str, seed| Example::new(label, simulated(label, seed));
    labels.iter().flat_map(|label| (0..each).map(move |seed| example(label, seed))).collect()
}

#[test]
fn simulated_sources_are_told_apart_on_other_units_but_not_perfectly() {
    let set = Discharge::default().simulated_set(160, 2);
    let evaluation = MODEL.evaluate(&set, &Default::default()).unwrap();
    assert!((0.8..1.0).contains(&evaluation.score.accuracy), "{evaluation}");
}

#[test]
fn a_diagnosis_shows_both_steps_and_its_drivers() {
    for (label, severity, answer) in [
        ("surface", Severity::Act, "discharge"),
        ("core", Severity::Watch, "no discharge"),
        ("none", Severity::Good, "no discharge"),
    ] {
        let diagnosis = MODEL.diagnose(&simulated(label, 1)).unwrap();
        assert_eq!(
            (diagnosis.label.as_str(), diagnosis.severity),
            (label, severity),
            "{diagnosis}"
        );
        let (first, second) = (evidence(&diagnosis, "step 1"), evidence(&diagnosis, "step 2"));
        assert_eq!((first.note.as_str(), second.note.as_str()), (answer, label));
        let side =
            if answer == "discharge" { first.value.unwrap() } else { 1.0 - first.value.unwrap() };
        assert!((side * second.value.unwrap() - diagnosis.probability).abs() < 1e-5);
        assert!(evidence(&diagnosis, "driven by").note.contains(label));
    }
}

#[test]
fn every_recipe_gives_the_same_probabilities_after_saving() {
    let (set, record) =
        (set_of(&["none", "core", "surface", "needle-plate"], 8), simulated("surface", 50));
    let folder = tempfile::tempdir().unwrap();
    for recipe in Recipe::all() {
        let name = recipe.name();
        let (model, path) = (train(recipe, &set), folder.path().join(name));
        model.save(&path).unwrap();
        let probabilities =
            Model::<Discharge>::load(&path).unwrap().probabilities(&record).unwrap();
        assert_eq!(probabilities, model.probabilities(&record).unwrap());
        assert!((probabilities.iter().sum::<f64>() - 1.0).abs() < 1e-5, "{name}");
        assert_eq!(model.diagnose(&record).unwrap().label, "surface", "{name}");
    }
}

#[test]
fn a_set_of_discharges_alone_skips_the_first_step() {
    let model = train(Recipe::named("paper").unwrap(), &set_of(&["surface", "needle-needle"], 8));
    let diagnosis = model.diagnose(&simulated("surface", 50)).unwrap();
    assert!(evidence(&diagnosis, "step 1").note.starts_with("skipped"));
    assert_eq!(diagnosis.label, "surface");
}

#[test]
fn a_class_that_a_fold_lacks_keeps_its_column() {
    let mut set = set_of(&["none", "surface"], 6);
    set.examples.push(Example::new("fans", simulated("fans", 1)));
    for recipe in Recipe::all() {
        let evaluation =
            cross_validate(&Discharge::default(), &recipe, &set, &TrainOptions::default()).unwrap();
        for outcome in &evaluation.outcomes {
            assert_eq!(outcome.probabilities.len(), 3);
            assert!((outcome.probabilities.iter().sum::<f64>() - 1.0).abs() < 1e-5);
        }
    }
}

#[test]
fn both_steps_are_evaluated_and_can_be_tuned() {
    let (set, options) = (
        set_of(&["none", "core", "surface"], 15),
        TrainOptions { tune: true, ..TrainOptions::default() },
    );
    for name in ["paper", "paper-tree", "paper-knn"] {
        let evaluation =
            cross_validate(&Discharge::default(), &Recipe::named(name).unwrap(), &set, &options)
                .unwrap();
        let first = evaluation.first_step.unwrap();
        assert_eq!(first.labels(), ["discharge", "no discharge"]);
        assert_eq!((first.confusion.class(0).support, first.confusion.class(1).support), (15, 30));
        assert!(
            first.score.accuracy >= evaluation.score.accuracy && evaluation.score.accuracy > 0.8
        );
    }
}

#[test]
fn mechanical_sources_are_watched_however_they_are_spelt() {
    for label in ["core", "oil flow", "oil_flow", "fan", "pumps"] {
        assert_eq!(Discharge::severity(label), Severity::Watch);
    }
    assert_eq!(Discharge::severity("corona"), Severity::Act);
}

#[test]
fn the_model_file_does_not_depend_on_the_threads() {
    let (set, folder) = (set_of(&["none", "core", "surface"], 5), tempfile::tempdir().unwrap());
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let path = folder.path().join(threads.to_string());
        pool.install(|| train(Recipe::default(), &set)).save(&path).unwrap();
        std::fs::read(path).unwrap()
    });
    assert!(one == three);
}

#[test]
fn the_chart_shows_where_the_energy_is() {
    let record = Record::new(Source::file("core"), Ok(simulated("core", 1)));
    let charts =
        Discharge::default().charts(&History::alone(Measured::of(&record).unwrap())).unwrap();
    let Plot::Bars { categories, series } = &charts[charts.len() - 1].plot else {
        panic!("{charts:?}")
    };
    let highest = trafodiag_models::argmax(series[0].1.iter().copied());
    assert!(
        ["15.63–31.25", "31.25–62.5"].contains(&categories[highest].as_str()),
        "{categories:?}"
    );
}
