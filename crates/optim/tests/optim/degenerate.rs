//! Whatever the arguments, a search or curve is finite or an error, and never panics.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use trafodiag_optim::*;

const SIZES: &[usize] = &[0, 1, 2, 4, usize::MAX];
const NUMBERS: &[f64] =
    &[0.0, 0.5, 0.5, 1.0, 1.0, 10.0, -1.0, 5e-324, f64::MAX, f64::MIN, f64::INFINITY, f64::NAN];

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn searches([low, high, score] in [select(NUMBERS), select(NUMBERS), select(NUMBERS)], [steps, initial] in [select(SIZES), select(SIZES)]) {
        let named = [Space::new().real("x", low, high), Space::new().log("x", low, high), Space::new().values("x", &[low, high])];
        for space in named.map(|space| space.integer("n", low as i32, high as i32)) {
            let objective = |at: &Point| {
                assert!(at.real("x")?.is_finite());
                Ok::<_, Error>(score * f64::from(at.integer::<i32>("n")?.signum()))
            };
            let bayesian = BayesianSearch { evaluations: steps, initial }.maximise(&space, 1, objective);
            for search in [GridSearch { steps }.maximise(&space, objective), bayesian].into_iter().flatten() {
                prop_assert!(search.best().score.is_finite());
            }
        }
    }

    #[test]
    fn colonies([a, b, fitness] in [select(NUMBERS), select(NUMBERS), select(NUMBERS)], [items, size] in [select(SIZES), select(SIZES)]) {
        let colony = AntColony { ants: 2, tours: 3, alpha: a, retention: b, ..AntColony::default() };
        if let Ok(found) = colony.select(items, size, 1, |_| Ok::<_, Error>(fitness)) {
            prop_assert!(found.subset.len() == size && found.history.iter().all(|tour| tour.mean.is_finite()));
        }
    }

    #[test]
    fn curves(cases in prop::collection::vec((select(NUMBERS), any::<bool>()), 0..5)) {
        let (scores, positive): (Vec<f64>, Vec<bool>) = cases.into_iter().unzip();
        if let Ok(roc) = Roc::new(&scores, &positive) {
            prop_assert!((0.0..=1.0).contains(&roc.auc()) && roc.corner_threshold().is_finite());
        }
    }
}

#[test]
fn a_saved_search_finds_its_best_again_and_an_empty_one_is_refused() {
    let space = Space::new().integer("n", 1, 3).categorical("side", &["left"]);
    let space: Space = serde_json::from_str(&serde_json::to_string(&space).unwrap()).unwrap();
    let search =
        GridSearch::default().maximise(&space, |at| at.integer::<u8>("n").map(f64::from)).unwrap();
    assert_eq!(
        serde_json::from_str::<Search>(&serde_json::to_string(&search).unwrap()).unwrap(),
        search
    );
    assert!(serde_json::from_str::<Search>(r#"{"trials": []}"#).is_err());
}
