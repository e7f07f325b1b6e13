//! The spectra of real frames under a window, and the way back.
//!
//! A frame is read as half as many complex numbers. After their transform, one vector pass separates
//! the spectra of the even and odd samples and joins them. For a power spectrum it also squares the
//! result, so the complex spectrum is never stored.

use std::ops::Range;

use multiversion::multiversion;
use rustfft::num_complex::Complex32;

use super::rows::{Factors, RowFft, gather, nth};
use crate::aligned::Aligned;

/// Short frames are transformed together, up to this many complex numbers, to spare calls.
const BATCH_LEN: usize = 1024;

pub(crate) struct RealFft {
    fft: RowFft,
    /// The window in pairs, with the factor ½ of the separation folded in.
    half_window: Factors,
    /// For the first half of each row, −i·e^(−2πi·bin / frame).
    twiddles: Factors,
}

/// The working memory of a [`RealFft`].
#[derive(Debug, Clone)]
pub(crate) struct RealSpace {
    /// A batch of transforms, and one more number, which [`separate`] reads and does not use.
    rows: Aligned<Complex32>,
    scratch: Aligned<Complex32>,
    /// A power spectrum that is still in rows, or the even and the odd samples of a frame.
    floats: Aligned<f32>,
}

impl RealFft {
    pub(crate) fn new(window: &[f32]) -> Self {
        let fft = RowFft::new(window.len() / 2);
        let (rows, pairs) = (fft.rows(), fft.row_len().div_ceil(2));
        let bin = |index: usize| rows * (index % pairs) + index / pairs;
        let turn = |index: usize| 0.25 + bin(index) as f64 / window.len() as f64;
        let pair = |n: usize| 0.5 * Complex32::new(window[2 * n], window[2 * n + 1]);
        let half_window = Factors::new(fft.len(), &pair);
        Self { twiddles: Factors::twiddles(rows * pairs, &turn), fft, half_window }
    }

    /// The most frames that [`powers`](Self::powers) takes at once.
    pub(crate) fn batch(&self) -> usize {
        (BATCH_LEN / self.fft.len()).max(1)
    }

    pub(crate) fn space(&self) -> RealSpace {
        let (rows, scratch) =
            (Aligned::zeros(self.batch() * self.fft.len() + 1), self.fft.scratch());
        RealSpace { rows, scratch, floats: Aligned::zeros(2 * self.fft.len()) }
    }

    /// Where a bin lies in a complex spectrum. The first and the last bin keep their places.
    pub(crate) fn place_of(&self, bin: usize) -> usize {
        let rows = self.fft.rows();
        if bin == self.fft.len() { bin } else { bin % rows * self.fft.row_len() + bin / rows }
    }

    /// Fills `powers` with the spectra, in order of frequency, of frames that start `hop` apart.
    pub(crate) fn powers(
        &self,
        samples: &[f32],
        hop: usize,
        space: &mut RealSpace,
        powers: &mut [f32],
    ) {
        self.transform(samples, hop, powers.len() / (self.fft.len() + 1), space);
        if self.fft.rows() == 1 {
            separate_powers(self, &space.rows, powers);
        } else {
            let in_rows = &mut space.floats[..powers.len()];
            separate_powers(self, &space.rows, in_rows);
            put_in_order(in_rows, powers);
        }
    }

    /// Writes a frame's complex spectrum, in the order that [`place_of`](Self::place_of) gives.
    pub(crate) fn spectrum(&self, frame: &[f32], space: &mut RealSpace, bins: &mut [Complex32]) {
        self.transform(frame, 0, 1, space);
        separate_numbers(self, &space.rows, 1.0, bins);
        (bins[0], bins[self.fft.len()]) = end_bins(space.rows[0]);
    }

    /// Adds to `sums` the frame that has this spectrum, times the window and half its length.
    pub(crate) fn add_frame(&self, bins: &[Complex32], space: &mut RealSpace, sums: &mut [f32]) {
        // On the conjugate spectrum the forward steps undo themselves, and give the conjugate frame.
        let (len, RealSpace { rows, scratch, floats }) = (self.fft.len(), space);
        separate_numbers(self, bins, -1.0, rows);
        rows[0] = Complex32::new(bins[len].re + bins[0].re, bins[len].re - bins[0].re);
        self.fft.transform_rows(&mut rows[..len], scratch);
        let (re, im) = floats.split_at_mut(len);
        gather(&self.fft, rows, re, im);
        add_conjugates(re, im, &self.half_window, sums);
    }

    fn transform(&self, samples: &[f32], hop: usize, frames: usize, space: &mut RealSpace) {
        let rows = &mut space.rows[..frames * self.fft.len()];
        pack(self, samples, hop, rows);
        self.fft.transform_rows(rows, &mut space.scratch);
    }
}

