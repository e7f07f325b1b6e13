//! The hottest point of a picture or of a region in it.

use std::fmt;
use std::str::FromStr;

use ndarray::s;

use crate::{Error, Picture, Result};

/// A rectangle of pixels, counted from 0 at the top left. As text it is `X,Y,WIDTH,HEIGHT`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    /// The leftmost column.
    pub x: usize,
    /// The top row.
    pub y: usize,
    /// The number of columns.
    pub width: usize,
    /// The number of rows.
    pub height: usize,
}

impl FromStr for Region {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers: Option<Vec<usize>> =
            text.split(',').map(|part| part.trim().parse().ok()).collect();
        match numbers.as_deref() {
            Some(&[x, y, width @ 1..=usize::MAX, height @ 1..=usize::MAX]) => {
                Ok(Self { x, y, width, height })
            }
            _ => Err(Error::unsuitable(
                format!("the region {text:?}"),
                "X,Y,WIDTH,HEIGHT in pixels, such as 10,20,64,48",
            )),
        }
    }
}

impl fmt::Display for Region {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{},{},{}", self.x, self.y, self.width, self.height)
    }
}

impl Region {
    /// The same part of the frame in a picture of another `(height, width)`. The region must lie
    /// inside the first.
    pub(crate) fn rescaled(self, from: (usize, usize), to: (usize, usize)) -> Self {
        let (x, y) = (self.x * to.1 / from.1, self.y * to.0 / from.0);
        let right = ((self.x + self.width) * to.1).div_ceil(from.1);
        let bottom = ((self.y + self.height) * to.0).div_ceil(from.0);
        Self { x, y, width: right - x, height: bottom - y }
    }
}

/// The hottest pixel; the first of ties.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HotSpot {
    /// Its temperature, °C.
    pub celsius: f32,
    /// Its column, from 0 at the left.
    pub x: usize,
    /// Its row, from 0 at the top.
    pub y: usize,
}

impl Picture {
    /// The hot spot of `region`, or of the whole picture. A palette picture has none.
    ///
    /// # Errors
    /// When the region is empty or reaches outside the picture.
    pub fn hot_spot(&self, region: Option<Region>) -> Result<Option<HotSpot>> {
        let (height, width) = self.shape();
        let region = region.unwrap_or(Region { x: 0, y: 0, width, height });
        let (right, bottom) =
            (region.x.saturating_add(region.width), region.y.saturating_add(region.height));
        if right > width || bottom > height || region.width == 0 || region.height == 0 {
            let needed = format!("X,Y,WIDTH,HEIGHT inside the picture's {width}×{height} pixels");
            return Err(Error::unsuitable(format!("the region {region}"), needed));
        }
        let Some(celsius) = self.celsius() else { return Ok(None) };
        let inside = celsius.slice(s![region.y..bottom, region.x..right]);
        let spots = inside.indexed_iter().map(|((y, x), &celsius)| HotSpot {
            celsius,
            x: region.x + x,
            y: region.y + y,
        });
        Ok(spots
            .reduce(|hottest, spot| if spot.celsius > hottest.celsius { spot } else { hottest }))
    }
}
