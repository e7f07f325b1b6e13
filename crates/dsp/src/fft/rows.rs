//! A complex transform whose spectrum is held in rows.
//!
//! rustfft does a long transform as one pass that splits it in four, four short transforms, and one
//! pass that puts the bins in order. Here the first pass is joined with reading the samples, and the
//! last is left out: bin 4k + r stays at place k of row r. A short transform has a single row.

use std::f64::consts::TAU;
use std::ops::Range;
use std::sync::Arc;

use multiversion::multiversion;
use rustfft::num_complex::Complex32;
use rustfft::{Fft, FftPlanner};

use crate::aligned::Aligned;

/// Below this length rustfft has a single step for each power of two, which is quicker.
const SHORTEST_SPLIT: usize = 1024;

/// Complex factors, with their real and imaginary parts apart, as vector loops use them.
#[derive(Clone)]
pub(super) struct Factors([Aligned<f32>; 2]);

impl Factors {
    pub(super) fn new(count: usize, factor: &dyn Fn(usize) -> Complex32) -> Self {
        let (mut re, mut im) = (Aligned::zeros(count), Aligned::zeros(count));
        for index in 0..count {
            Complex32 { re: re[index], im: im[index] } = factor(index);
        }
        Self([re, im])
    }

    /// The factors e^(−2πi·turn).
    pub(super) fn twiddles(count: usize, turn: &dyn Fn(usize) -> f64) -> Self {
        Self::new(count, &|index| {
            let (sin, cos) = (TAU * turn(index)).sin_cos();
            Complex32::new(cos as f32, -sin as f32)
        })
    }

    #[inline(always)]
    pub(super) fn part(&self, range: Range<usize>) -> impl Fn(usize) -> Complex32 {
        split_numbers(&self.0[0][range.clone()], &self.0[1][range])
    }
}

/// Reads complex numbers from their real and imaginary parts.
#[inline(always)]
pub(crate) fn split_numbers(re: &[f32], im: &[f32]) -> impl Fn(usize) -> Complex32 {
    move |index| Complex32::new(re[index], im[index])
}

#[derive(Clone)]
pub(crate) struct RowFft {
    row_fft: Arc<dyn Fft<f32>>,
    row_len: usize,
    rows: usize,
    /// For each row after the first.
    twiddles: Factors,
}

impl RowFft {
    pub(crate) fn new(len: usize) -> Self {
        // Rows of even length let a real transform pair each half row with another.
        let rows = if len >= SHORTEST_SPLIT && len.is_multiple_of(8) { 4 } else { 1 };
        let row_len = len / rows;
        let turn = |index: usize| ((index / row_len + 1) * (index % row_len)) as f64 / len as f64;
        let twiddles = Factors::twiddles(len - row_len, &turn);
        Self { row_fft: FftPlanner::new().plan_fft_forward(row_len), row_len, rows, twiddles }
    }

    pub(crate) fn len(&self) -> usize {
        self.rows * self.row_len
    }

    pub(super) fn rows(&self) -> usize {
        self.rows
    }

    pub(super) fn row_len(&self) -> usize {
        self.row_len
    }

    pub(crate) fn scratch(&self) -> Aligned<Complex32> {
        Aligned::zeros(self.row_fft.get_inplace_scratch_len())
    }

    /// Transforms each row of one or more signals. After [`spread`](Self::spread) that gives their
    /// spectra. On a spectrum, [`gather`] must follow.
    pub(crate) fn transform_rows(&self, rows: &mut [Complex32], scratch: &mut [Complex32]) {
        self.row_fft.process_with_scratch(rows, scratch);
    }

    /// The first step from a signal to its spectrum. `part` gives a reader of a range of the signal,
    /// which counts from the start of that range.
    pub(crate) fn spread<R: Fn(usize) -> Complex32>(
        &self,
        part: impl Fn(Range<usize>) -> R,
        rows: &mut [Complex32],
    ) {
        let (first, rest) = rows.split_at_mut(self.row_len);
        if self.rows == 1 {
            return fill_one_row(part, first);
        }
        let [second, third, fourth] = thirds(rest, self.row_len);
        fill_four_rows(self, part, first, second, third, fourth);
    }

