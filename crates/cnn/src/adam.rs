//! Adam (Kingma and Ba, 2015), in one pass over any piece of an array.

use multiversion::multiversion;
use rayon::prelude::*;

use crate::buffer::Buffer;

/// The decay of the mean gradient, and of its mean square.
const DECAYS: [f32; 2] = [0.9, 0.999];
const EPSILON: f32 = 1e-8;
/// Smaller moments change no weight, and would decay into slow subnormal numbers.
const NEGLIGIBLE: f32 = 1e-30;

/// What all the weights share in one step.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    unbias: [f32; 2],
    rate: f32,
}

impl Step {
    /// Step `number`, counted from 1.
    pub fn new(number: u32, rate: f32) -> Self {
        Self { unbias: DECAYS.map(|decay| (1.0 - decay.powf(number as f32)).recip()), rate }
    }
}

/// An array of weights, with the running means of their gradients and of the squares of those.
pub(crate) struct Learned {
    pub weights: Buffer,
    moments: [Buffer; 2],
}

/// A stretch of a [`Learned`] array.
pub(crate) struct Piece<'a> {
    pub weights: &'a mut [f32],
    moments: [&'a mut [f32]; 2],
}

impl Learned {
    pub fn new(start: &[f32]) -> Self {
        let [mut weights, means, squares] = [(); 3].map(|()| Buffer::zeros(start.len()));
        weights.copy_from_slice(start);
        Self { weights, moments: [means, squares] }
    }

    pub fn update(&mut self, gradients: &[f32], step: Step) {
        let [means, squares] = &mut self.moments;
        update(&mut self.weights, gradients, means, squares, step.unbias, step.rate);
    }

    pub fn pieces(&mut self, length: usize) -> impl IndexedParallelIterator<Item = Piece<'_>> {
        let [means, squares] = self.moments.each_mut().map(|all| all.par_chunks_mut(length));
        (self.weights.par_chunks_mut(length), means, squares)
            .into_par_iter()
            .map(|(weights, means, squares)| Piece { weights, moments: [means, squares] })
    }

    /// The gradients of the first step, while it is the only one.
    #[cfg(test)]
    pub fn first_gradients(&self) -> Vec<f64> {
        self.moments[0].iter().map(|mean| f64::from(mean / (1.0 - DECAYS[0]))).collect()
    }
}

impl Piece<'_> {
    pub fn update(self, gradients: &[f32], step: Step) {
        let [means, squares] = self.moments;
        update(self.weights, gradients, means, squares, step.unbias, step.rate);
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
        for length in 1..140 {
            let mut learned = Learned::new(&vec![0.0; length]);
            for step in 1..=4 {
                let gradients: Vec<f32> = (0..length).map(|at| gradient(step, at) as f32).collect();
                learned.update(&gradients, Step::new(step as u32, 0.01));
            }
            for (at, &weight) in learned.weights.iter().enumerate() {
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
