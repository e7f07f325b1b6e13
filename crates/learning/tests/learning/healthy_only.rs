use trafodiag_diagnosis::*;
use trafodiag_learning::*;

use crate::gauge::*;

fn healthy_model(set: &Dataset<Windows>, false_alarm_rate: f64) -> Result<Model<Gauge>> {
    Model::train(
        &Gauge::default(),
        &(),
        set,
        &TrainOptions { false_alarm_rate: Some(false_alarm_rate), ..Default::default() },
    )
}

fn alarm_share(model: &Model<Gauge>, points: Windows) -> f64 {
    let diagnoses = model
        .diagnose_all(&points.into_iter().map(|point| vec![point]).collect::<Vec<_>>())
        .unwrap();
    diagnoses.iter().flatten().filter(|diagnosis| diagnosis.label == ANOMALY).count() as f64
        / diagnoses.len() as f64
}

#[test]
fn the_false_alarm_rate_is_the_stated_one() {
    let one_recording: Dataset<_> =
        [Example::new("normal", cloud(HEALTHY, 600, 1))].into_iter().collect();
    for set in [set_of(&[("normal", HEALTHY)], 600, 1), one_recording] {
        for rate in [0.02, 0.2] {
            let model = healthy_model(&set, rate).unwrap();
            let measured = alarm_share(&model, cloud(HEALTHY, 4000, 2));
            assert!((0.4 * rate..1.4 * rate).contains(&measured), "{measured} for {rate}");
            assert_eq!(alarm_share(&model, cloud(WORN, 100, 3)), 1.0);
        }
    }
}

#[test]
fn the_threshold_allows_for_differences_between_groups() {
    // Each run has an offset of its own, ten times the scatter inside it.
    let run = |seed| {
        let [dx, dy] = cloud([0.0; 2], 1, seed)[0];
        cloud([100.0 + 10.0 * dx, 100.0 + 10.0 * dy], 20, seed + 500)
    };
    let examples = (0..20).flat_map(|seed| {
        run(seed)
            .into_iter()
            .map(move |point| Example::new("normal", vec![point]).in_group(seed.to_string()))
    });
    let measured = alarm_share(
        &healthy_model(&examples.collect(), 0.1).unwrap(),
        (100..200).flat_map(run).collect(),
    );
    assert!(measured < 0.25, "{measured}");
}

#[test]
fn an_anomaly_is_watched_and_silence_is_unknown() {
    let model = healthy_model(&set_of(&[("normal", HEALTHY)], 60, 4), 0.05).unwrap();
    let severities =
        [HEALTHY, WORN, DEAD].map(|point| model.diagnose(&vec![point]).unwrap().severity);
    assert_eq!(severities, [Severity::Good, Severity::Watch, Severity::Unknown]);

    let evaluation = model
        .evaluate(
            &set_of(&[("healthy", HEALTHY), ("worn", WORN), ("cracked", CRACKED)], 30, 5),
            &Progress::default(),
        )
        .unwrap();
    assert_eq!(evaluation.labels(), [ANOMALY, "normal"]);
    assert_eq!((evaluation.confusion.counts()[[0, 0]], evaluation.roc().unwrap().auc()), (60, 1.0));
}

#[test]
fn too_little_to_train_on_is_refused_with_the_cause() {
    let refusal = |set| healthy_model(&set, 0.05).unwrap_err().to_string();
    assert!(refusal(set_of(&[("normal", HEALTHY)], 2, 6)).contains("at least 5"));
    assert!(refusal(set_of(&[("worn", WORN)], 20, 6)).contains("only the class worn"));
    assert!(
        refusal([Example::new("normal", vec![DEAD; 9])].into_iter().collect())
            .contains("dead sensor")
    );
    assert!(refusal(set_of(&[], 0, 6)).contains("no examples"));
}
