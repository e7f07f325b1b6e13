//! A thermal picture: temperatures, or the colours that a camera painted them in.

use ndarray::{Array2, Array3, ArrayView2, Axis};
use trafodiag_features::image::{resize, row_statistics};

use crate::heat::scene::{Scene, require_temperatures, require_within};
use crate::region::{HotSpot, Region};
use crate::{Error, Radiometry, Result};

#[derive(Clone, Debug, PartialEq)]
enum Pixels {
    Colours(Array3<u8>),
    Grey(Array2<f32>),
    Celsius(Array2<f32>),
}

/// A thermal picture, upright and with at least one pixel.
///
/// It holds either temperatures or a palette's colours. Cameras stretch their palette anew for
/// each shot, so colours are never turned into degrees.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    pixels: Pixels,
    radiometry: Option<Radiometry>,
    doubts: Vec<String>,
    notes: Vec<String>,
}

impl Picture {
    /// Temperatures in °C, indexed `[row, column]` from the top left.
    ///
    /// # Errors
    /// When there are none, or one is not finite or below absolute zero.
    pub fn from_celsius(celsius: Array2<f32>) -> Result<Self> {
        require_temperatures(celsius.view())?;
        Self::new(Pixels::Celsius(celsius))
    }

    /// A palette picture, indexed `[row, column, channel]` with red, green and blue.
    ///
    /// # Errors
    /// When it is empty or does not have three channels.
    pub fn from_colours(colours: Array3<u8>) -> Result<Self> {
        match colours.dim().2 {
            3 => Self::new(Pixels::Colours(colours)),
            channels => {
                Err(Error::unsuitable(format!("{channels} channels"), "red, green and blue"))
            }
        }
    }

    /// A grey picture with finer steps than 8 bits have, from 0 (black) to 255 (white).
    ///
    /// # Errors
    /// When it is empty or a level is outside that range.
    pub fn from_grey(levels: Array2<f32>) -> Result<Self> {
        require_within(levels.view(), 0.0..=255.0, "a level from 0 to 255")?;
        Self::new(Pixels::Grey(levels))
    }

    fn new(pixels: Pixels) -> Result<Self> {
        let picture = Self { pixels, radiometry: None, doubts: Vec::new(), notes: Vec::new() };
        if picture.width() == 0 || picture.height() == 0 {
            return Err(Error::unsuitable("a picture without pixels", "at least one"));
        }
        Ok(picture)
    }

    pub(crate) fn measured_with(self, radiometry: Radiometry, doubts: Vec<String>) -> Self {
        Self { radiometry: Some(radiometry), doubts, ..self }
    }

    pub(crate) fn noting(mut self, note: Option<String>) -> Self {
        self.notes.extend(note);
        self
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.shape().1
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.shape().0
    }

    /// The temperatures in °C; none for a palette picture.
    pub fn celsius(&self) -> Option<ArrayView2<'_, f32>> {
        match &self.pixels {
            Pixels::Celsius(celsius) => Some(celsius.view()),
            Pixels::Colours(_) | Pixels::Grey(_) => None,
        }
    }

    /// The lowest and the highest temperature in °C; none for a palette picture.
    pub fn celsius_range(&self) -> Option<(f32, f32)> {
        let widen = |(low, high): (f32, f32), &value: &f32| (low.min(value), high.max(value));
        Some(self.celsius()?.fold((f32::MAX, f32::MIN), widen))
    }

    /// The hottest pixel of `region`, or of the whole picture, stuck pixels aside. A palette
    /// picture has none.
    ///
    /// # Errors
    /// When the region is empty or reaches outside the picture.
    pub fn hot_spot(&self, region: Option<Region>) -> Result<Option<HotSpot>> {
        let region = Region::inside(region, self.shape())?;
        Ok(self.celsius().map(|celsius| Scene::new(celsius, None).hot_spot(region)))
    }

    /// The parameters that a radiometric file's temperatures were computed with.
    pub fn radiometry(&self) -> Option<&Radiometry> {
        self.radiometry.as_ref()
    }

    /// Reasons not to trust the temperatures, such as an implausible emissivity. A picture that
    /// has any is never diagnosed as good.
    pub fn doubts(&self) -> &[String] {
        &self.doubts
    }

    /// What the reader assumed.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The picture at `(height, width)`, indexed `[row, column, channel]`: one channel of °C, or
    /// red, green and blue from 0 to 255.
    ///
    /// # Errors
    /// When that size is empty.
    pub fn resized(&self, shape: (usize, usize)) -> Result<Array3<f32>> {
        Ok(match &self.pixels {
            Pixels::Colours(colours) => resize(colours.view(), shape)?,
            Pixels::Celsius(celsius) => resize(celsius.view().insert_axis(Axis(2)), shape)?,
            Pixels::Grey(levels) => {
                resize(levels.view().insert_axis(Axis(2)), shape)?.select(Axis(2), &[0; 3])
            }
        })
    }

    pub(crate) fn shape(&self) -> (usize, usize) {
        match &self.pixels {
            Pixels::Colours(colours) => (colours.dim().0, colours.dim().1),
            Pixels::Grey(plane) | Pixels::Celsius(plane) => plane.dim(),
        }
    }

    /// The row statistics of the picture at `shape`.
    pub(crate) fn row_statistics(&self, shape: (usize, usize)) -> Result<Vec<f64>> {
        Ok(match &self.pixels {
            Pixels::Colours(colours) if shape == self.shape() => row_statistics(colours.view())?,
            _ => row_statistics(self.resized(shape)?.view())?,
        })
    }
}

/// What is diagnosed: the picture of a part, and any pictures of like parts under like load.
#[derive(Clone, Debug, PartialEq)]
pub struct Inspection {
    /// The part in question.
    pub picture: Picture,
    /// Like parts. The hot spot is compared with the coolest of theirs.
    pub references: Vec<Picture>,
}

impl From<Picture> for Inspection {
    fn from(picture: Picture) -> Self {
        Self { picture, references: Vec::new() }
    }
}
