//! The discrete wavelet transform.

mod coefficients;

use std::fmt;

use multiversion::multiversion;
use multiversion::target::target_cfg_f;
use serde::{Deserialize, Serialize};

use crate::error::{Result, require, require_length};
use crate::kernels::{add_correlation, mirrored};
use crate::samples::check_samples;

const MAX_LEVELS: usize = 24;
const MAX_ORDER: usize = coefficients::DAUBECHIES.len();
/// Coefficients that are computed together, so that their input stays in the first-level cache.
const TILE: usize = 1024;
/// The most coefficients of one filter that are held in registers.
const BLOCK: usize = 64;

/// An orthogonal wavelet and its order, which is half its number of taps.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Wavelet {
    /// Orders 1 (the Haar wavelet) to 20.
    Daubechies(usize),
    /// Orders 2 to 20: as Daubechies' wavelets, but nearly symmetric.
    Symlet(usize),
}

impl Wavelet {
    fn low_pass(self) -> Option<&'static [f32]> {
        match self {
            Self::Daubechies(order) => coefficients::DAUBECHIES.get(order.checked_sub(1)?).copied(),
            Self::Symlet(order) => coefficients::SYMLETS.get(order.checked_sub(2)?).copied(),
        }
    }
}

/// The usual short name, such as `db4` or `sym16`.
impl fmt::Display for Wavelet {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Daubechies(order) => write!(formatter, "db{order}"),
            Self::Symlet(order) => write!(formatter, "sym{order}"),
        }
    }
}

/// A planned multi-level wavelet transform. It equals PyWavelets' `wavedec` in mode `symmetric`.
#[derive(Debug, Clone)]
pub struct Dwt {
    taps: Polyphase,
    levels: usize,
}

/// The even and the odd taps, each of the low-pass and of the high-pass filter. Filtering the even and
/// odd samples with them computes only the outputs that decimation keeps.
type Polyphase = [Vec<[f32; 2]>; 2];

/// A tile's even or odd samples, with those that the filters reach beyond it.
#[repr(align(64))]
struct Phase([f32; TILE + MAX_ORDER]);

/// The coefficients of one signal. Start from `default()` to reuse one with [`Dwt::decompose_into`].
#[derive(Debug, Clone, Default)]
pub struct Decomposition {
    details: Vec<Vec<f32>>,
    approximation: Vec<f32>,
    signal_len: usize,
    spare: Vec<f32>,
}

impl Decomposition {
    /// The details, finest first. Level j, from 1, covers rate / 2^(j+1) to rate / 2^j.
    pub fn details(&self) -> impl ExactSizeIterator<Item = &[f32]> {
        self.details.iter().map(Vec::as_slice)
    }

    /// The details, to change before [`Dwt::reconstruct`], as denoising does.
    pub fn details_mut(&mut self) -> impl ExactSizeIterator<Item = &mut [f32]> {
        self.details.iter_mut().map(Vec::as_mut_slice)
    }

    /// What lies below the coarsest detail.
    pub fn approximation(&self) -> &[f32] {
        &self.approximation
    }
}

impl Dwt {
    /// Plans for `levels` levels of detail, from 1 to 24.
    pub fn new(wavelet: Wavelet, levels: usize) -> Result<Self> {
        let low = wavelet.low_pass().unwrap_or_default();
        require(!low.is_empty(), "the wavelet", wavelet, "db1 to db20, or sym2 to sym20")?;
        let needed = format_args!("from 1 to {MAX_LEVELS}");
        require((1..=MAX_LEVELS).contains(&levels), "the number of levels", levels, needed)?;
        let last = low.len() - 1;
        let taps = [(0, 1.0), (1, -1.0)].map(|(odd, sign)| {
            (odd..=last).step_by(2).map(|tap| [low[tap], sign * low[last - tap]]).collect()
        });
        Ok(Self { taps, levels })
    }

    /// The number of levels of detail.
    pub fn levels(&self) -> usize {
        self.levels
    }

    /// The fewest samples for which the coarsest level is more than edge effects: (taps − 1) × 2^levels.
    pub fn min_samples(&self) -> usize {
        (2 * self.order() - 1) << self.levels
    }

    /// Transforms a signal.
    ///
    /// # Errors
    /// Fewer than [`min_samples`](Self::min_samples), or samples that are not finite.
    pub fn decompose(&self, samples: &[f32]) -> Result<Decomposition> {
        let mut decomposition = Decomposition::default();
        self.decompose_into(samples, &mut decomposition)?;
        Ok(decomposition)
    }

    /// As [`decompose`](Self::decompose), reusing the memory of an earlier result.
    pub fn decompose_into(&self, samples: &[f32], result: &mut Decomposition) -> Result<()> {
        require_length(samples.len(), self.min_samples())?;
        check_samples(samples)?;
        let Decomposition { details, approximation, signal_len, spare } = result;
        *signal_len = samples.len();
        details.resize_with(self.levels, Vec::new);
        self.halve(samples, approximation, &mut details[0]);
        for detail in &mut details[1..] {
            std::mem::swap(approximation, spare);
            self.halve(spare, approximation, detail);
        }
        Ok(())
    }

