//! The moments and signs of a stretch of samples, from which those of longer stretches follow.

use multiversion::multiversion;
use trafodiag_dsp::Moments;

pub(super) struct Tally {
    pub(super) moments: Moments,
    /// Σ|sgn xᵢ − sgn xᵢ₋₁|, and the numbers of positive and of negative samples.
    pub(super) signs: [i32; 3],
    /// The first and the last sample.
    ends: [f32; 2],
}

impl Tally {
    /// Tallies one sample or more.
    pub(super) fn of(samples: &[f32]) -> Self {
        let ends = [samples[0], samples[samples.len() - 1]];
        Self { moments: Moments::of(samples), signs: count_signs(samples), ends }
    }

    /// The tally of one or more equally long stretches that follow one another.
    pub(super) fn joined(parts: &[Self]) -> Self {
        let [first, mut last] = [parts[0].ends[0]; 2];
        let mut signs = [0; 3];
        for part in parts {
            signs = [0, 1, 2].map(|count| signs[count] + part.signs[count]);
            signs[0] += change(last, part.ends[0]);
            last = part.ends[1];
        }
        let moments = Moments::of_equal_parts(parts.iter().map(|part| &part.moments));
        Self { moments, signs, ends: [first, last] }
    }
}

#[inline(always)]
fn change(before: f32, now: f32) -> i32 {
    i32::from((before > 0.0) != (now > 0.0)) + i32::from((before < 0.0) != (now < 0.0))
}

#[multiversion(targets = "simd")]
fn count_signs(samples: &[f32]) -> [i32; 3] {
    /// Counts the `samples`, and their changes from those `before`.
    #[inline(always)]
    fn count(before: &[f32], samples: &[f32], mut counts: [i32; 3]) -> [i32; 3] {
        for (&before, &now) in before.iter().zip(samples) {
            // The counts cannot overflow, and a check for it would keep the loop from vectorising.
            counts[0] = counts[0].wrapping_add(change(before, now));
            counts[1] = counts[1].wrapping_add((now > 0.0).into());
            counts[2] = counts[2].wrapping_add((now < 0.0).into());
        }
        counts
    }
    // The first sample is compared with itself, so that a round length leaves only whole vectors.
    const HEAD: usize = 64;
    let (len, mut before) = (samples.len().min(HEAD), [samples[0]; HEAD]);
    before[1..len].copy_from_slice(&samples[..len - 1]);
    count(&samples[len - 1..], &samples[len..], count(&before, &samples[..len], [0; 3]))
}
