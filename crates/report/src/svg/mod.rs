//! Charts as SVG. They are written out here because a fleet's page holds hundreds, and each must be small.

mod axes;
mod bars;
mod canvas;
mod confusion;
mod lines;
mod raster;
mod scale;
mod style;
mod zones;

use trafodiag_diagnosis::{Chart, Plot, Result};

use self::canvas::Canvas;

/// Draws a chart as an SVG document, with its title, labelled axes, legend and caption. It takes
/// the width that it is given, and is made for 330 to 500 pixels.
pub fn chart_svg(chart: &Chart) -> Result<String> {
    let mut canvas = draw(chart)?;
    canvas.paragraph(&chart.caption, false);
    Ok(canvas.finish(&chart.title))
}

/// A chart for a page, which sets the caption itself.
pub(crate) fn without_caption(chart: &Chart) -> Result<String> {
    Ok(draw(chart)?.finish(&chart.title))
}

fn draw(chart: &Chart) -> Result<Canvas> {
    let mut canvas = Canvas::default();
    canvas.paragraph(&chart.title, true);
    match &chart.plot {
        Plot::Lines { series, rules, log_x } => {
            lines::draw(&mut canvas, chart, series, rules, *log_x)
        }
        Plot::Bars { categories, series } => bars::draw(&mut canvas, chart, categories, series),
        Plot::Confusion { classes, counts } => confusion::draw(&mut canvas, chart, classes, counts),
        Plot::Zones { zones, labels, path } => zones::draw(&mut canvas, zones, labels, path),
        Plot::Heatmap { values, x_range, y_range, scale } => {
            raster::heatmap(&mut canvas, chart, values, [*x_range, *y_range], scale)?;
        }
        Plot::Picture { pixels, size } => raster::picture(&mut canvas, chart, pixels, *size)?,
    }
    Ok(canvas)
}
