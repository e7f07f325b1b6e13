//! The pictures of a record.

use trafodiag_diagnosis::{Chart, Marks, Plot, Result, Series};
use trafodiag_dsp::{Moments, Waveform};
use trafodiag_features::wavelet::energy_shares;

use crate::burst::{BURST_DB, Burst};
use crate::evidence::octave_khz;
use crate::mains::MainsPattern;
use crate::wavelets::{LEVELS, PAPER_WAVELET, Wavelets};

/// Stretches of the record, each drawn from its lowest to its highest sample so that no burst is lost.
const COLUMNS: usize = 300;
/// The most bursts that are marked.
const MARKED: usize = 50;

/// The most bursts that are drawn against their phase.
const DRAWN: usize = 600;

/// Each burst's height against its phase. There is nothing to see in a single one.
pub(crate) fn phases(bursts: &[Burst], pattern: &MainsPattern) -> Option<Chart> {
    let [from, to] = pattern.judged_seconds;
    let judged: Vec<&Burst> =
        bursts.iter().filter(|burst| (from..=to).contains(&burst.seconds)).collect();
    if judged.len() < 2 {
        return None;
    }
    let point = |burst: &&Burst| (pattern.phase_degrees(burst.seconds), burst.prominence_db);
    let points = judged.iter().take(DRAWN).map(point);
    // The line shows the threshold, and makes the axis span the whole cycle.
    let threshold =
        Series::new("threshold of a burst", Marks::Line, [(0.0, BURST_DB), (360.0, BURST_DB)]);
    let plot = Plot::lines(vec![Series::new("bursts", Marks::Points, points), threshold]);
    let x_label = format!("phase at {} Hz (°)", pattern.nominal_hz);
    let caption = format!(
        "A discharge gives one cluster, or two that are 180° apart. Here {pattern}. \
         0° is the start of the record, not of the voltage."
    );
    Some(
        Chart::new("Bursts against the mains", x_label, "above the background (dB)", plot)
            .captioned(caption),
    )
}

pub(crate) fn wavelet_energies(record: &Waveform) -> Result<Chart> {
    let mut wavelets = Wavelets::new(PAPER_WAVELET)?;
    wavelets.analyse(record.samples())?;
    let percent = energy_shares(wavelets.levels()).into_iter().rev().map(|share| 100.0 * share);
    let categories = (1..=LEVELS).rev().map(|level| octave_khz(level, record.rate_hz())).collect();
    let plot = Plot::Bars { categories, series: vec![("energy".to_owned(), percent.collect())] };
    Ok(Chart::new(
        "Wavelet energies",
        "wavelet levels 6 to 1 (kHz)",
        "share of the energy (%)",
        plot,
    ))
}

pub(crate) fn trace(record: &Waveform, mut bursts: Vec<Burst>) -> Chart {
    let (samples, whole) = (record.samples(), Moments::of(record.samples()));
    let in_rms = |value: f64| (value - whole.mean) / whole.variance.sqrt().max(f64::MIN_POSITIVE);
    let stretch = samples.len().div_ceil(COLUMNS);
    let columns: Vec<Moments> = samples.chunks(stretch).map(Moments::of).collect();
    let outline = columns.iter().enumerate().flat_map(|(index, column)| {
        let ms = 1e3 * (index as f64 + 0.5) * stretch as f64 / record.rate_hz();
        [(ms, in_rms(column.minimum)), (ms, in_rms(column.maximum))]
    });
    let mut series = vec![Series::new("record", Marks::Line, outline)];
    bursts.sort_by(|a, b| b.prominence_db.total_cmp(&a.prominence_db));
    if !bursts.is_empty() {
        let above = 1.1 * in_rms(whole.maximum);
        let marks = bursts.iter().take(MARKED).map(|burst| (1e3 * burst.seconds, above));
        series.push(Series::new("bursts", Marks::Points, marks));
    }
    Chart::new("The record", "time (ms)", "amplitude (× RMS)", Plot::lines(series))
}
