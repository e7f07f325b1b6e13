//! A forward pass in plain loops over the saved arrays.

use ndarray::{Array1, Array3, ArrayView2, Axis, s};
use serde_json::Value;
use trafodiag_cnn::Images;

use crate::{lines, tiny};

fn forward(saved: &Value, image: ArrayView2<f32>) -> Array1<f64> {
    let array =
        |name: String| serde_json::from_value::<Vec<f64>>(saved["arrays"][name].clone()).unwrap();
    let mut maps = image.mapv(f64::from).insert_axis(Axis(0));
    for layer in 1..=3 {
        let kernel = array(format!("conv{layer}.kernel"));
        let [scale, shift, mean, variance] =
            ["scale", "shift", "mean", "variance"].map(|part| array(format!("norm{layer}.{part}")));
        let (inputs, rows, columns) = maps.dim();
        let convolved =
            Array3::from_shape_fn((scale.len(), rows, columns), |(output, row, column)| {
                let product = |tap: usize| {
                    let at = (
                        tap / 9,
                        (row + tap / 3 % 3).wrapping_sub(1),
                        (column + tap % 3).wrapping_sub(1),
                    );
                    kernel[output * inputs * 9 + tap] * maps.get(at).unwrap_or(&0.0)
                };
                (0..inputs * 9).map(product).sum::<f64>()
            });
        let pool = if layer < 3 { 2 } else { 1 };
        maps = Array3::from_shape_fn(
            (scale.len(), rows / pool, columns / pool),
            |(map, row, column)| {
                let patch = convolved.slice(s![
                    map,
                    row * pool..(row + 1) * pool,
                    column * pool..(column + 1) * pool
                ]);
                let largest = patch.fold(f64::MIN, |a, &b| a.max(b));
                ((largest - mean[map]) / (variance[map] + 1e-5).sqrt() * scale[map] + shift[map])
                    .max(0.0)
            },
        );
    }
    let mut values = Array1::from_iter(maps);
    for layer in 1..=3 {
        let bias = Array1::from(array(format!("dense{layer}.bias")));
        let weight = Array1::from(array(format!("dense{layer}.weight")))
            .into_shape_with_order((values.len(), bias.len()))
            .unwrap();
        values = (values.dot(&weight) + bias)
            .mapv(|value| if layer < 3 { value.max(0.1 * value) } else { value.exp() });
    }
    &values / values.sum()
}

#[test]
fn probabilities_equal_those_of_plain_loops() {
    let (pixels, labels) = lines(35, 1);
    let params = trafodiag_cnn::CnnParams { max_epochs: 4, ..tiny() };
    let network = params.train(&Images::new(pixels.view(), &labels, 3).unwrap(), None, 1).unwrap();
    let saved = serde_json::to_value(&network).unwrap();
    let probabilities = network.probabilities(pixels.view()).unwrap();
    for (image, row) in pixels.outer_iter().zip(probabilities.rows()) {
        let expected = forward(&saved, image);
        assert!(
            (&expected - &row).iter().all(|error| error.abs() < 1e-5),
            "{row} is not {expected}"
        );
    }
}
