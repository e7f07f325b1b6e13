//! The passes against plain loops in double precision, their finite differences, and PyTorch.

use ndarray::{Array1, Array2, Array3, Array4, ArrayView1, ArrayView2, Axis, s};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::adam::Learned;
use crate::images::Images;
use crate::params::CnnParams;
use crate::trainer::Trainer;

type Arrays = Vec<Vec<f64>>;

/// Log probabilities. Without `statistics`, the batch's own are used.
fn plain_loops(
    arrays: &Arrays,
    statistics: Option<&Arrays>,
    pixels: &Array3<f32>,
    keep: &Array2<f32>,
) -> Array2<f64> {
    let mut maps = pixels.mapv(f64::from).insert_axis(Axis(1));
    for layer in 0..3 {
        let [kernel, scale, shift] = [0, 1, 2].map(|part| &arrays[3 * layer + part]);
        let ((images, inputs, rows, columns), pool) = (maps.dim(), if layer < 2 { 2 } else { 1 });
        let convolved = |image, output: usize, row: usize, column: usize| -> f64 {
            let product = |tap: usize| {
                let [row, column] =
                    [row + tap / 3 % 3, column + tap % 3].map(|at| at.wrapping_sub(1));
                kernel[output * inputs * 9 + tap]
                    * maps.get((image, tap / 9, row, column)).unwrap_or(&0.0)
            };
            (0..inputs * 9).map(product).sum()
        };
        maps = Array4::from_shape_fn(
            (images, scale.len(), rows / pool, columns / pool),
            |(image, map, row, column)| {
                (0..pool * pool)
                    .map(|corner| {
                        convolved(image, map, row * pool + corner / 2, column * pool + corner % 2)
                    })
                    .fold(f64::MIN, f64::max)
            },
        );
        for channel in 0..scale.len() {
            let mut map = maps.slice_mut(s![.., channel, .., ..]);
            let [mean, variance] = match statistics {
                Some(statistics) => [0, 1].map(|part| statistics[2 * layer + part][channel]),
                None => [map.mean().unwrap(), map.var(0.0)],
            };
            let factor = scale[channel] / (variance + 1e-5).sqrt();
            map.mapv_inplace(|value| ((value - mean) * factor + shift[channel]).max(0.0));
        }
    }
    let mut values = maps.to_shape((maps.dim().0, maps.len() / maps.dim().0)).unwrap().to_owned();
    for (layer, pair) in arrays[9..].chunks(2).enumerate() {
        let weights = ArrayView2::from_shape((values.ncols(), pair[1].len()), &pair[0]).unwrap();
        values = values.dot(&weights) + ArrayView1::from(&pair[1]);
        values.mapv_inplace(|value| if layer < 2 { value.max(0.1 * value) } else { value.exp() });
        if layer == 0 {
            values *= &keep.mapv(f64::from);
        }
    }
    (&values / &values.sum_axis(Axis(1)).insert_axis(Axis(1))).mapv(f64::ln)
}

fn doubles(values: &[f32]) -> Vec<f64> {
    values.iter().map(|&value| f64::from(value)).collect()
}

/// Odd sides, several bands, whole and broken vectors, one channel, and more inputs than one piece of dense weights.
const SHAPES: [([usize; 2], [usize; 3]); 5] = [
    ([4, 4], [1, 1, 2]),
    ([9, 11], [3, 4, 5]),
    ([8, 6], [16, 32, 16]),
    ([77, 58], [2, 3, 5]),
    ([13, 270], [2, 2, 2]),
];

