//! Adam (Kingma and Ba, 2015) in one pass. burn's own makes a new array for each of its operations,
//! which for the first dense layer takes as long as the rest of a step.

use multiversion::multiversion;
use rayon::prelude::*;

/// The decay of the mean gradient, and of its mean square.
const DECAYS: [f32; 2] = [0.9, 0.999];
const EPSILON: f32 = 1e-8;
/// Smaller moments change no weight, and would decay into slow subnormal numbers.
const NEGLIGIBLE: f32 = 1e-30;
const WEIGHTS_PER_TASK: usize = 1 << 16;

/// The running means of one array's gradients and of their squares.
pub(crate) struct Moments([Vec<f32>; 2]);

impl Moments {
    pub fn new(length: usize) -> Self {
        Self([(); 2].map(|()| vec![0.0; length]))
    }

    /// Takes step `number`, counted from 1.
    pub fn step(&mut self, weights: &mut [f32], gradients: &[f32], number: u32, rate: f32) {
        let unbias = DECAYS.map(|decay| (1.0 - decay.powf(number as f32)).recip());
        let [means, squares] = self.0.each_mut().map(|all| all.par_chunks_mut(WEIGHTS_PER_TASK));
        let weights = weights.par_chunks_mut(WEIGHTS_PER_TASK);
        (weights, gradients.par_chunks(WEIGHTS_PER_TASK), means, squares).into_par_iter().for_each(
            |(weights, gradients, means, squares)| {
                update(weights, gradients, means, squares, unbias, rate)
            },
        );
    }
}

#[multiversion(targets = "simd")]
fn update(
    weights: &mut [f32],
    gradients: &[f32],
    means: &mut [f32],
    squares: &mut [f32],
    unbias: [f32; 2],
    rate: f32,
) {
    let flushed = |moment: f32| if moment.abs() < NEGLIGIBLE { 0.0 } else { moment };
    for ((weight, gradient), (mean, square)) in
        weights.iter_mut().zip(gradients).zip(means.iter_mut().zip(squares))
    {
        *mean = flushed(DECAYS[0] * *mean + (1.0 - DECAYS[0]) * gradient);
        *square = flushed(DECAYS[1] * *square + (1.0 - DECAYS[1]) * gradient * gradient);
        *weight -= rate * unbias[0] * *mean / ((unbias[1] * *square).sqrt() + EPSILON);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_follow_the_weighted_means_of_all_gradients_at_every_small_length() {
        let gradient = |step: i32, at: usize| (f64::from(step) * (at + 1) as f64).sin();
        for length in (1..70).chain([WEIGHTS_PER_TASK + 3]) {
            let (mut moments, mut weights) = (Moments::new(length), vec![0.0; length]);
            for step in 1..=4 {
                let gradients: Vec<f32> = (0..length).map(|at| gradient(step, at) as f32).collect();
                moments.step(&mut weights, &gradients, step as u32, 0.01);
            }
            for (at, weight) in weights.into_iter().enumerate() {
                let mean = |last: i32, decay: f64, power: i32| {
                    let shares = || (1..=last).map(|step| (step, decay.powi(last - step)));
                    shares()
                        .map(|(step, share)| share * gradient(step, at).powi(power))
                        .sum::<f64>()
                        / shares().map(|(_, share)| share).sum::<f64>()
                };
                let moved =
                    |step| -0.01 * mean(step, 0.9, 1) / (mean(step, 0.999, 2).sqrt() + 1e-8);
                assert!((f64::from(weight) - (1..=4).map(moved).sum::<f64>()).abs() < 2e-6);
            }
        }
    }
}
