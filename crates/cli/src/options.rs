//! Options that several commands share.

use clap::{Args, ValueEnum};
use trafodiag::io::{DateOrder, Decimal, ReadOptions, WaveformOptions};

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
    /// The channel to read, from 1
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    channel: u16,
    #[command(flatten)]
    pub table: TableArgs,
}

impl WaveformArgs {
    pub fn options(&self) -> WaveformOptions {
        WaveformOptions {
            read: self.table.options(),
            rate_hz: self.rate,
            channel: self.channel.into(),
        }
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
