//! More training clips from the ones at hand (Nematirad, Behrang and Pahwa 2024, section II.A).
//!
//! The functions make one exact change. An [`Augmentation`] draws its changes from a seed, and
//! composes them in sequence and in parallel. [`SpecAugment`] masks spectrograms.
//!
//! ```
//! use trafodiag_dsp::augment::Augmentation::{Parallel, Sequence, Shift, Stretch, WhiteNoise};
//! use trafodiag_dsp::{Waveform, noise};
//!
//! let clip = Waveform::new(noise::white(16_000, 1), 16_000.0)?;
//! let stretch = Stretch { speed: 0.8..=1.5 };
//! let noisy = Sequence(vec![Shift { share: -0.5..=0.5 }, WhiteNoise { snr_db: 7.0..=20.0 }]);
//! assert_eq!(Parallel(vec![stretch, noisy]).apply(&clip, 7)?.len(), 2);
//! # Ok::<(), trafodiag_dsp::Error>(())
//! ```

mod compose;
mod masks;
mod mix;
mod stretch;

pub use self::compose::Augmentation;
pub use self::masks::SpecAugment;
pub use self::mix::{add_noise, shift};
pub use self::stretch::{TimeStretch, time_stretch};
