//! A table with a temperature per pixel, as camera software exports it.

use ndarray::Array2;
use trafodiag_io::{Block, Matrix, Quantity, Row, Table, Unit};

use crate::{Picture, Result};

/// Even the background of a picture in kelvin is above this, and in °C it never is.
const KELVIN_LIKE: f32 = 200.0;
/// No thermal camera measures beyond this, °C, but its raw counts are.
const HOTTEST: f32 = 3000.0;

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

pub(super) fn read(table: &Table, given: Option<TemperatureUnit>) -> Result<Picture> {
    let block = table.block()?;
    let given = given.and_then(TemperatureUnit::unit);
    let unit = match stated_units(table, &block)[..] {
        [] => given,
        [stated] => Some(stated),
        [first, second, ..] if given.is_none() => {
            let found = format!("both {} and {}", first.name(), second.name());
            return Err(table
                .error(format!("the notes speak of {found}; settle it with --unit"))
                .into());
        }
        _ => given,
    };
    let Matrix { width, height, values } = block.matrix(&Quantity::TEMPERATURE, unit)?;
    let celsius = Array2::from_shape_fn((height, width), |(y, x)| values[y * width + x] as f32);
    let picture = Picture::from_celsius(celsius)?;

    let last_cell = block.rows().next_back().and_then(|row| row.cells().last());
    let assumed = unit.is_none() && last_cell.is_some_and(|cell| cell.is_number());
    match picture.celsius_range() {
        Some((_, high)) if high > HOTTEST => Err(table
            .error(format!("found {high} °C, but need temperatures and not a detector's raw counts"))
            .into()),
        Some((low, _)) if assumed && low > KELVIN_LIKE => Err(table
            .error(format!("no unit is stated, and even the lowest value is {low}, as in kelvin; settle it with --unit"))
            .into()),
        _ => Ok(picture.noting(assumed.then(|| "the table states no unit, so °C is assumed (--unit says otherwise)".into()))),
    }
}

/// The distinct units that the notes around the numbers name. A row about the unit outranks
/// others, which may be about the weather.
fn stated_units(table: &Table, block: &Block) -> Vec<Unit> {
    let line = |row: Option<Row>| row.map_or(0, Row::line);
    // The block's first row may number the columns, with the unit in its corner.
    let numbers = line(block.rows().next()) + 1..=line(block.rows().next_back());
    let mut found = [Vec::new(), Vec::new()];
    for row in table.rows().filter(|row| !numbers.contains(&row.line())) {
        let words: Vec<_> =
            row.cells().filter(|cell| !cell.is_number()).map(|cell| cell.text()).collect();
        let text = words.join(" ").to_lowercase();
        let is_about_unit = words_of(&text).any(|word| matches!(word, "unit" | "units"));
        let units = &mut found[usize::from(!is_about_unit)];
        for unit in units_in(&text, is_about_unit) {
            if !units.contains(&unit) {
                units.push(unit);
            }
        }
    }
    found.into_iter().find(|units| !units.is_empty()).unwrap_or_default()
}

fn words_of(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| !word.is_empty())
}

/// A bare letter is a unit only where its place says so: `phase C` and `C:\` are none.
fn units_in(text: &str, is_about_unit: bool) -> impl Iterator<Item = Unit> {
    let spelt_out = words_of(text).filter(|word| word.len() > 1);
    let after_sign = text.split(['°', 'º', '˚', char::REPLACEMENT_CHARACTER]).skip(1);
    let after_degree = text.split("deg").skip(1).map(|rest| rest.trim_start_matches("rees"));
    let signed = after_sign
        .chain(after_degree)
        .filter_map(|rest| rest.trim_start().split(|c: char| !c.is_alphabetic()).next());
    let bracketed = text.split(['(', '[']).skip(1).filter_map(|rest| rest.split([')', ']']).next());
    let last = words_of(text).next_back().filter(|_| is_about_unit || text.len() == 1);
    let words =
        spelt_out.chain(signed).chain(bracketed).chain(last).chain(text.matches(['℃', '℉']));
    words.filter_map(|word| Quantity::TEMPERATURE.unit(word))
}
