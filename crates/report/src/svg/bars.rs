//! Bars. They lie on their side, which leaves room for long names.

use plotters::prelude::*;
use trafodiag_diagnosis::Chart;

use super::Area;
use super::frame::{axes, colour, with_legend};
use super::scale::{Scale, extent};
use crate::error::Drawn;

/// The share of a category's room that its bars fill.
const FILLED: f64 = 0.76;

pub(super) fn height(categories: usize, series: usize) -> u32 {
    (200 + categories * (20 + 18 * series)).clamp(440, 8000) as u32
}

pub(super) fn draw(
    area: &Area<'_>,
    chart: &Chart,
    categories: &[String],
    series: &[(String, Vec<f64>)],
) -> Drawn {
    let names: Vec<&str> =
        series.iter().map(|(name, _)| name.as_str()).filter(|_| series.len() > 1).collect();
    let body = with_legend(area, &names, |index, (x, y)| {
        area.draw(&Rectangle::new([(x - 16, y - 10), (x + 16, y + 10)], colour(index).filled()))
    })?;
    let (low, high) =
        extent(series.iter().flat_map(|(_, values)| values.iter().copied()).chain([0.0]));
    let names = Scale::categories(categories.iter().cloned(), true);
    let mut axes = axes(
        &body,
        (Scale::Linear(1.04 * low, 1.04 * high), &chart.y_label),
        (names, &chart.x_label),
    )?;
    let thickness = FILLED / series.len() as f64;
    for (index, (_, values)) in series.iter().enumerate() {
        let bars =
            values.iter().take(categories.len()).enumerate().filter(|(_, value)| value.is_finite());
        axes.draw_series(bars.map(|(category, &value)| {
            let top = category as f64 - FILLED / 2.0 + index as f64 * thickness;
            Rectangle::new([(0.0, top), (value, top + thickness)], colour(index).filled())
        }))?;
    }
    Ok(())
}
