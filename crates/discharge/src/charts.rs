//! The pictures of a record.

use trafodiag_diagnosis::{Chart, Marks, Plot, Series};
use trafodiag_dsp::{Moments, Waveform};
use trafodiag_features::wavelet::energy_shares;

use crate::evidence::octave_khz;
use crate::features::{LEVELS, Wavelets};
use crate::{Result, bursts};

/// Stretches of the record, each drawn from its lowest to its highest sample so that no burst is lost.
const COLUMNS: usize = 300;
/// The most bursts that are marked.
const MARKED: usize = 50;

pub(crate) fn wavelet_energies(record: &Waveform) -> Result<Chart> {
    let mut wavelets = Wavelets::new()?;
    wavelets.analyse(record.samples())?;
    let percent = energy_shares(wavelets.levels()).into_iter().rev().map(|share| 100.0 * share);
    let categories = (1..=LEVELS).rev().map(|level| octave_khz(level, record.rate_hz())).collect();
    let plot = Plot::Bars { categories, series: vec![("energy".to_owned(), percent.collect())] };
    Ok(Chart::new("Wavelet energies", "levels d6 to d1 (kHz)", "share of the energy (%)", plot))
}

pub(crate) fn trace(record: &Waveform) -> Result<Chart> {
    let (samples, whole) = (record.samples(), Moments::of(record.samples()));
    let in_rms = |value: f64| (value - whole.mean) / whole.variance.sqrt().max(f64::MIN_POSITIVE);
    let stretch = samples.len().div_ceil(COLUMNS);
    let columns: Vec<Moments> = samples.chunks(stretch).map(Moments::of).collect();
    let outline = columns.iter().enumerate().flat_map(|(index, column)| {
        let ms = 1e3 * (index as f64 + 0.5) * stretch as f64 / record.rate_hz();
        [(ms, in_rms(column.minimum)), (ms, in_rms(column.maximum))]
    });
    let mut series = vec![Series::new("record", Marks::Line, outline)];
    let mut bursts = bursts(record)?;
    bursts.sort_by(|a, b| b.prominence_db.total_cmp(&a.prominence_db));
    if !bursts.is_empty() {
        let above = 1.1 * in_rms(whole.maximum);
        let marks = bursts.iter().take(MARKED).map(|burst| (1e3 * burst.seconds, above));
        series.push(Series::new("bursts", Marks::Points, marks));
    }
    Ok(Chart::new("The record", "time (ms)", "amplitude (× RMS)", Plot::lines(series)))
}
