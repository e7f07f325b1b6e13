//! One measured trace.

use std::path::Path;

use trafodiag_diagnosis::{Error, Result};
use trafodiag_features::fra::{are_within, is_rising};
use trafodiag_io::{CsvWriter, write_atomically};

/// The magnitude, and perhaps the phase, of a winding's transfer function at rising frequencies.
#[derive(Clone, Debug, PartialEq)]
pub struct Sweep {
    frequencies_hz: Vec<f64>,
    magnitudes_db: Vec<f64>,
    phases_deg: Option<Vec<f64>>,
    ohm: f64,
}

/// The resistance that the standards measure a response across.
pub(crate) const USUAL_OHM: f64 = 50.0;
/// No instrument reads a ratio of voltages beyond 10^±20.
const LARGEST_DB: f64 = 400.0;
const LARGEST_DEG: f64 = 1e9;
const FREQUENCIES_HZ: std::ops::RangeInclusive<f64> = 1e-6..=1e15;

impl Sweep {
    /// The extensions of the files that a folder of sweeps is searched for. Touchstone files with
    /// other than two ports are among them so that they are refused by name, and not passed over.
    pub(crate) const EXTENSIONS: &[&str] = &[
        "s2p", "ts", "s1p", "s3p", "s4p", "frax", "sfra", "csv", "tsv", "txt", "dat", "xlsx",
        "xlsm", "xls", "ods",
    ];

    /// A sweep from its points, whose frequencies may rise or fall.
    ///
    /// A point at 0 Hz is left out. Of points at one frequency, as at the seam of two segments, the
    /// first is kept.
    ///
    /// # Errors
    /// If there is no point, the lengths differ, a value is not finite or beyond any instrument, or
    /// the frequencies turn back, as they do when several traces follow one another.
    pub fn new(
        frequencies_hz: Vec<f64>,
        magnitudes_db: Vec<f64>,
        phases_deg: Option<Vec<f64>>,
    ) -> Result<Self> {
        let mut sweep = Self { frequencies_hz, magnitudes_db, phases_deg, ohm: USUAL_OHM };
        let hz = &sweep.frequencies_hz;
        // Between two valid ends, rising frequencies need no check of their own.
        let ends_are_valid =
            [hz.first(), hz.last()].iter().flatten().all(|&hz| FREQUENCIES_HZ.contains(hz));
        let is_in_order = ends_are_valid && is_rising(hz);
        sweep.check_values(is_in_order)?;
        if !is_in_order {
            sweep = sweep.at(&sweep.rising_points()?);
        }
        if sweep.frequencies_hz.is_empty() {
            return Err(Error::unsuitable("no points", "at least one above 0 Hz"));
        }
        Ok(sweep)
    }

    /// Says that the response was measured across this resistance in Ω, and not the usual 50 Ω.
    /// Such a sweep is compared only with another across the same resistance.
    pub fn measured_across(self, ohm: f64) -> Self {
        Self { ohm, ..self }
    }

    /// The resistance that the response was measured across, in Ω.
    pub fn resistance_ohm(&self) -> f64 {
        self.ohm
    }

    /// The frequencies in Hz, rising. There is at least one.
    pub fn frequencies_hz(&self) -> &[f64] {
        &self.frequencies_hz
    }

    /// The magnitude at each frequency, in dB.
    pub fn magnitudes_db(&self) -> &[f64] {
        &self.magnitudes_db
    }

    /// The phase at each frequency, in degrees, if it was recorded.
    pub fn phases_deg(&self) -> Option<&[f64]> {
        self.phases_deg.as_deref()
    }

    /// The lowest and the highest frequency, in Hz.
    pub fn range_hz(&self) -> (f64, f64) {
        (self.frequencies_hz[0], self.frequencies_hz[self.frequencies_hz.len() - 1])
    }

