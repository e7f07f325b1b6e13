//! S21 from Touchstone files of versions 1 and 2.

use std::path::Path;

use num_complex::Complex64;
use trafodiag_io::{Error, Limits, Quantity, Result};

use super::points::Points;
use super::resistance::{Scattering, across_usual_ohm};
use crate::sweep::{USUAL_OHM, decibels, polar};

/// A frequency and four complex parameters.
const FULL_ROW: usize = 9;
/// A frequency and one triangle of a symmetric matrix.
const TRIANGLE_ROW: usize = 7;
const NOISE_ROW: usize = 5;

/// What is wrong with a line.
type Problem = String;

pub(super) fn is_touchstone(path: &Path) -> bool {
    ports_by_name(path).is_some() || path.extension().is_some_and(|e| e.eq_ignore_ascii_case("ts"))
}

fn ports_by_name(path: &Path) -> Option<usize> {
    let extension = path.extension()?.to_str()?.to_ascii_lowercase();
    extension.strip_prefix('s')?.strip_suffix('p')?.parse().ok()
}

pub(super) fn parse(path: &Path, text: &str, limits: &Limits) -> Result<Points> {
    let whole_file = |problem| Error::content(path, None, problem);
    check_ports(ports_by_name(path).unwrap_or(2)).map_err(whole_file)?;
    let line_end = if text.contains('\n') { '\n' } else { '\r' };
    let mut parser = Parser::default();
    for (number, line) in (1..).zip(text.split(line_end)) {
        let content = line.split_once('!').map_or(line, |(content, _)| content).trim_ascii();
        parser.line(content).map_err(|problem| Error::content(path, Some(number), problem))?;
        Limits::check(path, "points", parser.hz.len() as u64, limits.sweep_points)?;
    }
    parser.finish().map_err(whole_file)
}

#[derive(Clone, Copy)]
enum Format {
    DecibelAngle,
    MagnitudeAngle,
    RealImaginary,
}

impl Format {
    fn complex(self, first: f64, second: f64) -> Complex64 {
        match self {
            Self::DecibelAngle => {
                Complex64::from_polar(10_f64.powf(first / 20.0), second.to_radians())
            }
            Self::MagnitudeAngle => Complex64::from_polar(first, second.to_radians()),
            Self::RealImaginary => Complex64::new(first, second),
        }
    }
}

#[derive(Clone, Copy)]
struct OptionLine {
    hz_per_unit: f64,
    format: Format,
    ohm: f64,
}

#[derive(Default)]
struct Parser {
    options: Option<OptionLine>,
    /// Whether numbers are other than network data: references, information or noise.
    skipping: bool,
    s12_first: bool,
    triangular: bool,
    promised_points: Option<usize>,
    /// How many numbers of the current point have come. A point may run over several lines.
    filled: usize,
    /// Its numbers. Across 50 Ω only the frequency and S21 are needed, and parsed.
    point: [f64; FULL_ROW],
    /// The resistance of each port, where `[Reference]` states it, and how many are still to come.
    ports_ohm: Vec<f64>,
    awaited_ports: usize,
    /// All four parameters of each point, where the resistance is not 50 Ω.
    scattering: Vec<Scattering>,
    hz: Vec<f64>,
    db: Vec<f64>,
    degrees: Vec<f64>,
}

impl Parser {
    fn line(&mut self, content: &str) -> std::result::Result<(), Problem> {
        match content.as_bytes().first() {
            // Only the first option line counts.
            Some(b'#') if self.options.is_none() => self.options = Some(options(&content[1..])?),
            Some(b'[') => self.keyword(&content[1..].to_ascii_lowercase())?,
            Some(b'#' | b'\x1a') | None => {}
            Some(_) if self.awaited_ports > 0 => self.resistances(content)?,
            Some(_) if self.skipping => {}
            Some(_) => self.numbers(content)?,
        }
        Ok(())
    }

    fn keyword(&mut self, line: &str) -> std::result::Result<(), Problem> {
        let (keyword, value) = line.split_once(']').ok_or("found a keyword without its `]`")?;
        let value = value.trim();
        let count = || value.parse().map_err(|_| format!("[{keyword}] needs a whole number"));
        self.awaited_ports = 0;
        match keyword.replace('_', " ").trim() {
            "reference" => {
                (self.ports_ohm, self.awaited_ports) = (Vec::new(), 2);
                self.resistances(value)?;
            }
            "number of ports" => check_ports(count()?)?,
            "number of frequencies" => self.promised_points = Some(count()?),
            "two-port data order" => self.s12_first = value == "12_21",
            "matrix format" => self.triangular = value != "full",
            "mixed-mode order" => return Err("found mixed-mode data, but need plain S21".into()),
            _ => {}
        }
        self.skipping = keyword.replace('_', " ").trim() != "network data";
        Ok(())
    }

    fn resistances(&mut self, content: &str) -> std::result::Result<(), Problem> {
        for word in content.split_ascii_whitespace().take(self.awaited_ports) {
            self.ports_ohm.push(resistance(word)?);
            self.awaited_ports -= 1;
        }
        Ok(())
    }

    fn ports_ohm(&self) -> [f64; 2] {
        let of_options = self.options.map_or(USUAL_OHM, |options| options.ohm);
        let first = self.ports_ohm.first().copied().unwrap_or(of_options);
        [first, self.ports_ohm.get(1).copied().unwrap_or(first)]
    }

