//! Every classifier's training and probabilities and TreeSHAP, on simulated clusters.

use criterion::Criterion;
use ndarray::{Array2, s};
use rand::{Rng, SeedableRng};
use rand_distr::StandardNormal;
use trafodiag::models::*;

const CLASSES: usize = 4;

/// Each class lies out along a feature of its own.
fn clusters(rows: usize, features: usize) -> (Array2<f64>, Vec<usize>) {
    let mut random = rand::rngs::StdRng::seed_from_u64(1);
    let x = Array2::from_shape_fn((rows, features), |(row, feature)| {
        random.sample::<f64, _>(StandardNormal) + 4.0 * f64::from(feature == row % CLASSES)
    });
    (x, (0..rows).map(|row| row % CLASSES).collect())
}

fn classifiers() -> Vec<(&'static str, AnyParams)> {
    let mut c45 = ForestParams::random_forest(100);
    c45.tree.criterion = trafodiag::models::Criterion::GainRatio;
    let linfa_tree = linfa_trees::DecisionTree::params();
    let vote = VoteParams::new([NaiveBayesParams::default().into(), KnnParams::default().into()]);
    vec![
        ("tree", TreeParams::unlimited().into()),
        ("linfa-trees tree", ForeignParams::new::<_, linfa::Error>(linfa_tree).into()),
        ("forest", ForestParams::random_forest(100).into()),
        ("C4.5 forest", c45.into()),
        ("extra trees", ForestParams::extra_trees(100).into()),
        ("bagging", ForestParams::bagging(10).into()),
        ("AdaBoost", AdaBoostParams::default().into()),
        ("gradient boosting", GradientBoostingParams::default().into()),
        ("cubic SVM", SvmParams::cubic().into()),
        ("RBF SVM", SvmParams::rbf().into()),
        ("5-NN", KnnParams::default().into()),
        ("naive Bayes", NaiveBayesParams::default().into()),
        ("logistic", LogisticParams::default().into()),
        ("vote", vote.into()),
    ]
}

pub fn benches(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("models");
    let (x, y) = clusters(4000, 12);
    let (x, new) = (x.slice(s![..2000, ..]), x.slice(s![2000.., ..]));
    let data = Training::new(x, &y[..2000], CLASSES).unwrap();
    for (name, params) in classifiers() {
        let train = || params.train(&data, 0).unwrap();
        let model = std::cell::LazyCell::new(train);
        group.bench_function(format!("{name}, fit 2,000×12"), |b| b.iter(train));
        group.bench_function(format!("{name}, probabilities of 2,000"), |b| {
            b.iter(|| model.probabilities(new).unwrap());
        });
        if ["extra trees", "gradient boosting"].contains(&name) {
            group.bench_function(format!("{name}, TreeSHAP of one row"), |b| {
                b.iter(|| model.shap(new.slice(s![..1, ..])).unwrap());
            });
        }
    }
    let chain = ChainParams::new(
        [Step::Scale(Scaling::Standard), Step::SelectByAnova(8), Step::Pca(4)],
        KnnParams::default(),
    );
    group.bench_function("chain, five folds of 2,000×12", |b| {
        b.iter(|| cross_validate(&chain, &data, 5, 0).unwrap());
    });
    group.bench_function("chain, permutation importance", |b| {
        let model = chain.train(&data, 0).unwrap();
        b.iter(|| permutation_importance(&model, &data, Scoring::Accuracy, 5, 0).unwrap());
    });
    let (wide, _) = clusters(400, 2760);
    group.bench_function("neighbours, 100 queries on 300×2,760", |b| {
        let rows = Neighbours::new(wide.slice(s![..300, ..])).unwrap();
        b.iter(|| rows.nearest(wide.slice(s![300.., ..]), 5).unwrap());
    });
}
