//! A table with a temperature per pixel, as camera software exports it.

use ndarray::Array2;
use trafodiag_diagnosis::Result;
use trafodiag_io::{Block, DateOrder, Matrix, Quantity, Row, Setting, Table, Unit};

use super::taken::Taken;
use crate::picture::Picture;

/// Even the background of a picture in kelvin is above this, and in °C it never is.
const KELVIN_LIKE: f32 = 200.0;
/// No thermal camera measures beyond this, °C, but its raw counts are.
const HOTTEST: f32 = 3000.0;
/// No picture is more than so many times as long as it is wide.
const MOST_OBLONG: usize = 50;
/// What camera software offers as units besides the three that are read.
const NOT_READ: [&str; 8] = ["r", "rankine", "counts", "raw", "signal", "radiance", "adu", "dn"];

/// The unit of a table of temperatures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TemperatureUnit {
    /// °C.
    Celsius,
    /// °F.
    Fahrenheit,
    /// K.
    Kelvin,
}

impl TemperatureUnit {
    fn unit(self) -> Option<Unit> {
        Quantity::TEMPERATURE.unit(match self {
            Self::Celsius => "C",
            Self::Fahrenheit => "F",
            Self::Kelvin => "K",
        })
    }
}

pub(super) fn read(
    table: &Table,
    given: Option<TemperatureUnit>,
    order: Option<DateOrder>,
) -> Result<Picture> {
    let block = table.block()?;
    let notes = notes(table, &block);
    let given = given.and_then(TemperatureUnit::unit);
    let unit = match stated_units(&notes)?[..] {
        [] => given,
        [stated] => Some(stated),
        [first, second, ..] if given.is_none() => {
            let found = format!("both {} and {}", first.name(), second.name());
            return Err(table
                .error(format!("the notes speak of {found}"))
                .settled_by(Setting::TemperatureUnit)
                .into());
        }
        _ => given,
    };
    let Matrix { width, height, values } = block.matrix(&Quantity::TEMPERATURE, unit)?;
    if width.max(height) > MOST_OBLONG * width.min(height) {
        let found = format!("{width} columns and {height} rows, as in a list of readings");
        return Err(table
            .error(format!("found {found}, but need a picture with a temperature per cell"))
            .into());
    }
    let celsius = Array2::from_shape_fn((height, width), |(y, x)| values[y * width + x] as f32);
    let (taken, remark) = Taken::of_notes(
        notes.iter().filter(|row| Some(row.line()) != block.rows().next().map(Row::line)),
        order,
    )
    .unzip();
    let picture = Taken::stamp(taken, Picture::from_celsius(celsius)?).noting(remark.flatten());

    let last_cell = block.rows().next_back().and_then(|row| row.cells().last());
    let assumed = unit.is_none() && last_cell.is_some_and(|cell| cell.is_number());
    match picture.celsius_range() {
        Some((_, high)) if high > HOTTEST => Err(table
            .error(format!(
                "found {high} °C, but need temperatures and not a detector's raw counts"
            ))
            .into()),
        Some((low, _)) if assumed && low > KELVIN_LIKE => Err(table
            .error(format!("no unit is stated, and even the lowest value is {low}, as in kelvin"))
            .settled_by(Setting::TemperatureUnit)
            .into()),
        _ => {
            Ok(picture.noting(assumed.then(|| "the table states no unit, so °C is assumed".into())))
        }
    }
}

/// The rows around the numbers.
fn notes<'a>(table: &'a Table, block: &Block) -> Vec<Row<'a>> {
    let line = |row: Option<Row>| row.map_or(0, Row::line);
    // The block's first row may number the columns, with the unit in its corner.
    let numbers = line(block.rows().next()) + 1..=line(block.rows().next_back());
    table.rows().filter(|row| !numbers.contains(&row.line())).collect()
}

/// The distinct units that the notes name. A setting such as `Unit: F` outranks
/// other notes, which may be about the weather.
fn stated_units(rows: &[Row]) -> Result<Vec<Unit>> {
    let mut units = Vec::new();
    for row in rows {
        let notes: Vec<_> =
            row.cells().filter(|cell| !cell.is_number()).map(|cell| cell.text()).collect();
        let text = notes.join(" ").to_lowercase();
        let words: Vec<_> = text
            .split(|c: char| !c.is_ascii_alphabetic())
            .filter(|word| !word.is_empty())
            .collect();
        if let [.., "unit" | "units", name] | [.., "unit" | "units", "deg" | "degrees", name] =
            words[..]
        {
            match Quantity::TEMPERATURE.unit(name) {
                Some(unit) => return Ok(vec![unit]),
                None if NOT_READ.contains(&name) => {
                    return Err(row
                        .error(format!(
                            "{name:?} is not a known unit of temperature; use °C, °F or K"
                        ))
                        .into());
                }
                // The word also means a transformer.
                None => {}
            }
        }
        for unit in units_in(&text, &words) {
            if !units.contains(&unit) {
                units.push(unit);
            }
        }
    }
    Ok(units)
}

/// A bare letter is a unit only where its place says so: `phase C` and `C:\` are none.
fn units_in<'a>(text: &'a str, words: &'a [&str]) -> impl Iterator<Item = Unit> {
    let placed = words.iter().enumerate().filter(|&(index, word)| {
        let before = index.checked_sub(1).map(|before| words[before]);
        let introduced = matches!(before, Some("in" | "deg" | "degrees" | "temp" | "temperature"));
        word.len() > 1 || words.len() == 1 || (introduced && index + 1 == words.len())
    });
    // A degree sign from a Windows code page arrives as the replacement character.
    let marks = ['°', 'º', '˚', char::REPLACEMENT_CHARACTER, '(', '['];
    let marked = text
        .split(marks)
        .skip(1)
        .filter_map(|rest| rest.trim_start().split(|c: char| !c.is_alphabetic()).next());
    let names = placed.map(|(_, word)| *word).chain(marked).chain(text.matches(['℃', '℉']));
    names.filter_map(|name| Quantity::TEMPERATURE.unit(name))
}