    /// The signal that a decomposition by this plan stands for.
    pub fn reconstruct(&self, decomposition: &Decomposition) -> Result<Vec<f32>> {
        let mut lens = vec![decomposition.signal_len];
        for level in 0..self.levels {
            lens.push(self.halved(lens[level]));
        }
        let found: Vec<usize> = decomposition.details().map(<[f32]>::len).collect();
        let (shown, needed) = (format!("{found:?}"), format!("{:?}", &lens[1..]));
        require(found == lens[1..], "the length of each level", shown, needed)?;
        let mut signal = decomposition.approximation.clone();
        for (detail, &len) in decomposition.details.iter().zip(&lens).rev() {
            signal = self.double(&signal, detail, len);
        }
        Ok(signal)
    }

    fn order(&self) -> usize {
        self.taps[0].len()
    }

    fn halved(&self, len: usize) -> usize {
        (len + 2 * self.order() - 1) / 2
    }

    /// One level of analysis.
    fn halve(&self, signal: &[f32], approximation: &mut Vec<f32>, detail: &mut Vec<f32>) {
        let (count, history) = (self.halved(signal.len()), self.order() - 1);
        // The last block is computed whole, and what lies beyond the end is then dropped.
        approximation.resize(count.next_multiple_of(BLOCK), 0.0);
        detail.resize(approximation.len(), 0.0);
        let mut phases = [const { Phase([0.0; TILE + MAX_ORDER]) }; 2];
        let tiles = approximation.chunks_mut(TILE).zip(detail.chunks_mut(TILE));
        for (start, (low, high)) in (0..).step_by(TILE).zip(tiles) {
            let (len, [even, odd]) = (TILE.min(count - start) + history, &mut phases);
            deal(signal, start as isize - history as isize, &mut even.0[..len], &mut odd.0[..len]);
            filter_both(&self.taps, &phases, low, high);
        }
        approximation.truncate(count);
        detail.truncate(count);
    }

    /// One level of synthesis, giving `len` samples.
    fn double(&self, approximation: &[f32], detail: &[f32], len: usize) -> Vec<f32> {
        let [even, odd] = [0, 1].map(|phase| {
            let mut samples = vec![0.0; len.div_ceil(2)];
            for (filter, input) in [approximation, detail].into_iter().enumerate() {
                let reversed: Vec<f32> =
                    self.taps[phase].iter().rev().map(|taps| taps[filter]).collect();
                add_correlation(input, &reversed, &mut samples);
            }
            samples
        });
        even.into_iter().zip(odd).flat_map(<[f32; 2]>::from).take(len).collect()
    }
}

/// Writes whole blocks of both filters' outputs. Each sample is loaded once for the two.
#[multiversion(targets = "simd")]
fn filter_both(taps: &Polyphase, phases: &[Phase; 2], low: &mut [f32], high: &mut [f32]) {
    // The sums fill eight registers.
    const WIDTH: usize = if target_cfg_f!(target_feature = "avx512f") { BLOCK } else { BLOCK / 2 };
    let blocks = low.as_chunks_mut::<WIDTH>().0.iter_mut().zip(high.as_chunks_mut::<WIDTH>().0);
    for (index, (low, high)) in blocks.enumerate() {
        let (mut lows, mut highs) = ([0.0; WIDTH], [0.0; WIDTH]);
        for (taps, samples) in taps.iter().zip(phases) {
            for (taps, reach) in taps.iter().zip(samples.0[index * WIDTH..].windows(WIDTH)) {
                for lane in 0..WIDTH {
                    lows[lane] += taps[0] * reach[lane];
                    highs[lane] += taps[1] * reach[lane];
                }
            }
        }
        (*low, *high) = (lows, highs);
    }
}

/// Deals the mirrored signal's pairs of samples, from pair number `first`, to `even` and `odd`.
#[multiversion(targets = "simd")]
fn deal(signal: &[f32], first: isize, even: &mut [f32], odd: &mut [f32]) {
    let before = (-first).max(0) as usize;
    let pairs = signal.as_chunks::<2>().0.get(first.max(0) as usize..).unwrap_or_default();
    for ((even, odd), pair) in even[before..].iter_mut().zip(&mut odd[before..]).zip(pairs) {
        (*even, *odd) = (pair[0], pair[1]);
    }
    for slot in (0..before).chain(before + pairs.len()..even.len()) {
        let position = 2 * (first + slot as isize);
        even[slot] = signal[mirrored(position, signal.len())];
        odd[slot] = signal[mirrored(position + 1, signal.len())];
    }
}
