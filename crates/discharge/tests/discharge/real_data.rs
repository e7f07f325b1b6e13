//! The figures in `docs/discharge.md`. Run with `--nocapture` to see them.

use std::path::PathBuf;

use trafodiag_diagnosis::Severity;
use trafodiag_discharge::{Discharge, MainsPattern, Recipe, Waveform, bursts};
use trafodiag_learning::{
    Dataset, Evaluation, Example, Model, NamedRecipe, TrainOptions, cross_validate,
};

use crate::{changed, evidence, train};

/// The rate is for `pd-defects`, whose files state none.
fn real_set(name: &str) -> Dataset<Waveform> {
    let folder =
        PathBuf::from(std::env::var_os("TRAFODIAG_SHARED").expect("TRAFODIAG_SHARED is set"))
            .join("data")
            .join(name);
    let mut discharge = Discharge::default();
    discharge.input.rate_hz = (name == "pd-defects").then_some(1e6);
    subset(&discharge.read_set(&folder).unwrap(), |_| true)
}

/// Holds the chosen records in memory.
fn subset(set: &Dataset<Waveform>, keep: impl Fn(&Example<Waveform>) -> bool) -> Dataset<Waveform> {
    let copy = |example: &Example<Waveform>| {
        Example::new(&example.label, (*example.load().unwrap()).clone())
            .in_group(example.group.as_ref().unwrap())
    };
    set.examples.iter().filter(|example| keep(example)).map(copy).collect()
}

/// For each group, a model of the `learnt` records of all other groups, and that group's records.
fn leaving_groups_out(
    set: &Dataset<Waveform>,
    recipe: Recipe,
    learnt: impl Fn(&str) -> bool,
) -> Vec<(Model<Discharge>, Dataset<Waveform>)> {
    let mut groups: Vec<_> = set.examples.iter().map(|example| &example.group).collect();
    groups.sort();
    groups.dedup();
    let split = |group: &Option<String>| {
        let others = subset(set, |example| example.group != *group && learnt(&example.label));
        (train(recipe.clone(), &others), subset(set, |example| example.group == *group))
    };
    groups.into_iter().map(split).collect()
}

/// The share of the left-out records with a `tested` label of which `holds` is true.
fn share(
    folds: &[(Model<Discharge>, Dataset<Waveform>)],
    tested: impl Fn(&str) -> bool,
    holds: impl Fn(&Model<Discharge>, &Waveform, &str) -> bool,
) -> f64 {
    let records = folds
        .iter()
        .flat_map(|(model, set)| set.examples.iter().map(move |example| (model, example)));
    let results: Vec<bool> = records
        .filter(|(_, example)| tested(&example.label))
        .map(|(model, example)| holds(model, &example.load().unwrap(), &example.label))
        .collect();
    results.iter().filter(|&&result| result).count() as f64 / results.len() as f64
}

fn is_good(model: &Model<Discharge>, record: &Waveform, _label: &str) -> bool {
    model.diagnose(record).unwrap().severity == Severity::Good
}

#[test]
#[ignore = "needs the real measurements: set TRAFODIAG_SHARED"]
fn the_recipes_reach_their_accuracy_with_groups_kept_together() {
    // The paper's figures are those of scikit-learn's cubic SVM on the same features.
    for (name, default, paper) in [("pd-96k", 0.98, 0.906), ("pd-defects", 0.96, 0.889)] {
        let set = real_set(name);
        let evaluate = |recipe: Recipe| {
            let recipe_name = recipe.name();
            let evaluation =
                cross_validate(&Discharge::default(), &recipe, &set, &TrainOptions::default());
            let evaluation = evaluation.unwrap();
            let first = evaluation.first_step.as_ref().map(|step| step.score.accuracy);
            println!("{name}, {recipe_name}: {evaluation}; step 1 {first:.3?}");
            evaluation
        };
        let results: Vec<Evaluation> = Recipe::all().into_iter().map(evaluate).collect();
        assert!(results[0].score.accuracy >= default);
        assert!(results[1].score.accuracy >= paper - 0.04);
    }
}

