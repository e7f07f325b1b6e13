//! Running second-order sections over samples, in double precision.
//!
//! In the plain recursion each sample waits for the one before. Here four sections are one linear
//! map from sixteen samples and eight delays to as many of each, which vectors compute at once.

use std::array::from_fn;
use std::hint::black_box;

use multiversion::multiversion;
use multiversion::target::target_cfg_f;

/// b₀, b₁, b₂, a₀, a₁ and a₂.
pub(super) type Section = [f64; 6];

const LANES: usize = 8;
/// The samples of one step.
pub(super) const STEP: usize = 2 * LANES;
pub(super) const SECTIONS_PER_STAGE: usize = LANES / 2;

type Vector = [f64; LANES];
/// A linear map, as its result for a 1 in each lane.
type Map = [Vector; LANES];

/// What a stage remembers: the two delays of each section, in the transposed direct form.
pub(super) type Delays = Vector;

/// Steps that pass through every stage while they are in the first-level cache.
const TILE: usize = 16;

/// A few sections in a row. Each array has a map for the first and the second half of a step.
#[derive(Debug, Clone, PartialEq)]
#[repr(align(64))]
pub(super) struct Stage {
    /// From the first half's samples. The second half's reach their own outputs by the first map.
    samples_to_outputs: [Map; 2],
    delays_to_outputs: [Map; 2],
    samples_to_delays: [Map; 2],
    delays_to_delays: Map,
}

#[repr(align(64))]
struct Tile([[Vector; 2]; TILE]);

impl Stage {
    /// Takes at most [`SECTIONS_PER_STAGE`] sections whose a₀ is 1.
    pub(super) fn new(sections: &[Section]) -> Self {
        // The two halves of the outputs, and the delays after them, for a 1 in one lane of one input.
        let respond = |input: usize, lane: usize| {
            let mut all = [[0.0; LANES]; 3];
            all[input][lane] = 1.0;
            let (values, delays) = all.as_flattened_mut().split_at_mut(STEP);
            for (&[b0, b1, b2, _, a1, a2], delays) in sections.iter().zip(delays.as_chunks_mut().0)
            {
                for value in &mut *values {
                    let (x, y) = (*value, b0 * *value + delays[0]);
                    (*value, *delays) = (y, [b1 * x - a1 * y + delays[1], b2 * x - a2 * y]);
                }
            }
            all
        };
        let map = |input: usize, output: usize| from_fn(|lane| respond(input, lane)[output]);
        Self {
            samples_to_outputs: [map(0, 0), map(0, 1)],
            delays_to_outputs: [map(2, 0), map(2, 1)],
            samples_to_delays: [map(0, 2), map(1, 2)],
            delays_to_delays: map(2, 2),
        }
    }
}

/// Adds `factor` times `values`. `fused` says that the processor has one instruction for that.
#[inline(always)]
fn add_scaled(fused: bool, sums: &mut Vector, factor: f64, values: &Vector) {
    for lane in 0..LANES {
        let (sum, value) = (sums[lane], values[lane]);
        sums[lane] = if fused { factor.mul_add(value, sum) } else { factor * value + sum };
    }
}

#[inline(always)]
fn sum(mut a: Vector, b: Vector) -> Vector {
    for lane in 0..LANES {
        a[lane] += b[lane];
    }
    a
}

#[multiversion(targets = "simd")]
fn run_stage(stage: &Stage, delays: &mut Delays, steps: &mut [[Vector; 2]]) {
    let fused = target_cfg_f!(any(target_feature = "fma", target_arch = "aarch64"));
    let ([same, _], carry) = (&stage.samples_to_outputs, &stage.delays_to_delays);
    for [first, second] in steps {
        // Two maps fit in registers. Hiding the others keeps the compiler from copying them to the
        // stack, and from spreading the steps over the lanes.
        let Stage {
            samples_to_outputs: [_, next],
            delays_to_outputs: [to_first, to_second],
            samples_to_delays: [of_first, of_second],
            ..
        } = black_box(stage);
        // Many short chains of sums run side by side. Adding to −0 takes no instruction.
        let [mut early, mut late, mut own] = [[-0.0; LANES]; 3];
        let (mut new, mut old) = ([[-0.0; LANES]; 2], [[-0.0; LANES]; 2]);
        for at in 0..LANES {
            add_scaled(fused, &mut early, first[at], &same[at]);
            add_scaled(fused, &mut late, first[at], &next[at]);
            add_scaled(fused, &mut new[0], first[at], &of_first[at]);
            add_scaled(fused, &mut own, second[at], &same[at]);
            add_scaled(fused, &mut new[1], second[at], &of_second[at]);
        }
        late = sum(late, own);
        for at in 0..LANES {
            add_scaled(fused, &mut old[at % 2], delays[at], &carry[at]);
            add_scaled(fused, &mut early, delays[at], &to_first[at]);
            add_scaled(fused, &mut late, delays[at], &to_second[at]);
        }
        (*first, *second, *delays) = (early, late, sum(sum(new[0], new[1]), sum(old[0], old[1])));
    }
}

/// Filters in place. A last step that is not whole is filled with zeros, which spoil `delays` but
/// change no output.
#[multiversion(targets = "simd")]
pub(super) fn run(stages: &[Stage], delays: &mut [Delays], samples: &mut [f32]) {
    let mut tile = Tile([[[0.0; LANES]; 2]; TILE]);
    for samples in samples.chunks_mut(TILE * STEP) {
        let steps = &mut tile.0[..samples.len().div_ceil(STEP)];
        steps[steps.len() - 1] = [[0.0; LANES]; 2];
        for (value, &sample) in
            steps.as_flattened_mut().as_flattened_mut().iter_mut().zip(&*samples)
        {
            *value = f64::from(sample);
        }
        for (stage, delays) in stages.iter().zip(&mut *delays) {
            run_stage(stage, delays, steps);
            // Dying away into subnormal numbers would be very slow, and no `f32` can tell them from 0.
            *delays = delays.map(|delay| if delay.abs() < 1e-200 { 0.0 } else { delay });
        }
        for (sample, &value) in samples.iter_mut().zip(steps.as_flattened().as_flattened()) {
            *sample = value as f32;
        }
    }
}
