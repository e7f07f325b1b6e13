//! Signs that a record does not show what the sensor heard.

use multiversion::multiversion;
use trafodiag_dsp::clipped_share;

/// More than this share of samples at the record's two extremes is clipping.
const CLIPPED: f64 = 0.01;
/// More than this share of samples that repeat the one before is a stuck or barely moving input.
const STUCK: f64 = 0.9;

/// More than this share of the record in flat stretches is a dropout, or padding.
const FLAT: f64 = 0.2;
/// So many equal samples in a row are a flat stretch.
const FLAT_SAMPLES: usize = 256;

fn is_constant(samples: &[f32]) -> bool {
    samples.iter().all(|&sample| sample == samples[0])
}

/// The samples that equal the one before.
#[multiversion(targets = "simd")]
fn count_repeats(samples: &[f32]) -> usize {
    samples.iter().zip(&samples[1..]).fold(0, |count, (a, b)| count.wrapping_add((a == b).into()))
}

/// Why a window is unusable, if it is.
pub(crate) fn why_unusable(samples: &[f32]) -> Option<String> {
    is_constant(samples).then(|| "the signal is constant: silence, or a dead sensor".to_owned())
}

/// Why a record in which no discharge is found should not be called good.
pub(crate) fn doubt(samples: &[f32], window: usize) -> Option<String> {
    let repeats = count_repeats(samples) as f64 / samples.len() as f64;
    let stretches = samples.chunks_exact(FLAT_SAMPLES);
    let flat = (FLAT_SAMPLES * stretches.filter(|&stretch| is_constant(stretch)).count()) as f64
        / samples.len() as f64;
    let extremes = clipped_share(samples);
    if repeats > STUCK {
        Some(format!(
            "{:.0}% of the samples repeat the one before: raise the gain",
            100.0 * repeats
        ))
    } else if flat > FLAT {
        Some(format!(
            "{:.0}% of the record is flat: the signal dropped out, or was padded",
            100.0 * flat
        ))
    } else if extremes > CLIPPED {
        Some(format!(
            "{:.0}% of the samples are at the record's extremes: it is clipped, or spans too few of \
             the converter's steps",
            100.0 * extremes
        ))
    } else if 2 * samples.len() < window {
        Some("the record is less than half as long as those the model learnt from".to_owned())
    } else {
        None
    }
}
