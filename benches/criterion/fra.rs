use std::hint::black_box;

use criterion::Criterion;
use trafodiag::diagnosis::{Model, Trainable};
use trafodiag::fra::{Comparison, Condition, Fra, FraExtractor, Sweep, SweepPair};
use trafodiag::io::ReadOptions;

pub fn benches(criterion: &mut Criterion) {
    let simulate = || SweepPair::simulate(Condition::Mechanical, black_box(1), 2).unwrap();
    let (pair, model) = (simulate(), Model::<Fra>::built_in().unwrap());
    let folder = tempfile::tempdir().unwrap();
    let [table, touchstone] = ["sweep.csv", "sweep.s2p"].map(|name| folder.path().join(name));
    pair.trace().write_csv(&table).unwrap();
    let points = pair.trace().frequencies_hz().iter().zip(pair.trace().magnitudes_db());
    let rows = points.map(|(hz, db)| format!("{hz:.3}{}\n", format!("\t{db:.6e}").repeat(8)));
    std::fs::write(&touchstone, format!("# Hz S DB R 50\n{}", rows.collect::<String>())).unwrap();

    let mut group = criterion.benchmark_group("fra");
    for (name, path) in [("read CSV", &table), ("read Touchstone", &touchstone)] {
        group.bench_function(name, |b| {
            b.iter(|| Sweep::read(path, &ReadOptions::default()).unwrap())
        });
    }
    group.bench_function("smoothing, bands and indices", |b| {
        b.iter(|| Comparison::of(&pair).unwrap())
    });
    group.bench_function("default features", |b| {
        b.iter(|| Fra::default().observe(&FraExtractor::Physics, &pair).unwrap())
    });
    group.bench_function("load the built-in model", |b| {
        b.iter(|| Model::<Fra>::built_in().unwrap())
    });
    group.bench_function("diagnose", |b| b.iter(|| model.diagnose(&pair).unwrap()));
    group.bench_function("simulate", |b| b.iter(simulate));
    group.finish();
}