    fn numbers(&mut self, content: &str) -> std::result::Result<(), Problem> {
        let Some(options) = self.options else {
            return Err("found data, but need an option line such as `# Hz S DB R 50` first".into());
        };
        let length = if self.triangular { TRIANGLE_ROW } else { FULL_ROW };
        let s21 = if self.s12_first && !self.triangular { 5 } else { 3 };
        let needs_all = self.ports_ohm() != [USUAL_OHM; 2];
        for word in content.split_ascii_whitespace() {
            match self.filled {
                0 => self.point[0] = number(word)? * options.hz_per_unit,
                at if at == s21 || at == s21 + 1 || (needs_all && at < length) => {
                    self.point[at] = number(word)?;
                }
                _ => {}
            }
            self.filled += 1;
        }
        let falls_back = self.hz.last().is_some_and(|&last| self.point[0] <= last);
        // In version 1, only a frequency that falls back marks the start of the noise data.
        if self.filled == NOISE_ROW && falls_back && self.hz.is_sorted() {
            (self.skipping, self.filled) = (true, 0);
        } else if self.filled == length {
            self.push(options.format, s21);
            if needs_all {
                let places = if self.triangular { [1, 3, 3, 5] } else { [1, s21, 8 - s21, 7] };
                let parameter = |at| options.format.complex(self.point[at], self.point[at + 1]);
                self.scattering.push(places.map(parameter));
            }
        } else if self.filled > length || self.filled.is_multiple_of(2) {
            return Err(format!("found {} numbers for a point, but need {length}", self.filled));
        }
        Ok(())
    }

    fn push(&mut self, format: Format, s21: usize) {
        let [hz, first, second] = [0, s21, s21 + 1].map(|at| self.point[at]);
        let (db, degrees) = match format {
            Format::DecibelAngle => (first, second),
            Format::MagnitudeAngle => (decibels(first), second),
            Format::RealImaginary => polar(first, second),
        };
        self.hz.push(hz);
        self.db.push(db);
        self.degrees.push(degrees);
        self.filled = 0;
    }

    fn finish(self) -> std::result::Result<Points, Problem> {
        let found = self.hz.len();
        match self.promised_points {
            _ if self.filled > 0 => {
                Err(format!("the file is cut short: it stops inside point {}", found + 1))
            }
            Some(promised) if promised != found => {
                Err(format!("found {found} points, but [Number of Frequencies] says {promised}"))
            }
            _ => Ok(self.into_points()),
        }
    }

    fn into_points(self) -> Points {
        let ports_ohm = self.ports_ohm();
        let converted = across_usual_ohm(&self.scattering, ports_ohm);
        if let Some(s21) = converted.filter(|s21| s21.len() == self.hz.len()) {
            let (db, degrees) = s21.iter().map(|s21| polar(s21.re, s21.im)).unzip();
            return Points { hz: self.hz, db, degrees: Some(degrees), ohm: USUAL_OHM };
        }
        let ohm = (ports_ohm[0] + ports_ohm[1]) / 2.0;
        Points { hz: self.hz, db: self.db, degrees: Some(self.degrees), ohm }
    }
}

fn check_ports(ports: usize) -> std::result::Result<(), Problem> {
    if ports == 2 {
        return Ok(());
    }
    Err(format!("found a {ports}-port Touchstone file, but need two ports; export S21 as .s2p"))
}

fn options(line: &str) -> std::result::Result<OptionLine, Problem> {
    let mut options =
        OptionLine { hz_per_unit: 1e9, format: Format::MagnitudeAngle, ohm: USUAL_OHM };
    for word in line.to_ascii_uppercase().split_ascii_whitespace() {
        match word {
            "DB" => options.format = Format::DecibelAngle,
            "MA" => options.format = Format::MagnitudeAngle,
            "RI" => options.format = Format::RealImaginary,
            "Y" | "Z" | "H" | "G" => return Err(format!("found {word} parameters, but need S")),
            "S" | "R" => {}
            _ => match Quantity::FREQUENCY.unit(word) {
                Some(unit) => options.hz_per_unit = unit.to_base(1.0),
                None if number(word.trim_start_matches('R')).is_ok() => {
                    options.ohm = resistance(word.trim_start_matches('R'))?;
                }
                None => {
                    let known = "Hz, kHz, MHz, GHz, S, DB, MA, RI or R 50";
                    return Err(format!("found the option `{word:.40}`, but need {known}"));
                }
            },
        }
    }
    Ok(options)
}

fn resistance(word: &str) -> std::result::Result<f64, Problem> {
    let ohm = number(word)?;
    if ohm > 0.0 { Ok(ohm) } else { Err(format!("found {ohm} Ω, but need a positive resistance")) }
}

/// Only spaces separate Touchstone's numbers, so a comma is the decimal mark of a local setting.
fn number(word: &str) -> std::result::Result<f64, Problem> {
    let parsed = fast_float2::parse(word).or_else(|_| fast_float2::parse(word.replace(',', ".")));
    parsed
        .ok()
        .filter(|value: &f64| value.is_finite())
        .ok_or_else(|| format!("found {:?}, but need a finite number", format!("{word:.40}")))
}
