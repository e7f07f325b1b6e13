//! Both sweeps with their bands.

use trafodiag_diagnosis::{Chart, Marks, Plot, Rule, Series};
use trafodiag_features::fra::Band;

use crate::{Baseline, Comparison, Result, Sweep, SweepPair};

pub(crate) fn sweeps(pair: &SweepPair) -> Result<Chart> {
    let comparison = Comparison::of(pair)?;
    let (low_hz, high_hz) = comparison.range_hz();
    let edges = comparison.bands().edges_hz().into_iter().zip(Band::ALL.windows(2));
    let rules = edges
        .filter(|(hz, _)| (low_hz..high_hz).contains(hz))
        .map(|(hz, bands)| Rule::Vertical(hz, format!("{} | {}", bands[0].name(), bands[1].name())))
        .collect();
    let line = |name: &str, sweep: &Sweep| {
        let points = sweep.frequencies_hz().iter().zip(sweep.magnitudes_db());
        Series::new(name, Marks::Line, points.map(|(&hz, &db)| (hz, db)))
    };
    let reference = match pair.baseline() {
        Baseline::Earlier => "reference",
        Baseline::OtherPhase => "other phase",
    };
    let series = vec![line(reference, pair.reference()), line("this sweep", pair.trace())];
    let plot = Plot::Lines { series, rules, log_x: true };
    Ok(Chart::new("Frequency response", "frequency (Hz)", "magnitude (dB)", plot))
}
