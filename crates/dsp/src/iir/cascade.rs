//! Running second-order sections over samples, in double precision.
//!
//! In the plain recursion each sample waits for the one before. Here four sections are one linear
//! map from eight samples and their eight delays to as many of each, which vectors compute at once.

use multiversion::multiversion;

/// b₀, b₁, b₂, a₀, a₁ and a₂.
pub(super) type Section = [f64; 6];

/// The samples of one step, and the delays of a stage.
pub(super) const STEP: usize = 8;
pub(super) const SECTIONS_PER_STAGE: usize = STEP / 2;

/// What a stage remembers: the two delays of each section, in the transposed direct form.
pub(super) type Delays = [f64; STEP];

/// Steps that pass through every stage while they are in the first-level cache.
const TILE: usize = 64;

/// For a 1 in each of some inputs, the outputs of a step and then the delays after it.
type Responses = [[[f64; STEP]; 2]; STEP];

/// A few sections in a row.
#[derive(Debug, Clone, PartialEq)]
#[repr(align(64))]
pub(super) struct Stage {
    to_samples: Responses,
    to_delays: Responses,
}

impl Stage {
    /// Takes at most [`SECTIONS_PER_STAGE`] sections whose a₀ is 1.
    pub(super) fn new(sections: &[Section]) -> Self {
        let respond = |mut values: [f64; STEP], mut delays: Delays| {
            for (&[b0, b1, b2, _, a1, a2], delays) in sections.iter().zip(delays.as_chunks_mut().0)
            {
                for value in &mut values {
                    let (x, y) = (*value, b0 * *value + delays[0]);
                    (*value, *delays) = (y, [b1 * x - a1 * y + delays[1], b2 * x - a2 * y]);
                }
            }
            [values, delays]
        };
        let one_at = |at: usize| std::array::from_fn(|lane| f64::from(lane == at));
        Self {
            to_samples: std::array::from_fn(|at| respond(one_at(at), [0.0; STEP])),
            to_delays: std::array::from_fn(|at| respond([0.0; STEP], one_at(at))),
        }
    }
}

#[inline(always)]
fn respond(responses: &Responses, inputs: &[f64; STEP]) -> [[f64; STEP]; 2] {
    let mut sums = [[0.0; STEP]; 2];
    for (input, response) in inputs.iter().zip(responses) {
        for (sums, response) in sums.iter_mut().zip(response) {
            for lane in 0..STEP {
                sums[lane] += input * response[lane];
            }
        }
    }
    sums
}

/// Filters in place. A last step that is not whole is filled with zeros, which spoil `delays` but
/// change no output.
#[multiversion(targets = "simd")]
pub(super) fn run(stages: &[Stage], delays: &mut [Delays], samples: &mut [f32]) {
    let mut tile = [[0.0; STEP]; TILE];
    for samples in samples.chunks_mut(TILE * STEP) {
        let tile = &mut tile[..samples.len().div_ceil(STEP)];
        tile[tile.len() - 1] = [0.0; STEP];
        for (value, &sample) in tile.as_flattened_mut().iter_mut().zip(&*samples) {
            *value = f64::from(sample);
        }
        for (stage, delays) in stages.iter().zip(&mut *delays) {
            let mut now = *delays;
            for values in &mut *tile {
                let (new, old) =
                    (respond(&stage.to_samples, values), respond(&stage.to_delays, &now));
                for lane in 0..STEP {
                    values[lane] = new[0][lane] + old[0][lane];
                    now[lane] = new[1][lane] + old[1][lane];
                }
                // Or the compiler spreads the steps over the lanes, by slow gathers.
                std::hint::black_box(());
            }
            // Dying away into subnormal numbers would be very slow, and no `f32` can tell them from 0.
            *delays = now.map(|delay| if delay.abs() < 1e-200 { 0.0 } else { delay });
        }
        for (sample, &value) in samples.iter_mut().zip(tile.as_flattened()) {
            *sample = value as f32;
        }
    }
}
