//! The training loop, saved networks and bad input.

mod training;

use ndarray::Array3;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use trafodiag_cnn::CnnParams;

fn tiny() -> CnnParams {
    CnnParams {
        channels: [3, 4, 5],
        dense: [16, 8],
        batch_size: 8,
        learning_rate: 5e-3,
        max_epochs: 20,
        ..CnnParams::default()
    }
}

/// Noisy 9×10 images with a horizontal (class 0) or vertical (class 1) line.
fn lines(count: usize, seed: u64) -> (Array3<f32>, Vec<usize>) {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let places: Vec<usize> = (0..count).map(|_| rng.gen_range(0..8)).collect();
    let pixels = Array3::from_shape_fn((count, 9, 10), |(image, row, column)| {
        0.7 * f32::from([row, column][image % 2] == places[image]) + rng.gen_range(0.0..0.3)
    });
    (pixels, (0..count).map(|image| image % 2).collect())
}
