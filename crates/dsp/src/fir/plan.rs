//! The filter of a whole signal.

use std::fmt;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::overlap_save::OverlapSave;
use crate::error::{Error, Result, require, require_length};
use crate::kernels::{add_correlation, excerpt};
use crate::samples::check_samples;

const MAX_TAPS: usize = 1 << 18;
/// Up to this many taps, the plain sum is faster than the FFT.
const DIRECT_TAPS: usize = 40;
/// Outputs of the plain sum that are computed together.
const DIRECT_BLOCK: usize = 4096;
/// Outputs that are worth handing to another thread.
const SAMPLES_PER_TASK: usize = 1 << 16;

/// A planned FIR filter. Short filters are summed directly and long ones by FFT (overlap-save);
/// long signals use all threads. Beyond its ends a signal is taken to be 0.
///
/// It is serialised as its taps.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "Vec<f32>", into = "Vec<f32>")]
pub struct Fir {
    taps: Vec<f32>,
    method: Method,
}

#[derive(Clone)]
enum Method {
    Direct { reversed: Vec<f32> },
    Fft(OverlapSave),
}

impl Fir {
    /// Plans the filter with this impulse response, of 1 to 2¹⁸ finite taps.
    pub fn new(taps: Vec<f32>) -> Result<Self> {
        require_taps(taps.len())?;
        check_samples(&taps)?;
        let method = if taps.len() <= DIRECT_TAPS {
            Method::Direct { reversed: taps.iter().rev().copied().collect() }
        } else {
            Method::Fft(OverlapSave::new(&taps))
        };
        Ok(Self { taps, method })
    }

    /// The impulse response.
    pub fn taps(&self) -> &[f32] {
        &self.taps
    }

    /// The full convolution, of samples + taps − 1 values. It begins with the causal filter's output.
    pub fn convolve(&self, samples: &[f32]) -> Result<Vec<f32>> {
        let mut output = vec![0.0; samples.len() + self.history()];
        self.run(samples, 0, &mut output)?;
        Ok(output)
    }

    /// The filtered signal, as long as the input and without the delay of a symmetric filter:
    /// SciPy's `convolve` in mode `same`.
    pub fn filter(&self, samples: &[f32]) -> Result<Vec<f32>> {
        let mut output = vec![0.0; samples.len()];
        self.filter_into(samples, &mut output)?;
        Ok(output)
    }

    /// As [`filter`](Self::filter), into a buffer as long as the input.
    pub fn filter_into(&self, samples: &[f32], output: &mut [f32]) -> Result<()> {
        require(output.len() == samples.len(), "the output's length", output.len(), samples.len())?;
        self.run(samples, self.delay(), output)
    }

    /// The earlier samples that an output reads.
    pub(super) fn history(&self) -> usize {
        self.taps.len() - 1
    }

    /// The samples by which a symmetric filter delays a signal.
    pub(super) fn delay(&self) -> usize {
        self.history() / 2
    }

    /// The outputs that round alike only if they are computed together.
    pub(super) fn outputs_per_transform(&self) -> usize {
        match &self.method {
            Method::Direct { .. } => 1,
            Method::Fft(fft) => fft.block_len(),
        }
    }

    /// Writes the full convolution from its sample number `first`.
    pub(super) fn run(&self, samples: &[f32], first: usize, output: &mut [f32]) -> Result<()> {
        require_length(samples.len(), 1)?;
        let history = self.history();
        let block = match &self.method {
            Method::Direct { .. } => DIRECT_BLOCK.min(output.len()),
            Method::Fft(fft) => fft.block_len(),
        };
        let task_len = SAMPLES_PER_TASK.next_multiple_of(block);
        let filter_part = |(task, output): (usize, &mut [f32])| {
            let (mut padded, mut space) = (Vec::new(), None);
            for (index, output) in output.chunks_mut(block).enumerate() {
                let start = (first + task * task_len + index * block) as isize - history as isize;
                let input = excerpt(samples, start, block + history, &mut padded);
                // Checked here, while it is on its way into the cache anyway.
                check_samples(input)?;
                match &self.method {
                    Method::Direct { reversed } => {
                        output.fill(0.0);
                        add_correlation(input, reversed, output);
                    }
                    Method::Fft(fft) => {
                        fft.filter(input, space.get_or_insert_with(|| fft.space()), output);
                    }
                }
            }
            Ok(())
        };
        let outcome: Result<()> =
            output.par_chunks_mut(task_len).enumerate().try_for_each(filter_part);
        // An error from a block counts positions from that block's start.
        outcome.or_else(|_| check_samples(samples))
    }
}

pub(super) fn require_taps(taps: usize) -> Result<()> {
    let needed = format_args!("from 1 to {MAX_TAPS}");
    require((1..=MAX_TAPS).contains(&taps), "the number of taps", taps, needed)
}

impl TryFrom<Vec<f32>> for Fir {
    type Error = Error;

    fn try_from(taps: Vec<f32>) -> Result<Self> {
        Self::new(taps)
    }
}

impl From<Fir> for Vec<f32> {
    fn from(fir: Fir) -> Self {
        fir.taps
    }
}

impl PartialEq for Fir {
    fn eq(&self, other: &Self) -> bool {
        self.taps == other.taps
    }
}

impl fmt::Debug for Fir {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Fir").field("taps", &self.taps).finish_non_exhaustive()
    }
}
