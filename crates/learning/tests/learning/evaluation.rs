use std::collections::BTreeSet;

use trafodiag_diagnosis::*;
use trafodiag_learning::*;

use crate::gauge::*;

fn validate(set: &Dataset<Windows>) -> Evaluation {
    cross_validate(&Gauge::<0>::default(), &(), set, &TrainOptions::default()).unwrap()
}

#[test]
fn no_fold_can_reach_a_group_that_it_is_tested_on() {
    // The whole part of x is the group.
    let example = |index: usize| {
        Example::new(
            ["normal", "worn"][index % 2],
            vec![[(index / 10 + 1) as f64 + index as f64 * 1e-3, 1.0]],
        )
        .in_group((index / 10).to_string())
    };
    let gauge = Gauge::<0>::default();
    cross_validate(&gauge, &(), &(0..50).map(example).collect(), &TrainOptions::default()).unwrap();
    let left_out = |reached: &Vec<f64>| {
        assert_eq!(reached.len(), 2 * 40, "forty examples and a copy of each");
        (1..=5).filter(|&group| reached.iter().all(|&x| x as usize != group)).collect::<Vec<_>>()
    };
    let left_out: BTreeSet<Vec<usize>> =
        gauge.reached.lock().unwrap().iter().map(left_out).collect();
    assert_eq!(left_out, (1..=5).map(|group| vec![group]).collect());
}

#[test]
fn labels_that_mean_nothing_score_at_chance_despite_augmentation() {
    let score = validate(&set_of(&[("normal", HEALTHY), ("worn", HEALTHY)], 300, 1)).score;
    assert!((score.accuracy - 0.5).abs() < 0.08 && !score.optimistic, "{score}");
}

#[test]
fn a_score_without_groups_is_marked_as_optimistic() {
    let mut set = four_classes(2);
    set.examples.iter_mut().for_each(|example| example.group = None);
    assert!(validate(&set).to_string().contains("optimistic"));
    assert!(train::<0>(&set).card().to_string().contains("optimistic"));

    set.examples.iter_mut().for_each(|example| example.group = Some(example.label.clone()));
    let evaluation = validate(&set);
    assert!(evaluation.score.optimistic && evaluation.score.accuracy > 0.99);
    assert!(evaluation.notes[0].contains("too few groups"), "{:?}", evaluation.notes);
}

#[test]
fn a_rare_class_keeps_its_column_and_is_named() {
    let mut set = set_of(&[("normal", HEALTHY), ("worn", WORN)], 30, 3);
    set.examples.push(Example::new("cracked", vec![CRACKED]).in_group("run0"));
    let evaluation = validate(&set);
    assert_eq!(evaluation.labels(), ["cracked", "normal", "worn"]);
    assert!(evaluation.notes.iter().any(|note| note.contains("class cracked")));
    assert!(
        evaluation
            .outcomes
            .iter()
            .all(|outcome| (outcome.probabilities.iter().sum::<f64>() - 1.0).abs() < 1e-6)
    );
    assert_eq!(evaluation.outcomes[60].severity, Severity::Unknown);
}

#[test]
fn a_model_is_scored_on_classes_that_it_never_saw() {
    let model = train::<0>(&set_of(&[("normal", HEALTHY), ("worn", WORN)], 30, 4));
    let evaluation = model
        .evaluate(&set_of(&[("WORN", WORN), ("cracked", CRACKED)], 10, 5), &Progress::default())
        .unwrap();
    let json = serde_json::to_value(&evaluation).unwrap();
    assert_eq!(json["confusion"], serde_json::json!([[0, 10, 0], [0, 0, 0], [0, 0, 10]]));
    assert_eq!(
        (&json["count"], &json["accuracy"], &json["classes"]["worn"]["recall"]),
        (&20.into(), &0.5.into(), &1.0.into())
    );
    assert!(
        evaluation.unfamiliar() >= 0.5
            && evaluation.notes == ["the model was not trained on class cracked"]
    );
}

#[test]
fn the_severity_is_scored_after_limits_and_doubts() {
    let model = train::<0>(&set_of(&[("normal", HEALTHY), ("worn", WORN)], 60, 1));
    let examples = [
        Example::new("normal", vec![HEALTHY]),
        Example::new("normal", vec![FAR]),
        Example::new("worn", vec![HEALTHY]),
        Example::new("worn", vec![HEALTHY; 1001]),
        Example::new("worn", vec![WORN]),
        Example::new("worn", vec![DEAD]),
    ];
    let evaluation = model.evaluate(&examples.into_iter().collect(), &Progress::default()).unwrap();
    assert_eq!(
        (evaluation.faults_passed(), evaluation.healthy_not_passed()),
        (Some(0.25), Some(0.5))
    );
}

#[test]
fn training_stops_at_whichever_report_cancels_it() {
    use std::ops::ControlFlow::{Break, Continue};
    for stopped in ["reading", "augmenting", "validating"] {
        let progress =
            Progress::cancellable(
                move |task, _, _| if task == stopped { Break(()) } else { Continue(()) },
            );
        let options = TrainOptions { progress, ..TrainOptions::default() };
        let error =
            Model::train(&Gauge::<0>::default(), &(), &four_classes(1), &options).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Cancelled, "{stopped}");
    }
}

#[test]
fn a_set_that_is_read_on_demand_is_read_once_and_scores_like_one_in_memory() {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    let (model, held, loads) = (train::<0>(&four_classes(1)), four_classes(2), Arc::default());
    let on_demand = |example: &Example<Windows>| {
        let (windows, loads) = (example.load().unwrap(), Arc::clone(&loads));
        Example::lazy(&example.label, move || {
            AtomicUsize::fetch_add(&loads, 1, Relaxed);
            Ok(Windows::clone(&windows))
        })
    };
    let lazy: Dataset<_> = held.examples.iter().map(on_demand).collect();
    let [from_memory, from_loads] =
        [&held, &lazy].map(|set| model.evaluate(set, &Progress::default()).unwrap());
    assert_eq!(from_memory.outcomes, from_loads.outcomes);
    assert_eq!(loads.load(Relaxed), held.examples.len());
}
