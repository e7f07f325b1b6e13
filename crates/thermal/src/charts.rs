//! The picture of a finding.

use ndarray::{Array2, Axis};
use trafodiag_diagnosis::{Chart, Plot};

use crate::{HotSpot, Picture, Result};

/// The longest side that a report shows, in pixels.
const SHOWN_SIDE: usize = 240;

/// A picture with a scale in °C, or in its own colours and without one.
pub(crate) fn chart(subject: &str, picture: &Picture, spot: Option<HotSpot>) -> Result<Chart> {
    let (height, width) = picture.shape();
    let shrink = height.max(width).div_ceil(SHOWN_SIDE);
    let shape = (height.div_ceil(shrink), width.div_ceil(shrink));
    let shown = picture.resized(shape)?;
    let (title, plot) = match spot {
        Some(HotSpot { celsius, x, y }) => (
            format!("{subject}: hot spot {celsius:.1} °C at x {x}, y {y}"),
            Plot::Heatmap {
                values: shown.index_axis_move(Axis(2), 0),
                x_range: (0.0, width as f64),
                y_range: (height as f64, 0.0),
                scale: "temperature (°C)".into(),
            },
        ),
        None => {
            let colour = |(y, x)| [0, 1, 2].map(|channel| shown[[y, x, channel]].round() as u8);
            let pixels = Array2::from_shape_fn(shape, colour);
            (
                format!("{subject}: the camera's colours, no temperatures"),
                Plot::Picture { pixels, size: (width, height) },
            )
        }
    };
    Ok(Chart::new(title, "x (pixels)", "y (pixels)", plot))
}
