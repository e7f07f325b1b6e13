//! Labelled sets and sensors' tables from files.

use std::path::Path;

use trafodiag_diagnosis::Result;
use trafodiag_dsp::Waveform;
use trafodiag_io::{
    Column, Quantity, ReadOptions, Recording, Table, WAVEFORM_EXTENSIONS, WaveformOptions,
    WaveformStream,
};
use trafodiag_learning::Dataset;

use crate::sensor::Sensor;
use crate::settings::Discharge;

impl Discharge {
    /// Lists a folder with a `labels.csv`, or with a subfolder per class. A label belongs to one
    /// sensor, so each file gives one channel: the chosen one, or else the first.
    pub fn read_set(&self, folder: impl AsRef<Path>) -> Result<Dataset<Waveform>> {
        let input = self.input.clone();
        let load = move |file: &Path, _: Option<&Path>| Ok(Recording::read(file, &input)?.waveform);
        let mut set =
            Dataset::from_folder(folder.as_ref(), WAVEFORM_EXTENSIONS, &self.input.read, load)?;
        let first = set.examples.first().and_then(|example| example.name.as_ref());
        let opened = first.and_then(|file| WaveformStream::open(file, &self.input).ok());
        if let Some(channels @ 2..) = opened.map(|stream| stream.channels())
            && self.input.channel == WaveformOptions::EVERY_CHANNEL
        {
            set.notes.push(format!("the records have {channels} channels, of which the labels are taken to describe the first"));
        }
        Ok(set)
    }
}

impl Sensor {
    /// Reads a text or Excel table of two columns: frequency, in Hz unless its header names another
    /// unit, and sensitivity in dB. Further columns, such as a phase, are passed over.
    pub fn read(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        let path = path.as_ref();
        let in_file = |problem: String| trafodiag_io::Error::content(path, None, problem);
        let table = Table::read(path, options)?;
        let block = table.block()?;
        let columns = block.columns();
        let first = columns.iter().position(|column| column.key().starts_with("freq")).unwrap_or(0);
        let (frequency, next) = (&columns[first], columns.get(first + 1));
        let unstated = next.filter(|column| column.stated_units().is_empty());
        let level = columns.iter().find(|column| says_decibels(column)).or(unstated);
        let level = level.ok_or_else(|| in_file("no column holds a sensitivity in dB".into()))?;
        let points =
            block.values(frequency, &Quantity::FREQUENCY)?.into_iter().zip(block.numbers(level)?);
        Ok(Self::new(points.collect()).map_err(|error| in_file(error.to_string()))?)
    }
}

fn says_decibels(column: &Column) -> bool {
    let units = column.stated_units().iter().map(String::as_str);
    units.chain([column.header()]).any(|text| text.to_lowercase().contains("db"))
}
