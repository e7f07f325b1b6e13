//! All that a file holds: records, rows of the register, and what was left out.

use std::path::Path;
use std::sync::Arc;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::record::{Record, Source, Subject};

/// What the register says of a unit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Nameplate {
    /// The highest voltage, kV.
    pub voltage_kv: Option<f64>,
    /// The highest rating, MVA.
    pub rating_mva: Option<f64>,
    /// The year in which it was made.
    pub year: Option<i16>,
    /// The insulating liquid, in words.
    pub fluid: Option<String>,
    /// How the liquid is kept from the air, in words.
    pub preservation: Option<String>,
    /// Who made it.
    pub manufacturer: Option<String>,
    /// Its serial number.
    pub serial: Option<String>,
    /// Whether it is in service.
    pub in_service: Option<bool>,
}

impl Nameplate {
    /// Fills what is missing from `other`.
    #[must_use]
    pub fn or(self, other: &Self) -> Self {
        Self {
            voltage_kv: self.voltage_kv.or(other.voltage_kv),
            rating_mva: self.rating_mva.or(other.rating_mva),
            year: self.year.or(other.year),
            fluid: self.fluid.or_else(|| other.fluid.clone()),
            preservation: self.preservation.or_else(|| other.preservation.clone()),
            manufacturer: self.manufacturer.or_else(|| other.manufacturer.clone()),
            serial: self.serial.or_else(|| other.serial.clone()),
            in_service: self.in_service.or(other.in_service),
        }
    }
}

/// One row of the register.
#[derive(Clone, Debug)]
pub struct RegisterRow {
    /// Where it came from.
    pub source: Source,
    /// The unit, or the part of one, that it describes.
    pub subject: Arc<Subject>,
    /// What it says.
    pub nameplate: Nameplate,
}

/// A sheet, row, column or trace that a reader left out.
#[derive(Clone, Debug)]
pub struct Skipped {
    /// Where it is.
    pub source: Source,
    /// Why it was left out.
    pub reason: String,
    /// Whose it is, if the file says.
    pub subject: Option<Arc<Subject>>,
    /// Its day, if the file says.
    pub taken: Option<Date>,
    /// Whether it could hold a measurement. Its transformer is then at best unknown.
    pub could_be_measurement: bool,
}

impl Skipped {
    /// Something that holds no measurement, such as a remark or a check of the leads.
    pub fn harmless(source: Source, reason: impl Into<String>) -> Self {
        Self {
            source,
            reason: reason.into(),
            subject: None,
            taken: None,
            could_be_measurement: false,
        }
    }

    /// Something that could hold a measurement.
    pub fn unread(source: Source, reason: impl Into<String>) -> Self {
        Self { could_be_measurement: true, ..Self::harmless(source, reason) }
    }
}

/// What a file holds. Every sheet, row, channel and trace of it is in one of the lists.
#[derive(Clone, Debug)]
pub struct Contents<M> {
    /// The measurements, in the file's order.
    pub records: Vec<Record<M>>,
    /// Nameplates.
    pub register: Vec<RegisterRow>,
    /// What was left out.
    pub skipped: Vec<Skipped>,
    /// Remarks on the whole file.
    pub notes: Vec<String>,
}

impl<M> Contents<M> {
    /// The contents of a file that is one measurement.
    pub fn whole_file(path: &Path, measurement: M) -> Self {
        vec![Record::new(Source::file(path), Ok(measurement))].into()
    }
}

impl<M> Default for Contents<M> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<M> From<Vec<Record<M>>> for Contents<M> {
    fn from(records: Vec<Record<M>>) -> Self {
        Self { records, register: Vec::new(), skipped: Vec::new(), notes: Vec::new() }
    }
}

impl<M> FromIterator<Record<M>> for Contents<M> {
    fn from_iter<I: IntoIterator<Item = Record<M>>>(records: I) -> Self {
        Vec::from_iter(records).into()
    }
}
