//! What all charts have: a title, a legend and two labelled axes.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::Area;
use super::scale::Scale;
use crate::error::Drawn;

pub(super) const INK: RGBColor = RGBColor(27, 31, 36);
const GRID: RGBColor = RGBColor(226, 229, 233);
/// The mean width of a character of the usual size. No font is at hand to measure with.
const CHARACTER: u32 = 14;
const LEGEND_ROW: u32 = 36;
const LEGEND_MARK: u32 = 56;

/// Okabe and Ito's colours, which colour-blind readers can tell apart, and a few more.
const PALETTE: [RGBColor; 11] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(40, 40, 40),
    RGBColor(150, 150, 150),
    RGBColor(120, 70, 160),
    RGBColor(140, 100, 40),
    RGBColor(180, 190, 40),
];

pub(super) type Axes<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<Scale, Scale>>;

pub(super) fn colour(series: usize) -> RGBColor {
    PALETTE[series % PALETTE.len()]
}

/// A font of the usual size times `size`.
fn font(size: f64) -> FontDesc<'static> {
    // Plotters divides sizes by 1.24, and whole numbers keep the file short.
    ("sans-serif", (25.0 * size).round() * 1.24).into_font()
}

/// Text of the usual size times `size`.
pub(super) fn text(
    size: f64,
    colour: &RGBColor,
    horizontal: HPos,
    vertical: VPos,
) -> TextStyle<'static> {
    font(size).color(colour).pos(Pos::new(horizontal, vertical))
}

/// Writes the title, and returns the area below it.
pub(super) fn titled<'a>(area: &Area<'a>, title: &str) -> Drawn<Area<'a>> {
    let fitting = f64::from(area.dim_in_pixel().0)
        / f64::from(CHARACTER)
        / title.chars().count().max(1) as f64;
    let font = font(fitting.min(1.1)).style(FontStyle::Bold);
    area.draw_text(title, &font.color(&INK), (4, 10))?;
    Ok(area.margin(48, 0, 0, 0))
}

/// Names several series above the plot, where they hide no data, and returns the area below.
/// `mark` draws a series' sample around a point.
pub(super) fn with_legend<'a>(
    area: &Area<'a>,
    names: &[&str],
    mark: impl Fn(usize, (i32, i32)) -> Drawn,
) -> Drawn<Area<'a>> {
    let (mut x, mut rows) = (0, 0);
    for (index, name) in names.iter().enumerate().filter(|(_, name)| !name.is_empty()) {
        let width = LEGEND_MARK + CHARACTER * (name.chars().count() as u32 + 1);
        if rows == 0 || x + width > area.dim_in_pixel().0 {
            (x, rows) = (4, rows + 1);
        }
        let y = (rows * LEGEND_ROW - LEGEND_ROW / 2) as i32;
        mark(index, ((x + LEGEND_MARK / 2) as i32 - 4, y))?;
        area.draw_text(
            name,
            &text(1.0, &INK, HPos::Left, VPos::Center),
            ((x + LEGEND_MARK) as i32, y),
        )?;
        x += width;
    }
    Ok(area.margin((rows * LEGEND_ROW).min(area.dim_in_pixel().1 / 2), 0, 0, 0))
}

/// Draws labelled axes, with grid lines along those that have numbers.
pub(super) fn axes<'a, 'b>(
    area: &'a Area<'b>,
    (x, x_label): (Scale, &str),
    (y, y_label): (Scale, &str),
) -> Drawn<Axes<'a, 'b>> {
    let named = [&x, &y].map(|scale| matches!(scale, Scale::Categories { .. }));
    let left = 62 + CHARACTER * y.longest_label() as u32;
    let mut axes = ChartBuilder::on(area)
        .margin_top(16)
        .margin_right(40)
        .margin_left(4)
        .margin_bottom(6)
        .x_label_area_size(82)
        .y_label_area_size(left)
        .build_cartesian_2d(x, y)?;
    let mut mesh = axes.configure_mesh();
    if named[0] {
        mesh.disable_x_mesh();
    }
    if named[1] {
        mesh.disable_y_mesh();
    }
    mesh.x_desc(x_label)
        .y_desc(y_label)
        .x_labels(9)
        .y_labels(8)
        .max_light_lines(0)
        .light_line_style(TRANSPARENT);
    mesh.bold_line_style(GRID.stroke_width(2))
        .axis_style(INK.stroke_width(2))
        .set_all_tick_mark_size(7);
    mesh.label_style(font(1.0).color(&INK)).draw()?;
    Ok(axes)
}
