//! Random changes to a clip, and their compositions.

use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::sync::Arc;

use rand::seq::SliceRandom;
use rand::{Rng, RngCore, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde::{Deserialize, Serialize};

use super::mix::{add_noise, looped, shift};
use super::stretch::time_stretch;
use crate::error::{Result, require};
use crate::noise;
use crate::resample::Resampler;
use crate::waveform::Waveform;

/// A random change to a clip, or a composition of such changes. Ranges are drawn from uniformly.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Augmentation {
    /// [`time_stretch`].
    Stretch {
        /// Above 1 is faster and shorter.
        speed: RangeInclusive<f64>,
    },
    /// [`shift`].
    Shift {
        /// The delay, as a share of the clip's length.
        share: RangeInclusive<f64>,
    },
    /// [`add_noise`] with white noise.
    WhiteNoise {
        /// The signal-to-noise ratio in dB.
        snr_db: RangeInclusive<f64>,
    },
    /// [`add_noise`] with a random stretch of one of the recordings.
    RecordedNoise {
        /// At least one. They may have any rate, though the clip's own is quickest.
        recordings: Arc<[Waveform]>,
        /// The signal-to-noise ratio in dB.
        snr_db: RangeInclusive<f64>,
    },
    /// Applies a change to some clips, and passes the others on as they are.
    Sometimes {
        /// The share of clips that are changed, from 0 to 1.
        probability: f64,
        /// The change.
        change: Box<Augmentation>,
    },
    /// Each change works on the results of the one before.
    Sequence(Vec<Augmentation>),
    /// Each change works on the clip itself, and all their results are kept.
    Parallel(Vec<Augmentation>),
}

impl Augmentation {
    /// The new clips: one, unless there is a [`Parallel`](Self::Parallel) in the composition.
    pub fn apply(&self, clip: &Waveform, seed: u64) -> Result<Vec<Waveform>> {
        self.change(Cow::Borrowed(clip), &mut Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    fn change(
        &self,
        clip: Cow<'_, Waveform>,
        rng: &mut Xoshiro256PlusPlus,
    ) -> Result<Vec<Waveform>> {
        let (len, rate_hz) = (clip.samples().len(), clip.rate_hz());
        let noisy = |clip: Cow<'_, Waveform>, noise: &[f32], snr_db| {
            let mut samples = clip.into_owned().into_samples();
            add_noise(&mut samples, noise, snr_db).map(|()| samples)
        };
        let samples = match self {
            Self::Stretch { speed } => time_stretch(clip.samples(), draw(speed, rng)?)?,
            Self::Shift { share } => {
                let mut samples = clip.into_owned().into_samples();
                shift(&mut samples, (draw(share, rng)? * len as f64).round() as isize);
                samples
            }
            Self::WhiteNoise { snr_db } => {
                noisy(clip, &noise::white(len, rng.next_u64()), draw(snr_db, rng)?)?
            }
            Self::RecordedNoise { recordings, snr_db } => {
                let noise = excerpt(recordings, &clip, rng)?;
                noisy(clip, &noise, draw(snr_db, rng)?)?
            }
            Self::Sometimes { probability, change } => {
                let acceptable = (0.0..=1.0).contains(probability);
                require(acceptable, "the probability of a change", probability, "from 0 to 1")?;
                let chosen = rng.gen_bool(*probability);
                return if chosen { change.change(clip, rng) } else { Ok(vec![clip.into_owned()]) };
            }
            Self::Sequence(changes) => {
                let Some((first, rest)) = changes.split_first() else {
                    return Ok(vec![clip.into_owned()]);
                };
                return rest.iter().try_fold(first.change(clip, rng)?, |clips, change| {
                    gather(clips.into_iter().map(|clip| change.change(Cow::Owned(clip), rng)))
                });
            }
            Self::Parallel(changes) => {
                return gather(
                    changes.iter().map(|change| change.change(Cow::Borrowed(&clip), rng)),
                );
            }
        };
        Ok(vec![Waveform::new(samples, rate_hz)?])
    }
}

fn gather(mut results: impl Iterator<Item = Result<Vec<Waveform>>>) -> Result<Vec<Waveform>> {
    results.try_fold(Vec::new(), |mut all, clips| {
        all.extend(clips?);
        Ok(all)
    })
}

fn draw(range: &RangeInclusive<f64>, rng: &mut impl Rng) -> Result<f64> {
    let width = range.end() - range.start();
    let acceptable = width.is_finite() && width >= 0.0;
    require(acceptable, "a range to draw from", format_args!("{range:?}"), "finite and rising")?;
    Ok(range.start() + width * rng.gen_range(0.0..1.0))
}

/// A random stretch of a random recording, as long as the clip and at its rate.
fn excerpt(recordings: &[Waveform], clip: &Waveform, rng: &mut impl Rng) -> Result<Vec<f32>> {
    require(!recordings.is_empty(), "the number of noise recordings", 0, "1 or more")?;
    let recording = recordings.choose(rng).expect("there is at least one");
    let (samples, rate_hz) = (recording.samples(), recording.rate_hz());
    let len = (clip.seconds() * rate_hz).ceil() as usize;
    // Only a recording that is too short goes round, as the join makes a click.
    let last_start = samples.len().checked_sub(len).unwrap_or(samples.len() - 1);
    let excerpt = looped(samples, rng.gen_range(0..=last_start), len.min(samples.len()));
    Resampler::new(rate_hz, clip.rate_hz())?.resample(&excerpt)
}