    #[inline(always)]
    fn row_twiddles(&self) -> [impl Fn(usize) -> Complex32; 3] {
        let (all, len) = (&self.twiddles, self.row_len);
        [all.part(nth(0, len)), all.part(nth(1, len)), all.part(nth(2, len))]
    }
}

#[multiversion(targets = "simd")]
fn fill_one_row<R: Fn(usize) -> Complex32>(
    part: impl Fn(Range<usize>) -> R,
    row: &mut [Complex32],
) {
    let signal = part(0..row.len());
    (0..row.len()).for_each(|n| row[n] = signal(n));
}

/// The rows are separate arguments, so that the compiler knows that they do not overlap.
#[multiversion(targets = "simd")]
fn fill_four_rows<R: Fn(usize) -> Complex32>(
    plan: &RowFft,
    part: impl Fn(Range<usize>) -> R,
    first: &mut [Complex32],
    second: &mut [Complex32],
    third: &mut [Complex32],
    fourth: &mut [Complex32],
) {
    let (len, [u, v, w]) = (plan.row_len, plan.row_twiddles());
    let (a, b, c, d) = (part(0..len), part(nth(1, len)), part(nth(2, len)), part(nth(3, len)));
    let (first, second) = (&mut first[..len], &mut second[..len]);
    let (third, fourth) = (&mut third[..len], &mut fourth[..len]);
    for n in 0..len {
        let sums = butterfly(a(n), b(n), c(n), d(n));
        (first[n], second[n]) = (sums[0], sums[1] * u(n));
        (third[n], fourth[n]) = (sums[2] * v(n), sums[3] * w(n));
    }
}

/// The last step of the forward transform of numbers that are held in rows, as a spectrum is. Writes
/// the real and imaginary parts of the result, in order.
#[multiversion(targets = "simd")]
pub(crate) fn gather(plan: &RowFft, rows: &[Complex32], re: &mut [f32], im: &mut [f32]) {
    let len = plan.row_len;
    let (a, (re0, re), (im0, im)) = (&rows[..len], re.split_at_mut(len), im.split_at_mut(len));
    if plan.rows == 1 {
        return (0..len).for_each(|n| (re0[n], im0[n]) = (a[n].re, a[n].im));
    }
    let (b, c, d) = (&rows[nth(1, len)], &rows[nth(2, len)], &rows[nth(3, len)]);
    let ([re1, re2, re3], [im1, im2, im3]) = (thirds(re, len), thirds(im, len));
    let [u, v, w] = plan.row_twiddles();
    for n in 0..len {
        let sums = butterfly(a[n], b[n] * u(n), c[n] * v(n), d[n] * w(n));
        (re0[n], re1[n], re2[n], re3[n]) = (sums[0].re, sums[1].re, sums[2].re, sums[3].re);
        (im0[n], im1[n], im2[n], im3[n]) = (sums[0].im, sums[1].im, sums[2].im, sums[3].im);
    }
}

/// The range of a piece, among pieces of one length.
#[inline(always)]
pub(super) fn nth(piece: usize, len: usize) -> Range<usize> {
    piece * len..piece * len + len
}

#[inline(always)]
fn thirds<T>(values: &mut [T], len: usize) -> [&mut [T]; 3] {
    let (first, rest) = values.split_at_mut(len);
    let (second, rest) = rest.split_at_mut(len);
    [first, second, &mut rest[..len]]
}

/// The Fourier transform of four numbers.
#[inline(always)]
fn butterfly(a: Complex32, b: Complex32, c: Complex32, d: Complex32) -> [Complex32; 4] {
    let turned = Complex32::new(b.im - d.im, d.re - b.re);
    [(a + c) + (b + d), (a - c) + turned, (a + c) - (b + d), (a - c) - turned]
}
