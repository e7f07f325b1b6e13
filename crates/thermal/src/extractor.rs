//! From a picture to its row of features.

use std::ops::Range;

use ndarray::{ArrayView2, ArrayView3, Zip};
use serde::{Deserialize, Serialize};
use trafodiag_diagnosis::{Error, Result};
use trafodiag_features::image::{
    HEAT_LEVELS, PATTERN_SHAPE, brightness, heat_pattern, heat_pattern_names, row_statistic_name,
};
use trafodiag_learning::Observation;

use crate::picture::Picture;
use crate::recipe::Recipe;

const COLOURS: [&str; 3] = ["red", "green", "blue"];
/// The fewest pixels along a side that show a pattern.
const SHORTEST_SIDE: usize = 8;
/// Larger pictures are shrunk to this side, which bounds the number of row statistics.
const LONGEST_SIDE: usize = 2048;
/// A peak that rises less than this, in K or levels, is rounding.
const FLAT: f64 = 1e-3;
/// How much the background counts in telling unfamiliar pictures, against the rises over it. It
/// follows the weather, but a frame that is far hotter all over must not pass.
const BACKGROUND_WEIGHT: f64 = 0.25;

/// A side of the training pictures, in pixels.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(try_from = "usize", into = "usize")]
struct Side(usize);

impl TryFrom<usize> for Side {
    type Error = Error;

    fn try_from(pixels: usize) -> Result<Self> {
        match pixels {
            1..=LONGEST_SIDE => Ok(Self(pixels)),
            _ => Err(Error::unsuitable(
                format!("a side of {pixels} pixels"),
                format!("1 to {LONGEST_SIDE}"),
            )),
        }
    }
}

impl From<Side> for usize {
    fn from(side: Side) -> Self {
        side.0
    }
}

/// What shapes a model's features: the recipe's kind of features, whether it works in degrees or
/// in colours, and the size of its pictures.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ThermalExtractor {
    row_statistics: bool,
    in_degrees: bool,
    height: Side,
    width: Side,
    /// The paper's recipe and older models take the pixels as they are.
    #[serde(default)]
    mends_stuck_pixels: bool,
}

impl ThermalExtractor {
    pub(crate) fn new(recipe: &Recipe, first: &Picture) -> Self {
        Self {
            row_statistics: matches!(recipe, Recipe::Paper(_)),
            in_degrees: first.celsius().is_some(),
            height: Side(first.height().min(LONGEST_SIDE)),
            width: Side(first.width().min(LONGEST_SIDE)),
            mends_stuck_pixels: !matches!(recipe, Recipe::Paper(_)),
        }
    }

    /// Whether the model works in temperatures. It then refuses palette pictures, and otherwise
    /// takes only those.
    pub fn in_degrees(&self) -> bool {
        self.in_degrees
    }

    pub(crate) fn names(&self) -> Vec<String> {
        match (self.row_statistics, self.in_degrees) {
            (true, _) => (0..).map_while(|column| self.row_name(column)).collect(),
            (false, true) => [heat_pattern_names(), vec!["hot spot".into()]].concat(),
            (false, false) => {
                [heat_pattern_names(), COLOURS.map(|name| format!("body {name}")).into()].concat()
            }
        }
    }

    pub(crate) fn row_name(&self, column: usize) -> Option<String> {
        let channels: &[&str] = if self.in_degrees { &["temperature"] } else { &COLOURS };
        row_statistic_name(channels, self.height.0, column)
    }

    /// The unnamed columns that tell unfamiliar pictures, whatever the recipe: the background, and
    /// the rises over it of the body's levels and of the hot spot. They share one unit.
    pub(crate) fn familiarity_columns(&self) -> Range<usize> {
        let named = self.names().len();
        named..named + HEAT_LEVELS + usize::from(self.in_degrees)
    }

    /// Row statistics need no heat pattern, which costs several times as much.
    pub(crate) fn observe_named(&self, picture: &Picture) -> Result<Observation> {
        if !self.row_statistics {
            return self.observe(picture);
        }
        self.hot_spot(picture)?;
        picture.row_statistics((self.height.0, self.width.0)).map(Observation::single)
    }

    pub(crate) fn observe(&self, picture: &Picture) -> Result<Observation> {
        let mended = self.mends_stuck_pixels.then(|| picture.without_stuck_pixels()).flatten();
        let picture = mended.as_ref().unwrap_or(picture);
        let hot_spot = self.hot_spot(picture)?;
        let coarse = picture.resized(PATTERN_SHAPE)?;
        let levels = brightness(coarse.view());
        let pattern = heat_pattern(levels.view())?;
        let (background, body) = (pattern[0], &pattern[1..HEAT_LEVELS]);
        let (lowest, peak) = (body[0], body[body.len() - 1]);

        let shape = (self.height.0, self.width.0);
        let mut features = match hot_spot {
            _ if self.row_statistics => picture.row_statistics(shape)?,
            Some(hot_spot) => [&pattern[..], &[hot_spot]].concat(),
            None => {
                [&pattern[..], &mean_colour(coarse.view(), levels.view(), lowest as f32)].concat()
            }
        };
        features.push(BACKGROUND_WEIGHT * background);
        features.extend(body.iter().chain(&hot_spot).map(|level| level - background));

        let mut observation = Observation::single(features);
        let size = format!("{}×{} pixels", picture.width(), picture.height());
        if picture.width().min(picture.height()) < SHORTEST_SIDE {
            observation.unusable[0] =
                Some(format!("{size} show no pattern; a side needs {SHORTEST_SIDE}"));
        } else if peak - background < FLAT {
            observation.unusable[0] = Some("nothing in the picture is warmer than the rest".into());
        }
        observation.doubt = Some(picture.doubts().join("; ")).filter(|doubts| !doubts.is_empty());
        observation.notes = picture.notes().to_vec();
        if picture.shape() != shape {
            observation.notes.push(format!(
                "resized from {size}; the model's pictures have {}×{}",
                shape.1, shape.0
            ));
        }
        Ok(observation)
    }

    /// The highest temperature, for a model in degrees. Refuses the wrong kind of picture.
    fn hot_spot(&self, picture: &Picture) -> Result<Option<f64>> {
        match (self.in_degrees, picture.celsius_range()) {
            (true, None) => Err(Error::unsuitable(
                "a palette picture, which holds only colours",
                "temperatures (a radiometric JPEG or a table), as in the model's other pictures",
            )),
            (false, Some(_)) => Err(Error::unsuitable(
                "a picture with temperatures",
                "a palette picture, as the model's other pictures are; temperatures need a model of their own, or none",
            )),
            (_, range) => Ok(range.map(|(_, high)| f64::from(high))),
        }
    }
}

/// The mean colour of the pixels that are at least as bright as `lowest`, which is one of them.
/// It tells apart what brightness alone confuses, as in a rainbow palette.
fn mean_colour(colours: ArrayView3<f32>, levels: ArrayView2<f32>, lowest: f32) -> [f64; 3] {
    let (mut sum, mut count) = ([0.0; 3], 0.0);
    Zip::from(colours.rows()).and(levels).for_each(|colour, &level| {
        if level >= lowest {
            sum.iter_mut().zip(colour).for_each(|(sum, &value)| *sum += f64::from(value));
            count += 1.0;
        }
    });
    sum.map(|sum| sum / count)
}
