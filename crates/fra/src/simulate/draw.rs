//! The random draws that the simulator is written in.

use rand::{Rng, SeedableRng};
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus;

pub(super) struct Draw(Xoshiro256PlusPlus);

impl Draw {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn uniform(&mut self, low: f64, high: f64) -> f64 {
        self.0.gen_range(low..high)
    }

    /// As likely in each decade as in any other.
    pub fn log(&mut self, low: f64, high: f64) -> f64 {
        self.uniform(low.ln(), high.ln()).exp()
    }

    pub fn normal(&mut self) -> f64 {
        self.0.sample(StandardNormal)
    }

    /// A factor near 1 whose logarithm has this standard deviation.
    pub fn wobble(&mut self, spread: f64) -> f64 {
        (spread * self.normal()).exp()
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        self.0.gen_bool(probability)
    }

    pub fn sign(&mut self) -> f64 {
        self.one_of(&[-1.0, 1.0])
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.0.gen_range(0..count as u32) as usize
    }

    pub fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}
