use trafodiag_diagnosis::Progress;
use trafodiag_fra::Fra;
use trafodiag_learning::Simulator;

use crate::MODEL;

#[test]
fn the_built_in_model_agrees_with_a_rebuild_and_matches_the_paper_on_unseen_designs() {
    let unseen = Fra::default().simulated_set(1200, 1);
    let rebuilt = Fra::train_built_in(false).unwrap();
    let [ours, again] =
        [&*MODEL, &rebuilt].map(|model| model.evaluate(&unseen, &Progress::default()).unwrap());
    assert!(ours.score.accuracy >= 0.93, "{}", ours.score);

    // Another system's logarithms may differ in the last bit, and with them a split or two.
    let pairs = ours.outcomes.iter().zip(&again.outcomes);
    let gaps =
        pairs.map(|(a, b)| (a.probabilities[a.predicted] - b.probabilities[a.predicted]).abs());
    let mean_gap = gaps.sum::<f64>() / 1200.0;
    assert!(
        mean_gap < 0.005,
        "{mean_gap}: run `cargo run -p trafodiag-fra --example rebuild_model`"
    );
    assert_eq!(MODEL.classes(), rebuilt.classes());
    assert!(MODEL.card().simulated && MODEL.card().score.is_some());
}