#[test]
#[ignore = "needs the real measurements: set TRAFODIAG_SHARED"]
fn the_default_holds_when_records_are_moved_scaled_or_resampled() {
    for name in ["pd-96k", "pd-defects"] {
        let set = real_set(name);
        let folds = leaving_groups_out(&set, Recipe::default(), |_| true);
        let moved = |record: &Waveform| {
            changed(record, |x| {
                x.rotate_right(4321);
                x.iter_mut().for_each(|x| *x = 0.01 - 30.0 * *x);
            })
        };
        let faster = |record: &Waveform| record.resampled(2.0 * record.rate_hz()).unwrap();
        for (what, change) in
            [("moved", &moved as &dyn Fn(&Waveform) -> Waveform), ("resampled", &faster)]
        {
            let accuracy = share(
                &folds,
                |_| true,
                |model, record, label| model.diagnose(&change(record)).unwrap().label == label,
            );
            println!("{name}, {what}: {accuracy:.3}");
            assert!(accuracy >= 0.96);
        }
    }
}

#[test]
#[ignore = "needs the real measurements: set TRAFODIAG_SHARED"]
fn a_source_that_was_never_learnt_is_not_good_and_quiet_records_are() {
    let set = real_set("pd-96k");
    type Labels = fn(&str) -> bool;
    let trials: [(&str, Labels); 2] =
        [("without corona", |label| label != "corona"), ("on none alone", |label| label == "none")];
    for recipe in [Recipe::default(), Recipe::paper()] {
        let name = recipe.name();
        for (trial, learnt) in trials {
            let folds = leaving_groups_out(&set, recipe.clone(), learnt);
            let flagged = 1.0 - share(&folds, |label| !learnt(label), is_good);
            let passed = share(&folds, |label| label == "none", is_good);
            println!(
                "{name}, trained {trial}: {flagged:.3} of unseen sources not good, {passed:.3} of none good"
            );
            assert!(flagged >= 0.9 && passed >= 0.85);
        }
    }
}

#[test]
#[ignore = "needs the real measurements: set TRAFODIAG_SHARED"]
fn one_real_burst_in_a_long_quiet_record_is_found() {
    let set = real_set("pd-96k");
    let folds = leaving_groups_out(&set, Recipe::default(), |_| true);
    let quiet = |model: &Model<Discharge>| {
        let left_out = &folds.iter().find(|fold| std::ptr::eq(&fold.0, model)).unwrap().1;
        let records = left_out.examples.iter().filter(|example| example.label == "none");
        let passes = |record: &std::sync::Arc<Waveform>| is_good(model, record, "");
        let record = records.map(|example| example.load().unwrap()).find(passes).unwrap();
        // Forwards and backwards in turn, so that the joins make no clicks.
        changed(&record, |x| {
            *x = x.iter().chain(x.iter().rev()).cycle().take(10 * x.len()).copied().collect()
        })
    };
    assert!(folds.iter().all(|(model, _)| is_good(model, &quiet(model), "")));
    let finds = |model: &Model<Discharge>, record: &Waveform, _: &str| {
        let samples = record.samples();
        let peak = trafodiag_models::argmax(samples.iter().map(|x| x.abs().into()));
        let burst = &samples[peak.saturating_sub(100)..samples.len().min(peak + 300)];
        let mixed = changed(&quiet(model), |x| {
            x[144_000..].iter_mut().zip(burst).for_each(|(x, burst)| *x += burst)
        });
        let diagnosis = model.diagnose(&mixed).unwrap();
        diagnosis.severity != Severity::Good
            && (evidence(&diagnosis, "time of the strongest").value.unwrap() - 1.502).abs() < 0.003
    };
    let found = share(&folds, |label| label != "none", finds);
    println!("one burst of 4 ms in 2.1 s: {found:.3} found and timed");
    assert!(found >= 0.9);
}

#[test]
#[ignore = "needs the real measurements: set TRAFODIAG_SHARED"]
fn real_discharges_repeat_with_the_mains_and_quiet_records_do_not() {
    let set = real_set("pd-96k");
    for (label, least) in [("corona", 24), ("floating", 24), ("surface", 6), ("none", 0)] {
        let pattern = |example: &Example<Waveform>| {
            let found = bursts(&example.load().unwrap()).unwrap();
            MainsPattern::of(&found.iter().map(|burst| burst.seconds).collect::<Vec<_>>())
        };
        let all: Vec<_> =
            set.examples.iter().filter(|one| one.label == label).map(pattern).collect();
        let at = |hz| all.iter().filter(|one| one.repeats() && one.nominal_hz == hz).count();
        println!("{label}: {} of {} repeat with 60 Hz", at(60.0), all.len());
        assert!(at(50.0) == 0 && at(60.0) >= least && (least > 0 || at(60.0) == 0));
    }
}
