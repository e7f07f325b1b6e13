use trafodiag_diagnosis::Severity::{Act, Good, Unknown, Watch};
use trafodiag_learning::*;

use crate::gauge::*;

#[test]
fn each_class_has_its_severity_and_its_drivers() {
    let model = train::<0>(&four_classes(1));
    for (point, label, severity) in
        [(HEALTHY, "Normal", Good), (WORN, "worn", Act), (NOISY, "noisy", Watch)]
    {
        let diagnosis = model.diagnose(&vec![point]).unwrap();
        assert_eq!(
            (diagnosis.label.as_str(), diagnosis.severity, diagnosis.familiar),
            (label, severity, true)
        );
        assert_eq!(diagnosis.action, format!("deal with {label}"));
    }
    let two = train::<0>(&set_of(&[("normal", HEALTHY), ("cracked", CRACKED)], 60, 1));
    assert_eq!(two.diagnose(&vec![CRACKED]).unwrap().evidence[0].name, "driven by y");
}

#[test]
fn unfamiliar_input_is_never_good_and_lowers_nothing() {
    let model = train::<0>(&four_classes(2));
    let (far_healthy, far_worn) =
        (model.diagnose(&vec![FAR]).unwrap(), model.diagnose(&vec![[500.0, 10.0]]).unwrap());
    assert_eq!(
        (far_healthy.label.as_str(), far_healthy.familiar, far_healthy.severity),
        ("Normal", false, Unknown)
    );
    assert_eq!(
        (far_worn.label.as_str(), far_worn.familiar, far_worn.severity),
        ("worn", false, Act)
    );
}

#[test]
fn a_dead_sensor_is_unknown_and_the_batch_goes_on() {
    let batch = [vec![DEAD], vec![HEALTHY], vec![HEALTHY, DEAD], vec![WORN, DEAD, DEAD]];
    let diagnoses = train::<0>(&four_classes(3)).diagnose_all(&batch).unwrap();
    assert_eq!(
        diagnoses.iter().flatten().map(|diagnosis| diagnosis.severity).collect::<Vec<_>>(),
        [Unknown, Good, Unknown, Act]
    );
}

#[test]
fn a_fault_that_is_a_toss_up_is_only_watched() {
    // The same points under both labels: no classifier can be sure.
    let both = cloud(HEALTHY, 40, 4)
        .into_iter()
        .flat_map(|point| ["normal", "worn"].map(|label| Example::new(label, vec![point; 30])));
    let model = train::<0>(&both.collect());
    let severities: Vec<_> = cloud(HEALTHY, 100, 5)
        .into_iter()
        .map(|point| model.diagnose(&vec![point]).unwrap().severity)
        .collect();
    assert!(severities.contains(&Watch) && !severities.contains(&Act));
}

#[test]
fn one_bad_window_decides_only_where_the_worst_wins() {
    let with_faults = |faults| [vec![HEALTHY; 20 - faults], vec![WORN; faults]].concat();
    let (persistent, worst) = (train::<0>(&four_classes(6)), train::<1>(&four_classes(6)));
    assert_eq!(
        [0, 1, 2].map(|faults| persistent.diagnose(&with_faults(faults)).unwrap().severity),
        [Good, Good, Act]
    );
    assert_eq!(
        [0, 1].map(|faults| worst.diagnose(&with_faults(faults)).unwrap().severity),
        [Good, Act]
    );
}

#[test]
fn a_long_healthy_record_is_not_unfamiliar_by_chance() {
    let model = train::<1>(&set_of(&[("normal", HEALTHY), ("worn", WORN)], 400, 7));
    let familiar = (0..40)
        .filter(|&seed| model.diagnose(&cloud(HEALTHY, 100, 1000 + seed)).unwrap().familiar)
        .count();
    assert!(familiar >= 30, "{familiar} of 40");
    assert!(!model.diagnose(&[cloud(HEALTHY, 100, 8), vec![FAR]].concat()).unwrap().familiar);
}

#[test]
fn listed_labels_are_good_and_must_exist() {
    let set = set_of(&[("Noload", HEALTHY), ("worn", WORN)], 30, 9);
    let train = |normal: &str| {
        Model::train(
            &Gauge::<0>::default(),
            &(),
            &set,
            &TrainOptions { normal: vec![normal.into()], ..Default::default() },
        )
    };
    assert_eq!(train("noload").unwrap().diagnose(&vec![HEALTHY]).unwrap().severity, Good);
    assert!(train("idle").unwrap_err().to_string().contains("Noload, worn"));
}
