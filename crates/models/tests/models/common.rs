use ndarray::{Array2, ArrayView2};
use rand::{Rng, SeedableRng};
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus;
use trafodiag_models::*;

pub fn random(seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed)
}

pub fn noise(rows: usize, features: usize, seed: u64) -> Array2<f64> {
    let mut random = random(seed);
    Array2::from_shape_simple_fn((rows, features), || random.sample(StandardNormal))
}

/// Classes take turns, and each lies `distance` out along its own feature.
pub fn blobs(
    rows: usize,
    features: usize,
    classes: usize,
    distance: f64,
    seed: u64,
) -> (Array2<f64>, Vec<usize>) {
    let mut x = noise(rows, features, seed);
    let y: Vec<usize> = (0..rows).map(|row| row % classes).collect();
    y.iter().enumerate().for_each(|(row, &class)| x[[row, class]] += distance);
    (x, y)
}

#[track_caller]
pub fn train<L: Learner>(learner: &L, x: &Array2<f64>, y: &[usize], classes: usize) -> L::Model {
    learner.train(&Training::new(x.view(), y, classes).unwrap(), 1).unwrap()
}

pub fn accuracy(model: &impl Classifier, x: &Array2<f64>, y: &[usize]) -> f64 {
    Confusion::new(y, &model.classify(x.view()).unwrap(), model.class_count()).unwrap().accuracy()
}

#[track_caller]
pub fn assert_close(name: &str, found: ArrayView2<f64>, expected: ArrayView2<f64>, tolerance: f64) {
    assert_eq!(found.dim(), expected.dim(), "{name}");
    let close = found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(close, "{name} differs by\n{:.5}", &found - &expected);
}

#[track_caller]
pub fn assert_refused<T: std::fmt::Debug>(result: Result<T>, words: &[&str]) {
    let message = result.unwrap_err().to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message}");
}

pub fn bytes(model: &AnyModel) -> Vec<u8> {
    rmp_serde::to_vec_named(model).unwrap()
}

pub fn tree_learners() -> Vec<AnyParams> {
    let mut c45 = ForestParams::random_forest(12);
    c45.tree.criterion = Criterion::GainRatio;
    let two_deep = TreeParams { max_depth: Some(2), ..TreeParams::unlimited() };
    vec![
        TreeParams::default().into(),
        ForestParams { trees: 12, ..ForestParams::default() }.into(),
        c45.into(),
        ForestParams::extra_trees(12).into(),
        ForestParams::bagging(6).into(),
        AdaBoostParams { rounds: 12, tree: two_deep, ..AdaBoostParams::default() }.into(),
        GradientBoostingParams {
            rounds: 15,
            learning_rate: 0.3,
            ..GradientBoostingParams::default()
        }
        .into(),
    ]
}

/// One of every kind that can be saved.
pub fn learners() -> Vec<AnyParams> {
    let block = VoteParams::new([NaiveBayesParams::default().into(), KnnParams::new(1).into()]);
    let mut all = tree_learners();
    all.extend([
        SvmParams::cubic().into(),
        SvmParams::rbf().into(),
        AnyParams::from(SvmParams { kernel: Kernel::Linear, ..SvmParams::rbf() })
            .scaled(Scaling::Standard),
        KnnParams::new(3).into(),
        AnyParams::from(KnnParams { k: 3, distance: Distance::Manhattan }).scaled(Scaling::MinMax),
        KnnParams { k: 3, distance: Distance::Minkowski(3.0) }.into(),
        NaiveBayesParams::default().into(),
        LogisticParams::default().into(),
        ChainParams::new(
            [Step::Scale(Scaling::MinMax), Step::Resample(analysis::Resampling::Up)],
            ForestParams::extra_trees(12),
        )
        .into(),
        VoteParams::weighted([(block.into(), 2.0), (ForestParams::extra_trees(5).into(), 1.0)])
            .into(),
    ]);
    all
}
