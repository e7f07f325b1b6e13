//! Oscilloscope exports, and text with one value a line.

use std::path::Path;

use super::lines::plain_numbers;
use super::options::{MOST_CHANNELS, WaveformOptions};
use super::source::{Opened, cut_short};
use super::timing::{self, roundest};
use crate::names::natural_order;
use crate::read::reserve;
use crate::{
    Block, Cell, Column, Decimal, Error, Limits, Quantity, ReadOptions, Result, Table, Unit,
    read_bytes,
};

const AMPLITUDE: Quantity = Quantity::new(
    "amplitude",
    &[
        Unit::new(&["V", "volt", "volts", "voltage"], 1.0),
        Unit::new(&["mV", "millivolt", "millivolts"], 1e-3),
        Unit::new(&["µV"], 1e-6),
        Unit::new(&["kV"], 1e3),
        Unit::new(&["Pa"], 1.0),
        Unit::new(&["mPa"], 1e-3),
        Unit::new(&["A", "amp", "amps", "ampere"], 1.0),
        Unit::new(&["mA"], 1e-3),
        Unit::new(&["m/s²", "m/s2", "m/s^2"], 1.0),
        Unit::new(&["g"], 9.806_65),
        Unit::new(&["counts", "count", "LSB", "ADC", "raw", "a.u.", "arb", "FS", "pC"], 1.0),
    ],
);
const RATE: Quantity = Quantity::new(
    "sample rate",
    &[
        Unit::new(&["Hz", "S/s", "Sa/s", "sps", "samples/s"], 1.0),
        Unit::new(&["kHz", "kS/s", "kSa/s", "ksps"], 1e3),
        Unit::new(&["MHz", "MS/s", "MSa/s", "Msps"], 1e6),
        Unit::new(&["GHz", "GS/s", "GSa/s", "Gsps"], 1e9),
    ],
);

const TIME_NAMES: &[&str] = &["t", "x", "xaxis", "xvalue", "zeit", "temps", "tiempo", "tempo"];
const INDEX_NAMES: &[&str] = &["index", "sequence", "no", "n", "row"];
const INTERVAL_KEYS: &[&str] = &[
    "sampleinterval",
    "samplinginterval",
    "sampleperiod",
    "samplingperiod",
    "timeinterval",
    "increment",
    "xincrement",
    "xincr",
    "xinc",
    "tinc",
    "deltax",
    "deltat",
    "dt",
    "hresolution",
];
const RATE_KEYS: &[&str] =
    &["samplerate", "samplingrate", "samplefrequency", "samplingfrequency", "fs"];
const LENGTH_KEYS: &[&str] = &["recordlength", "segmentsize"];

/// Times without a unit that give this rate or less are more likely milliseconds than seconds.
const LOWEST_ASSUMED_RATE_HZ: f64 = 1000.0;

/// A column's samples, with a remark on what was left out.
type Channel = Result<(Vec<f32>, Option<String>)>;

pub(super) fn open(path: &Path, options: &WaveformOptions) -> Result<Opened<'static>> {
    let limits = Limits { table_rows: options.read.limits.samples, ..options.read.limits };
    let bytes = read_bytes(path, &limits)?;
    let mut notes = Vec::new();
    let plain_rate = options.rate_hz.filter(|_| options.read.decimal != Some(Decimal::Comma));
    let (read, channels, rate_hz) = match plain_rate
        .and_then(|hz| Some((plain_numbers(&bytes)?, hz)))
    {
        Some((samples, rate_hz)) => (vec![Ok((samples, None))], 1, rate_hz),
        None => {
            let table =
                Table::from_bytes(path, &bytes, &ReadOptions { limits, ..options.read.clone() })?;
            drop(bytes);
            let mut export = Export { table: &table, options, notes: &mut notes };
            match export.single_row()? {
                Some(samples) => (vec![Ok((samples, None))], 1, export.stated_rate()?),
                None => export.columns()?,
            }
        }
    };
    let split = |channel: Channel| match channel {
        Ok((samples, remark)) => (samples, Ok(remark)),
        Err(error) => (Vec::new(), Err(error)),
    };
    let (samples, columns): (Vec<_>, Vec<_>) = read.into_iter().map(split).unzip();
    let (source, chosen) = (Box::new(samples), options.chosen(path, channels)?);
    Ok(Opened { source, rate_hz, channels, chosen, length: None, notes, columns })
}

