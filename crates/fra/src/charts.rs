//! Both sweeps with their bands, and their difference.

use trafodiag_diagnosis::{Chart, Marks, Plot, Result, Rule, Series};
use trafodiag_features::fra::Band;

use crate::comparison::Comparison;
use crate::pair::{Baseline, SweepPair};
use crate::statistics::difference;
use crate::wording;

/// A curve keeps its highest and lowest point in each of this many columns of the chart.
const COLUMNS: f64 = 110.0;
const SWEEPS_CAPTION: &str = "The traces of a sound winding lie on one another. The lowest band \
    shows the core, or in a short-circuit test the leakage inductance, and the higher bands show \
    ever smaller parts of the winding.";
const DIFFERENCE_CAPTION: &str =
    "Repeating a test moves a trace by less than 1 dB, but for narrow spikes at its resonances.";

impl SweepPair {
    /// Two charts as data: the sweep over its reference, and their difference, each with the bands.
    pub fn charts(&self) -> Result<Vec<Chart>> {
        let comparison = Comparison::of(self)?;
        let (low_hz, high_hz) = comparison.range_hz();
        let stretch = |band| {
            let (from_hz, to_hz) = comparison.band_hz(band);
            let (from_hz, to_hz) = (from_hz.max(low_hz), to_hz.min(high_hz));
            let name = wording::band(band).trim_end_matches(" band");
            (from_hz < to_hz).then(|| Rule::Band(from_hz, to_hz, name.to_owned()))
        };
        let rules: Vec<Rule> = Band::ALL.into_iter().filter_map(stretch).collect();
        let chart = |title: &str, y_label: &str, series| {
            let plot = Plot::Lines { series, rules: rules.clone(), log_x: true };
            Chart::new(title, "frequency (Hz)", y_label, plot)
        };
        let other = match self.baseline() {
            Baseline::Earlier => "reference",
            Baseline::OtherPhase => "other phase",
        };
        let sweeps = [("this sweep", self.trace()), (other, self.reference())]
            .map(|(name, sweep)| line(name, sweep.frequencies_hz(), sweep.magnitudes_db()));
        let change = difference(&self.overlap.trace_db, &self.overlap.reference_db);
        let change = line(&format!("this sweep less the {other}"), &self.overlap.hz, &change);
        Ok(vec![
            chart("Frequency response", "magnitude (dB)", sweeps.into()).captioned(SWEEPS_CAPTION),
            chart("Difference between the sweeps", "difference (dB)", vec![change])
                .captioned(DIFFERENCE_CAPTION),
        ])
    }
}

/// A curve with few enough points for a report of many units, and with the tip of every resonance
/// that its column can show.
fn line(name: &str, hz: &[f64], db: &[f64]) -> Series {
    let span = (hz[hz.len() - 1] / hz[0]).ln();
    let columns = hz.iter().map(|f| (COLUMNS * (f / hz[0]).ln() / span) as usize);
    let places: Vec<(usize, usize)> = columns.zip(0..).collect();
    let mut kept = vec![0];
    for column in places.chunk_by(|a, b| a.0 == b.0) {
        let points = || column.iter().map(|&(_, point)| point);
        let by_level = |a: &usize, b: &usize| db[*a].total_cmp(&db[*b]);
        let (first, last) = (column[0].1, column[column.len() - 1].1);
        let mut tips = [points().min_by(by_level), points().max_by(by_level)];
        tips.sort_unstable();
        // Where the curve only rises or only falls, one point of the column is enough.
        let is_plain = tips == [Some(first), Some(last)] && (db[last] - db[first]).abs() < 1.5;
        kept.extend(tips.into_iter().flatten().take(if is_plain { 1 } else { 2 }));
    }
    kept.push(hz.len() - 1);
    kept.dedup();
    Series::new(name, Marks::Line, kept.into_iter().map(|point| (hz[point], db[point])))
}
