use trafodiag_discharge::{Discharge, Recipe};
use trafodiag_dsp::Wavelet;
use trafodiag_learning::{Model, Simulator, TrainOptions};
use trafodiag_models::KnnParams;

use crate::{simulated, train};

#[test]
fn a_swapped_part_changes_the_model_and_its_card_and_survives_saving() {
    let (set, record) = (Discharge::default().simulated_set(64, 1), simulated("needle-plate", 1));
    let plain = train(Recipe::paper(), &set);
    for (recipe, word) in [
        (Recipe::paper().with_c(0.01), "c = 0.01"),
        (Recipe::paper().with_wavelet(Wavelet::Daubechies(1)), "Daubechies"),
        (Recipe::paper().with_wavelet(Wavelet::Symlet(20)), "Symlet"),
        (Recipe::paper().with_classifier(KnnParams::new(3)), "k = 3"),
    ] {
        let model = train(recipe, &set);
        let loaded = Model::<Discharge>::from_bytes(&model.to_bytes().unwrap()).unwrap();
        assert!(loaded.card().to_string().contains(word), "{}", loaded.card());
        assert!(!plain.card().to_string().contains(word));
        assert_eq!(loaded.probabilities(&record).unwrap(), model.probabilities(&record).unwrap());
        assert_ne!(loaded.probabilities(&record).unwrap(), plain.probabilities(&record).unwrap());
    }
}

#[test]
fn a_part_that_cannot_work_is_refused() {
    let set = Discharge::default().simulated_set(16, 1);
    for recipe in [
        Recipe::default().with_c(2.0),
        Recipe::paper().with_c(f64::NAN),
        Recipe::paper().with_wavelet(Wavelet::Symlet(99)),
    ] {
        let trained = Model::train(&Discharge::default(), &recipe, &set, &TrainOptions::default());
        assert!(trained.is_err(), "{recipe:?}");
    }
}
