//! Heatmaps and pictures, as bitmaps between drawn axes.

use std::ops::Range;

use base64::prelude::{BASE64_STANDARD, Engine};
use ndarray::Array2;
use plotters::prelude::*;
use trafodiag_diagnosis::Chart;

use super::Area;
use super::frame::axes;
use super::scale::{Scale, extent};
use crate::error::Drawn;
use crate::{Error, Result};

const COLOUR_BAR_WIDTH: u32 = 190;
/// Fewer shades than a screen has, which the eye does not miss and PNG packs far better.
const SHADES: f64 = 63.0;

/// A bitmap and the rectangle that it fills.
pub(super) struct Image {
    pixels: Array2<[u8; 3]>,
    place: (Range<i32>, Range<i32>),
}

impl Image {
    /// The SVG element.
    pub fn element(&self) -> Result<String> {
        if self.pixels.is_empty() {
            return Ok(String::new());
        }
        let mut file = Vec::new();
        let mut encoder =
            png::Encoder::new(&mut file, self.pixels.ncols() as u32, self.pixels.nrows() as u32);
        encoder.set_color(png::ColorType::Rgb);
        let bytes: Vec<u8> = self.pixels.iter().flatten().copied().collect();
        encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(&bytes))
            .map_err(Error::drawing)?;
        let (x, y) = &self.place;
        Ok(format!(
            r#"<image x="{}" y="{}" width="{}" height="{}" preserveAspectRatio="none" href="data:image/png;base64,{}"/>"#,
            x.start,
            y.start,
            x.len(),
            y.len(),
            BASE64_STANDARD.encode(file)
        ))
    }
}

fn between_axes(
    area: &Area<'_>,
    x: (Scale, &str),
    y: (Scale, &str),
    pixels: Array2<[u8; 3]>,
) -> Drawn<Image> {
    Ok(Image { place: axes(area, x, y)?.plotting_area().get_pixel_range(), pixels })
}

fn shade(share: f64) -> [u8; 3] {
    if share.is_nan() {
        return [255; 3];
    }
    let RGBColor(red, green, blue) =
        ViridisRGB::get_color((share.clamp(0.0, 1.0) * SHADES).round() / SHADES);
    [red, green, blue]
}

pub(super) fn heatmap(
    area: &Area<'_>,
    chart: &Chart,
    values: &Array2<f32>,
    [x, y]: [(f64, f64); 2],
    scale: &str,
) -> Drawn<Vec<Image>> {
    let (low, high) = extent(values.iter().copied().map(f64::from));
    let (map, bar) = area.split_horizontally(area.dim_in_pixel().0 - COLOUR_BAR_WIDTH);
    let pixels = values.mapv(|value| shade((f64::from(value) - low) / (high - low)));
    let ramp = Array2::from_shape_fn((SHADES as usize + 1, 1), |(row, _)| {
        shade(1.0 - row as f64 / SHADES)
    });
    Ok(vec![
        between_axes(
            &map,
            (Scale::between(x), &chart.x_label),
            (Scale::between(y), &chart.y_label),
            pixels,
        )?,
        between_axes(
            &bar,
            (Scale::categories([], false), ""),
            (Scale::Linear(low, high), scale),
            ramp,
        )?,
    ])
}

pub(super) fn picture(
    area: &Area<'_>,
    chart: &Chart,
    pixels: &Array2<[u8; 3]>,
    (width, height): (usize, usize),
) -> Drawn<Image> {
    let (x, y) = (Scale::between((0.0, width as f64)), Scale::between((height as f64, 0.0)));
    between_axes(area, (x, &chart.x_label), (y, &chart.y_label), pixels.clone())
}
