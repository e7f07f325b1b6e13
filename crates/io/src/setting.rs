//! What a caller can say to settle a doubt.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The setting that would settle an error or a doubt. A program words it as its own option.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Setting {
    /// The decimal mark: [`ReadOptions::decimal`](crate::ReadOptions::decimal).
    Decimal,
    /// The order of day and month: [`ReadOptions::date_order`](crate::ReadOptions::date_order).
    DateOrder,
    /// The encoding of text: [`ReadOptions::encoding`](crate::ReadOptions::encoding).
    Encoding,
    /// What a table's columns mean: [`ReadOptions::columns`](crate::ReadOptions::columns).
    Columns,
    /// The sample rate of a waveform.
    SampleRate,
    /// Which channel of a waveform to read.
    Channel,
    /// The unit of a table of temperatures.
    TemperatureUnit,
    /// The emissivity and the other conditions of a radiometric picture.
    Radiometry,
    /// An earlier measurement to compare with.
    Reference,
    /// What a reference sweep is: an earlier one, or another phase.
    Baseline,
    /// Further labels that mean that nothing is wrong.
    NormalLabels,
    /// A trained model.
    Model,
    /// The transformer's highest voltage.
    Voltage,
    /// One of the [`Limits`](crate::Limits).
    Limit,
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Decimal => "the decimal mark",
            Self::DateOrder => "the order of day and month",
            Self::Encoding => "the encoding",
            Self::Columns => "the meanings of the columns",
            Self::SampleRate => "the sample rate",
            Self::Channel => "the channel",
            Self::TemperatureUnit => "the unit of temperature",
            Self::Radiometry => "the emissivity and the other conditions of the picture",
            Self::Reference => "a reference",
            Self::Baseline => "what the reference is",
            Self::NormalLabels => "the labels that are normal",
            Self::Model => "a model",
            Self::Voltage => "the transformer's voltage",
            Self::Limit => "a higher limit",
        })
    }
}
