//! Places in a picture.

use std::fmt;
use std::str::FromStr;

use trafodiag_diagnosis::{Error, Result};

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
    /// The whole of a frame of this `(height, width)`.
    pub(crate) fn whole((height, width): (usize, usize)) -> Self {
        Self { x: 0, y: 0, width, height }
    }

    /// `region`, or else the whole frame. Refuses one that is empty or reaches outside the frame.
    pub(crate) fn inside(
        region: Option<Self>,
        shape @ (height, width): (usize, usize),
    ) -> Result<Self> {
        let region = region.unwrap_or(Self::whole(shape));
        let (right, bottom) =
            (region.x.saturating_add(region.width), region.y.saturating_add(region.height));
        if right > width || bottom > height || region.width == 0 || region.height == 0 {
            let needed = format!("X,Y,WIDTH,HEIGHT inside the picture's {width}×{height} pixels");
            return Err(Error::unsuitable(format!("the region {region}"), needed));
        }
        Ok(region)
    }

    pub(crate) fn of_pixel((y, x): (usize, usize)) -> Self {
        Self { x, y, width: 1, height: 1 }
    }

    /// The smallest region that holds these pixels, unless there are none.
    pub(crate) fn around(pixels: impl Iterator<Item = (usize, usize)>) -> Option<Self> {
        pixels.map(Self::of_pixel).reduce(Self::with)
    }

    /// The smallest region that holds both.
    pub(crate) fn with(self, other: Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        let right = (self.x + self.width).max(other.x + other.width);
        let bottom = (self.y + self.height).max(other.y + other.height);
        Self { x, y, width: right - x, height: bottom - y }
    }

    /// With a margin on every side, as far as the frame allows.
    pub(crate) fn grown(self, margin: usize, (height, width): (usize, usize)) -> Self {
        let (x, y) = (self.x.saturating_sub(margin), self.y.saturating_sub(margin));
        let right = (self.x + self.width + margin).min(width);
        let bottom = (self.y + self.height + margin).min(height);
        Self { x, y, width: right - x, height: bottom - y }
    }

    /// Moved by so many rows and columns, unless that takes it out of the frame.
    pub(crate) fn shifted(
        self,
        (down, across): (isize, isize),
        shape: (usize, usize),
    ) -> Option<Self> {
        let (x, y) = (self.x.checked_add_signed(across)?, self.y.checked_add_signed(down)?);
        (x + self.width <= shape.1 && y + self.height <= shape.0).then_some(Self { x, y, ..self })
    }

    /// Each pixel's row and column, row by row.
    pub(crate) fn pixels(self) -> impl Iterator<Item = (usize, usize)> + Clone {
        let columns = self.x..self.x + self.width;
        (self.y..self.y + self.height).flat_map(move |y| columns.clone().map(move |x| (y, x)))
    }

    pub(crate) fn holds(self, (y, x): (usize, usize)) -> bool {
        (self.y..self.y + self.height).contains(&y) && (self.x..self.x + self.width).contains(&x)
    }

    /// The same part of the frame in a picture of another `(height, width)`. The region must lie
    /// inside the first.
    pub(crate) fn rescaled(self, from: (usize, usize), to: (usize, usize)) -> Self {
        let (x, y) = (self.x * to.1 / from.1, self.y * to.0 / from.0);
        let right = ((self.x + self.width) * to.1).div_ceil(from.1);
        let bottom = ((self.y + self.height) * to.0).div_ceil(from.0);
        Self { x, y, width: right - x, height: bottom - y }
    }
}

/// A pixel and its temperature, usually the hottest of some place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HotSpot {
    /// Its temperature, °C.
    pub celsius: f32,
    /// Its column, from 0 at the left.
    pub x: usize,
    /// Its row, from 0 at the top.
    pub y: usize,
}

impl HotSpot {
    /// Its row and column.
    pub(crate) fn pixel(self) -> (usize, usize) {
        (self.y, self.x)
    }

    pub(crate) fn is_near(self, other: Self, pixels: usize) -> bool {
        self.x.abs_diff(other.x).max(self.y.abs_diff(other.y)) <= pixels
    }
}
