//! Charts as SVG, drawn by plotters.

mod bars;
mod confusion;
mod frame;
mod lines;
mod raster;
mod scale;

use plotters::coord::Shift;
use plotters::prelude::*;
use trafodiag_diagnosis::{Chart, Plot};

use crate::error::Drawn;
use crate::{Error, Result};

/// Plotters rounds to whole units, so charts are drawn at about twice the size they are shown in.
const WIDTH: u32 = 1100;
const HEIGHT: u32 = 620;

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

/// Draws a chart as an SVG document, with its title, labelled axes and legend.
pub fn chart_svg(chart: &Chart) -> Result<String> {
    let height = match &chart.plot {
        Plot::Lines { .. } | Plot::Zones { .. } | Plot::Heatmap { .. } => HEIGHT,
        Plot::Picture { .. } => HEIGHT + 200,
        Plot::Bars { categories, series } => bars::height(categories.len(), series.len()),
        Plot::Confusion { classes, .. } => confusion::height(classes.len()),
    };
    let mut svg = String::new();
    let images =
        draw(chart, SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area())
            .map_err(Error::drawing)?;
    // Plotters would draw a bitmap as one rectangle per pixel.
    let end = svg.rfind("</svg>").unwrap_or(svg.len());
    svg.insert_str(end, &images.iter().map(raster::Image::element).collect::<Result<String>>()?);
    // XML has no way to write most control characters. The attributes are defaults, or inherited.
    svg.retain(|c| !c.is_control() && !matches!(c, '\u{fffe}' | '\u{ffff}'));
    let svg = svg.replace(r#" opacity="1""#, "").replace(r#" font-family="sans-serif""#, "");
    Ok(svg.replacen("<svg ", r#"<svg font-family="Helvetica, Arial, sans-serif" "#, 1))
}

/// Draws all but the bitmaps, which it returns.
fn draw(chart: &Chart, area: Area<'_>) -> Drawn<Vec<raster::Image>> {
    area.fill(&WHITE)?;
    let body = frame::titled(&area, &chart.title)?;
    let mut images = Vec::new();
    match &chart.plot {
        Plot::Lines { series, rules, log_x } => lines::draw(&body, chart, series, rules, *log_x)?,
        Plot::Zones { .. } => {}
        Plot::Bars { categories, series } => bars::draw(&body, chart, categories, series)?,
        Plot::Confusion { classes, counts } => confusion::draw(&body, chart, classes, counts)?,
        Plot::Heatmap { values, x_range, y_range, scale } => {
            images = raster::heatmap(&body, chart, values, [*x_range, *y_range], scale)?
        }
        Plot::Picture { pixels, size } => {
            images.push(raster::picture(&body, chart, pixels, *size)?)
        }
    }
    area.present()?;
    Ok(images)
}