fn pack(plan: &RealFft, samples: &[f32], hop: usize, rows: &mut [Complex32]) {
    for (frame, rows) in rows.chunks_exact_mut(plan.fft.len()).enumerate() {
        let pairs = samples[frame * hop..].as_chunks::<2>().0;
        plan.fft.spread(
            |range: Range<usize>| {
                let (x, w) = (&pairs[range.clone()], plan.half_window.part(range));
                move |n: usize| Complex32::new(x[n][0] * w(n).re, x[n][1] * w(n).im)
            },
            rows,
        );
    }
}

/// The bins at 0 Hz and at half the rate, which both come from the first number of the transform.
fn end_bins(first: Complex32) -> (Complex32, Complex32) {
    ((2.0 * (first.re + first.im)).into(), (2.0 * (first.re - first.im)).into())
}

fn separate_powers(plan: &RealFft, rows: &[Complex32], powers: &mut [f32]) {
    let len = plan.fft.len();
    for (frame, power) in powers.chunks_exact_mut(len + 1).enumerate() {
        let rows = &rows[frame * len..];
        separate(plan, rows, power, |z| z, |bin| bin.norm_sqr());
        let (lowest, highest) = end_bins(rows[0]);
        (power[0], power[len]) = (lowest.norm_sqr(), highest.norm_sqr());
    }
}

fn separate_numbers(plan: &RealFft, rows: &[Complex32], sign: f32, bins: &mut [Complex32]) {
    separate(plan, rows, bins, move |z| Complex32::new(z.re, sign * z.im), |bin| bin);
}

/// Each number of the transform, and its mirror, give a bin and that bin's mirror. Numbers pass
/// through `read` first, and bins through `finish`. The two end bins are left for the caller to write.
fn separate<T>(
    plan: &RealFft,
    rows: &[Complex32],
    bins: &mut [T],
    read: impl Fn(Complex32) -> Complex32 + Copy,
    finish: impl Fn(Complex32) -> T + Copy,
) {
    let (count, len) = (plan.fft.rows(), plan.fft.row_len());
    let pairs = len.div_ceil(2);
    bins[len / 2] = finish(2.0 * read(rows[len / 2]).conj());
    for row in 0..count {
        // The first number has no mirror. It is paired with whatever follows its row, so that the
        // loop has only whole vectors, and both results are overwritten later.
        let end = if row == 0 { len + 1 } else { (count - row + 1) * len };
        let (low, high) = (row * len..row * len + pairs, end - pairs..end);
        let from = [&rows[low.clone()], &rows[high.clone()]];
        let [low, high] = bins.get_disjoint_mut([low, high]).expect("half rows do not overlap");
        separate_pairs(from, &plan.twiddles, row, low, high, read, finish);
    }
}

#[multiversion(targets = "simd")]
fn separate_pairs<T>(
    from: [&[Complex32]; 2],
    twiddles: &Factors,
    row: usize,
    low: &mut [T],
    high: &mut [T],
    read: impl Fn(Complex32) -> Complex32,
    finish: impl Fn(Complex32) -> T,
) {
    // Indices into slices of one length vectorise; reversed iterators do not.
    let pairs = low.len();
    let (from_low, from_high, high) = (&from[0][..pairs], &from[1][..pairs], &mut high[..pairs]);
    let twiddle = twiddles.part(nth(row, pairs));
    for at in 0..pairs {
        let (a, b) = (read(from_low[at]), read(from_high[pairs - 1 - at]).conj());
        let (even, odd) = (a + b, (a - b) * twiddle(at));
        (low[at], high[pairs - 1 - at]) = (finish(even + odd), finish((even - odd).conj()));
    }
}

/// Turns four rows of powers, and the last bin, into one spectrum.
#[multiversion(targets = "simd")]
fn put_in_order(rows: &[f32], power: &mut [f32]) {
    let (groups, last) = power.as_chunks_mut::<4>();
    let len = groups.len();
    let (a, b, c, d) = (&rows[..len], &rows[nth(1, len)], &rows[nth(2, len)], &rows[nth(3, len)]);
    for at in 0..len {
        groups[at] = [a[at], b[at], c[at], d[at]];
    }
    last[0] = rows[4 * len];
}

#[multiversion(targets = "simd")]
fn add_conjugates(re: &[f32], im: &[f32], window: &Factors, sums: &mut [f32]) {
    let len = re.len();
    let (im, window, sums) = (&im[..len], window.part(0..len), &mut sums.as_chunks_mut().0[..len]);
    for n in 0..len {
        let [even, odd] = sums[n];
        sums[n] = [even + re[n] * window(n).re, odd - im[n] * window(n).im];
    }
}
