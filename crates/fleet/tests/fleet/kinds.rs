//! Three kinds whose measurement is a number: good under 1, unknown at 1, watch under 2, and act from there.

use std::path::Path;
use std::sync::Arc;

use trafodiag_diagnosis::*;
use trafodiag_fleet::{Assessor, PipelineAssessor};

pub fn assessors() -> Vec<Box<dyn Assessor>> {
    vec![PipelineAssessor::boxed(Hum), PipelineAssessor::boxed(Sweep), PipelineAssessor::boxed(Lab)]
}

fn graded(aspect: &'static str, value: f64, basis: Basis, fault: Fault) -> Indication {
    let severity = match value {
        ..1.0 => Severity::Good,
        1.0 => Severity::Unknown,
        ..2.0 => Severity::Watch,
        _ => Severity::Act,
    };
    Indication::new(aspect, severity, basis, format!("level {value}"))
        .of_fault(fault)
        .exceeding(value)
}

fn text(path: &Path) -> Result<String> {
    std::fs::read_to_string(path).map_err(Error::at(path))
}

/// A number for each channel. A value counts from the least of the healthy references, if there are any.
#[derive(Clone)]
pub struct Hum;

impl Pipeline for Hum {
    const KIND: &'static str = "hum";
    const EXTENSIONS: &'static [&'static str] = &["wav"];
    const FOLDERS: &'static [&'static str] = &["fans"];
    const REFERENCE: ReferenceUse = ReferenceUse::Healthy;
    type Measurement = f64;

    fn read(&self, path: &Path) -> Result<Contents<f64>> {
        let text = text(path)?;
        let record = |(number, word): (usize, &str)| {
            let (value, name) = (word.parse().map_err(Error::other), format!("channel {number}"));
            match text.contains(' ') {
                true => {
                    Record::new(Source::file(path).within(&*name), value).of(Subject::part(name))
                }
                false => Record::new(Source::file(path), value),
            }
        };
        Ok((1..).zip(text.split(' ')).map(record).collect())
    }

    fn examine(&self, history: &History<'_, f64>) -> Result<Vec<Indication>> {
        let healthy = history.references.iter().map(|one| *one.value).reduce(f64::min);
        Ok(vec![graded(
            "sound",
            history.latest.value - healthy.unwrap_or(0.0),
            Basis::Model,
            Fault::COOLING,
        )])
    }
}

/// A number that counts from that of the reference of the same name.
#[derive(Clone)]
pub struct Sweep;

impl Pipeline for Sweep {
    const KIND: &'static str = "sweep";
    const EXTENSIONS: &'static [&'static str] = &["s2p", "csv"];
    const FOLDERS: &'static [&'static str] = &["sfra"];
    const REFERENCE: ReferenceUse = ReferenceUse::Paired;
    type Measurement = f64;

    fn read(&self, path: &Path) -> Result<Contents<f64>> {
        Ok(Contents::whole_file(path, text(path)?.parse().map_err(Error::other)?))
    }

    fn examine(&self, history: &History<'_, f64>) -> Result<Vec<Indication>> {
        let reference = history.references.first().ok_or_else(|| Error::other("no reference"))?;
        Ok(vec![graded(
            "winding",
            (history.latest.value - reference.value).abs(),
            Basis::Limit,
            Fault::SHORT_CIRCUIT,
        )])
    }

    fn choose_references<'a>(
        &self,
        measured: Measured<'_, f64>,
        all: &References<'a, f64>,
    ) -> Result<Vec<Measured<'a, f64>>> {
        Ok(all.of_test(measured.test()).to_vec())
    }

    fn fingerprint(value: &f64) -> Option<u64> {
        Some(value.to_bits())
    }
}

/// A table with a line of `key=value` words for each row. A row without `gas` is one of the register.
/// The newest gas counts, for two years, and the limit is half as high above 200 kV.
#[derive(Clone)]
pub struct Lab;

impl Pipeline for Lab {
    const KIND: &'static str = "lab";
    const EXTENSIONS: &'static [&'static str] = &["csv", "txt"];
    const FOLDERS: &'static [&'static str] = &["dga"];
    const CUMULATIVE: bool = true;
    type Measurement = f64;

    fn read(&self, path: &Path) -> Result<Contents<f64>> {
        let (text, file, mut contents) = (text(path)?, Source::file(path), Contents::default());
        if !text.contains('=') {
            return Err(Error::other("no laboratory's table"));
        }
        for (row, line) in (1..).zip(text.lines()) {
            let cell = |key: &str| {
                line.split(' ')
                    .find_map(|word| word.strip_prefix(key)?.strip_prefix('='))
                    .map(|cell| cell.replace('_', " "))
            };
            let role = match cell("part").as_deref() {
                None => Role::Transformer,
                Some("breaker") => Role::Breaker,
                Some(_) => Role::Accessory,
            };
            let subject = Arc::new(Subject {
                site: cell("site"),
                unit: cell("unit"),
                serial: cell("serial"),
                phase: cell("phase"),
                part: cell("part"),
                role,
            });
            let (source, taken) =
                (file.at_row(row), cell("date").map(|day| day.parse::<Date>().unwrap()));
            match cell("gas").map(|gas| gas.parse()) {
                Some(Ok(gas)) => {
                    contents.records.push(Record::new(source, Ok(gas)).of(subject).on(taken))
                }
                Some(Err(_)) => contents.skipped.push(Skipped {
                    subject: Some(subject),
                    taken,
                    ..Skipped::unread(source, "no number")
                }),
                None => {
                    let (voltage_kv, in_service) = (
                        cell("kv").map(|kv| kv.parse().unwrap()),
                        cell("service").map(|said| said == "yes"),
                    );
                    contents.register.push(RegisterRow {
                        source,
                        subject,
                        nameplate: Nameplate { voltage_kv, in_service, ..Nameplate::default() },
                    });
                }
            }
        }
        Ok(contents)
    }

    fn examine(&self, history: &History<'_, f64>) -> Result<Vec<Indication>> {
        let is_high = history.nameplate.and_then(|plate| plate.voltage_kv) > Some(200.0);
        let gas = graded(
            "gases",
            history.latest.value * if is_high { 2.0 } else { 1.0 },
            Basis::Limit,
            Fault::ARCING,
        );
        let count = Evidence::measured("results so far", history.past.len() as f64, "");
        let gas = if *history.latest.value >= 100.0 { gas.within_days(0) } else { gas };
        Ok(vec![Indication { valid_years: 2.0, ..gas.shown_by([count]) }])
    }
}
