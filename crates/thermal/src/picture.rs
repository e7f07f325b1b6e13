//! A thermal picture: temperatures, or the colours that a camera painted them in.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use jiff::civil::{Date, Time};
use ndarray::{Array2, Array3, ArrayView2, Axis};
use trafodiag_diagnosis::{Error, Result};
use trafodiag_features::image::{resize, row_statistics};

use crate::heat::scene::{Scene, require_temperatures, require_within};
use crate::heat::sensor::cut_off;
use crate::radiometry::Radiometry;
use crate::region::{HotSpot, Region};

#[derive(Clone, Debug, PartialEq)]
enum Pixels {
    Colours(Array3<u8>),
    Grey(Array2<f32>),
    Celsius(Array2<f32>),
}

/// A thermal picture, upright and with at least one pixel.
///
/// It holds either temperatures or a palette's colours. Cameras stretch their palette anew for
/// each shot, so colours are never turned into degrees. Clones share their pixels.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    pixels: Arc<Pixels>,
    taken: Option<(Date, Option<Time>)>,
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
        let doubts = Vec::from_iter(cut_off(celsius.view()));
        Ok(Self { doubts, ..Self::new(Pixels::Celsius(celsius))? })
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
        let picture = Self {
            pixels: pixels.into(),
            taken: None,
            radiometry: None,
            doubts: Vec::new(),
            notes: Vec::new(),
        };
        if picture.width() == 0 || picture.height() == 0 {
            return Err(Error::unsuitable("a picture without pixels", "at least one"));
        }
        Ok(picture)
    }

    /// Says when it was taken, by the camera's clock. Two pictures that were taken within half an
    /// hour are compared as like parts under like load.
    #[must_use]
    pub fn taken_on(self, date: Date, time: Option<Time>) -> Self {
        Self { taken: Some((date, time)), ..self }
    }

    /// The day on which it was taken, if its file says.
    pub fn taken(&self) -> Option<Date> {
        self.taken.map(|(date, _)| date)
    }

    pub(crate) fn time_taken(&self) -> Option<Time> {
        self.taken?.1
    }

    /// A number that is equal for pictures with the same pixels.
    pub(crate) fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        match &*self.pixels {
            Pixels::Colours(colours) => colours.as_standard_layout().as_slice().hash(&mut hasher),
            Pixels::Grey(plane) | Pixels::Celsius(plane) => {
                Vec::from_iter(plane.iter().map(|value| value.to_bits())).hash(&mut hasher);
            }
        }
        hasher.finish()
    }

    /// The camera states its range, so its own doubts take the place of what the pixels suggest.
    #[cfg(feature = "files")]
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
        match &*self.pixels {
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

    /// Reasons not to trust the temperatures, such as an implausible emissivity or heat beyond
    /// the camera's range. A picture that has any is never diagnosed as good.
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
        Ok(match &*self.pixels {
            Pixels::Colours(colours) => resize(colours.view(), shape)?,
            Pixels::Celsius(celsius) => resize(celsius.view().insert_axis(Axis(2)), shape)?,
            Pixels::Grey(levels) => {
                resize(levels.view().insert_axis(Axis(2)), shape)?.select(Axis(2), &[0; 3])
            }
        })
    }

    pub(crate) fn shape(&self) -> (usize, usize) {
        match &*self.pixels {
            Pixels::Colours(colours) => (colours.dim().0, colours.dim().1),
            Pixels::Grey(plane) | Pixels::Celsius(plane) => plane.dim(),
        }
    }

    /// The same temperatures with stuck pixels mended; none for a palette picture.
    pub(crate) fn without_stuck_pixels(&self) -> Option<Self> {
        let pixels = Pixels::Celsius(Scene::new(self.celsius()?, None).celsius).into();
        Some(Self { pixels, ..self.clone() })
    }

    /// The row statistics of the picture at `shape`.
    pub(crate) fn row_statistics(&self, shape: (usize, usize)) -> Result<Vec<f64>> {
        Ok(match &*self.pixels {
            Pixels::Colours(colours) if shape == self.shape() => row_statistics(colours.view())?,
            _ => row_statistics(self.resized(shape)?.view())?,
        })
    }
}

/// What is diagnosed: the picture of a part, and any pictures to compare it with.
#[derive(Clone, Debug, PartialEq)]
pub struct Inspection {
    /// The part in question.
    pub picture: Picture,
    /// Earlier pictures of the same view, or pictures of like parts. The worst comparison counts.
    pub references: Vec<Picture>,
}

impl From<Picture> for Inspection {
    fn from(picture: Picture) -> Self {
        Self { picture, references: Vec::new() }
    }
}
