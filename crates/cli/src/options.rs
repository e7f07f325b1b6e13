//! Options that several commands share.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use trafodiag::io::{DateOrder, Decimal, Encoding, ReadOptions, WaveformOptions};

#[derive(Clone, Copy, ValueEnum)]
enum DecimalMark {
    Point,
    Comma,
}

#[derive(Clone, Copy, ValueEnum)]
enum Dates {
    DayFirst,
    MonthFirst,
}

#[derive(Args)]
#[command(next_help_heading = "Reading")]
pub struct TableArgs {
    /// The decimal mark, for tables that leave it in doubt
    #[arg(long, value_name = "MARK")]
    decimal: Option<DecimalMark>,
    /// How to read 01/02/2024, for tables that leave it in doubt
    #[arg(long, value_name = "ORDER")]
    dates: Option<Dates>,
    /// The encoding of text that is not UTF-8 and has no byte-order mark, such as windows-1252
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,
    /// oil: a table of header,meaning for the columns that are not understood
    #[arg(long, value_name = "FILE")]
    columns: Option<PathBuf>,
}

impl TableArgs {
    pub fn options(&self) -> ReadOptions {
        ReadOptions {
            decimal: self.decimal.map(|mark| match mark {
                DecimalMark::Point => Decimal::Point,
                DecimalMark::Comma => Decimal::Comma,
            }),
            date_order: self.dates.map(|order| match order {
                Dates::DayFirst => DateOrder::DayFirst,
                Dates::MonthFirst => DateOrder::MonthFirst,
            }),
            encoding: self.encoding,
            columns: self.columns.clone(),
            ..ReadOptions::default()
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Reading")]
pub struct WaveformArgs {
    /// The sample rate of waveforms that state none
    #[arg(long, value_name = "HZ", value_parser = positive)]
    pub rate: Option<f64>,
    /// The one channel to read, from 1 [default: all, each judged separately]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    channel: Option<u16>,
    #[command(flatten)]
    pub table: TableArgs,
}

impl WaveformArgs {
    pub fn options(&self) -> WaveformOptions {
        WaveformOptions {
            read: self.table.options(),
            rate_hz: self.rate,
            channel: self.channel.map_or(WaveformOptions::EVERY_CHANNEL, usize::from),
        }
    }
}

/// The options for reading that a kind takes.
pub trait InputArgs: Args {
    fn table(&self) -> &TableArgs;
}

impl InputArgs for TableArgs {
    fn table(&self) -> &TableArgs {
        self
    }
}

impl InputArgs for WaveformArgs {
    fn table(&self) -> &TableArgs {
        &self.table
    }
}

/// Parses a finite number above zero.
pub fn positive(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|value: &f64| value.is_finite() && *value > 0.0)
        .ok_or("a number above 0 is needed")
}

/// Parses a share strictly between 0 and 1.
pub fn share(text: &str) -> Result<f64, &'static str> {
    positive(text)
        .ok()
        .filter(|value| *value < 1.0)
        .ok_or("a share between 0 and 1 is needed, such as 0.05")
}
