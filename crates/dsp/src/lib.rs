//! Signal processing: STFT, wavelets, FIR and Butterworth filters, resampling and augmentation.
//!
//! | to | use |
//! |---|---|
//! | hold samples with their rate | [`Waveform`] |
//! | take spectra frame by frame, and go back | [`Stft`], [`Window`] |
//! | split a signal into octaves, and go back | [`Dwt`], [`Wavelet`] |
//! | filter, or undo a sensor's response | [`Fir`] |
//! | keep a band of frequencies, with or without delay | [`Iir`], [`Pass`] |
//! | smooth a curve | [`GaussianSmoother`] |
//! | change the sample rate | [`Resampler`] |
//! | summarise samples | [`Moments`], [`mean_square`] |
//! | make noise, or more training clips | [`noise`], [`augment`] |
//!
//! A transform is planned once, by `new`, and can then be shared between threads. Its plain methods
//! allocate their result; those that end in `_into` or `_with` reuse buffers that the caller owns.
//! `stream` starts on a signal that arrives in pieces, and gives what the whole signal would.
//! Vector instructions are chosen at run time, and no result depends on the number of threads.
//!
//! ```
//! use std::f32::consts::TAU;
//! use trafodiag_dsp::{Stft, Waveform, Window};
//!
//! let tone = (0..8000).map(|n| (TAU * 1000.0 * n as f32 / 8000.0).sin()).collect();
//! let tone = Waveform::new(tone, 8000.0)?.resampled(16_000.0)?;
//!
//! let stft = Stft::new(512, 128, Window::Hann)?;
//! let power = stft.spectrogram(tone.samples())?;
//! let loudest = (0..stft.bins()).max_by(|&a, &b| power[[9, a]].total_cmp(&power[[9, b]]));
//! assert_eq!(loudest.unwrap() as f64 * stft.bin_width_hz(tone.rate_hz()), 1000.0);
//! # Ok::<(), trafodiag_dsp::Error>(())
//! ```

mod aligned;
pub mod augment;
mod dwt;
mod error;
mod fft;
mod fir;
mod iir;
mod kernels;
mod moments;
pub mod noise;
mod resample;
mod samples;
mod smooth;
mod stft;
mod waveform;
mod window;

pub use dwt::{Decomposition, Dwt, Wavelet};
pub use error::{Error, Result};
pub use fir::{Fir, FirStream};
pub use iir::{Iir, IirStream, Pass};
pub use moments::{Moments, clipped_share, mean_square};
pub use resample::{Resampler, ResamplerStream};
pub use rustfft::num_complex::Complex32;
pub use samples::{check_samples, hash_samples};
pub use smooth::GaussianSmoother;
pub use stft::{Frame, Stft, StftBuffers, StftStream};
pub use waveform::Waveform;
pub use window::Window;
