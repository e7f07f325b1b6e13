use std::hint::black_box;
use std::ops::ControlFlow;

use criterion::Criterion;
use trafodiag::diagnosis::{Diagnoser, Model, Simulator, TrainOptions};
use trafodiag::gas::{Analysis, Equipment, Gases, date, judge_history};
use trafodiag::models::Training;
use trafodiag::models::analysis::{Projection, correlations};
use trafodiag::ndarray::Array2;
use trafodiag::oil::{LabTable, Oil, Recipe, TensionModel, simulate_fleet};

const ROWS: usize = 10_000;

pub fn benches(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("oil");
    let (oil, samples) = (Oil::default(), simulate_fleet(ROWS, 1));

    group.bench_function("read 10,000 rows", |bencher| {
        let folder = tempfile::tempdir().unwrap();
        let path = oil.write_set(folder.path(), ROWS, 1, &Default::default()).unwrap();
        bencher.iter(|| LabTable::read(&path, &oil.input).unwrap());
    });
    group.bench_function("load the built-in model", |bencher| {
        bencher.iter(|| Model::<Oil>::built_in().unwrap())
    });
    group.bench_function("diagnose 10,000 rows", |bencher| {
        let model = Model::<Oil>::built_in().unwrap();
        bencher.iter(|| model.diagnose_all(&samples).unwrap());
    });
    group.bench_function("read 10,000 rows and judge each by its history", |bencher| {
        let folder = tempfile::tempdir().unwrap();
        let paths = [oil.write_set(folder.path(), ROWS, 1, &Default::default()).unwrap()];
        let diagnoser = Diagnoser::new(oil.clone(), Default::default()).unwrap();
        let take = |row| {
            black_box(row);
            ControlFlow::<()>::Continue(())
        };
        bencher.iter(|| diagnoser.diagnose_files(&paths, take).unwrap());
    });
    group.bench_function("judge 10,000 days of one gas monitor", |bencher| {
        let days = std::iter::successors(Some(date(1995, 1, 1)), |day| day.tomorrow().ok());
        let analysis = |(day, n)| {
            let level = 1.0 + n as f64 / 500.0 + 0.1 * (n as f64).sin();
            Analysis::new(day, Gases::of([20.0, 10.0, 8.0, 5.0, 0.1].map(|ppm| ppm * level)))
        };
        let history: Vec<_> = days.zip(0..ROWS).map(analysis).collect();
        bencher.iter(|| judge_history(&Equipment::default().limits(), &history));
    });
    group.bench_function("fit the default on 10,000 rows", |bencher| {
        bencher.iter(|| TensionModel::fit(&samples).unwrap())
    });
    for (name, tune) in [("fit the paper's vote on 730 rows", false), ("tune it", true)] {
        let (set, options) = (
            oil.simulated_set(730, 1),
            TrainOptions { tune, validate: false, ..Default::default() },
        );
        group.bench_function(name, |bencher| {
            bencher.iter(|| Model::train(&oil, &Recipe::paper(), &set, &options).unwrap())
        });
    }
    group.finish();

    let mut group = criterion.benchmark_group("analysis of 10,000 x 30");
    let x = Array2::from_shape_fn((ROWS, 30), |(row, column)| ((row * (column + 1)) as f64).sin());
    let labels: Vec<usize> = (0..ROWS).map(|row| row % 4).collect();
    let data = Training::new(x.view(), &labels, 4).unwrap();
    group
        .bench_function("correlations", |bencher| bencher.iter(|| correlations(x.view()).unwrap()));
    group.bench_function("PCA", |bencher| bencher.iter(|| Projection::pca(x.view(), 3).unwrap()));
    group.bench_function("LDA", |bencher| bencher.iter(|| Projection::lda(&data, 3).unwrap()));
    group.finish();
}