struct Export<'a> {
    table: &'a Table,
    options: &'a WaveformOptions,
    notes: &'a mut Vec<String>,
}

impl Export<'_> {
    /// The samples of a file that has them all on its only line.
    fn single_row(&self) -> Result<Option<Vec<f32>>> {
        let only = self.table.rows().next().filter(|_| self.table.rows().len() == 1);
        let Some(cells) = only.map(|row| row.cells()).filter(|cells| cells.len() > MOST_CHANNELS)
        else {
            return Ok(None);
        };
        cells.map(|cell| Ok(cell.number()? as f32)).collect::<Result<_>>().map(Some)
    }

    /// The chosen channels, the number of channels, and the rate.
    fn columns(&mut self) -> Result<(Vec<Channel>, usize, f64)> {
        let block = self.table.block()?;
        self.check_length(&block)?;
        let (axes, mut channels): (Vec<_>, Vec<_>) =
            block.columns().iter().partition(|column| is_axis(&block, column));
        if !(1..=MOST_CHANNELS).contains(&channels.len()) {
            let found = channels.len();
            return Err(self.table.error(format!(
                "found {found} columns of samples; 1 to {MOST_CHANNELS} are needed"
            )));
        }
        if channels.iter().all(|column| column.key().starts_with("ch")) {
            channels.sort_by(|a, b| natural_order(a.key(), b.key()));
        }
        let chosen = &channels[self.options.chosen(self.table.path(), channels.len())?];
        let mut samples: Vec<Channel> =
            chosen.iter().map(|channel| self.samples(&block, channel, !axes.is_empty())).collect();
        if samples.iter().all(Result::is_err) {
            samples.swap_remove(0)?;
        }
        // An index is checked for gaps too, though it gives no rate.
        let mut rate_hz = None;
        for axis in axes {
            rate_hz = rate_hz.or(self.rate_of_axis(&block, axis)?);
        }
        Ok((samples, channels.len(), rate_hz.map_or_else(|| self.stated_rate(), Ok)?))
    }

    fn check_length(&self, block: &Block<'_>) -> Result<()> {
        let stated = self.table.setting(LENGTH_KEYS).and_then(|setting| setting.number().ok());
        match stated.map(|stated| (block.rows().count() as u64, stated as u64)) {
            Some((found, stated)) if found < stated => {
                Err(cut_short(self.table.path(), found, stated))
            }
            _ => Ok(()),
        }
    }

    fn samples(&self, block: &Block<'_>, channel: &Column, has_axis: bool) -> Channel {
        let unit =
            self.unit(channel, &AMPLITUDE, &["verticalunits", "verticalunit", "vunit", "yunits"])?;
        let cells = || block.rows().map(|row| row.cell(channel.index()));
        // Some oscilloscopes leave a channel empty for a few rows at either end of the screen.
        let is_blank = |cell: &Cell<'_>| has_axis && cell.is_empty();
        let (late, early) =
            (cells().take_while(is_blank).count(), cells().rev().take_while(is_blank).count());
        let remark = (late + early > 0).then(|| {
            format!("the channel is empty in its first {late} and last {early} rows, which were left out")
        });
        let mut kept = cells();
        kept.by_ref().rev().take(early).for_each(drop);
        let mut samples = Vec::new();
        reserve(&mut samples, self.table.rows().len(), self.table.path())?;
        for cell in kept.skip(late) {
            samples.push(cell.value(&AMPLITUDE, unit)? as f32);
        }
        Ok((samples, remark))
    }

    /// A column's own unit, or else the one that the notes state under one of `keys`.
    fn unit(&self, column: &Column, quantity: &Quantity, keys: &[&str]) -> Result<Option<Unit>> {
        match column.unit(quantity)? {
            None => self.table.setting(keys).map(|setting| setting.as_unit(quantity)).transpose(),
            own => Ok(own),
        }
    }

    /// The rate that a column of times gives, or none if it only counts the samples.
    fn rate_of_axis(&mut self, block: &Block<'_>, axis: &Column) -> Result<Option<f64>> {
        let counts_samples = is_named_index(axis);
        let unit = if counts_samples {
            None
        } else {
            self.unit(
                axis,
                &Quantity::TIME,
                &["horizontalunits", "horizontalunit", "hunit", "xunits"],
            )?
        };
        let has_typed_unit =
            block.rows().next().is_some_and(|row| !row.cell(axis.index()).is_number());
        let (times, unit) = if has_typed_unit {
            (block.values(axis, &Quantity::TIME)?, Quantity::TIME.unit("s"))
        } else {
            (block.numbers(axis)?, unit)
        };
        if times.len() < 2 {
            return Ok(None);
        }
        let per_unit = timing::rate(block, axis, &times)?;
        let is_index = counts_samples
            || (per_unit == 1.0
                && axis.stated_units().is_empty()
                && self.rate_in_notes()?.is_some());
        Ok(match unit {
            _ if is_index => None,
            Some(unit) => Some(roundest(per_unit / unit.to_base(1.0), 0.0)),
            None if per_unit <= LOWEST_ASSUMED_RATE_HZ
                || self.options.rate_hz.is_some() && !self.looks_like_seconds(per_unit) =>
            {
                None
            }
            None => {
                self.notes.push("the times have no unit and were taken as seconds".to_owned());
                Some(per_unit)
            }
        })
    }

    /// False if the rate that the user gave shows the times to be in ms, µs or ns.
    fn looks_like_seconds(&self, per_unit: f64) -> bool {
        let fits = |rate_hz: f64| {
            [1e3, 1e6, 1e9].iter().any(|scale| (per_unit * scale / rate_hz - 1.0).abs() < 0.01)
        };
        !self.options.rate_hz.is_some_and(fits)
    }

    fn rate_in_notes(&self) -> Result<Option<f64>> {
        match self.table.setting(INTERVAL_KEYS) {
            Some(interval) => {
                Ok(Some(roundest(1.0 / interval.value(&Quantity::TIME)?, timing::SINGLE_PRECISION)))
            }
            None => self.table.setting(RATE_KEYS).map(|rate| rate.value(&RATE)).transpose(),
        }
    }

    /// The rate from the file's notes, or else from the options.
    fn stated_rate(&self) -> Result<f64> {
        self.rate_in_notes()?.or(self.options.rate_hz).ok_or_else(|| Error::Ambiguous {
            place: self.table.place(None),
            problem: "the file states no sample rate, and has no column of times with a unit"
                .to_owned(),
            setting: crate::Setting::SampleRate,
        })
    }
}

