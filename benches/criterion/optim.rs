//! The searches' own work, around closures that cost next to nothing.

use criterion::Criterion;
use trafodiag::optim::{AntColony, BayesianSearch, GridSearch, Point, Result, Roc, Space};

fn bowl(at: &Point) -> Result<f64> {
    Ok(-(at.real("x")? - 0.3).powi(2) - at.real("rate")?.ln().powi(2)
        + at.integer::<f64>("depth")?)
}

pub fn benches(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("optim");
    let space = Space::new().real("x", 0.0, 1.0).log("rate", 0.01, 10.0).integer("depth", 1, 20);
    group.bench_function("Bayesian search, 50 evaluations", |bench| {
        bench.iter(|| BayesianSearch::new(50).maximise(&space, 1, bowl).unwrap())
    });
    group.bench_function("grid search, 8,000 points", |bench| {
        bench.iter(|| GridSearch { steps: 20 }.maximise(&space, bowl).unwrap())
    });
    group.bench_function("ant colony, 3 of 2,760", |bench| {
        let fitness = |subset: &[usize]| Result::Ok(subset[0] as f64 / 2760.0);
        bench.iter(|| AntColony::default().select(2760, 3, 1, fitness).unwrap())
    });
    let scores: Vec<f64> = (0..100_000).map(|case| f64::from(case).sin()).collect();
    let positive: Vec<bool> = (0..scores.len()).map(|case| case % 3 == 0).collect();
    group.bench_function("ROC and AUC, 100,000 scores", |bench| {
        bench.iter(|| Roc::new(&scores, &positive).unwrap().auc())
    });
}
