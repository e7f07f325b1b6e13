//! Lines, points and rules.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, VPos};
use trafodiag_diagnosis::{Chart, Marks, Rule, Series};

use super::Area;
use super::frame::{INK, axes, colour, text, with_legend};
use super::scale::{Scale, extent};
use crate::error::Drawn;

type Pixel = (i32, i32);

/// Leaves out the points that a line would pass within a unit of anyway.
fn simplified(pixels: &[Pixel]) -> Vec<Pixel> {
    let is_near = |(ax, ay): Pixel, (bx, by): Pixel, &(x, y): &Pixel| {
        let between = (ax.min(bx)..=ax.max(bx)).contains(&x)
            && (ay.min(by) - 1..=ay.max(by) + 1).contains(&y);
        let (dx, dy) = (f64::from(bx - ax), f64::from(by - ay));
        between && (dx * f64::from(y - ay) - dy * f64::from(x - ax)).abs() <= dx.hypot(dy)
    };
    // Looking back over a bounded run keeps the time linear.
    const LONGEST_RUN: usize = 32;
    let mut kept: Vec<Pixel> = pixels.first().copied().into_iter().collect();
    let mut anchor = 0;
    for next in 2..pixels.len() {
        if next - anchor > LONGEST_RUN
            || !pixels[anchor + 1..next]
                .iter()
                .all(|point| is_near(pixels[anchor], pixels[next], point))
        {
            anchor = next - 1;
            kept.push(pixels[anchor]);
        }
    }
    kept.extend(pixels.iter().skip(1).last());
    kept
}

/// Marks differ in shape as well as in colour, and so do the first two lines in width.
fn draw_series(
    area: &Area<'_>,
    index: usize,
    marks: Marks,
    line: &[Pixel],
    points: &[Pixel],
) -> Drawn {
    let colour = colour(index);
    if marks != Marks::Points {
        area.draw(&PathElement::new(
            simplified(line),
            colour.stroke_width(if index == 0 { 5 } else { 3 }),
        ))?;
    }
    for &(x, y) in points.iter().filter(|_| marks != Marks::Line) {
        match index % 4 {
            0 => area.draw(&Circle::new((x, y), 7, colour.filled()))?,
            1 => area.draw(&TriangleMarker::new((x, y), 9, colour.filled()))?,
            2 => area.draw(&Rectangle::new([(x - 6, y - 6), (x + 6, y + 6)], colour.filled()))?,
            _ => area.draw(&Cross::new((x, y), 6, colour.stroke_width(3)))?,
        }
    }
    Ok(())
}

pub(super) fn draw(
    area: &Area<'_>,
    chart: &Chart,
    series: &[Series],
    rules: &[Rule],
    log_x: bool,
) -> Drawn {
    let drawable = |&(x, y): &(f64, f64)| x.is_finite() && y.is_finite() && (!log_x || x > 0.0);
    let points = || series.iter().flat_map(|series| series.points.iter().copied().filter(drawable));
    let levels = rules
        .iter()
        .filter_map(|rule| if let Rule::Horizontal(y, _) = rule { Some(*y) } else { None });
    let x_scale = if log_x {
        let (low, high) = extent(points().map(|(x, _)| x.ln().clamp(-200.0, 200.0)));
        Scale::Log(low.exp(), high.exp())
    } else {
        Scale::around(points().map(|(x, _)| x))
    };
    let y_scale = Scale::around(points().map(|(_, y)| y).chain(levels));

    let names: Vec<&str> = series.iter().map(|series| series.name.as_str()).collect();
    let body = with_legend(area, &names, |index, (x, y)| {
        draw_series(area, index, series[index].marks, &[(x - 20, y), (x + 20, y)], &[(x, y)])
    })?;
    let axes = axes(&body, (x_scale, &chart.x_label), (y_scale, &chart.y_label))?;
    let origin = area.get_base_pixel();
    let pixel = |point: (f64, f64)| {
        let (x, y) = axes.backend_coord(&point);
        (x - origin.0, y - origin.1)
    };

    let (x_range, y_range) = (axes.x_range(), axes.y_range());
    let (left, top) = pixel((x_range.start, y_range.end));
    let (right, bottom) = pixel((x_range.end, y_range.start));
    for (index, rule) in rules.iter().enumerate() {
        let (ends, label, place, side) = match rule {
            Rule::Vertical(x, label) if (x_range.start..=x_range.end).contains(x) => {
                let x = pixel((*x, y_range.start)).0;
                (
                    [(x, top), (x, bottom)],
                    label,
                    (x - 6, top + 26 + 26 * (index as i32 % 2)),
                    HPos::Right,
                )
            }
            Rule::Horizontal(y, label) if y.is_finite() => {
                let y = pixel((x_range.start, *y)).1;
                let (x, side) =
                    if index % 2 == 0 { (left + 8, HPos::Left) } else { (right - 4, HPos::Right) };
                ([(left, y), (right, y)], label, (x, y), side)
            }
            _ => continue,
        };
        area.draw(&PathElement::new(ends, RGBColor(110, 118, 128).stroke_width(2)))?;
        area.draw_text(label, &text(0.84, &INK, side, VPos::Bottom), place)?;
    }
    for (index, series) in series.iter().enumerate() {
        let mut pixels: Vec<Pixel> =
            series.points.iter().copied().filter(drawable).map(pixel).collect();
        pixels.dedup();
        draw_series(area, index, series.marks, &pixels, &pixels)?;
    }
    Ok(())
}
