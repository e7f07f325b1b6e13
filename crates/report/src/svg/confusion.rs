//! A confusion matrix, shaded by each row's shares.

use ndarray::Array2;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, VPos};
use trafodiag_diagnosis::Chart;

use super::Area;
use super::frame::{INK, axes, colour, text};
use super::scale::Scale;
use crate::error::Drawn;

/// How many characters of class names fit side by side.
const ROOM: usize = 52;

pub(super) fn height(classes: usize) -> u32 {
    (170 + 56 * classes).clamp(460, 8000) as u32
}

pub(super) fn draw(
    area: &Area<'_>,
    chart: &Chart,
    classes: &[String],
    counts: &Array2<usize>,
) -> Drawn {
    // Names that do not fit under the columns are numbered, and the rows give the key.
    let numbered = classes.iter().any(|class| class.chars().count() * classes.len() > ROOM);
    let name = |(index, class): (usize, &String)| {
        if numbered {
            (format!("({})", index + 1), format!("{class} ({})", index + 1))
        } else {
            (class.clone(), class.clone())
        }
    };
    let (columns, rows): (Vec<String>, Vec<String>) = classes.iter().enumerate().map(name).unzip();
    let axes = axes(
        area,
        (Scale::categories(columns, false), &chart.x_label),
        (Scale::categories(rows, true), &chart.y_label),
    )?;
    for ((row, column), &count) in counts.indexed_iter() {
        let share = count as f64 / counts.row(row).sum().max(1) as f64;
        let (x, y) = (column as f64, row as f64);
        let cell = Rectangle::new(
            [(x - 0.48, y - 0.47), (x + 0.48, y + 0.47)],
            colour(0).mix(0.05 + 0.95 * share).filled(),
        );
        let ink = if share > 0.6 { WHITE } else { INK };
        axes.plotting_area().draw(&cell)?;
        axes.plotting_area().draw(&Text::new(
            count.to_string(),
            (x, y),
            text(1.0, &ink, HPos::Center, VPos::Center),
        ))?;
    }
    Ok(())
}
