//! S21 from Touchstone files of versions 1 and 2.

use std::path::Path;

use trafodiag_io::{Error, Limits, Quantity, Result};

use super::Points;
use crate::sweep::{decibels, polar};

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

#[derive(Clone, Copy)]
struct OptionLine {
    hz_per_unit: f64,
    format: Format,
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
    /// Its frequency and the two parts of S21.
    point: [f64; 3],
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
            Some(_) if self.skipping => {}
            Some(_) => self.numbers(content)?,
        }
        Ok(())
    }

    fn keyword(&mut self, line: &str) -> std::result::Result<(), Problem> {
        let (keyword, value) = line.split_once(']').ok_or("found a keyword without its `]`")?;
        let value = value.trim();
        let count = || value.parse().map_err(|_| format!("[{keyword}] needs a whole number"));
        match keyword.replace('_', " ").trim() {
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

    fn numbers(&mut self, content: &str) -> std::result::Result<(), Problem> {
        let Some(options) = self.options else {
            return Err("found data, but need an option line such as `# Hz S DB R 50` first".into());
        };
        let length = if self.triangular { TRIANGLE_ROW } else { FULL_ROW };
        let s21 = if self.s12_first && !self.triangular { 5 } else { 3 };
        for word in content.split_ascii_whitespace() {
            match self.filled {
                0 => self.point[0] = number(word)? * options.hz_per_unit,
                at if at == s21 || at == s21 + 1 => self.point[1 + at - s21] = number(word)?,
                _ => {}
            }
            self.filled += 1;
        }
        let falls_back = self.hz.last().is_some_and(|&last| self.point[0] <= last);
        // In version 1, only a frequency that falls back marks the start of the noise data.
        if self.filled == NOISE_ROW && falls_back && self.hz.is_sorted() {
            (self.skipping, self.filled) = (true, 0);
        } else if self.filled == length {
            self.push(options.format);
        } else if self.filled > length || self.filled.is_multiple_of(2) {
            return Err(format!("found {} numbers for a point, but need {length}", self.filled));
        }
        Ok(())
    }

    fn push(&mut self, format: Format) {
        let [hz, first, second] = self.point;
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
            _ => Ok(Points { hz: self.hz, db: self.db, degrees: Some(self.degrees) }),
        }
    }
}

fn check_ports(ports: usize) -> std::result::Result<(), Problem> {
    if ports == 2 {
        return Ok(());
    }
    Err(format!("found a {ports}-port Touchstone file, but need two ports; export S21 as .s2p"))
}

fn options(line: &str) -> std::result::Result<OptionLine, Problem> {
    let mut options = OptionLine { hz_per_unit: 1e9, format: Format::MagnitudeAngle };
    for word in line.to_ascii_uppercase().split_ascii_whitespace() {
        match word {
            "DB" => options.format = Format::DecibelAngle,
            "MA" => options.format = Format::MagnitudeAngle,
            "RI" => options.format = Format::RealImaginary,
            "Y" | "Z" | "H" | "G" => return Err(format!("found {word} parameters, but need S")),
            "S" | "R" => {}
            _ => match Quantity::FREQUENCY.unit(word) {
                Some(unit) => options.hz_per_unit = unit.to_base(1.0),
                None if number(word.trim_start_matches('R')).is_ok() => {}
                None => {
                    let known = "Hz, kHz, MHz, GHz, S, DB, MA, RI or R 50";
                    return Err(format!("found the option `{word:.40}`, but need {known}"));
                }
            },
        }
    }
    Ok(options)
}

/// Only spaces separate Touchstone's numbers, so a comma is the decimal mark of a local setting.
fn number(word: &str) -> std::result::Result<f64, Problem> {
    let parsed = fast_float2::parse(word).or_else(|_| fast_float2::parse(word.replace(',', ".")));
    parsed
        .ok()
        .filter(|value: &f64| value.is_finite())
        .ok_or_else(|| format!("found {:?}, but need a finite number", format!("{word:.40}")))
}
