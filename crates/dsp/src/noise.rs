//! Seeded Gaussian noise.

use std::cell::RefCell;

use rand::{Rng, SeedableRng};
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus;
use realfft::RealFftPlanner;
use rustfft::num_complex::Complex32;

use crate::moments::mean_square;

/// Plans of up to so many samples are kept. Planning takes longer than the transform itself.
const LONGEST_KEPT: usize = 1 << 20;

thread_local! {
    static PLANNER: RefCell<RealFftPlanner<f32>> = RefCell::new(RealFftPlanner::new());
}

/// `len` independent samples of mean 0 and variance 1.
pub fn white(len: usize, seed: u64) -> Vec<f32> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    (0..len).map(|_| rng.sample(StandardNormal)).collect()
}

/// `len` samples with an RMS of 1, whose amplitude spectrum has the shape `amplitude(hz)`.
///
/// The shape is not asked for 0 Hz, so `|hz| hz.powf(-0.5)` gives pink noise. Where it is not finite
/// it counts as 0, and a shape that is 0 everywhere gives silence.
pub fn coloured(len: usize, rate_hz: f64, amplitude: impl Fn(f64) -> f64, seed: u64) -> Vec<f32> {
    shaped(len, rate_hz, &amplitude, seed)
}

/// Not generic, or every crate that calls it would compile its own copy of rustfft.
fn shaped(len: usize, rate_hz: f64, amplitude: &dyn Fn(f64) -> f64, seed: u64) -> Vec<f32> {
    let size = len.next_power_of_two().max(4);
    let shape: Vec<f64> = (1..size / 2)
        .map(|bin| amplitude(bin as f64 * rate_hz / size as f64).abs())
        .map(|amplitude| if amplitude.is_finite() { amplitude } else { 0.0 })
        .collect();
    let peak = shape.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    let fft = match size <= LONGEST_KEPT {
        true => PLANNER.with_borrow_mut(|planner| planner.plan_fft_inverse(size)),
        false => RealFftPlanner::new().plan_fft_inverse(size),
    };
    let (mut spectrum, mut samples) = (fft.make_input_vec(), fft.make_output_vec());
    let draws = white(size, seed);
    for ((bin, amplitude), draw) in spectrum[1..].iter_mut().zip(shape).zip(draws.chunks(2)) {
        *bin = Complex32::new(draw[0], draw[1]) * (amplitude / peak) as f32;
    }
    fft.process(&mut spectrum, &mut samples).expect("the plan made the buffers");
    samples.truncate(len);
    let rms = (mean_square(&samples).sqrt() as f32).max(f32::MIN_POSITIVE);
    samples.iter_mut().for_each(|sample| *sample /= rms);
    samples
}