fn is_named_index(column: &Column) -> bool {
    let counts =
        |word: &str| ["sequence", "samples", "index"].iter().any(|w| word.eq_ignore_ascii_case(w));
    INDEX_NAMES.contains(&column.key()) || column.stated_units().iter().any(|unit| counts(unit))
}

/// Whether a column holds times or sample numbers, by its name or else by its steady rise.
fn is_axis(block: &Block<'_>, column: &Column) -> bool {
    const JUDGED_ROWS: usize = 256;
    if column.key().starts_with("time") || matches!(column.unit(&Quantity::TIME), Ok(Some(_))) {
        return true;
    }
    if block.columns().len() == 1 || matches!(column.unit(&AMPLITUDE), Ok(Some(_))) {
        return false;
    }
    // Rows from all along the file: a slow signal may rise for a while, but not throughout.
    let stride = block.rows().size_hint().1.unwrap_or(0) / JUDGED_ROWS + 1;
    let spread =
        block.rows().step_by(stride).filter_map(|row| row.cell(column.index()).number().ok());
    let values: Vec<_> = spread.collect();
    let rises = values.windows(2).filter(|pair| pair[1] > pair[0]).count();
    let falls = values.windows(2).filter(|pair| pair[1] < pair[0]).count();
    let is_named = TIME_NAMES.contains(&column.key()) || INDEX_NAMES.contains(&column.key());
    let is_unnamed_first =
        column.header().is_empty() && column.index() == block.columns()[0].index();
    let is_steady = rises.max(falls) > 9 * rises.min(falls);
    is_steady
        && (is_named || is_unnamed_first || (values.len() > 8 && 10 * rises > 9 * values.len()))
}
