//! The plan, its frames, and their power spectra.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use ndarray::Array2;
use rayon::prelude::*;

use crate::aligned::Aligned;
use crate::error::{Result, require, require_length};
use crate::fft::real::{RealFft, RealSpace};
use crate::samples::check_samples;
use crate::window::Window;

const MAX_FRAME: usize = 1 << 20;
/// Samples that are worth handing to another thread.
const SAMPLES_PER_TASK: usize = 1 << 16;

/// A planned short-time Fourier transform.
///
/// Frame i starts at sample i × hop, and only whole frames are taken unless the plan is
/// [`centred`](Self::centred). Spectra are not normalised: bin k is Σ w\[n\] x\[n\] e^(−2πikn / frame),
/// as in NumPy and librosa, and its power is the squared magnitude of that.
#[derive(Clone)]
pub struct Stft {
    pub(super) window: Arc<[f32]>,
    pub(super) hop: usize,
    centred: bool,
    pub(super) fft: Arc<RealFft>,
}

/// One frame, as [`Stft::for_each_frame`] hands it over.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Frame<'a> {
    /// Its number, from 0.
    pub index: usize,
    /// Its samples, before the window.
    pub samples: &'a [f32],
    /// The power of each bin, in the signal's unit squared.
    pub power: &'a [f32],
}

/// Working memory for [`Stft::for_each_frame_with`], from [`Stft::buffers`].
#[derive(Debug, Clone)]
pub struct StftBuffers {
    bins: usize,
    space: RealSpace,
    /// The spectra of a batch of frames.
    powers: Aligned<f32>,
}

/// Writes rows for the frames that the samples begin with.
type FillRows<'a> = dyn Fn(&[f32], &mut StftBuffers, &mut [f32]) + Sync + 'a;

impl Stft {
    /// Plans for frames of `frame` samples, an even number up to 2²⁰, that start `hop` samples apart.
    pub fn new(frame: usize, hop: usize, window: Window) -> Result<Self> {
        let acceptable = frame.is_multiple_of(2) && (2..=MAX_FRAME).contains(&frame);
        let needed = format_args!("an even number from 2 to {MAX_FRAME}");
        require(acceptable, "the frame length", frame, needed)?;
        let needed = format_args!("from 1 to {MAX_FRAME}");
        require((1..=MAX_FRAME).contains(&hop), "the hop", hop, needed)?;
        let window = window.periodic(frame);
        Ok(Self {
            fft: Arc::new(RealFft::new(&window)),
            window: window.into(),
            hop,
            centred: false,
        })
    }

    /// Pads signals with half a frame of zeros at each end, as librosa does by default. Frame i is then
    /// centred on sample i × hop, and [`inverse`](Self::inverse) recovers the ends too.
    pub fn centred(self) -> Self {
        Self { centred: true, ..self }
    }

    /// Samples in a frame.
    pub fn frame_len(&self) -> usize {
        self.window.len()
    }

    /// Samples from one frame to the next.
    pub fn hop(&self) -> usize {
        self.hop
    }

    /// Bins in a spectrum, from 0 Hz to half the sample rate inclusive.
    pub fn bins(&self) -> usize {
        self.frame_len() / 2 + 1
    }

    /// Hertz from one bin to the next, at a sample rate in Hz.
    pub fn bin_width_hz(&self, rate_hz: f64) -> f64 {
        rate_hz / self.frame_len() as f64
    }

    /// The number of frames in a signal of `len` samples.
    ///
    /// # Errors
    /// The signal is too short for one frame.
    pub fn frame_count(&self, len: usize) -> Result<usize> {
        require_length(len, if self.centred { 1 } else { self.frame_len() })?;
        Ok(((len - (self.frame_len() - 2 * self.padding())) / self.hop).saturating_add(1))
    }

