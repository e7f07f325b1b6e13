use ndarray::{Array3, ArrayViewMut2};
use serde_json::json;
use trafodiag_cnn::{Cnn, CnnParams, Epoch, Hooks, Images, Trainer};

use crate::{lines, tiny};

fn train(max_epochs: usize, seed: u64) -> Cnn {
    let (pixels, labels) = lines(64, 1);
    CnnParams { max_epochs, ..tiny() }
        .train(&Images::new(pixels.view(), &labels, 2).unwrap(), None, seed)
        .unwrap()
}

#[test]
fn learns_to_tell_unseen_lines_apart() {
    let (pixels, labels) = lines(100, 2);
    let probabilities = train(20, 1).probabilities(pixels.view()).unwrap();
    let right = labels
        .iter()
        .enumerate()
        .filter(|&(image, &label)| probabilities[[image, label]] > 0.5)
        .count();
    assert!(right >= 95, "{right} of 100");
}

#[test]
fn the_seed_decides_the_network_whatever_the_number_of_threads() {
    let [one, three] = [1, 3].map(|threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| train(1, 1))
    });
    assert_eq!(one, three);
    assert_ne!(train(1, 1), train(1, 2));
}

#[derive(Default)]
struct Recorder {
    drawn: usize,
    epochs: Vec<Epoch>,
}

impl Hooks for Recorder {
    fn augment(&mut self, _image: ArrayViewMut2<f32>, _seed: u64) {
        self.drawn += 1;
    }

    fn epoch_done(&mut self, epoch: &Epoch) {
        self.epochs.push(*epoch);
    }
}

#[test]
fn stops_early_and_keeps_the_best_epoch() {
    let (pixels, labels) = lines(33, 1);
    // With the labels swapped, learning only makes the validation loss worse.
    let swapped: Vec<usize> = labels.iter().map(|label| 1 - label).collect();
    let [training, validation] =
        [&labels, &swapped].map(|labels| Images::new(pixels.view(), labels, 2).unwrap());
    let mut recorder = Recorder::default();
    let network = CnnParams { patience: 3, ..tiny() }
        .train_with(&training, Some(&validation), 1, &mut recorder)
        .unwrap();
    let losses: Vec<f64> =
        network.history().iter().map(|epoch| epoch.validation_loss.unwrap()).collect();
    let least = losses.iter().copied().fold(f64::MAX, f64::min);
    assert!(losses.len() < 20);
    assert_eq!(losses[losses.len() - 4], least);
    assert_eq!(network.loss(&validation).unwrap(), least);
    assert_eq!(recorder.epochs, network.history());
    assert_eq!(recorder.drawn, 33 * losses.len());
}

#[test]
fn a_hook_can_end_the_training() {
    struct Impatient;
    impl Hooks for Impatient {
        fn should_stop(&self) -> bool {
            true
        }
    }
    let (pixels, labels) = lines(8, 1);
    let images = Images::new(pixels.view(), &labels, 2).unwrap();
    assert_eq!(tiny().train_with(&images, None, 1, &mut Impatient).unwrap().history().len(), 1);
}

#[test]
fn a_saved_network_loads_equal_and_a_damaged_one_is_refused() {
    let network = train(1, 1);
    let saved = serde_json::to_value(&network).unwrap();
    assert_eq!(serde_json::from_value::<Cnn>(saved.clone()).unwrap(), network);
    for (place, value, cause) in [
        ("/layout/size/0", json!(u64::MAX), "an image's side"),
        ("/layout/classes", json!(0), "a layer's width"),
        ("/layout/channels/1", json!(7), "conv2.kernel"),
        ("/arrays/dense3.bias", json!([]), "dense3.bias"),
        ("/arrays/norm1.variance/0", json!(-1.0), "norm1.variance"),
    ] {
        let mut damaged = saved.clone();
        *damaged.pointer_mut(place).unwrap() = value;
        let error = serde_json::from_value::<Cnn>(damaged).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let (mut pixels, labels) = lines(4, 1);
    let network = train(1, 1);
    let refusal =
        |pixels: &Array3<f32>| network.probabilities(pixels.view()).unwrap_err().to_string();
    assert!(
        refusal(&Array3::zeros((1, 8, 8))).contains("[8, 8] pixels, but the network needs [9, 10]")
    );
    assert!(
        Images::new(pixels.view(), &labels[1..], 2)
            .unwrap_err()
            .to_string()
            .contains("4 images and 3 labels")
    );
    assert!(Images::new(pixels.view(), &labels, 1).unwrap_err().to_string().contains("label 1"));
    assert!(Trainer::new(&CnnParams { dropout: 1.0, ..tiny() }, [8, 8], 2, 1).is_err());
    assert!(Trainer::new(&CnnParams::default(), [4096, 4096], 2, 1).is_err());
    assert!(refusal(&Array3::from_elem((1, 9, 10), f32::MAX)).contains("not finite"));
    pixels[[2, 3, 4]] = f32::NAN;
    assert!(refusal(&pixels).contains("[2, 3, 4]"));
}
