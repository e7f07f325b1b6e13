//! Faults that users of other libraries ran into, tried on whole pipelines. The crates below test
//! the same for their own parts.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use trafodiag::diagnosis::{Model, Simulator, TrainOptions, cross_validate};
use trafodiag::dsp::Waveform;

use crate::mutation::Random;
use crate::{for_each_kind, quick_recipes, small_model};

fn one_thread_and_two_give_the_same_model_file<P: Simulator>() {
    for (name, recipe) in quick_recipes::<P>() {
        let [one, two] = [1, 2].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| small_model::<P>(&recipe).to_bytes().unwrap())
        });
        assert!(one == two, "the recipe {name} depends on the threads");
    }
}
for_each_kind!(one_thread_and_two_give_the_same_model_file);

/// Any copy of an example on both sides of a split, or anything fitted before it, would score higher.
fn shuffled_labels_score_at_chance<P: Simulator>() {
    const COUNT: usize = 72;
    let pipeline = P::default();
    let mut set = pipeline.simulated_set(COUNT, 3);
    let mut labels: Vec<_> = P::CLASSES[..2].iter().cycle().take(set.examples.len()).collect();
    labels.shuffle(&mut Random::seed_from_u64(4));
    for (example, label) in set.examples.iter_mut().zip(labels) {
        (example.label, example.group) = (label.to_string(), None);
    }
    let options = TrainOptions { folds: 3, ..TrainOptions::default() };
    for (name, recipe) in quick_recipes::<P>() {
        let evaluation = cross_validate(&pipeline, &recipe, &set, &options).unwrap();
        // Three standard deviations of a coin's score.
        let highest = 0.5 + 1.5 / (COUNT as f64).sqrt();
        assert!(
            evaluation.confusion.accuracy() < highest,
            "{name}: {}",
            evaluation.confusion.accuracy()
        );
    }
}
for_each_kind!(shuffled_labels_score_at_chance);

fn a_class_of_one_keeps_its_place_and_is_named<P: Simulator>() {
    let (pipeline, rare) = (P::default(), P::CLASSES[1]);
    let mut set = pipeline.simulated_set(8 * P::CLASSES.len().max(4), 5);
    set.examples[1].label = "rare".to_owned();
    let options = TrainOptions { folds: 3, ..TrainOptions::default() };
    let evaluation = cross_validate(&pipeline, &P::Recipe::default(), &set, &options).unwrap();
    assert!(evaluation.notes.iter().any(|note| note.contains("rare")), "{:?}", evaluation.notes);

    let model = Model::train(
        &pipeline,
        &P::Recipe::default(),
        &set,
        &TrainOptions { validate: false, ..options },
    )
    .unwrap();
    let labels: Vec<_> = model.classes().iter().map(|class| class.label.clone()).collect();
    assert_eq!(labels, evaluation.labels(), "the model and the confusion matrix share one order");
    let probabilities = model.probabilities(&pipeline.simulate(rare, 9, 9).unwrap()).unwrap();
    assert_eq!(probabilities.len(), P::CLASSES.len() + 1);
    assert!((probabilities.iter().sum::<f64>() - 1.0).abs() < 1e-6);
}
for_each_kind!(a_class_of_one_keeps_its_place_and_is_named: fan Fan, discharge Discharge, thermal Thermal, fra Fra);

fn a_flat_or_tiny_waveform_is_never_good<P: Simulator<Input = Waveform>>() {
    let healthy = P::default().simulate(P::CLASSES[0], 1, 1).unwrap();
    let like_healthy = |samples| Waveform::new(samples, healthy.rate_hz()).unwrap();
    for (name, recipe) in quick_recipes::<P>() {
        let model = small_model::<P>(&recipe);
        for level in [0.0, 0.25, Waveform::MAX_AMPLITUDE] {
            let diagnosis =
                model.diagnose(&like_healthy(vec![level; healthy.samples().len()])).unwrap();
            assert_eq!(
                diagnosis.severity,
                trafodiag::diagnosis::Severity::Unknown,
                "{name} at {level}"
            );
        }
        let refusal = model.diagnose(&like_healthy(healthy.samples()[..17].to_vec())).unwrap_err();
        assert!(refusal.to_string().contains("need"), "{name}: {refusal}");
    }
}
for_each_kind!(a_flat_or_tiny_waveform_is_never_good: fan Fan, discharge Discharge);