    /// Hands each frame with its power spectrum to `visit`, in order, while it is still in cache.
    pub fn for_each_frame(&self, samples: &[f32], visit: impl FnMut(Frame<'_>)) -> Result<()> {
        self.for_each_frame_with(samples, &mut self.buffers(), visit)
    }

    /// Working memory for one thread.
    pub fn buffers(&self) -> StftBuffers {
        let (bins, space) = (self.bins(), self.fft.space());
        StftBuffers { bins, space, powers: Aligned::zeros(self.fft.batch() * bins) }
    }

    /// As [`for_each_frame`](Self::for_each_frame), in the caller's working memory.
    pub fn for_each_frame_with(
        &self,
        samples: &[f32],
        buffers: &mut StftBuffers,
        mut visit: impl FnMut(Frame<'_>),
    ) -> Result<()> {
        if buffers.bins != self.bins() {
            *buffers = self.buffers();
        }
        let count = self.frame_count(samples.len())?;
        self.visit_frames(&self.prepared(samples)?, 0..count, buffers, &mut visit);
        Ok(())
    }

    /// Hands over the frames that `samples` begin with, under these numbers.
    pub(super) fn visit_frames(
        &self,
        samples: &[f32],
        numbers: Range<usize>,
        buffers: &mut StftBuffers,
        visit: &mut dyn FnMut(Frame<'_>),
    ) {
        let (bins, batch) = (self.bins(), self.fft.batch());
        for first in numbers.clone().step_by(batch) {
            let samples = &samples[(first - numbers.start) * self.hop..];
            let powers = &mut buffers.powers[..batch.min(numbers.end - first) * bins];
            self.fft.powers(samples, self.hop, &mut buffers.space, powers);
            for (place, power) in powers.chunks_exact(bins).enumerate() {
                let samples = &samples[place * self.hop..][..self.frame_len()];
                visit(Frame { index: first + place, samples, power });
            }
        }
    }

    /// The power spectrogram: a row per frame and a column per bin. Long signals use all threads.
    pub fn spectrogram(&self, samples: &[f32]) -> Result<Array2<f32>> {
        let shape = (self.frame_count(samples.len())?, self.bins());
        let mut power = vec![0.0; shape.0 * shape.1];
        self.spectrogram_into(samples, &mut power)?;
        Ok(Array2::from_shape_vec(shape, power).expect("the length was made from the shape"))
    }

    /// Writes the spectrogram, row after row, into [`frame_count`](Self::frame_count) ×
    /// [`bins`](Self::bins) numbers.
    pub fn spectrogram_into(&self, samples: &[f32], power: &mut [f32]) -> Result<()> {
        let needed = self.frame_count(samples.len())? * self.bins();
        require(power.len() == needed, "the spectrogram buffer's length", power.len(), needed)?;
        self.fill_rows(samples, power, self.bins(), &|samples, buffers, rows| {
            let batch = self.fft.batch();
            for (index, rows) in rows.chunks_mut(batch * self.bins()).enumerate() {
                let samples = &samples[index * batch * self.hop..];
                self.fft.powers(samples, self.hop, &mut buffers.space, rows);
            }
        })
    }

    /// A row of `width` numbers for each frame, which `describe` writes from the frame's power
    /// spectrum. The spectrogram is never stored, and long signals use all threads.
    ///
    /// # Errors
    /// Also a width outside 1 to 2²⁰.
    pub fn map_spectra(
        &self,
        samples: &[f32],
        width: usize,
        describe: impl Fn(&[f32], &mut [f32]) + Sync,
    ) -> Result<Array2<f32>> {
        let needed = format_args!("from 1 to {MAX_FRAME}");
        require((1..=MAX_FRAME).contains(&width), "the width of a row", width, needed)?;
        let shape = (self.frame_count(samples.len())?, width);
        let mut rows = vec![0.0; shape.0 * shape.1];
        self.fill_rows(samples, &mut rows, width, &|samples, buffers, rows| {
            self.visit_frames(samples, 0..rows.len() / width, buffers, &mut |frame| {
                describe(frame.power, &mut rows[frame.index * width..][..width]);
            });
        })?;
        Ok(Array2::from_shape_vec(shape, rows).expect("the length was made from the shape"))
    }

    fn fill_rows(
        &self,
        samples: &[f32],
        rows: &mut [f32],
        width: usize,
        fill: &FillRows,
    ) -> Result<()> {
        let samples = self.prepared(samples)?;
        let frames_per_task = SAMPLES_PER_TASK.div_ceil(self.frame_len());
        rows.par_chunks_mut(frames_per_task * width).enumerate().for_each_init(
            || self.buffers(),
            |buffers, (task, rows)| {
                fill(&samples[task * frames_per_task * self.hop..], buffers, rows)
            },
        );
        Ok(())
    }

    pub(super) fn padding(&self) -> usize {
        if self.centred { self.frame_len() / 2 } else { 0 }
    }

    /// The signal, checked and padded, ready for [`frames`](Self::frames).
    pub(super) fn prepared<'a>(&self, samples: &'a [f32]) -> Result<Cow<'a, [f32]>> {
        self.frame_count(samples.len())?;
        check_samples(samples)?;
        if !self.centred {
            return Ok(Cow::Borrowed(samples));
        }
        let zeros = vec![0.0; self.padding()];
        Ok(Cow::Owned([&zeros, samples, &zeros].concat()))
    }

    pub(super) fn frames<'a>(&self, prepared: &'a [f32]) -> impl Iterator<Item = &'a [f32]> {
        prepared.windows(self.frame_len()).step_by(self.hop)
    }
}

impl fmt::Debug for Stft {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Stft")
            .field("frame", &self.frame_len())
            .field("hop", &self.hop)
            .field("centred", &self.centred)
            .finish_non_exhaustive()
    }
}