/// A trainer whose scales and shifts are random too, with five images for it.
fn random_case(size: [usize; 2], channels: [usize; 3]) -> (Trainer, Array3<f32>, [usize; 5]) {
    let params = CnnParams { channels, dense: [12, 5], dropout: 0.25, ..CnnParams::default() };
    let mut trainer = Trainer::new(&params, size, 3, 7).unwrap();
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(3);
    for array in [1, 2, 4, 5, 7, 8, 10, 12, 14] {
        trainer.parameters[array].weights.fill_with(|| rng.gen_range(-0.5..1.0));
    }
    let pixels = Array3::from_shape_simple_fn((5, size[0], size[1]), || rng.r#gen());
    (trainer, pixels, [0, 1, 2, 1, 1])
}

#[test]
fn probabilities_equal_those_of_plain_loops() {
    for (size, channels) in SHAPES {
        let (mut trainer, pixels, labels) = random_case(size, channels);
        trainer.step(&Images::new(pixels.view(), &labels, 3).unwrap()).unwrap();
        let network = trainer.network().unwrap();
        let [arrays, statistics] = [network.layout.parameters(), network.layout.statistics()]
            .map(|specs| specs.iter().map(|spec| doubles(&network.arrays[&spec.name])).collect());
        let expected =
            plain_loops(&arrays, Some(&statistics), &pixels, &Array2::ones((5, 12))).exp();
        // More images than one batch of a prediction, in another memory order.
        let many = Array3::from_shape_fn((size[1], size[0], 53), |(column, row, image)| {
            pixels[[image % 5, row, column]]
        });
        for ((image, class), found) in network.probabilities(many.t()).unwrap().indexed_iter() {
            assert!((found - expected[[image % 5, class]]).abs() < 1e-5, "{size:?}");
        }
    }
}

#[test]
fn gradients_equal_finite_differences() {
    let class_weights = [0.5, 1.0, 2.0];
    for (size, channels) in SHAPES {
        let (mut trainer, pixels, labels) = random_case(size, channels);
        let keep = random_case(size, channels).0.dropout_mask(5);
        let arrays: Arrays =
            trainer.parameters.iter().map(|array| doubles(&array.weights)).collect();
        let loss = |arrays: &Arrays| {
            let logs = plain_loops(arrays, None, &pixels, &keep);
            let losses = labels
                .iter()
                .zip(logs.rows())
                .map(|(&label, row)| -row[label] * f64::from(class_weights[label]));
            losses.sum::<f64>() / 5.0
        };
        let (found, before) =
            (trainer.weighted_step(pixels.view(), &labels, &class_weights).unwrap(), loss(&arrays));
        assert!((found - before).abs() < 1e-5, "{size:?}: {found} is not {before}");
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(5);
        for (array, learned) in trainer.parameters.iter().enumerate() {
            // The slope along a random direction involves every number of the gradient.
            let gradient = Array1::from(learned.first_gradients());
            let direction = gradient.mapv(|_| rng.gen_range(-1.0..1.0));
            let mut moved = arrays.clone();
            moved[array] = (&direction * 1e-8 + ArrayView1::from(&arrays[array])).to_vec();
            let (found, slope) = (gradient.dot(&direction), (loss(&moved) - before) / 1e-8);
            let allowed = 1e-3 * gradient.dot(&gradient).sqrt() + 1e-6;
            assert!(
                (found - slope).abs() < allowed,
                "{size:?}, array {array}: {found} is not {slope}"
            );
        }
    }
}

/// The values are those of `tests/pytorch/reference.py`, which starts from the same weights and images.
#[test]
fn gradients_and_steps_equal_those_of_pytorch() {
    let reference: serde_json::Value =
        serde_json::from_str(include_str!("../tests/pytorch/reference.json")).unwrap();
    let expect = |found: &[f64], pointer: &str| {
        let expected: Vec<f64> =
            serde_json::from_value(reference.pointer(pointer).unwrap().clone()).unwrap();
        let largest = expected.iter().fold(0.0, |largest, value| value.abs().max(largest));
        assert_eq!(found.len(), expected.len());
        for (found, expected) in found.iter().zip(expected) {
            assert!(
                (found - expected).abs() < 2e-4 * largest,
                "{pointer}: {found} is not {expected}"
            );
        }
    };
    let wave = |length: usize, phase: usize| -> Vec<f32> {
        (0..length)
            .map(|at| (0.5 * (0.37 * (at * at) as f64 + phase as f64).sin()) as f32)
            .collect()
    };
    let params = CnnParams {
        channels: [2, 3, 4],
        dense: [6, 4],
        dropout: 0.0,
        learning_rate: 0.05,
        ..CnnParams::default()
    };
    let mut trainer = Trainer::new(&params, [9, 10], 3, 0).unwrap();
    for (number, array) in trainer.parameters.iter_mut().enumerate() {
        *array = Learned::new(&wave(array.weights.len(), number + 1));
    }
    let pixels = Array3::from_shape_vec((4, 9, 10), wave(360, 0)).unwrap();
    let images = Images::new(pixels.view(), &[0, 1, 2, 1], 3).unwrap();
    let mut losses = vec![trainer.step(&images).unwrap()];
    for (number, array) in trainer.parameters.iter().enumerate() {
        expect(&array.first_gradients(), &format!("/gradients/{number}"));
    }
    losses.extend((1..12).map(|_| trainer.step(&images).unwrap()));
    expect(&losses, "/losses");
}
