//! Heatmaps and pictures, as bitmaps between drawn axes.

use base64::display::Base64Display;
use base64::prelude::BASE64_STANDARD;
use ndarray::Array2;
use trafodiag_diagnosis::{Chart, Error, Result};

use super::axes::{Axes, LEAST_MARGIN};
use super::canvas::{Canvas, Point, whole};
use super::scale::{Scale, extent};

const HEIGHT: f64 = 330.0;
const TALLEST: f64 = 480.0;
/// Fewer shades than a screen has, which the eye does not miss and PNG packs far better.
const SHADES: u8 = 64;
/// Even steps along the viridis colours, which grow steadily lighter and so read in grey too.
const RAMP: [[f64; 3]; 5] = [
    [68.0, 1.0, 84.0],
    [59.0, 82.0, 139.0],
    [33.0, 145.0, 140.0],
    [94.0, 201.0, 98.0],
    [253.0, 231.0, 37.0],
];

/// The shades, and then white for what is no number.
fn palette() -> Vec<u8> {
    let colour = |shade: u8| {
        let place = f64::from(shade) / f64::from(SHADES - 1) * 4.0;
        let step = (place as usize).min(3);
        let share = place - step as f64;
        [0, 1, 2]
            .map(|part| (RAMP[step][part] * (1.0 - share) + RAMP[step + 1][part] * share) as u8)
    };
    (0..SHADES).flat_map(colour).chain([255; 3]).collect()
}

/// `bytes` are one shade for each pixel, or its red, green and blue.
fn bitmap(
    canvas: &mut Canvas,
    [from, to]: [Point; 2],
    (rows, columns): (usize, usize),
    bytes: &[u8],
) -> Result<()> {
    if bytes.is_empty() {
        return Ok(());
    }
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, columns as u32, rows as u32);
    if bytes.len() == rows * columns {
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(palette());
    } else {
        encoder.set_color(png::ColorType::Rgb);
    }
    encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(bytes))
        .map_err(Error::other)?;
    let [x, y, width, height] = [from.0, from.1, to.0 - from.0, to.1 - from.1].map(whole);
    canvas.markup(format_args!(
        r#"<image x="{x}" y="{y}" width="{width}" height="{height}" preserveAspectRatio="none" href="data:image/png;base64,{}"/>"#,
        Base64Display::new(&file, &BASE64_STANDARD)
    ));
    Ok(())
}

/// Draws a bitmap with its axes and spots. With `one_scale`, a step across is as long as a step up.
fn framed(
    canvas: &mut Canvas,
    chart: &Chart,
    [x, y]: [(f64, f64); 2],
    (one_scale, margin): (bool, f64),
    (size, bytes): ((usize, usize), &[u8]),
) -> Result<Axes> {
    let mut axes =
        Axes::new(canvas, Scale::between(x), (Scale::between(y), &chart.y_label), HEIGHT, margin);
    let shape = ((y.1 - y.0) / (x.1 - x.0)).abs();
    if one_scale && (0.4..3.0).contains(&shape) {
        let height = ((axes.right - axes.left) * shape).min(TALLEST);
        (axes.right, axes.bottom) = (axes.left + height / shape, axes.top + height);
    }
    axes.draw(canvas, &chart.x_label, &chart.y_label);
    bitmap(canvas, [(axes.left, axes.top), (axes.right, axes.bottom)], size, bytes)?;
    for (x, y, label) in chart.spots.iter().filter(|spot| (spot.0 + spot.1).is_finite()) {
        canvas.spot(axes.place((*x, *y)), label);
    }
    Ok(axes)
}

pub(super) fn heatmap(
    canvas: &mut Canvas,
    chart: &Chart,
    values: &Array2<f32>,
    ranges: [(f64, f64); 2],
    meaning: &str,
) -> Result<()> {
    let colours = Scale::between(
        chart.colour_range.unwrap_or_else(|| extent(values.iter().copied().map(f64::from))),
    );
    let shade = |&value: &f32| match colours.share(value.into()) {
        share if share.is_nan() => SHADES,
        share => (share * f64::from(SHADES - 1)).round() as u8,
    };
    let shades: Vec<u8> = values.iter().map(shade).collect();
    let [x_unit, y_unit] =
        [&chart.x_label, &chart.y_label].map(|label| label.rsplit_once('(').map(|parts| parts.1));
    let axes = framed(
        canvas,
        chart,
        ranges,
        (x_unit == y_unit, Axes::key_width(colours)),
        (values.dim(), &shades),
    )?;
    let bar = axes.draw_key(canvas, colours, meaning);
    bitmap(canvas, bar, (SHADES.into(), 1), &(0..SHADES).rev().collect::<Vec<_>>())
}

pub(super) fn picture(
    canvas: &mut Canvas,
    chart: &Chart,
    pixels: &Array2<[u8; 3]>,
    (width, height): (usize, usize),
) -> Result<()> {
    // The last two bits of each colour are noise, which would take much of the file.
    let bytes: Vec<u8> = pixels.iter().flatten().map(|part| part & !3).collect();
    let ranges = [(0.0, width as f64), (height as f64, 0.0)];
    framed(canvas, chart, ranges, (true, LEAST_MARGIN), (pixels.dim(), &bytes)).map(drop)
}