    /// Writes the sweep as CSV, which `Sweep::read` reads back exactly.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn write_csv(&self, path: impl AsRef<Path>) -> Result<()> {
        let columns = [
            ("Frequency (Hz)", Some(self.frequencies_hz())),
            ("Magnitude (dB)", Some(self.magnitudes_db())),
            ("Phase (deg)", self.phases_deg()),
        ];
        let columns = || columns.iter().filter_map(|&(name, values)| Some((name, values?)));
        let mut csv = CsvWriter::new(Vec::new());
        if self.ohm != USUAL_OHM {
            csv.text("Reference resistance (ohm)")?;
            csv.number(self.ohm)?;
            csv.end_row()?;
        }
        columns().try_for_each(|(name, _)| csv.text(name))?;
        csv.end_row()?;
        for point in 0..self.frequencies_hz().len() {
            columns().try_for_each(|(_, values)| csv.number(values[point]))?;
            csv.end_row()?;
        }
        Ok(write_atomically(path, &csv.finish()?)?)
    }

    fn check_values(&self, has_valid_frequencies: bool) -> Result<()> {
        let count = self.frequencies_hz.len();
        let phases = self.phases_deg();
        for (name, values) in [("magnitudes", Some(self.magnitudes_db())), ("phases", phases)] {
            if let Some(values) = values.filter(|values| values.len() != count) {
                let found = format!("{count} frequencies and {} {name}", values.len());
                return Err(Error::unsuitable(found, "as many of each"));
            }
        }
        if !has_valid_frequencies {
            let is_frequency = |hz: f64| hz == 0.0 || FREQUENCIES_HZ.contains(&hz);
            check_each(
                &self.frequencies_hz,
                is_frequency,
                "Hz",
                "a frequency from 1 µHz to 1 PHz",
            )?;
        }
        let check_sizes = |values, limit, unit, needed| match are_within(values, limit) {
            true => Ok(()),
            false => check_each(values, |value| value.abs() <= limit, unit, needed),
        };
        check_sizes(&self.magnitudes_db, LARGEST_DB, "dB", "a magnitude within ±400 dB")?;
        check_sizes(phases.unwrap_or_default(), LARGEST_DEG, "degrees", "a finite phase")
    }

    fn rising_points(&self) -> Result<Vec<usize>> {
        let hz = &self.frequencies_hz;
        let mut points: Vec<usize> = (0..hz.len()).filter(|&i| hz[i] > 0.0).collect();
        points.dedup_by_key(|i| hz[*i]);
        let falling = matches!(points[..], [first, second, ..] if hz[second] < hz[first]);
        if let Some(turn) = points.windows(2).find(|pair| (hz[pair[1]] < hz[pair[0]]) != falling) {
            let found =
                format!("{} Hz after {} Hz at point {}", hz[turn[1]], hz[turn[0]], turn[1] + 1);
            return Err(Error::unsuitable(
                found,
                "one trace, whose frequencies only rise or only fall",
            ));
        }
        if falling {
            points.reverse();
        }
        Ok(points)
    }

    fn at(&self, points: &[usize]) -> Self {
        let pick = |values: &[f64]| points.iter().map(|&i| values[i]).collect();
        Self {
            frequencies_hz: pick(&self.frequencies_hz),
            magnitudes_db: pick(&self.magnitudes_db),
            phases_deg: self.phases_deg().map(pick),
            ohm: self.ohm,
        }
    }
}

fn check_each(values: &[f64], valid: impl Fn(f64) -> bool, unit: &str, needed: &str) -> Result<()> {
    match values.iter().position(|&value| !valid(value)) {
        Some(i) => {
            Err(Error::unsuitable(format!("{} {unit} at point {}", values[i], i + 1), needed))
        }
        None => Ok(()),
    }
}

/// A ratio of voltages in dB. An exact zero gets the −200 dB that analysers write for it.
pub(crate) fn decibels(ratio: f64) -> f64 {
    if ratio == 0.0 { -200.0 } else { 20.0 * ratio.log10() }
}

/// The magnitude in dB and the phase in degrees of a complex ratio.
pub(crate) fn polar(re: f64, im: f64) -> (f64, f64) {
    (decibels((re * re + im * im).sqrt()), im.atan2(re).to_degrees())
}
