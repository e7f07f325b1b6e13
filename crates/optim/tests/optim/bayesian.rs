use std::f64::consts::PI;

use trafodiag_optim::{BayesianSearch, Error, Point, Space};

use crate::reference;

/// Asserts that the median regret of 20 searches of 50 evaluations is no worse than Optuna's.
fn assert_beats_tpe(name: &str, space: &Space, regret: impl Fn(&Point) -> Result<f64, Error>) {
    let search = |seed| BayesianSearch::new(50).maximise(space, seed, |at| regret(at).map(|r| -r));
    let mut regrets: Vec<f64> = (0..20).map(|seed| -search(seed).unwrap().best().score).collect();
    regrets.sort_by(f64::total_cmp);
    let (ours, tpe) =
        (regrets[9].midpoint(regrets[10]), reference::<f64>(&format!("/tpe_regret/{name}")));
    println!("median regret on {name}: {ours:.5}, Optuna's TPE {tpe:.5}");
    assert!((0.0..=tpe).contains(&ours));
}

#[test]
fn regret_on_branin_is_no_worse_than_tpe() {
    assert_beats_tpe("branin", &Space::new().real("x", -5.0, 10.0).real("y", 0.0, 15.0), |at| {
        let (x, y) = (at.real("x")?, at.real("y")?);
        let valley = y - 5.1 / (4.0 * PI * PI) * x * x + 5.0 / PI * x - 6.0;
        Ok(valley * valley + 10.0 * (1.0 - 1.0 / (8.0 * PI)) * x.cos() + 10.0 - 0.397887)
    });
}

#[test]
fn regret_on_hartmann_is_no_worse_than_tpe() {
    let alpha: [f64; 4] = reference("/hartmann/alpha");
    let [a, p]: [[[f64; 6]; 4]; 2] = [reference("/hartmann/a"), reference("/hartmann/p")];
    let names = ["x0", "x1", "x2", "x3", "x4", "x5"];
    let space = names.iter().fold(Space::new(), |space, name| space.real(name, 0.0, 1.0));
    assert_beats_tpe("hartmann", &space, |at| {
        let x = names.iter().map(|name| at.real(name)).collect::<Result<Vec<_>, _>>()?;
        let distance = |i: usize| (0..6).map(|j| a[i][j] * (x[j] - p[i][j]).powi(2)).sum::<f64>();
        Ok(3.32237 - (0..4).map(|i| alpha[i] * (-distance(i)).exp()).sum::<f64>())
    });
}

#[test]
fn finds_the_top_of_a_mixed_space_and_repeats_itself() {
    let space = Space::new()
        .log("rate", 1e-6, 1.0)
        .integer("depth", 1, 20)
        .categorical("loss", &["gini", "entropy", "gain"]);
    let objective = |at: &Point| {
        let rate = (at.real("rate")?.log10() + 4.0).powi(2);
        let depth = f64::from(at.integer::<i32>("depth")? - 13).powi(2) / 10.0;
        Ok::<_, Error>(f64::from(at.category("loss")? == "entropy") * 2.0 - rate - depth)
    };
    let search = BayesianSearch::new(40).maximise(&space, 1, objective).unwrap();
    assert!(search.best().score > 1.85, "{:?}", search.best());
    assert_eq!(search, BayesianSearch::new(40).maximise(&space, 1, objective).unwrap());
}

#[test]
fn a_small_flat_space_is_exhausted_without_repeats() {
    let space = Space::new().integer("n", 1, 3).categorical("k", &["a", "b"]);
    let search = BayesianSearch::new(30).maximise(&space, 0, |_| Ok::<_, Error>(1.0)).unwrap();
    let tried: std::collections::BTreeSet<_> =
        search.trials().iter().map(|trial| trial.candidate.to_string()).collect();
    assert_eq!((search.trials().len(), tried.len()), (6, 6));
}

#[test]
fn no_evaluations_and_infinite_scores_are_refused() {
    let space = Space::new().real("x", 0.0, 1.0);
    assert!(BayesianSearch::new(0).maximise(&space, 0, |at| at.real("x")).is_err());
    assert!(BayesianSearch::new(5).maximise(&space, 0, |_| Ok::<_, Error>(f64::INFINITY)).is_err());
}
