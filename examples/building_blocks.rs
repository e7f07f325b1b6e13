//! The building blocks alone, on no transformer at all: which vowel is being whispered?
//!
//!     cargo run --release --example building_blocks

use trafodiag::dsp::{Stft, Window, augment, noise};
use trafodiag::features::acoustic::BandLevels;
use trafodiag::features::logarithmic_edges;
use trafodiag::models::{
    AnyParams, Classifier, Confusion, ForeignParams, ForestParams, Learner, Scaling, SvmParams,
    Training, VoteParams, out_of_fold_probabilities, stratified_folds,
};
use trafodiag::ndarray::{Array2, ArrayView1};
use trafodiag::optim::{BayesianSearch, Point, Space};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const RATE_HZ: f64 = 8000.0;
/// The two lowest resonances of the mouth for "ah", "aw", "oo" and "ee", Hz.
const VOWELS: [[f64; 2]; 4] = [[730.0, 1090.0], [570.0, 840.0], [300.0, 870.0], [270.0, 2290.0]];

/// Band levels of whispered vowels, from mouths of many sizes in a noisy room, and their classes.
fn whispers(seeds: std::ops::Range<u64>) -> Result<(Array2<f64>, Vec<usize>)> {
    let stft = Stft::new(256, 128, Window::Hann)?;
    let bands = BandLevels::new(stft, RATE_HZ, logarithmic_edges(200.0, 3500.0, 12))?;
    let (mut x, mut y) = (Array2::zeros((0, bands.count())), Vec::new());
    for seed in seeds {
        let (vowel, size) = (seed as usize % VOWELS.len(), 0.85 + (seed % 31) as f64 / 100.0);
        let resonance = |hz: f64, peak: f64| 1.0 / (1.0 + ((hz * size - peak) / 120.0).powi(2));
        let mouth = |hz| VOWELS[vowel].iter().map(|&peak| resonance(hz, peak)).sum();
        let mut samples = noise::coloured(2000, RATE_HZ, mouth, seed);
        augment::add_noise(&mut samples, &noise::white(2000, !seed), -6.0)?;
        x.push_row(ArrayView1::from(&bands.average(&samples)?))?;
        y.push(vowel);
    }
    Ok((x, y))
}

/// Two of our classifiers and a tree from linfa, which vote with their probabilities.
fn vote(at: &Point) -> Result<VoteParams> {
    let svm = AnyParams::from(SvmParams { c: at.real("c")?, ..SvmParams::rbf() });
    let tree = linfa_trees::DecisionTree::params().max_depth(Some(at.integer("depth")?));
    Ok(VoteParams::new([
        svm.scaled(Scaling::Standard),
        ForestParams::extra_trees(30).into(),
        ForeignParams::new::<_, linfa::Error>(tree).into(),
    ]))
}

fn main() -> Result<()> {
    let (x, y) = whispers(0..160)?;
    let data = Training::new(x.view(), &y, VOWELS.len())?;
    let folds = stratified_folds(&y, 4, 1)?;

    // The search knows no model: it maximises the probability that unseen rows give their class.
    let space = Space::new().log("c", 0.1, 100.0).integer("depth", 2, 8);
    let search = BayesianSearch::new(10).maximise(&space, 1, |at| -> Result<f64> {
        let probabilities = out_of_fold_probabilities(&vote(at)?, &data, &folds, 1)?;
        Ok(y.iter().enumerate().map(|(row, &class)| probabilities[[row, class]]).sum())
    })?;
    let best = &search.best().candidate;
    println!("best of {} tries: {best}", search.trials().len());

    let model = vote(best)?.train(&data, 1)?;
    let (x, y) = whispers(1000..1200)?;
    let confusion = Confusion::new(&y, &model.classify(x.view())?, VOWELS.len())?;
    println!("accuracy on new simulated whispers: {:.3}", confusion.accuracy());
    println!("ah, aw, oo, ee; whispered by row, heard by column:\n{}", confusion.counts());
    Ok(())
}
